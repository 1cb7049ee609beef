/* What the layers on matrix units share. A layer multiplies tiles of 16 inputs into tiles of 16
 * outputs. A tile is two blocks of activations: either two blocks of one pixel, or the same block
 * of two pixels side by side, which are then called a pair. */
#pragma once
#include "net/matrix/unit.h"

typedef LayerParams Params;

typedef struct Place {
    int block, x, y;
} Place;

/* `second` is 0 or 1, for either half of the tile. */
INLINE Place in_pixel(int tile, int second, int x, int y)
{
    const Place place = {2 * tile + second, x, y};
    return place;
}

INLINE Place in_pair(int block, int second, int pair, int y)
{
    const Place place = {block, 2 * pair + second, y};
    return place;
}

INLINE bool is_inside(const Grid *grid, Place place)
{
    return (uint)place.x < (uint)grid->width && (uint)place.y < (uint)grid->height;
}

/* In blocks from the start of a buffer. */
INLINE size_t index_of(const Grid *grid, Place place)
{
    return plane_start(grid, place.block) + (place.y * grid->pitch + place.x);
}
