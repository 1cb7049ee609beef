/* A level's light, albedo, normals and exposure: weighted means of each pixel's four children, by
 * predicted weights.
 */
#include "net/layer.h"
#include "net/levels.h"

typedef LayerParams Params;
#define BUFFERS(IN, OUT) IN(description) IN(finer_light) OUT(light) IN(weights) IN(finer_charts)
#include "lib/args.h"

#include "lib/charts.h"

/* At least one child lies in the pixel's chart. */
INLINE void shun_other_charts(const Args *args, int x, int y, vf *log_weights)
{
    const vf own = chart_at(args, y * args->grid.pitch + x);
    UNROLLED
    for (int row = 0; row < 2; row++, log_weights += 2) {
        const Pair charts =
            load_children(&args->params.finer, args->finer_charts, false, 0, x, y, row);
        log_weights[0] = charts.even == own ? log_weights[0] : (vf)-1e9f;
        log_weights[1] = charts.odd == own ? log_weights[1] : (vf)-1e9f;
    }
}

INLINE void process(const Args *args, int x, int y)
{
    const Grid *grid = &args->grid;
    const int at = y * grid->pitch + x;
    vf weights[4];
    start_sums(weights, 4, WEIGHTS_OF(args));
    for (int block = 0; block < args->params.inputs / BLOCK; block++)
        accumulate_block(weights, 4, grid, args->description, block, at, WEIGHTS_OF(args) + 4, 4);
    if (CHARTS)
        shun_other_charts(args, x, y, weights);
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
