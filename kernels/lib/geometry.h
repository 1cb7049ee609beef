/* A pixel's place in the guides. */
#pragma once
#include "lib/planes.h"

typedef struct Geometry {
    vf3 normal;
    vf nearness;
} Geometry;

INLINE Geometry load_geometry(const Grid *grid, global const float *guides, int at)
{
    const Geometry geometry = {load3(grid, guides, GUIDE_NORMAL, at),
                               load(grid, guides, GUIDE_NEARNESS, at)};
    return geometry;
}
