/* One level of a frame's pyramid, from the level below it. The
 * weights 1, 3, 3, 1 keep fine patterns from turning into coarse ones that move another way. */
#include "methods/flow/params.h"

typedef FlowParams Params;
#define BUFFERS(IN, OUT) IN(finer) OUT(level)
#include "lib/args.h"

#if LANES == 1
#include "methods/flow/sample.h"

INLINE void process(const Args *args, int x, int y)
{
    float sums[MATCHED_PLANES] = {0};
    for (int dy = -1; dy <= 2; dy++) {
        for (int dx = -1; dx <= 2; dx++) {
            const float weight =
                (dx == 0 || dx == 1 ? 0.375f : 0.125f) * (dy == 0 || dy == 1 ? 0.375f : 0.125f);
#pragma unroll
            for (int plane = 0; plane < MATCHED_PLANES; plane++)
                sums[plane] += weight * clamped_load(&args->params.source, args->finer, plane,
                                                     2 * x + dx, 2 * y + dy);
        }
    }
#pragma unroll
    for (int plane = 0; plane < MATCHED_PLANES; plane++)
        store(&args->grid, args->level, plane, y * args->grid.pitch + x, sums[plane]);
}

#include "schedules/point.h"

#endif
