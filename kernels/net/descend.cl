/* Starts a level: each of its pixels is a linear mix of its four children's planes. */
#include "net/layer.h"
#include "net/levels.h"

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
    load_activations_ahead(grid, args->target, block * BLOCK, BLOCK, y * grid->pitch + x);

    OVER_INPUTS
    for (int input = 0; input < args->params.inputs; input++, weights += 4 * BLOCK) {
        UNROLLED
        for (int i = 0; i < 2 * ROWS; i++) {
            const Pair pair =
                load_children(&args->params.finer, args->source, true, input, x, y + i / 2, i % 2);
            accumulate(sums[i / 2], BLOCK, pair.even, weights + i % 2 * 2 * BLOCK);
            accumulate(sums[i / 2], BLOCK, pair.odd, weights + i % 2 * 2 * BLOCK + BLOCK);
        }
    }

    UNROLLED
    for (int row = 0; row < ROWS; row++) {
        if (y + row >= grid->height)
            break;
        store_block(grid, args->target, block, x, (y + row) * grid->pitch + x, sums[row]);
    }
}

#include "schedules/blocks.h"
