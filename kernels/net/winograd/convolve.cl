/* The residual block of net/convolve.cl for CPUs, in a quarter of the multiplications, by
 * Winograd's F(4x4, 3x3) (Lavin and Gray 2016). The 6x6 pixels around a tile of 4x4 are transformed
 * into 36 points, each point's planes are mixed by a matrix, and the points are transformed into
 * the tile. Each lane holds a tile. Each block of weights is its biases, then a row for each point
 * and input. */
#include "net/layer.h"

typedef LayerParams Params;
#define BUFFERS(IN, OUT) IN(source) OUT(target) IN(weights)
#include "lib/args.h"

enum { TILE = WINOGRAD_TILE, SIDE = WINOGRAD_SIDE, POINTS = SIDE * SIDE };
/* The sums of up to three vectors for so many outputs fill the registers. */
enum { FLOATS = WINOGRAD_FLOATS * (LANES == 16 && LARGE_CACHE ? 2 : 1) };
enum { FITTING = FLOATS / (MOST_INPUTS * LANES), VECTORS = FITTING < 3 ? FITTING : 3 };
enum { OUTPUTS = LANES == 16 ? 8 : 4 };
enum { VECTOR_WIDTH = TILE * LANES }; /* in pixels */

/* The corners of the vectors that are made together. A strip runs on into the next row of tiles,
 * so that a narrow level wastes none. */
typedef struct Strip {
    int x[VECTORS], y[VECTORS];
} Strip;

/* The same four lanes from each group of four, of `a` or, from LANES on, of `b`. PoCL's own
 * shuffle2 would take the vectors apart. */
#define GROUP_4(g, i, j, k, l) (g) + (i), (g) + (j), (g) + (k), (g) + (l)
#define GROUP_8(g, i, j, k, l) GROUP_4(g, i, j, k, l), GROUP_4((g) + 4, i, j, k, l)
#define GROUP_16(g, i, j, k, l) GROUP_8(g, i, j, k, l), GROUP_8((g) + 8, i, j, k, l)
#define PICK(a, b, i, j, k, l) __builtin_shufflevector(a, b, JOIN(GROUP_, LANES)(0, i, j, k, l))

/* Turns four vectors of pixels in a row into one for each column of their tiles, or back. The
 * tiles' order is the one that costs least, since no lane leaves its group of four. */
INLINE void transpose(vf *v)
{
#if LANES > 1
    const vf a = PICK(v[0], v[1], 0, LANES, 1, LANES + 1);
    const vf b = PICK(v[0], v[1], 2, LANES + 2, 3, LANES + 3);
    const vf c = PICK(v[2], v[3], 0, LANES, 1, LANES + 1);
    const vf d = PICK(v[2], v[3], 2, LANES + 2, 3, LANES + 3);
    v[0] = PICK(a, c, 0, 1, LANES, LANES + 1);
    v[1] = PICK(a, c, 2, 3, LANES + 2, LANES + 3);
    v[2] = PICK(b, d, 0, 1, LANES, LANES + 1);
    v[3] = PICK(b, d, 2, 3, LANES + 2, LANES + 3);
#else
    (void)v;
#endif
}

/* In place, on six values that lie `step` apart. */
INLINE void to_points(vf *d, int step)
{
    const vf d0 = d[0], d1 = d[step], d2 = d[2 * step];
    const vf d3 = d[3 * step], d4 = d[4 * step], d5 = d[5 * step];
    const vf a = d4 - 4.0f * d2, b = d3 - 4.0f * d1, c = d4 - d2, e = d3 - d1;
    d[0] = 4.0f * (d0 - d2) + c;
    d[step] = a + b;
    d[2 * step] = a - b;
    d[3 * step] = c + 2.0f * e;
    d[4 * step] = c - 2.0f * e;
    d[5 * step] = (d5 - d3) - 4.0f * e;
}

