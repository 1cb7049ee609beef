/* For layers of the network, which define
 *     void process(const Args *, Weights, int x, int y, int block);
 * to make one block of outputs for ROWS pixels, from (x, y) down. A layer that SHARES_INPUTS among
 * its blocks makes them all, in
 *     void process_blocks(const Args *, int x, int y); */
#pragma once

#ifndef SHARES_INPUTS
#define SHARES_INPUTS 0
#endif

kernel void run(KERNEL_ARGUMENTS)
{
    align_stack();
    const Args args = {ARGUMENT_VALUES};
#if BLOCK_A_GROUP
    /* On a GPU, a work-group reads the same weights throughout, and those launched beside it read
     * the same pixels. */
    const int group = (int)get_group_id(0);
    const int x = (group / params.blocks * (int)get_local_size(0) + (int)get_local_id(0)) * LANES;
    const int y = (int)get_global_id(1) * ROWS;
    const int block = group % params.blocks;
#ifdef LOCAL_WEIGHTS
    local float4 copy[LOCAL_WEIGHTS / 4];
    global const float4 *original = (global const float4 *)(weights + block * params.block_floats);
    const int items = (int)(get_local_size(0) * get_local_size(1));
    for (int i = (int)(get_local_id(1) * get_local_size(0) + get_local_id(0));
         i < params.block_floats / 4; i += items)
        copy[i] = original[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    const Weights own = (Weights)copy;
#else
    const Weights own = weights + block * params.block_floats;
#endif
    if (x < grid.width && y < grid.height)
        process(&args, own, x, y, block);
#else
    /* On a CPU, a work-item makes all blocks while their inputs are in its cache. */
    const int left = (int)get_global_id(0) * SPAN * LANES;
    const int top = (int)get_global_id(1) * TURNS * ROWS;
    for (int y = top; y < top + TURNS * ROWS && y < grid.height; y += ROWS)
        for (int x = left; x < left + SPAN * LANES && x < grid.width; x += LANES)
#if SHARES_INPUTS
            process_blocks(&args, x, y);
#else
            for (int block = 0; block < params.blocks; block++)
                process(&args, weights + block * params.block_floats, x, y, block);
#endif
#endif
}
