/* A unit in plain OpenCL C 1.2. It is slow, and lets any device test the kernels around a unit. */
#pragma once
#if UNIT == UNIT_PLAIN

enum { RUNS = 2 };

typedef float16 Pixels;
typedef global const half *Matrix;

INLINE int pixel_of_run(int lane, int run)
{
    (void)run;
    return lane % 16;
}

INLINE int output_of_run(int lane, int run)
{
    return lane / 16 * 8 + 4 * run;
}

INLINE Pixels load_pixels(local const uint4 *first, int to_second_block, int lane)
{
    return (float16)(vload_half8(lane % 16, (local const half *)first),
                     vload_half8(lane % 16, (local const half *)(first + to_second_block)));
}

INLINE Matrix load_matrix(global const uint4 *tile, int lane)
{
    return (Matrix)tile + lane / 16 * 8;
}

static __attribute__((noinline)) void multiply_add(float4 *runs, Pixels pixels, Matrix matrix)
{
    float inputs[16];
    vstore16(pixels, 0, inputs);
    for (int input = 0; input < 16; input++) {
        const float8 products = inputs[input] * vload_half8(2 * input, matrix);
        runs[0] += products.lo;
        runs[1] += products.hi;
    }
}

#endif
