/* A level's light, albedo, normals and exposure: weighted means of each pixel's four children, by
 * predicted weights.
 */
#include "net/layer.h"
#include "net/levels.h"

typedef LayerParams Params;
#define BUFFERS(IN, OUT) IN(description) IN(finer_light) OUT(light) IN(weights)
#include "lib/args.h"

INLINE void process(const Args *args, int x, int y)
{
    const Grid *grid = &args->grid;
    const int at = y * grid->pitch + x;
    vf weights[4];
    start_sums(weights, 4, WEIGHTS_OF(args));
    for (int block = 0; block < args->params.inputs / BLOCK; block++)
        accumulate_block(weights, 4, grid, args->description, block, at, WEIGHTS_OF(args) + 4, 4);
    const vf most = greater(greater(weights[0], weights[1]), greater(weights[2], weights[3]));
    UNROLLED
    for (int child = 0; child < 4; child++)
        weights[child] = power_of_two(weights[child] - most);
    const vf share = reciprocal(weights[0] + weights[1] + weights[2] + weights[3]);

    UNROLLED
    for (int plane = 0; plane < POOLED_PLANES; plane++) {
        const Pair upper =
            load_children(&args->params.finer, args->finer_light, false, plane, x, y, 0);
        const Pair lower =
            load_children(&args->params.finer, args->finer_light, false, plane, x, y, 1);
        store(grid, args->light, plane, at,
              share * (weights[0] * upper.even + weights[1] * upper.odd + weights[2] * lower.even +
                       weights[3] * lower.odd));
    }
}

#include "schedules/point.h"