/* Six points that lie `step` apart become four values, in the places of the first four. */
INLINE void from_points(vf *m, int step)
{
    const vf a = m[step] + m[2 * step], b = m[step] - m[2 * step];
    const vf c = m[3 * step] + m[4 * step], e = m[3 * step] - m[4 * step];
    m[0] += a + c;
    m[step] = b + 2.0f * e;
    m[2 * step] = a + 4.0f * c;
    m[3 * step] = b + 8.0f * e + m[5 * step];
}

/* Rounding would carry whatever lies beyond the border into a tile, so that is read as 0. */
INLINE void load_columns(const Args *args, int plane, int x, int row_start, bool is_inner, vf *v)
{
    const Grid *grid = &args->grid;
    UNROLLED
    for (int i = 0; i < TILE; i++) {
        const int column = x + i * LANES;
        v[i] = 0.0f;
        if (is_inner || column < grid->width)
            v[i] = load_activation(grid, args->source, plane, row_start + column);
        if (!is_inner)
            v[i] = LANE_INDEX + column < grid->width ? v[i] : (vf)0.0f;
    }
    transpose(v);
}

INLINE void transform_inputs(const Args *args, local vf *points, int x, int y, bool is_inner)
{
    const Grid *grid = &args->grid;
    const int inputs = args->params.inputs;
#pragma unroll 1
    for (int input = 0; input < inputs; input++, points += VECTORS) {
        vf d[POINTS];
        UNROLLED
        for (int row = 0; row < SIDE; row++) {
            const int row_start = min(y - 1 + row, grid->height) * grid->pitch;
            vf following[TILE];
            load_columns(args, input, x - 1, row_start, is_inner, d + row * SIDE);
            load_columns(args, input, x - 1 + TILE, row_start, is_inner, following);
            d[row * SIDE + TILE] = following[0], d[row * SIDE + TILE + 1] = following[1];
            to_points(d + row * SIDE, 1);
        }
        UNROLLED
        for (int column = 0; column < SIDE; column++) {
            to_points(d + column, SIDE);
            UNROLLED
            for (int point = column; point < POINTS; point += SIDE)
                points[point * (inputs * VECTORS + 2)] = d[point];
        }
    }
}

/* Results lie POINTS apart. */
INLINE void mix_point(local const vf *values, Weights weights, int inputs, vf *results)
{
    vf sums[OUTPUTS * VECTORS];
    UNROLLED
    for (int i = 0; i < OUTPUTS * VECTORS; i++)
        sums[i] = 0.0f;
#pragma unroll 1
    for (int done = 0; done < inputs; done += 4) {
        UNROLLED
        for (int input = 0; input < 4; input++, values += VECTORS, weights += BLOCK) {
            UNROLLED
            for (int i = 0; i < OUTPUTS * VECTORS; i++)
                sums[i] += values[i % VECTORS] * weights[i / VECTORS];
        }
    }
    UNROLLED
    for (int i = 0; i < OUTPUTS * VECTORS; i++)
        results[i * POINTS] = sums[i];
}

INLINE void write_tiles(const Args *args, const vf *products, float bias, int plane, int x, int y,
                        bool is_inner)
{
    const Grid *grid = &args->grid;
    vf m[POINTS];
    UNROLLED
    for (int column = 0; column < SIDE; column++) {
        UNROLLED
        for (int point = column; point < POINTS; point += SIDE)
            m[point] = products[point];
        /* This point counts once in every pixel. */
        if (column == 1)
            m[SIDE + 1] += bias;
        from_points(m + column, SIDE);
    }
    UNROLLED
    for (int row = 0; row < TILE; row++) {
        if (y + row >= grid->height)
            break;
        from_points(m + row * SIDE, 1);
        transpose(m + row * SIDE);
        UNROLLED
        for (int i = 0; i < TILE; i++) {
            const int column = x + i * LANES, at = (y + row) * grid->pitch + column;
            if (!is_inner && column >= grid->width)
                break;
            const vf sum =
                load_activation(grid, args->source, plane, at) + rectified(m[row * SIDE + i]);
            store_activation(grid, args->target, plane, at,
                             is_inner ? sum : within_width(grid, column, sum));
        }
    }
}

