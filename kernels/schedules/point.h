/* For steps that treat each pixel alone, and define
 *     void process(const Job *, int x, int y);
 * A work-item takes SPAN vectors in each of TURNS rows. */
#pragma once

kernel void run(JOB_ARGUMENTS)
{
    const Job job = {JOB_VALUES};
    const int left = (int)get_global_id(0) * SPAN * LANES;
    const int top = (int)get_global_id(1) * TURNS;
    for (int y = top; y < top + TURNS && y < grid.height; y++)
        for (int x = left; x < left + SPAN * LANES && x < grid.width; x += LANES)
            process(&job, x, y);
}
