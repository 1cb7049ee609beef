/* How far the estimate, shrunk again, falls short of each small pixel. Large pixels count by their
 * affinity to it, since it may have been shaded at one point of an edge. */
#include "methods/upsample/parents.h"

typedef ShortfallParams Params;
#define BUFFERS(IN, OUT) IN(descriptors) IN(estimate) OUT(shortfall)
#include "lib/args.h"

INLINE void process(const Args *args, int x, int y)
{
    const Grid *grid = &args->grid, *large = &args->params.large;
    const Children columns = children_of(&args->params.scaling, 0, x, large->width);
    const Children rows = children_of(&args->params.scaling, 1, y, large->height);
    vf3 sum = all3(0.0f);
    const bool has_alpha = args->params.has_alpha;
    vf total = 0.0f;
    for (int row = rows.first; row <= rows.last; row++) {
        for (int column = columns.first; column <= columns.last; column++) {
            const int child = row * large->pitch + column;
            const vf weight = share_of(&columns, column) * share_of(&rows, row) *
                              load(large, args->estimate, ESTIMATE_AFFINITY, child);
            sum = add_scaled3(sum, load3(large, args->estimate, ESTIMATE_COLOR, child), weight);
            total += has_alpha
                         ? weight * covered_by(load(large, args->estimate, ESTIMATE_ALPHA, child))
                         : weight;
        }
    }
    const int at = y * grid->pitch + x;
    /* Affinity favours some coverages over others, so colours are compared at the same one. */
    const vf covered =
        has_alpha ? covered_by(load(grid, args->descriptors, DESCRIPTOR_ALPHA, at)) : (vf)1.0f;
    store3(grid, args->shortfall, 0, at,
           add_scaled3(load3(grid, args->descriptors, DESCRIPTOR_COLOR, at), sum,
                       -covered * reciprocal(total)));
}

#include "schedules/point.h"