/* Asks for a row of a strip, in cache lines of 32 halves. */
INLINE void load_strip_ahead(const Args *args, int plane, const Strip *strip, int row)
{
    UNROLLED
    for (int v = 0; v < VECTORS; v++) {
        const int at = (strip->y[v] - 1 + row) * args->grid.pitch + strip->x[v];
        UNROLLED
        for (int ahead = 0; ahead < VECTOR_WIDTH; ahead += 32) {
            load_activations_ahead(&args->grid, args->source, plane, 1, at + ahead);
            if (row > 0 && row <= TILE)
                load_activations_ahead(&args->grid, args->target, plane, 1, at + ahead);
        }
    }
}

INLINE void make_block(const Args *args, local const vf *points, int block, const Strip *strip,
                       const Strip *next)
{
    const int inputs = args->params.inputs, width = args->grid.width;
    const Weights biases = args->weights + block * args->params.block_floats;
    vf products[BLOCK * VECTORS * POINTS];
#pragma unroll 1
    for (int point = 0; point < POINTS; point++) {
        for (int output = point % SIDE; output < BLOCK; output += SIDE)
            load_strip_ahead(args, block * BLOCK + output, next, point / SIDE);
#pragma unroll 1
        for (int first = 0; first < BLOCK; first += OUTPUTS)
            mix_point(points + point * (inputs * VECTORS + 2),
                      biases + (1 + point * inputs) * BLOCK + first, inputs,
                      products + first * VECTORS * POINTS + point);
    }
#pragma unroll 1
    for (int i = 0; i < BLOCK * VECTORS; i++) {
        const int output = i / VECTORS, left = strip->x[i % VECTORS], y = strip->y[i % VECTORS];
        const vf *own = products + i * POINTS;
        if (left + VECTOR_WIDTH <= width)
            write_tiles(args, own, biases[output], block * BLOCK + output, left, y, true);
        else
            write_tiles(args, own, biases[output], block * BLOCK + output, left, y, false);
    }
}

INLINE Strip strip_at(int index, int vectors_a_row)
{
    Strip strip;
    UNROLLED
    for (int v = 0; v < VECTORS; v++) {
        strip.x[v] = (index * VECTORS + v) % vectors_a_row * VECTOR_WIDTH;
        strip.y[v] = (index * VECTORS + v) / vectors_a_row * TILE;
    }
    return strip;
}

/* There is a work-item for each row of tiles, and each takes at least as many vectors as that has.
 */
kernel __attribute__((reqd_work_group_size(1, 1, 1))) void run(KERNEL_ARGUMENTS)
{
    align_stack();
    /* Two spare vectors put the points into different sets of a cache. */
    local vf points[POINTS * (MOST_INPUTS * VECTORS + 2)];
    const Args args = {ARGUMENT_VALUES};
    const int vectors_a_row = (grid.width + VECTOR_WIDTH - 1) / VECTOR_WIDTH;
    const int strips = (vectors_a_row + VECTORS - 1) / VECTORS;
    const int first = (int)get_global_id(1) * strips;
    for (int index = first; index < first + strips; index++) {
        const Strip strip = strip_at(index, vectors_a_row),
                    next = strip_at(index + 1, vectors_a_row);
        if (strip.y[0] >= grid.height)
            break;
#pragma unroll 1
        for (int v = 0; v < VECTORS; v++) {
            if (strip.x[v] + VECTOR_WIDTH + TILE <= grid.width)
                transform_inputs(&args, points + v, strip.x[v], strip.y[v], true);
            else
                transform_inputs(&args, points + v, strip.x[v], strip.y[v], false);
        }
        for (int block = 0; block < params.blocks; block++)
            make_block(&args, points, block, &strip, &next);
    }
}
