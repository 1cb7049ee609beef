/* NVIDIA's tensor cores, through PTX. Pixels are the rows of operand A, and two products of eight
 * outputs make one of sixteen. */
#pragma once
#if UNIT == UNIT_AMPERE || UNIT == UNIT_TURING

enum { RUNS = 2 };

typedef uint4 Pixels;
typedef uint4 Matrix;

INLINE int pixel_of_run(int lane, int run)
{
    return lane / 4 + 8 * run;
}

INLINE int output_of_run(int lane, int run)
{
    (void)run;
    return lane % 4 * 4;
}

INLINE Pixels load_pixels(local const uint4 *first, int to_second_block, int lane)
{
    uint a, b, c, d;
    __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                     : "=r"(a), "=r"(b), "=r"(c), "=r"(d)
                     : "r"((uint)(size_t)(first + lane / 16 * to_second_block + lane % 16)));
    return (uint4)(a, b, c, d);
}

INLINE Matrix load_matrix(global const uint4 *tile, int lane)
{
    return tile[lane];
}

#if UNIT == UNIT_AMPERE

#define PRODUCT                                                                                    \
    "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"                                            \
    " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"

/* The copy takes no registers, so that all of a work-item's copies can be under way at once. */
INLINE void start_copy(local uint4 *to, global const uint4 *from, bool is_wanted)
{
    __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
                     :
                     : "r"((uint)(size_t)to), "l"(from), "r"(is_wanted ? 16 : 0)
                     : "memory");
}

INLINE void finish_copies(void)
{
    __asm__ volatile("cp.async.wait_all;" : : : "memory");
}

INLINE uint2 to_halves(float4 values)
{
    uint low, high;
    __asm__("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(low) : "f"(values.x), "f"(values.y));
    __asm__("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(high) : "f"(values.z), "f"(values.w));
    return (uint2)(low, high);
}

#else

#define PRODUCT                                                                                    \
    "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32"                                             \
    " {%0,%1,%2,%3}, {%4,%5}, {%8}, {%0,%1,%2,%3};"                                                \
    "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32"                                             \
    " {%0,%1,%2,%3}, {%6,%7}, {%9}, {%0,%1,%2,%3};"

#endif

INLINE float4 eight_outputs(Pixels pixels, uint2 weights, float4 sums)
{
    float a = sums.x, b = sums.y, c = sums.z, d = sums.w;
    __asm__ volatile(PRODUCT
                     : "+f"(a), "+f"(b), "+f"(c), "+f"(d)
                     : "r"(pixels.x), "r"(pixels.y), "r"(pixels.z), "r"(pixels.w), "r"(weights.x),
                       "r"(weights.y));
    return (float4)(a, b, c, d);
}

INLINE void multiply_add(float4 *runs, Pixels pixels, Matrix matrix)
{
    const float4 low = eight_outputs(pixels, matrix.lo, (float4)(runs[0].lo, runs[1].lo));
    const float4 high = eight_outputs(pixels, matrix.hi, (float4)(runs[0].hi, runs[1].hi));
    runs[0] = (float4)(low.lo, high.lo);
    runs[1] = (float4)(low.hi, high.hi);
}

#endif
