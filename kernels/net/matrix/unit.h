/* The matrix unit that UNIT names. UNIT_LANES work-items together multiply 16 pixels of 16 inputs
 * by a tile of weights, and add that to 16 outputs of each pixel. Each holds RUNS runs of the sums,
 * a run being four adjacent outputs of one pixel. Every unit gives int pixel_of_run(int lane, int
 * run), output_of_run(int lane, int run); Pixels load_pixels(local const uint4 *first, int
 * to_second_block, int lane); Matrix load_matrix(global const uint4 *tile, int lane); void
 * multiply_add(float4 *runs, Pixels, Matrix); host/net/matrix.c lays out each tile of weights in
 * the order that its unit loads it. */
#pragma once
#include "net/activations.h"

#include "net/matrix/amd.h"
#include "net/matrix/intel.h"
#include "net/matrix/nvidia.h"
#include "net/matrix/plain.h"

#ifndef UNIT_ATTRIBUTES
#define UNIT_ATTRIBUTES
#endif

/* Ampere has instructions of its own for these. */
#if UNIT != UNIT_AMPERE

INLINE void start_copy(local uint4 *to, global const uint4 *from, bool is_wanted)
{
    *to = is_wanted ? *from : (uint4)0;
}

INLINE void finish_copies(void)
{
}

INLINE uint2 to_halves(float4 values)
{
    uint2 bits;
    vstore_half4(values, 0, (half *)&bits);
    return bits;
}

#endif
