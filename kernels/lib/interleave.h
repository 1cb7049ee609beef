/* Writes whole pixels of an image of floats, as they are. */
#pragma once
#include "lib/planes.h"

/* The first `count` channels of the value and alpha. The compiler must know `count`. Lanes past the
 * right edge are not written. */
INLINE void write_floats(const Grid *grid, global float *image, int count, int x, int y, vf3 value,
                         vf alpha)
{
    const int first = (y * grid->width + x) * count;
#pragma unroll
    for (int i = 0; i < count; i++) {
        const vi place = LANE_INDEX + i * LANES, lane = place / count, channel = place % count;
        const vf mixed = channel == 3
                             ? permute(alpha, lane)
                             : pick_lanes(value.x, value.y, value.z, channel % 3 * LANES + lane);
        load_ahead(image + first + (i + count) * LANES);
        if (LANES == 1 || x + LANES <= grid->width) {
            UNALIGNED(image + first + i * LANES) = mixed;
        } else {
            float values[LANES];
            store_lanes(mixed, values);
            for (int k = 0; k < min(LANES, (grid->width - x) * count - i * LANES); k++)
                image[first + i * LANES + k] = values[k];
        }
    }
}
