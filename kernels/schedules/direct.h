/* Taps come straight from the planes. With wide vectors this is the CPU's schedule, where a
 * work-item takes SPAN vectors in each of TURNS rows; on GPUs it serves windows too wide for a
 * tile. */
#pragma once
#if !TILED

typedef struct Taps {
    int x, y;
} Taps;

INLINE Tap tap_at(const Args *args, Taps centre, int dx, int dy)
{
    return fetch(args, place_of_tap(args, centre.x, centre.y, dx, dy));
}

INLINE void filter_column(const Args *args, Taps taps, int x, int y);

kernel void run(KERNEL_ARGUMENTS)
{
    align_stack();
    const Args whole = {ARGUMENT_VALUES}, *args = &whole;
    const int left = (int)get_global_id(0) * SPAN * LANES;
    const int top = first_row_of_group(args, (int)get_local_size(1) * TURNS * ROWS) +
                    (int)get_local_id(1) * TURNS * ROWS * SPACING;
    for (int turn = 0; turn < TURNS; turn++) {
        const int y = top + turn * ROWS * SPACING;
        for (int x = left; x < left + SPAN * LANES && x < grid.width && y < grid.height;
             x += LANES) {
            const Taps centre = {x, y};
            filter_column(args, centre, x, y);
        }
    }
}

#endif
