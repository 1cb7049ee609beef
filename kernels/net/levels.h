/* Between a level and the next. Pixel (x, y) has the children (2x + 0 or 1, 2y + 0 or 1). */
#pragma once
#include "lib/planes.h"

typedef struct Pair {
    vf even, odd;
} Pair;

#if LANES == 1

INLINE Pair load_pair(const Grid *grid, global const float *buffer, int plane, int at)
{
    const float2 both = *(global const float2 *)(buffer + plane_start(grid, plane) + at);
    const Pair pair = {both.x, both.y};
    return pair;
}

INLINE void store_pair(const Grid *grid, global float *buffer, int plane, int at, Pair pair)
{
    *(global float2 *)(buffer + plane_start(grid, plane) + at) = (float2)(pair.even, pair.odd);
}

INLINE vf load_parents(const Grid *grid, global const float *buffer, int plane, int at)
{
    return load(grid, buffer, plane, at);
}

#else

INLINE Pair load_pair(const Grid *grid, global const float *buffer, int plane, int at)
{
    load_ahead(buffer + plane_start(grid, plane) + at + LANES);
    load_ahead(buffer + plane_start(grid, plane) + at + 2 * LANES);
    const vf first = load(grid, buffer, plane, at), second = load(grid, buffer, plane, at + LANES);
    const Pair pair = {(vf)(first.even, second.even), (vf)(first.odd, second.odd)};
    return pair;
}

INLINE void store_pair(const Grid *grid, global float *buffer, int plane, int at, Pair pair)
{
    vf first, second;
    first.even = pair.even.lo, first.odd = pair.odd.lo;
    second.even = pair.even.hi, second.odd = pair.odd.hi;
    store(grid, buffer, plane, at, first);
    store(grid, buffer, plane, at + LANES, second);
}

/* Lane i is the value at `at + (i + 1) / 2`: what lies to the left of each of a vector of children.
 */
INLINE vf load_parents(const Grid *grid, global const float *buffer, int plane, int at)
{
    return shuffle(load(grid, buffer, plane, at), as_vu((LANE_INDEX + 1) >> 1));
}

#endif

/* One row, 0 or 1, of a pixel's children. Where a side is odd, the last child counts twice. */
INLINE Pair load_children(const Grid *finer, global const float *buffer, int plane, int x, int y,
                          int row)
{
    Pair pair =
        load_pair(finer, buffer, plane, min(2 * y + row, finer->height - 1) * finer->pitch + 2 * x);
    pair.odd = 2 * (LANE_INDEX + x) + 1 < finer->width ? pair.odd : pair.even;
    return pair;
}
