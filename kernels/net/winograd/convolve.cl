/* The residual block of net/convolve.cl for CPUs, in half the multiplications. Down the columns it
 * uses Winograd's F(4, 3) (Lavin and Gray 2016): six rows are transformed into six points, each
 * point is convolved along its row, and the points are transformed into four rows. No vector needs
 * a shuffle. Each block of weights is its biases, then a row for each point, input and column. */
#include "net/layer.h"

typedef LayerParams Params;
#define BUFFERS(IN, OUT) IN(source) OUT(target) IN(weights)
#include "lib/args.h"

/* The sums of so many vectors for so many outputs fill the registers. */
enum { VECTORS = WINOGRAD_VECTORS, OUTPUTS = LANES == 16 ? 8 : 4 };
enum { POINTS = WINOGRAD_POINTS, ROW_FLOATS = VECTORS * LANES + (LANES == 1 ? 2 : LANES) };

/* Of the columns from x - 1 on. A vector that starts beyond the border is never used. */
INLINE void transform_inputs(const Args *args, local float *points, int x, int y)
{
    const Grid *grid = &args->grid;
    const int inputs = args->params.inputs;
    for (int input = 0; input < inputs; input++) {
        UNROLLED
        for (int v = 0; v < ROW_FLOATS / LANES; v++) {
            const int column = x - 1 + v * LANES;
            vf d[POINTS];
            UNROLLED
            for (int row = 0; row < POINTS; row++)
                d[row] = load_activation(grid, args->source, input,
                                         min(y - 1 + row, grid->height) * grid->pitch + column);
            const vf a = d[4] - 4.0f * d[2], b = d[3] - 4.0f * d[1];
            const vf c = d[4] - d[2], e = d[3] - d[1];
            const vf transformed[POINTS] = {
                4.0f * d[0] + (d[4] - 5.0f * d[2]), a + b, a - b, c + 2.0f * e, c - 2.0f * e,
                4.0f * d[1] + (d[5] - 5.0f * d[3])};
            UNROLLED
            for (int point = 0; point < POINTS; point++)
                *(local vf *)(points + (point * inputs + input) * ROW_FLOATS + v * LANES) =
                    transformed[point];
        }
    }
}

INLINE void convolve_point(local const float *row, Weights weights, int inputs, vf *result)
{
    vf sums[OUTPUTS * VECTORS];
    UNROLLED
    for (int i = 0; i < OUTPUTS * VECTORS; i++)
        sums[i] = 0.0f;
#pragma unroll 1
    for (int input = 0; input < inputs; input++, row += ROW_FLOATS) {
        UNROLLED
        for (int dx = 0; dx < 3; dx++, weights += BLOCK) {
            vf values[VECTORS];
            UNROLLED
            for (int v = 0; v < VECTORS; v++)
                values[v] = ((local const Unaligned *)(row + v * LANES + dx))->lanes;
            UNROLLED
            for (int i = 0; i < OUTPUTS * VECTORS; i++)
                sums[i] += values[i % VECTORS] * weights[i / VECTORS];
        }
    }
    UNROLLED
    for (int i = 0; i < OUTPUTS * VECTORS; i++)
        result[i] = sums[i];
}

/* `m` holds the points of one vector, OUTPUTS * VECTORS apart. */
INLINE void write_rows(const Args *args, const vf *m, float bias, int plane, int x, int y)
{
    enum { NEXT = OUTPUTS * VECTORS };
    const Grid *grid = &args->grid;
    /* The second point counts once in every row. */
    const vf a = m[NEXT] + bias + m[2 * NEXT], b = m[NEXT] + bias - m[2 * NEXT];
    const vf c = m[3 * NEXT] + m[4 * NEXT], e = m[3 * NEXT] - m[4 * NEXT];
    const vf sums[WINOGRAD_ROWS] = {m[0] + a + c, b + 2.0f * e, a + 4.0f * c,
                                    b + 8.0f * e + m[5 * NEXT]};
    UNROLLED
    for (int row = 0; row < WINOGRAD_ROWS; row++) {
        const int at = (y + row) * grid->pitch + x;
        if (y + row >= grid->height)
            break;
        const vf own = load_activation(grid, args->source, plane, at);
        store_activation(grid, args->target, plane, at,
                         within_width(grid, x, own + rectified(sums[row])));
    }
}

INLINE void make_outputs(const Args *args, local const float *points, int first, int x, int y)
{
    const Grid *grid = &args->grid;
    const int inputs = args->params.inputs;
    const Weights biases =
        args->weights + first / BLOCK * args->params.block_floats + first % BLOCK;
    vf products[POINTS][OUTPUTS * VECTORS];
#pragma unroll 1
    for (int point = 0; point < POINTS; point++) {
        /* The next vectors' rows are asked for a few at a time. */
        const int at = (y - 1 + point) * grid->pitch + x;
        UNROLLED
        for (int v = 0; v < VECTORS; v += 2) {
            load_activations_ahead(grid, args->source, first, OUTPUTS, at + v * LANES);
            if (point > 0 && point <= WINOGRAD_ROWS)
                load_activations_ahead(grid, args->target, first, OUTPUTS, at + (v - 3) * LANES);
        }
        convolve_point(points + point * inputs * ROW_FLOATS,
                       biases + (1 + point * inputs * 3) * BLOCK, inputs, products[point]);
    }
#pragma unroll 1
    for (int output = 0; output < OUTPUTS; output++) {
        UNROLLED
        for (int v = 0; v < VECTORS; v++)
            if (x + v * LANES < grid->width)
                write_rows(args, &products[0][output * VECTORS + v], biases[output], first + output,
                           x + v * LANES, y);
    }
}

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void run(KERNEL_ARGUMENTS)
{
    align_stack();
    local vf points[POINTS * WINOGRAD_INPUTS * ROW_FLOATS / LANES];
    const Args args = {ARGUMENT_VALUES};
    const int y = (int)get_global_id(1) * WINOGRAD_ROWS;
    for (int x = 0; x < grid.width; x += VECTORS * LANES) {
        transform_inputs(&args, (local float *)points, x, y);
        for (int first = 0; first < params.inputs; first += OUTPUTS)
            make_outputs(&args, (local const float *)points, first, x, y);
    }
}
