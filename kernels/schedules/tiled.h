/* The GPU's schedule: a work-group copies its taps to local memory once. The tile holds adjacent
 * columns, which keeps loads coalesced, but only every SPACING-th row. */
#pragma once
#if TILED

#define TILE_WIDTH (GROUP_WIDTH + 2 * REACH * SPACING)
#define TILE_HEIGHT (GROUP_HEIGHT * ROWS + 2 * REACH)

/* An odd number of words puts neighbouring work-items in different banks. A step whose tap is an
 * odd number of pairs of floats may define TAP_WORD as float2, which halves its loads. */
#ifndef TAP_WORD
#define TAP_WORD float
#endif
enum { TAP_WORDS = sizeof(Tap) / sizeof(TAP_WORD) };

typedef union Cell {
    Tap tap;
    TAP_WORD words[TAP_WORDS | 1];
} Cell;

typedef char host_knows_the_size_of_a_tap[sizeof(Tap) == TAP_FLOATS * sizeof(float) ? 1 : -1];

typedef local const Cell *Taps;

INLINE Tap tap_at(const Args *args, Taps centre, int dx, int dy)
{
    (void)args;
    const Taps cell = centre + (dy * TILE_WIDTH + dx * SPACING);
    if (TAP_WORDS == TAP_FLOATS)
        return cell->tap;
    Cell own;
#pragma unroll
    for (int i = 0; i < TAP_WORDS; i++)
        own.words[i] = cell->words[i];
    return own.tap;
}

INLINE void filter_column(const Args *args, Taps taps, int x, int y);

kernel __attribute__((reqd_work_group_size(GROUP_WIDTH, GROUP_HEIGHT, 1))) void
run(KERNEL_ARGUMENTS)
{
    local Cell tile[TILE_WIDTH * TILE_HEIGHT];
    const Args args = {ARGUMENT_VALUES};
    const int left = (int)get_group_id(0) * GROUP_WIDTH;
    const int top = first_row_of_group(&args, GROUP_HEIGHT * ROWS);
    const int column = (int)get_local_id(0), row = (int)get_local_id(1) * ROWS;

    /* Unrolled where it is short, so that all loads are in flight together. */
    const int item = (int)get_local_id(1) * GROUP_WIDTH + column;
#pragma unroll 4
    for (int first = 0; first < TILE_WIDTH * TILE_HEIGHT; first += GROUP_WIDTH * GROUP_HEIGHT) {
        const int cell = first + item;
        const int x = clamp(left + cell % TILE_WIDTH - REACH * SPACING, 0, grid.width - 1);
        const int y = clamp(top + (cell / TILE_WIDTH - REACH) * SPACING, 0, grid.height - 1);
        if (cell < TILE_WIDTH * TILE_HEIGHT)
            tile[cell].tap = fetch(&args, y * grid.pitch + x);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const int x = left + column, y = top + row * SPACING;
    if (x < grid.width && y < grid.height)
        filter_column(&args, tile + (row + REACH) * TILE_WIDTH + column + REACH * SPACING, x, y);
}

#endif
