/* The usual log2 level at each corner between blocks: a mean of the blocks around, under a tent. */
#include "lib/math.h"
#include "lib/planes.h"
#include "net/params.h"

typedef MeterParams Params;
#define BUFFERS(IN, OUT) IN(blocks) OUT(corners)
#include "lib/args.h"

/* Of the block that starts `offset` blocks after the corner; 0 outside the frame. */
INLINE int tent(int corner, int offset, int count)
{
    const bool is_inside = corner + offset >= 0 && corner + offset < count;
    return is_inside ? min(METER_REACH - offset, METER_REACH + 1 + offset) : 0;
}

INLINE void process(const Args *args, int x, int y)
{
    const Grid *blocks = &args->params.source;
    float stops = 0.0f, weight = 0.0f;
#pragma unroll
    for (int dy = -METER_REACH; dy < METER_REACH; dy++) {
#pragma unroll
        for (int dx = -METER_REACH; dx < METER_REACH; dx++) {
            const float share = (float)(tent(x, dx, blocks->width) * tent(y, dy, blocks->height));
            const int at = clamp(y + dy, 0, blocks->height - 1) * blocks->pitch +
                           clamp(x + dx, 0, blocks->width - 1);
            stops += share * load(blocks, args->blocks, METERED_STOPS, at);
            weight += share * load(blocks, args->blocks, METERED_WEIGHT, at);
        }
    }
    store(&args->grid, args->corners, 0, y * args->grid.pitch + x, stops / greater(weight, 1e-20f));
}

#include "schedules/point.h"
