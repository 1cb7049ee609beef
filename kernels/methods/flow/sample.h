/* Reading planes between their pixels. For steps of one lane. */
#pragma once
#include "lib/math.h"
#include "lib/planes.h"

INLINE float clamped_load(const Grid *grid, global const float *buffer, int plane, int x, int y)
{
    return load(grid, buffer, plane,
                clamp(y, 0, grid->height - 1) * grid->pitch + clamp(x, 0, grid->width - 1));
}

INLINE float bilinear(const Grid *grid, global const float *buffer, int plane, float2 place)
{
    const float2 corner = floor(place), rest = place - corner;
    const int x = (int)corner.x, y = (int)corner.y;
    float rows[2];
#pragma unroll
    for (int i = 0; i < 2; i++) {
        const float left = clamped_load(grid, buffer, plane, x, y + i);
        rows[i] = left + rest.x * (clamped_load(grid, buffer, plane, x + 1, y + i) - left);
    }
    return rows[0] + rest.y * (rows[1] - rows[0]);
}

/* In the pixels of the step that asks. */
INLINE float2 flow_at(const FlowParams *params, global const float *flow, int x, int y)
{
    const float2 place = ((float2)((float)x, (float)y) + 0.5f) * params->source_share - 0.5f;
    return (float2)(bilinear(&params->source, flow, 0, place),
                    bilinear(&params->source, flow, 1, place)) /
           params->source_share;
}
