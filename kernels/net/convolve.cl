/* A residual block: each plane plus the rectified 3x3 convolution of all planes. */
#include "net/layer.h"

typedef LayerParams Params;
#define BUFFERS(IN, OUT) IN(source) OUT(target) IN(weights)
#include "lib/args.h"

INLINE void process(const Args *args, Weights weights, int x, int y, int block)
{
    const Grid *grid = &args->grid;
    vf sums[ROWS][BLOCK];
    UNROLLED
    for (int row = 0; row < ROWS; row++)
        start_sums(sums[row], BLOCK, weights);
    weights += BLOCK;

    /* The rows below the border, which only discarded sums read, end within the buffer. */
    const int corner = (y - 1) * grid->pitch + x - 1;
    OVER_INPUTS
    for (int input = 0; input < args->params.inputs; input++) {
        UNROLLED
        for (int dx = 0; dx < 3; dx++) {
            vf column[ROWS + 2];
            UNROLLED
            for (int row = 0; row < ROWS + 2; row++)
                column[row] =
                    load_activation(grid, args->source, input, corner + row * grid->pitch + dx);
            UNROLLED
            for (int dy = 0; dy < 3; dy++) {
                UNROLLED
                for (int row = 0; row < ROWS; row++)
                    accumulate(sums[row], BLOCK, column[row + dy], weights + (3 * dy + dx) * BLOCK);
            }
        }
        /* Blocks share out the rows. */
        load_activations_ahead(grid, args->source, input, 1,
                               corner + (ROWS + 1 - block % (ROWS + 2)) * grid->pitch);
        weights += 9 * BLOCK;
    }

    UNROLLED
    for (int row = 0; row < ROWS; row++) {
        const int at = (y + row) * grid->pitch + x;
        if (y + row >= grid->height)
            break;
        UNROLLED
        for (int i = 0; i < BLOCK; i++)
            sums[row][i] = load_activation(grid, args->source, block * BLOCK + i, at) +
                           rectified(sums[row][i]);
        store_block(grid, args->target, block, x, at, sums[row]);
    }
}

#include "schedules/blocks.h"
