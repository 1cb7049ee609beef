/* Ends a level: each of a pixel's four children gains its own linear mix of the pixel's planes. A
 * block holds four of the finer level's planes, each for the four children. Without a source,
 * the target is updated in place. */
#include "net/layer.h"
#include "net/levels.h"

typedef LayerParams Params;
#define BUFFERS(IN, OUT) IN(source) OUT(target) IN(weights) IN(coarser)
#include "lib/args.h"

/* Inputs taken in one run of the loop: a GPU wants many loads in flight. */
enum { RUN = LANES == 1 ? BLOCK : 1 };
enum { COUNT = SUMS_AT_ONCE(ASCENT_BLOCK) };

INLINE void ascend(const Args *args, Weights weights, int x, int y, int first_plane)
{
    const Grid *grid = &args->grid, *finer = &args->params.finer;
    /* The children are read first, so that the wait for them overlaps the work. */
    vf sums[ROWS][COUNT];
    UNROLLED
    for (int i = 0; i < ROWS * COUNT; i += 2) {
        const int row = i / COUNT, output = i % COUNT;
        const int fine_y = min(2 * (y + row) + output / 2 % 2, finer->height);
        const int plane = first_plane + output / 4, at = fine_y * finer->pitch + 2 * x;
        const Pair pair = load_pair(finer, SOURCE(args), true, plane, at);
        load_activations_ahead(finer, args->target, plane, 1, at + LANES);
        load_activations_ahead(finer, args->target, plane, 1, at + 2 * LANES);
        sums[row][output] = pair.even + weights[output];
        sums[row][output + 1] = pair.odd + weights[output + 1];
    }

    for (int next = 0; next < args->params.inputs; next += RUN) {
        UNROLLED
        for (int input = next; input < next + RUN; input++) {
            weights += ASCENT_BLOCK;
            UNROLLED
            for (int row = 0; row < ROWS; row++)
                accumulate(sums[row], COUNT,
                           load_activation(grid, args->coarser, input, (y + row) * grid->pitch + x),
                           weights);
        }
    }

    const vi column = 2 * (LANE_INDEX + x);
    UNROLLED
    for (int i = 0; i < ROWS * COUNT; i += 2) {
        const int row = i / COUNT, output = i % COUNT;
        const int fine_y = 2 * (y + row) + output / 2 % 2;
        const Pair pair = {column < finer->width ? sums[row][output] : (vf)0.0f,
                           column + 1 < finer->width ? sums[row][output + 1] : (vf)0.0f};
        if (fine_y < finer->height)
            store_activation_pair(finer, args->target, first_plane + output / 4,
                                  fine_y * finer->pitch + 2 * x, pair);
    }
}

INLINE void process(const Args *args, Weights weights, int x, int y, int block)
{
    if (block == 0)
        for (int row = 0; row < ROWS; row++)
            load_activations_ahead(&args->grid, args->coarser, 0, args->params.inputs,
                                   (y + row) * args->grid.pitch + x);
    for (int first = 0; first < ASCENT_BLOCK; first += COUNT)
        ascend(args, weights + first, x, y, (block * ASCENT_BLOCK + first) / 4);
}

#include "schedules/blocks.h"
