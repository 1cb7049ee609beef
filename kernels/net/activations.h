/* Loads and stores of a network's activations, in the layout that ACTIVATIONS names. In HALF_BLOCKS
 * a pixel's eight halves lie together, and a work-item has one lane. */
#pragma once
#include "lib/math.h"
#include "lib/planes.h"
#include "net/params.h"

#define UNROLLED _Pragma("unroll")

/* Activations stop here, so that no model can make them infinite. */
#define LARGEST_ACTIVATION 65504.0f

/* Lanes past the right edge belong to the border. */
INLINE vf within_width(const Grid *grid, int x, vf value)
{
    return (LANES == 1 || x + LANES <= grid->width) ? value
           : LANE_INDEX + x < grid->width           ? value
                                                    : (vf)0.0f;
}

#if ACTIVATIONS == HALF_BLOCKS

INLINE void load_block(const Grid *grid, global const float *buffer, int block, int at, vf *values)
{
    const uint4 bits = ((global const uint4 *)buffer)[plane_start(grid, block) + at];
    vstore8(vload_half8(0, (const half *)&bits), 0, values);
}

INLINE void store_block(const Grid *grid, global float *buffer, int block, int x, int at,
                        const vf *values)
{
    (void)x;
    uint4 bits;
    vstore_half8(clamp(vload8(0, values), -LARGEST_ACTIVATION, LARGEST_ACTIVATION), 0,
                 (half *)&bits);
    ((global uint4 *)buffer)[plane_start(grid, block) + at] = bits;
}

/* For the planes of the first block. The compiler makes one load of several. */
INLINE vf load_activation(const Grid *grid, global const float *buffer, int plane, int at)
{
    vf values[BLOCK];
    load_block(grid, buffer, 0, at, values);
    return values[plane];
}

#define load_activations_ahead(grid, buffer, first, count, at) ((void)0)

#else

#if ACTIVATIONS == HALF_PLANES

INLINE vf load_activation(const Grid *grid, global const float *buffer, int plane, int at)
{
    return load_halves((global const half *)buffer + plane_start(grid, plane) + at);
}

INLINE void store_activation(const Grid *grid, global float *buffer, int plane, int at, vf value)
{
    store_halves(between(value, -LARGEST_ACTIVATION, LARGEST_ACTIVATION),
                 (global half *)buffer + plane_start(grid, plane) + at);
}

INLINE void load_activations_ahead(const Grid *grid, global const float *buffer, int first,
                                   int count, int at)
{
    for (int plane = first; plane < first + count; plane++)
        load_ahead(buffer + (plane_start(grid, plane) + at) / 2);
}

#else

#define load_activation load
#define store_activation store
#define load_activations_ahead load_planes_ahead

#endif

INLINE void load_block(const Grid *grid, global const float *buffer, int block, int at, vf *values)
{
    UNROLLED
    for (int i = 0; i < BLOCK; i++)
        values[i] = load_activation(grid, buffer, block * BLOCK + i, at);
}

INLINE void store_block(const Grid *grid, global float *buffer, int block, int x, int at,
                        const vf *values)
{
    UNROLLED
    for (int i = 0; i < BLOCK; i++)
        store_activation(grid, buffer, block * BLOCK + i, at, within_width(grid, x, values[i]));
}

#endif
