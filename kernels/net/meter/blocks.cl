/* Each block's log2 level, and how much it counts towards the exposure around it. */
#include "net/meter/sums.h"

typedef MeterParams Params;
#define BUFFERS(IN, OUT) IN(columns) OUT(blocks)
#include "lib/args.h"

INLINE void process(const Args *args, int x, int y)
{
    const Grid *columns = &args->params.source;
    const int width = min((int)METER_BLOCK, columns->width - x * METER_BLOCK);
    const int height = min((int)METER_BLOCK, args->params.height - y * METER_BLOCK);
    Sum sum = {0.0f, 0.0f};
    float contrast = 0.0f;
    for (int i = 0; i < width; i++) {
        const vf3 column =
            load3(columns, args->columns, COLUMN_MOST, y * columns->pitch + x * METER_BLOCK + i);
        sum = with_level(sum, column.x);
        sum.rest += column.y;
        contrast += column.z;
    }
    /* One outlier at most doubles a block. */
    const float total = sum.rest > 0.0f ? sum.rest + lesser(sum.most, sum.rest) : sum.most;
    /* Backdrops have no noise to remove, and must not set the exposure of what lies before them.
     * A block counts fully from a mean contrast of 1/16. */
    contrast *= 16.0f / (0.5f * METER_BLOCK * METER_BLOCK);
    const float weight = total > 0.0f ? lesser(contrast, 1.0f) + 1e-3f : 0.0f;
    const int at = y * args->grid.pitch + x;
    store(&args->grid, args->blocks, METERED_STOPS, at,
          weight * binary_log(total / (float)(width * height) + 1e-30f));
    store(&args->grid, args->blocks, METERED_WEIGHT, at, weight);
}

#include "schedules/point.h"
