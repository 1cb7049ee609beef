/* A residual block: each plane plus the rectified 3x3 convolution of all planes. */
#include "net/layer.h"

typedef LayerParams Params;
#define BUFFERS(IN, OUT) IN(source) OUT(target) IN(weights)
#include "lib/args.h"

INLINE vf rectified(vf x)
{
    return greater(x, 0.1f * x);
}

INLINE void process(const Args *args, Weights weights, int x, int y, int block)
{
    const Grid *grid = &args->grid;
    vf sums[ROWS][BLOCK];
    UNROLLED
    for (int row = 0; row < ROWS; row++)
        start_sums(sums[row], BLOCK, weights);
    weights += BLOCK;

    /* The rows below the border, which only discarded sums read, end within the buffer. */
    global const float *plane = args->source + plane_start(grid, 0) + (y - 1) * grid->pitch + x - 1;
    OVER_INPUTS
    for (int input = 0; input < args->params.inputs; input++) {
        UNROLLED
        for (int dx = 0; dx < 3; dx++) {
            vf column[ROWS + 2];
            UNROLLED
            for (int row = 0; row < ROWS + 2; row++)
                column[row] = UNALIGNED(plane + row * grid->pitch + dx);
            UNROLLED
            for (int dy = 0; dy < 3; dy++) {
                UNROLLED
                for (int row = 0; row < ROWS; row++)
                    accumulate(sums[row], BLOCK, column[row + dy], weights + (3 * dy + dx) * BLOCK);
            }
        }
        /* Blocks share out the rows. */
        load_ahead(plane + (ROWS + 1 - block % (ROWS + 2)) * grid->pitch);
        plane += grid->plane;
        weights += 9 * BLOCK;
    }

    UNROLLED
    for (int row = 0; row < ROWS; row++) {
        const int at = (y + row) * grid->pitch + x;
        if (y + row >= grid->height)
            break;
        UNROLLED
        for (int i = 0; i < BLOCK; i++) {
            const vf own = load(grid, args->source, block * BLOCK + i, at);
            store(grid, args->target, block * BLOCK + i, at,
                  within_width(grid, x, own + rectified(sums[row][i])));
        }
    }
}

#include "schedules/blocks.h"
