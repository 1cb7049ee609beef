/* How far the estimate, shrunk again, falls short of each small pixel. Large pixels count by their
 * kinship to it, since it may have been shaded at one point of an edge. */
#include "upsample/parents.h"

typedef ShortfallParams Params;
#define BUFFERS(IN, OUT) IN(sites) IN(estimate) OUT(shortfall)
#include "lib/job.h"

INLINE void process(const Job *job, int x, int y)
{
    const Grid *grid = &job->grid, *large = &job->params.large;
    const Children columns = children_of(x, grid->width, large->width);
    const Children rows = children_of(y, grid->height, large->height);
    vf3 sum = all3(0.0f);
    const bool has_alpha = job->params.has_alpha;
    vf total = 0.0f;
    for (int row = rows.first; row <= rows.last; row++) {
        for (int column = columns.first; column <= columns.last; column++) {
            const int child = row * large->pitch + column;
            const vf weight = share_of(&columns, column) * share_of(&rows, row) *
                              load(large, job->estimate, ESTIMATE_KINSHIP, child);
            sum = add_scaled3(sum, load3(large, job->estimate, ESTIMATE_COLOR, child), weight);
            total += has_alpha
                         ? weight * covered_by(load(large, job->estimate, ESTIMATE_ALPHA, child))
                         : weight;
        }
    }
    const int at = y * grid->pitch + x;
    /* Kinship favours some coverages over others, so colours are compared at the same one. */
    const vf covered = has_alpha ? covered_by(load(grid, job->sites, SITE_ALPHA, at)) : (vf)1.0f;
    store3(grid, job->shortfall, 0, at,
           add_scaled3(load3(grid, job->sites, SITE_COLOR, at), sum, -covered * reciprocal(total)));
}

#include "schedules/point.h"
