/* AMD's WMMA, in waves of 32. Weights are operand A and pixels are the columns of operand B, so
 * that a lane holds eight outputs of one pixel. On RDNA 3 it supplies all sixteen inputs of its row
 * or column, and on RDNA 4 one half of them. */
#pragma once
#if UNIT == UNIT_RDNA3 || UNIT == UNIT_RDNA4

enum { RUNS = 2 };

INLINE int pixel_of_run(int lane, int run)
{
    (void)run;
    return lane % 16;
}

INLINE int output_of_run(int lane, int run)
{
    return lane / 16 * 8 + 4 * run;
}

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

#if UNIT == UNIT_RDNA3

typedef uint8 Pixels;
typedef uint8 Matrix;

#ifndef WMMA
#define WMMA(a, b, c) __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(as_half16(a), as_half16(b), c)
#endif

INLINE Pixels load_pixels(local const uint4 *first, int to_second_block, int lane)
{
    return (uint8)(first[lane % 16], first[to_second_block + lane % 16]);
}

INLINE Matrix load_matrix(global const uint4 *tile, int lane)
{
    return (uint8)(tile[lane % 16 * 2], tile[lane % 16 * 2 + 1]);
}

#else

typedef uint4 Pixels;
typedef uint4 Matrix;

#ifndef WMMA
#define WMMA(a, b, c) __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(as_half8(a), as_half8(b), c)
#endif

INLINE Pixels load_pixels(local const uint4 *first, int to_second_block, int lane)
{
    return first[lane / 16 * to_second_block + lane % 16];
}

INLINE Matrix load_matrix(global const uint4 *tile, int lane)
{
    return tile[lane];
}

#endif

INLINE void multiply_add(float4 *runs, Pixels pixels, Matrix matrix)
{
    const float8 sums = WMMA(matrix, pixels, (float8)(runs[0], runs[1]));
    runs[0] = sums.lo;
    runs[1] = sums.hi;
}

#endif
