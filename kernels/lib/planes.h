/* Loads and stores in working buffers. `at` is y * pitch + x. */
#pragma once
#include "lib/vec.h"
#include "params.h"

INLINE vf load(const Grid *grid, global const float *buffer, int plane, int at)
{
    return load_lanes(buffer + (PLANE_GUARD + (size_t)plane * (uint)grid->plane) + at);
}

/* Stores are always at whole vectors, and so aligned. */
INLINE void store(const Grid *grid, global float *buffer, int plane, int at, vf value)
{
    *(global vf *)(buffer + (PLANE_GUARD + (size_t)plane * (uint)grid->plane) + at) = value;
}

INLINE vf3 load3(const Grid *grid, global const float *buffer, int plane, int at)
{
    return make3(load(grid, buffer, plane, at), load(grid, buffer, plane + 1, at),
                 load(grid, buffer, plane + 2, at));
}

INLINE void store3(const Grid *grid, global float *buffer, int plane, int at, vf3 value)
{
    store(grid, buffer, plane, at, value.x);
    store(grid, buffer, plane + 1, at, value.y);
    store(grid, buffer, plane + 2, at, value.z);
}
