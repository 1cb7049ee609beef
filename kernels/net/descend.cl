/* Starts a level: each of its pixels is a linear mix of its four children's planes. */
#include "net/layer.h"
#include "net/levels.h"

typedef LayerParams Params;
#define BUFFERS(IN, OUT) IN(source) OUT(target) IN(weights)
#include "lib/args.h"

INLINE Pair children_of(const Args *args, int input, int x, int y, int row)
{
    return load_children(&args->params.finer, args->source, true, input, x, y + row / 2, row % 2);
}

/* Parting even from odd pixels costs a CPU as much as a block's products, so it does that once. */
#define SHARES_INPUTS (LANES > 1 && !BLOCK_A_GROUP)

INLINE void descend(const Args *args, const Pair *held, Weights weights, int x, int y, int block)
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
                SHARES_INPUTS ? held[input * 2 * ROWS + i] : children_of(args, input, x, y, i);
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

#if SHARES_INPUTS
INLINE void process_blocks(const Args *args, int x, int y)
{
    Pair held[WIDEST_LEVEL * 2 * ROWS];
    for (int input = 0; input < args->params.inputs; input++) {
        UNROLLED
        for (int row = 0; row < 2 * ROWS; row++)
            held[input * 2 * ROWS + row] = children_of(args, input, x, y, row);
    }
    for (int block = 0; block < args->params.blocks; block++)
        descend(args, held, args->weights + block * args->params.block_floats, x, y, block);
}
#else
#define process(args, weights, x, y, block) descend(args, 0, weights, x, y, block)
#endif

#include "schedules/blocks.h"
