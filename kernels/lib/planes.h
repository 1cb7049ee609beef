/* Loads and stores in working buffers. `at` is y * pitch + x. */
#pragma once
#include "lib/params.h"
#include "lib/vec.h"

INLINE size_t plane_start(const Grid *grid, int plane)
{
    return (uint)grid->origin + (size_t)plane * (uint)grid->plane;
}

/* Asks for the values a few vectors to the right. A CPU cannot follow as many rows of planes as
 * these kernels read at once, and PoCL ignores OpenCL's own prefetch. */
INLINE void load_ahead(global const float *place)
{
#if LANES > 1 && (defined(__x86_64__) || defined(__aarch64__))
    __builtin_prefetch((const float *)(size_t)(place + 3 * LANES));
#else
    (void)place;
#endif
}

INLINE void load_planes_ahead(const Grid *grid, global const float *buffer, int first, int count,
                              int at)
{
    for (int plane = first; plane < first + count; plane++)
        load_ahead(buffer + plane_start(grid, plane) + at);
}

INLINE vf load(const Grid *grid, global const float *buffer, int plane, int at)
{
    return UNALIGNED(buffer + plane_start(grid, plane) + at);
}

/* Stores are always at whole vectors, and so aligned. */
INLINE void store(const Grid *grid, global float *buffer, int plane, int at, vf value)
{
    *(global vf *)(buffer + plane_start(grid, plane) + at) = value;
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
