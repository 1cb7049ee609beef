/* For steps that find their own inputs, and define
 *     void process(const Args *, int x, int y);
 * for the ROWS pixels from (x, y) down. A work-item takes SPAN vectors in each of TURNS such bands.
 */
#pragma once

kernel void run(KERNEL_ARGUMENTS)
{
    align_stack();
    const Args args = {ARGUMENT_VALUES};
    const int left = (int)get_global_id(0) * SPAN * LANES;
    const int top = (int)get_global_id(1) * TURNS * ROWS;
    for (int y = top; y < top + TURNS * ROWS && y < grid.height; y += ROWS)
        for (int x = left; x < left + SPAN * LANES && x < grid.width; x += LANES)
            process(&args, x, y);
}
