/* Tracks, as the steps that follow track.cl read them. */
#pragma once
#include "methods/temporal/params.h"
#include "methods/temporal/slots.h"
#include "net/activations.h"

typedef struct Tracked {
    vf3 color, albedo;
    vf by_normal, by_depth;
} Tracked;

INLINE Tracked load_tracked(const Grid *grid, global const float *track, int at)
{
    vf planes[TRACK_PLANES];
    load_activations_ahead(grid, track, 0, TRACK_PLANES, at + 2 * LANES);
    load_block(grid, track, 0, at, planes);
    const vf *color = planes + TRACK_COLOR, *albedo = planes + TRACK_ALBEDO;
    const Tracked tracked = {make3(color[0], color[1], color[2]),
                             make3(albedo[0], albedo[1], albedo[2]), planes[TRACK_NORMAL_DISTANCE],
                             planes[TRACK_DEPTH_DISTANCE]};
    return tracked;
}

/* From a place to its nearest pixel; 0 if it is LOST. */
INLINE vf offset_of(vf place)
{
    const float rounder = 0x1.8p23f;
    return convert_vf(as_vi(place + rounder) - as_int(rounder)) - place;
}

INLINE vf grey_of(vf3 color)
{
    return sum3(color) * (1.0f / 3);
}

/* From -1 to 1. */
INLINE vf relative_change(vf own_grey, vf grey)
{
    return (grey - own_grey) * reciprocal(grey + own_grey + 5 * DARKEST_TRACKED);
}
