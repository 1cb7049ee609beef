/* Ends a level: each of a pixel's four children gains its own linear mix of the pixel's planes. A
 * block holds four of the finer level's planes, each for the four children. */
#include "predict/layer.h"
#include "predict/levels.h"

typedef LayerParams Params;
#define BUFFERS(IN, OUT) IN(source) OUT(target) IN(weights)
#include "lib/job.h"

INLINE void process(const Job *job, Weights weights, int x, int y, int block)
{
    const Grid *grid = &job->grid, *finer = &job->params.finer;
    const int first_plane = block * (ASCENT_BLOCK / 4);
    /* The children are read first, so that the wait for them overlaps the work. */
    vf sums[ROWS][ASCENT_BLOCK];
    UNROLLED
    for (int i = 0; i < ROWS * ASCENT_BLOCK; i += 2) {
        const int row = i / ASCENT_BLOCK, output = i % ASCENT_BLOCK;
        const int fine_y = min(2 * (y + row) + output / 2 % 2, finer->height);
        const Pair pair =
            load_pair(finer, job->target, first_plane + output / 4, fine_y * finer->pitch + 2 * x);
        sums[row][output] = pair.even + weights[output];
        sums[row][output + 1] = pair.odd + weights[output + 1];
    }

    for (int next = 0; next < job->params.inputs; next += RUN) {
        UNROLLED
        for (int input = next; input < next + RUN; input++) {
            weights += ASCENT_BLOCK;
            UNROLLED
            for (int row = 0; row < ROWS; row++)
                accumulate(sums[row], ASCENT_BLOCK,
                           load(grid, job->source, input, (y + row) * grid->pitch + x), weights);
        }
    }

    const vi column = 2 * (LANE_INDEX + x);
    UNROLLED
    for (int i = 0; i < ROWS * ASCENT_BLOCK; i += 2) {
        const int row = i / ASCENT_BLOCK, output = i % ASCENT_BLOCK;
        const int fine_y = 2 * (y + row) + output / 2 % 2;
        const Pair pair = {column < finer->width ? sums[row][output] : (vf)0.0f,
                           column + 1 < finer->width ? sums[row][output + 1] : (vf)0.0f};
        if (fine_y < finer->height)
            store_pair(finer, job->target, first_plane + output / 4, fine_y * finer->pitch + 2 * x,
                       pair);
    }
}

#include "schedules/blocks.h"
