/* For steps that visit the taps within REACH of each pixel, SPACING pixels apart. A step defines
 *     Tap fetch(const Args *, int at);                      what is needed of a neighbour
 *     Sums begin(const Args *, const Tap *centre, int at);  counts the centre itself
 *     void add(Sums *, const Tap *, float dx, float dy, vf penalty);
 *     void finish(const Args *, const Sums *, int at);
 * Offsets are in taps. `penalty` is 0, or OUTSIDE for a tap beyond the image or the pixel's
 * chart, whose values are finite but mean nothing. */
#pragma once
#include "lib/charts.h"

#define OUTSIDE 1e9f

/* A step may define WEIGHS_FIRST and `weigh`, which is like `add`, to visit all taps twice. A CPU
 * overlaps more taps when the chain of work for each is short. */
#ifndef WEIGHS_FIRST
#define WEIGHS_FIRST 0
#endif
#if !WEIGHS_FIRST
#define weigh(sums, tap, dx, dy, penalty) ((void)0)
#endif

#ifndef SPACING
#define SPACING (args->grid.spacing)
#endif

/* A work-group takes `rows` rows that lie SPACING apart, and so share their taps. */
INLINE int first_row_of_group(const Args *args, int rows)
{
    (void)args; /* unless SPACING is read from it */
    /* A launch may be one band of several, and get_group_id leaves out a band's offset. */
    const int group = (int)((uint)get_global_id(1) / (uint)get_local_size(1));
    return group / SPACING * rows * SPACING + group % SPACING;
}

/* A step of one lane may define this, if the padding of its planes is not fit to be read. */
#ifndef AVOIDS_PADDING
#define AVOIDS_PADDING 0
#endif

INLINE int place_of_tap(const Args *args, int x, int y, int dx, int dy)
{
    const int column = x + dx * SPACING;
    return min(max(y + dy * SPACING, 0), args->grid.height - 1) * args->grid.pitch +
           (AVOIDS_PADDING ? clamp(column, 0, args->grid.width - 1) : column);
}

#include "schedules/direct.h"
#include "schedules/tiled.h"

#if REACH > 2 && NATIVE_MATH && !TILED
/* Neighbouring taps then share the arithmetic of their addresses. */
#define UNROLL_COLUMNS _Pragma("unroll 7")
#elif REACH > 2
#define UNROLL_COLUMNS _Pragma("unroll 1")
#else
#define UNROLL_COLUMNS _Pragma("unroll")
#endif
#if REACH > 2 || (REACH == 2 && LANES > 1 && !WEIGHS_FIRST)
#define UNROLL_ROWS _Pragma("unroll 1")
#else
#define UNROLL_ROWS _Pragma("unroll")
#endif

INLINE void visit(const Args *args, Taps taps, int x, int y, bool weighs, Sums *sums)
{
    const Grid *grid = &args->grid;
    UNROLL_ROWS
    for (int dy = -REACH; dy < REACH + ROWS; dy++) {
        const bool row_outside = (uint)(y + dy * SPACING) >= (uint)grid->height;
        UNROLL_COLUMNS
        for (int dx = -REACH; dx <= REACH; dx++) {
            const vi column = LANE_INDEX + (x + dx * SPACING);
            const vf column_penalty =
                ((column < 0) | (column >= grid->width)) ? (vf)OUTSIDE : (vf)0.0f;
            const vf border_penalty = row_outside ? (vf)OUTSIDE : column_penalty;
            const Tap tap = tap_at(args, taps, dx, dy);
#pragma unroll
            for (int row = 0; row < ROWS; row++) {
                if (dy - row < -REACH || dy - row > REACH || (dx == 0 && dy == row))
                    continue;
                const vf penalty = chart_at(args, place_of_tap(args, x, y, dx, dy)) ==
                                           chart_at(args, place_of_tap(args, x, y, 0, row))
                                       ? border_penalty
                                       : (vf)OUTSIDE;
                if (weighs)
                    weigh(&sums[row], &tap, dx, dy - row, penalty);
                else
                    add(&sums[row], &tap, dx, dy - row, penalty);
            }
        }
    }
}

/* Filters ROWS pixels, from (x, y) down, reading each tap once for all of them. */
INLINE void filter_column(const Args *args, Taps taps, int x, int y)
{
    const Grid *grid = &args->grid;
    Sums sums[ROWS];
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        const Tap centre = tap_at(args, taps, 0, row);
        sums[row] =
            begin(args, &centre, min(y + row * SPACING, grid->height - 1) * grid->pitch + x);
    }
    if (WEIGHS_FIRST)
        visit(args, taps, x, y, true, sums);
    visit(args, taps, x, y, false, sums);
#pragma unroll
    for (int row = 0; row < ROWS; row++)
        if (y + row * SPACING < grid->height)
            finish(args, &sums[row], (y + row * SPACING) * grid->pitch + x);
}
