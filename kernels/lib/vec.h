/* The type that formulas are written on. A vf holds one value for each of LANES adjacent pixels: 1
 * on GPUs, 4 to 16 on CPUs. A comparison is 1 for scalars but -1 for vectors, so its result goes
 * only into `?:`, logic and any_lane. */
#pragma once

#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)
#define INLINE static inline __attribute__((always_inline))

#if LANES == 1
typedef float vf;
typedef int vi;
#define as_vf as_float
#define as_vi as_int
#define as_vu as_uint
#define convert_vf convert_float
#define convert_vi convert_int
#define load_lanes(pointer) (*(pointer))
#define store_lanes(value, pointer) (*(pointer) = (value))
#define load_halves(pointer) vload_half(0, pointer)
#define store_halves(value, pointer) vstore_half(value, 0, pointer)
#define any_lane(condition) (condition)
#define LANE_INDEX 0
#else
typedef JOIN(float, LANES) vf;
typedef JOIN(int, LANES) vi;
#define as_vf JOIN(as_float, LANES)
#define as_vi JOIN(as_int, LANES)
#define as_vu JOIN(as_uint, LANES)
#define convert_vf JOIN(convert_float, LANES)
#define convert_vi JOIN(convert_int, LANES)
#define load_lanes(pointer) JOIN(vload, LANES)(0, pointer)
#define store_lanes(value, pointer) JOIN(vstore, LANES)(value, 0, pointer)
#define load_halves(pointer) JOIN(vload_half, LANES)(0, pointer)
#define store_halves(value, pointer) JOIN(vstore_half, LANES)(value, 0, pointer)
#define LANE_INDEX_4 (int4)(0, 1, 2, 3)
#define LANE_INDEX_8 (int8)(LANE_INDEX_4, LANE_INDEX_4 + 4)
#define LANE_INDEX_16 (int16)(LANE_INDEX_8, LANE_INDEX_8 + 8)
#define LANE_INDEX JOIN(LANE_INDEX_, LANES)
#endif

/* PoCL's any takes the lanes two by two, with a branch for each pair. */
#if LANES > 1 && __clang_major__ >= 14 && (defined(__x86_64__) || defined(__aarch64__))
#define any_lane(condition) (__builtin_reduce_or(condition) < 0)
#elif LANES > 1
#define any_lane any
#endif

/* For long loops. A GPU can index neither buffers nor registers. A CPU has too few registers for
 * all turns at once, and its compiler is slow on long code. */
#if LANES == 1
#define UNROLLED_IF_SCALAR _Pragma("unroll")
#else
#define UNROLLED_IF_SCALAR _Pragma("unroll 1")
#endif

/* A vector at any float of global memory. PoCL's vload takes it in pieces, which its compiler then
 * fails to shuffle as one. */
typedef struct __attribute__((packed, aligned(4))) Unaligned {
    vf lanes;
} Unaligned;

#define UNALIGNED(pointer) ((global Unaligned *)(pointer))->lanes

#if LANES > 1
/* Lane i is float `indices[i]` of the three vectors laid end to end. With constant indices that
 * takes two instructions. */
INLINE vf pick_lanes(vf first, vf second, vf third, vi indices)
{
    const vf early = shuffle2(first, second, as_vu(indices));
    return shuffle2(early, third, as_vu(indices < 2 * LANES ? LANE_INDEX : indices - LANES));
}
#else
#define pick_lanes(first, second, third, index)                                                    \
    ((index) == 0 ? (first) : (index) == 1 ? (second) : (third))
#endif

/* Lane i is lane `lanes[i]` of the values. Clang makes one instruction of the loop, but not of
 * PoCL's shuffle. */
INLINE vf permute(vf values, vi lanes)
{
#if LANES == 1
    (void)lanes;
    return values;
#elif defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
    vf picked;
#pragma unroll
    for (int lane = 0; lane < LANES; lane++)
        picked[lane] = values[lanes[lane]];
    return picked;
#else
    return shuffle(values, as_vu(lanes));
#endif
}

/* Begins a kernel. LLVM aligns the stack only if a vector lives there from the start; otherwise
 * half of the registers that it spills straddle lines of the cache. */
INLINE void align_stack(void)
{
#if LANES > 1
    volatile vf anchor = 0.0f;
    (void)anchor;
#endif
}

/* A colour or a direction. */
typedef struct vf3 {
    vf x, y, z;
} vf3;

INLINE vf3 make3(vf x, vf y, vf z)
{
    const vf3 made = {x, y, z};
    return made;
}

INLINE vf3 all3(vf value)
{
    return make3(value, value, value);
}

/* `function` applied to each component. */
#define EACH(function, a) make3(function((a).x), function((a).y), function((a).z))
#define EACH2(function, a, b)                                                                      \
    make3(function((a).x, (b).x), function((a).y, (b).y), function((a).z, (b).z))

INLINE vf3 add3(vf3 a, vf3 b)
{
    return make3(a.x + b.x, a.y + b.y, a.z + b.z);
}

INLINE vf3 sub3(vf3 a, vf3 b)
{
    return make3(a.x - b.x, a.y - b.y, a.z - b.z);
}

INLINE vf3 mul3(vf3 a, vf3 b)
{
    return make3(a.x * b.x, a.y * b.y, a.z * b.z);
}

INLINE vf3 scale3(vf3 a, vf factor)
{
    return mul3(a, all3(factor));
}

/* sum + a * factor */
INLINE vf3 add_scaled3(vf3 sum, vf3 a, vf factor)
{
    return make3(a.x * factor + sum.x, a.y * factor + sum.y, a.z * factor + sum.z);
}

INLINE vf sum3(vf3 a)
{
    return a.x + a.y + a.z;
}

INLINE vf dot3(vf3 a, vf3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE vf squared_distance3(vf3 a, vf3 b)
{
    const vf3 difference = sub3(a, b);
    return dot3(difference, difference);
}
