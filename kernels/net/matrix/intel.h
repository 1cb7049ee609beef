/* cl_intel_subgroup_matrix_multiply_accumulate, in sub-groups of 8 or 16. Eight outputs are the
 * rows of operand a, and each lane's pixel is a column of operand b. */
#pragma once
#if UNIT == UNIT_INTEL

#define UNIT_ATTRIBUTES __attribute__((intel_reqd_sub_group_size(UNIT_LANES)))

enum { PIXELS_A_LANE = 16 / UNIT_LANES, RUNS = 4 * PIXELS_A_LANE };

/* For each of the eight rows, a lane supplies two inputs or one. */
#if UNIT_LANES == 8
typedef int8 Rows;
#else
typedef short8 Rows;
#endif

#ifndef MATRIX_MAD
#define MATRIX_MAD intel_sub_group_f16_f16_matrix_mad_k16
/* Not every release of the compiler declares it. */
__attribute__((overloadable)) float8 MATRIX_MAD(Rows a, int8 b, float8 acc);
#endif

typedef struct Pixels {
    int8 columns[PIXELS_A_LANE];
} Pixels;

typedef struct Matrix {
    Rows rows[2];
} Matrix;

INLINE int pixel_of_run(int lane, int run)
{
    return lane + run / 4 * UNIT_LANES;
}

INLINE int output_of_run(int lane, int run)
{
    (void)lane;
    return run % 4 * 4;
}

INLINE Pixels load_pixels(local const uint4 *first, int to_second_block, int lane)
{
    Pixels pixels;
    UNROLLED
    for (int i = 0; i < PIXELS_A_LANE; i++) {
        local const uint4 *own = first + lane + i * UNIT_LANES;
        pixels.columns[i] = as_int8((uint8)(own[0], own[to_second_block]));
    }
    return pixels;
}

INLINE Matrix load_matrix(global const uint4 *tile, int lane)
{
    global const Rows *rows = (global const Rows *)tile;
    const Matrix matrix = {{rows[lane], rows[UNIT_LANES + lane]}};
    return matrix;
}

INLINE void multiply_add(float4 *runs, Pixels pixels, Matrix matrix)
{
    UNROLLED
    for (int run = 0; run < RUNS; run += 2) {
        const float8 sums = MATRIX_MAD(matrix.rows[run / 2 % 2], pixels.columns[run / 4],
                                       (float8)(runs[run], runs[run + 1]));
        runs[run] = sums.lo;
        runs[run + 1] = sums.hi;
    }
}

#endif
