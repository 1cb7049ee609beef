/* One level of a frame's pyramid, from the level below it. The
 * weights 1, 3, 3, 1 keep fine patterns from turning into coarse ones that move another way. */
#include "lib/planes.h"
#include "methods/flow/params.h"

typedef FlowParams Params;
#define BUFFERS(IN, OUT) IN(finer) OUT(level)
#include "lib/args.h"

INLINE vf weighted_mean(const vf *four)
{
    return 0.125f * (four[0] + four[3]) + 0.375f * (four[1] + four[2]);
}

/* Of the four rows around those of the children. The outermost rows repeat. */
INLINE vf column_mean(const Args *args, int plane, int column, int y)
{
    const Grid *finer = &args->params.source;
    vf rows[4];
#pragma unroll
    for (int i = 0; i < 4; i++)
        rows[i] = load(finer, args->finer, plane,
                       clamp(2 * y - 1 + i, 0, finer->height - 1) * finer->pitch + column);
    return weighted_mean(rows);
}

/* Gives each lane two columns side by side, from `column` on. */
INLINE void column_pairs(const Args *args, int plane, int column, int y, vf *pair)
{
    const vf first = column_mean(args, plane, column, y);
    const vf second = column_mean(args, plane, column + LANES, y);
#if LANES == 1
    pair[0] = first, pair[1] = second;
#else
    pair[0] = (vf)(first.even, second.even), pair[1] = (vf)(first.odd, second.odd);
#endif
}

INLINE void process(const Args *args, int x, int y)
{
    const int width = args->params.source.width;
    const vi child = 2 * (LANE_INDEX + x);
    for (int plane = 0; plane < MATCHED_PLANES; plane++) {
        vf columns[4];
        column_pairs(args, plane, 2 * x - 1, y, columns);
        column_pairs(args, plane, 2 * x + 1, y, columns + 2);
        columns[0] = child > 0 ? columns[0] : columns[1];
        columns[2] = child + 1 < width ? columns[2] : columns[1];
        columns[3] = child + 2 < width ? columns[3] : columns[2];
        store(&args->grid, args->level, plane, y * args->grid.pitch + x,
              child < width ? weighted_mean(columns) : (vf)0.0f);
    }
}

#include "schedules/point.h"
