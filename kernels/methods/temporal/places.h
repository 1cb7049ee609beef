/* Places in a neighbouring frame, and the pixels that are nearest to them. */
#pragma once
#include "lib/planes.h"
#include "methods/temporal/params.h"

typedef struct Place {
    vf x, y;
} Place;

/* A sum with this has a last place of 1, which rounds as rint does. A CPU runtime would call that
 * for each lane. */
#define ROUNDER 0x1.8p23f

/* Among the tile's pixels. */
INLINE vi nearest_index(const Grid *grid, const int origin[2], Place place)
{
    return (as_vi(place.y + ROUNDER) - (as_int(ROUNDER) + origin[1])) * grid->width +
           (as_vi(place.x + ROUNDER) - (as_int(ROUNDER) + origin[0]));
}

/* From a place to its nearest pixel, along one axis. */
INLINE vf offset_of(vf place)
{
    return convert_vf(as_vi(place + ROUNDER) - as_int(ROUNDER)) - place;
}

/* Lanes past the right edge are LOST. */
INLINE Place load_place(const Grid *grid, global const float *track, int x, int y)
{
    const int at = y * grid->pitch + x;
    load_planes_ahead(grid, track, 0, PLACE_PLANES, at + 2 * LANES);
    const vf across = load(grid, track, PLACE_X, at);
    const Place place = {LANE_INDEX + x < grid->width ? across : (vf)LOST,
                         load(grid, track, PLACE_Y, at)};
    return place;
}

/* Where the place is LOST it is the first pixel's. */
INLINE vi index_of(const Grid *grid, const int origin[2], Place place)
{
    return place.x > LOST ? nearest_index(grid, origin, place) : (vi)0;
}
