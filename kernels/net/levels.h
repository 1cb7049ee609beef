/* Between a level and the next. Pixel (x, y) has the children (2x + 0 or 1, 2y + 0 or 1). These
 * functions serve planes of floats, and with `is_activation`, planes of activations. */
#pragma once
#include "net/activations.h"

typedef struct Pair {
    vf even, odd;
} Pair;

#if LANES == 1

INLINE Pair load_pair(const Grid *grid, global const float *buffer, bool is_activation, int plane,
                      int at)
{
    const size_t index = (plane_start(grid, plane) + at) / 2;
    const float2 both = is_activation && ACTIVATIONS == HALF_PLANES
                            ? vloada_half2(index, (global const half *)buffer)
                            : ((global const float2 *)buffer)[index];
    const Pair pair = {both.x, both.y};
    return pair;
}

INLINE void store_activation_pair(const Grid *grid, global float *buffer, int plane, int at,
                                  Pair pair)
{
    const size_t index = (plane_start(grid, plane) + at) / 2;
    const float2 both = (float2)(pair.even, pair.odd);
    if (ACTIVATIONS == HALF_PLANES)
        vstorea_half2(clamp(both, -LARGEST_ACTIVATION, LARGEST_ACTIVATION), index,
                      (global half *)buffer);
    else
        ((global float2 *)buffer)[index] = both;
}

#define as_parents(values) (values)

#else

INLINE Pair load_pair(const Grid *grid, global const float *buffer, bool is_activation, int plane,
                      int at)
{
    vf both[2];
    UNROLLED
    for (int i = 0; i < 2; i++) {
        if (is_activation)
            load_activations_ahead(grid, buffer, plane, 1, at + (i + 1) * LANES);
        else
            load_planes_ahead(grid, buffer, plane, 1, at + (i + 1) * LANES);
        both[i] = is_activation ? load_activation(grid, buffer, plane, at + i * LANES)
                                : load(grid, buffer, plane, at + i * LANES);
    }
    const Pair pair = {(vf)(both[0].even, both[1].even), (vf)(both[0].odd, both[1].odd)};
    return pair;
}

INLINE void store_activation_pair(const Grid *grid, global float *buffer, int plane, int at,
                                  Pair pair)
{
    vf first, second;
    first.even = pair.even.lo, first.odd = pair.odd.lo;
    second.even = pair.even.hi, second.odd = pair.odd.hi;
    store_activation(grid, buffer, plane, at, first);
    store_activation(grid, buffer, plane, at + LANES, second);
}

/* Lane i becomes lane (i + 1) / 2: what lies to the left of each of a vector of children. */
INLINE vf as_parents(vf values)
{
    return shuffle(values, as_vu((LANE_INDEX + 1) >> 1));
}

#endif

/* One row, 0 or 1, of a pixel's children. Where a side is odd, the last child counts twice. */
INLINE Pair load_children(const Grid *finer, global const float *buffer, bool is_activation,
                          int plane, int x, int y, int row)
{
    Pair pair = load_pair(finer, buffer, is_activation, plane,
                          min(2 * y + row, finer->height - 1) * finer->pitch + 2 * x);
    pair.odd = 2 * (LANE_INDEX + x) + 1 < finer->width ? pair.odd : pair.even;
    return pair;
}
