/* For layers on matrix units. A layer defines its INPUTS, its INPUT_GRID and OUTPUT_GRID, and
 *     Place input_place(int tile, int second, int x, int y), output_place(the same);
 * With a SIDE of 3 it is a residual block, whose inputs are 0 outside the frame. With a SIDE of 1
 * the nearest input stands in there, and the result is added to the ADDENDS if there are any.
 *
 * A work-group copies 16 columns of BANDS * UNIT_ROWS rows to local memory, with all their inputs.
 * It has TEAMS units in each band, which make one tile of outputs at a time. The weights are a
 * bias for each output, and then tiles in the order of output, input, column and row. */
#pragma once

#define ITEMS (UNIT_LANES * BANDS * TEAMS)

enum { COLUMNS = 15 + SIDE, AREA = COLUMNS * (BANDS * UNIT_ROWS + SIDE - 1) };
enum { BLOCKS_A_TILE = 16 * 16 / BLOCK, SUMS = UNIT_ROWS * RUNS };

/* Neighbouring work-items read neighbouring memory. */
INLINE void copy_inputs(const Args *args, local uint4 *copy, int left, int top)
{
    const Grid *grid = INPUT_GRID(args);
    for (int item = (int)get_local_id(0); item < 2 * AREA; item += ITEMS) {
        const int second = READS_PAIRS ? item % 2 : item / AREA;
        const int cell = READS_PAIRS ? item / 2 : item % AREA;
        UNROLLED
        for (int tile = 0; tile < INPUT_TILES; tile++) {
            Place place = input_place(tile, second, left + cell % COLUMNS - SIDE / 2,
                                      top + cell / COLUMNS - SIDE / 2);
            const bool is_wanted = SIDE == 1 || is_inside(grid, place);
            place.x = clamp(place.x, 0, grid->width - 1);
            place.y = clamp(place.y, 0, grid->height - 1);
            start_copy(copy + (2 * tile + second) * AREA + cell,
                       (global const uint4 *)INPUTS(args) + index_of(grid, place), is_wanted);
        }
    }
}

/* Each row of pixels is loaded once for the three rows of taps that use it. */
INLINE void multiply(float4 *sums, local const uint4 *copy, global const uint4 *tiles, int lane)
{
#pragma unroll 4
    for (int input = 0; input < INPUT_TILES; input++) {
        UNROLLED
        for (int dx = 0; dx < SIDE; dx++) {
            Matrix taps[SIDE];
            UNROLLED
            for (int dy = 0; dy < SIDE; dy++) {
                const int tile = (input * SIDE + dx) * SIDE + dy;
                taps[dy] = load_matrix(tiles + tile * BLOCKS_A_TILE, lane);
            }
            UNROLLED
            for (int line = 0; line < UNIT_ROWS + SIDE - 1; line++) {
                const Pixels pixels =
                    load_pixels(copy + 2 * input * AREA + line * COLUMNS + dx, AREA, lane);
                UNROLLED
                for (int dy = 0; dy < SIDE; dy++) {
                    const int row = line - dy;
                    if (row >= 0 && row < UNIT_ROWS)
                        multiply_add(sums + row * RUNS, pixels, taps[dy]);
                }
            }
        }
    }
}

/* Where one of a work-item's sums belongs, within its unit's pixels. */
typedef struct Run {
    int tile, output, x, y;
} Run;

INLINE Run run_of(int sum, int lane, int tile)
{
    const Run run = {tile, output_of_run(lane, sum % RUNS), pixel_of_run(lane, sum % RUNS),
                     sum / RUNS};
    return run;
}

/* Gives false outside the frame. The index counts runs. */
INLINE bool find_output(const Args *args, Run run, int left, int top, size_t *index)
{
    const Place place = output_place(run.tile, run.output / BLOCK, left + run.x, top + run.y);
    *index = 2 * index_of(OUTPUT_GRID(args), place) + run.output / 4 % 2;
    return is_inside(OUTPUT_GRID(args), place);
}

INLINE float4 from_halves(uint2 bits)
{
    return vload_half4(0, (const half *)&bits);
}

kernel UNIT_ATTRIBUTES __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void run(KERNEL_ARGUMENTS)
{
    local uint4 copy[2 * INPUT_TILES * AREA];
    const Args args = {ARGUMENT_VALUES};
    const int lane = (int)get_local_id(0) % UNIT_LANES, unit = (int)get_local_id(0) / UNIT_LANES;
    const int left = (int)get_group_id(0) * 16, band = unit / TEAMS * UNIT_ROWS;
    const int top = (int)get_global_id(1) * BANDS * UNIT_ROWS + band;
    local const uint4 *own = copy + band * COLUMNS;
    copy_inputs(&args, copy, left, top - band);
#pragma unroll 1
    for (int turn = 0; turn < OUTPUT_TILES / TEAMS; turn++) {
        const int tile = turn * TEAMS + unit % TEAMS;
        float4 sums[SUMS];
        uint2 addends[SUMS];
        size_t index;
        UNROLLED
        for (int i = 0; i < SUMS; i++) {
            const Run run = run_of(i, lane, tile);
            sums[i] = ((global const float4 *)weights)[run.tile * 4 + run.output / 4];
            addends[i] = 0;
#ifdef ADDENDS
            if (find_output(&args, run, left, top, &index))
                addends[i] = ((global const uint2 *)ADDENDS(&args))[index];
#endif
        }
        /* So late, so that the wait for the copy overlaps those loads. */
        if (turn == 0) {
            finish_copies();
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        multiply(sums, own,
                 (global const uint4 *)weights + OUTPUT_TILES * 4 +
                     tile * (INPUT_TILES * SIDE * SIDE * BLOCKS_A_TILE),
                 lane);
        UNROLLED
        for (int i = 0; i < SUMS; i++) {
            const Run run = run_of(i, lane, tile);
            if (SIDE == 3) {
                const int cell = (run.y + 1) * COLUMNS + run.x + 1;
                local const uint4 *block = own + (2 * run.tile + run.output / BLOCK) * AREA + cell;
                addends[i] = ((local const uint2 *)block)[run.output / 4 % 2];
                sums[i] = fmax(sums[i], LEAK * sums[i]);
            }
            const float4 result = sums[i] + from_halves(addends[i]);
            if (find_output(&args, run, left, top, &index))
                ((global uint2 *)target)[index] =
                    to_halves(clamp(result, -LARGEST_ACTIVATION, LARGEST_ACTIVATION));
        }
    }
}
