/* What host/spec/vectorise.h turns a weight file's operators and calls into. A value is an int or a
 * float that all lanes share, or a vi, vf or vf3. Truth is 1, as for one pixel, and only a mask is
 * -1. Only Clang has overloads, and the compilers for CPUs are built on it. It follows a whole
 * program, which has included lib/math.h. */
#pragma once

#if LANES > 1

#define OVERLOAD INLINE __attribute__((overloadable))

// clang-format off
/* NOLINTBEGIN(bugprone-macro-parentheses): types and operators */

OVERLOAD vf lanes_float(int x) { return (float)x; }
OVERLOAD vf lanes_float(float x) { return x; }
OVERLOAD vf lanes_float(vi x) { return convert_vf(x); }
OVERLOAD vf lanes_float(vf x) { return x; }
OVERLOAD vf3 lanes_float3(vf3 x) { return x; }
OVERLOAD vf3 lanes_float3(vf x, vf y, vf z) { return make3(x, y, z); }
OVERLOAD vf3 lanes_member(vf3 x) { return x; }
#define LANES_CONSTANT3(x, y, z) {(vf)(x), (vf)(y), (vf)(z)}

/* lanes_like converts a value for an assignment. */
#define LANES_CONVERSIONS(T)                                                                       \
    OVERLOAD vi lanes_mask(T x) { return lanes_float(x) != 0.0f; }                                 \
    OVERLOAD vi lanes_bool(T x) { return -lanes_mask(x); }                                         \
    OVERLOAD vf3 lanes_float3(T x) { return all3(lanes_float(x)); }                                \
    OVERLOAD vf lanes_member(T x) { return lanes_float(x); }                                       \
    OVERLOAD vf lanes_like(vf *target, T x) { (void)target; return lanes_float(x); }               \
    OVERLOAD vf3 lanes_like(vf3 *target, T x) { (void)target; return lanes_float3(x); }            \
    OVERLOAD vi lanes_like(vi *target, T x) { (void)target; return lanes_bool(x); }
LANES_CONVERSIONS(int) LANES_CONVERSIONS(float) LANES_CONVERSIONS(vi) LANES_CONVERSIONS(vf)
OVERLOAD vf3 lanes_like(vf3 *target, vf3 x) { (void)target; return x; }
OVERLOAD int lanes_like(int *target, int x) { (void)target; return x; }

/* For each two types of operands: the type that both take, how, that of their comparison, and that
 * of a choice between them. */
#define LANES_PAIRS(DO, name, body)                                                                \
    DO(name, body, int, int, int, (int), int, vi)                                                  \
    DO(name, body, int, float, float, (float), int, vf)                                            \
    DO(name, body, float, int, float, (float), int, vf)                                            \
    DO(name, body, float, float, float, (float), int, vf)                                          \
    DO(name, body, vi, vi, vi, (vi), vi, vi)                                                       \
    DO(name, body, vi, int, vi, (vi), vi, vi)                                                      \
    DO(name, body, int, vi, vi, (vi), vi, vi)                                                      \
    LANES_BOTH_WAYS(DO, name, body, vf, int) LANES_BOTH_WAYS(DO, name, body, vf, float)            \
    LANES_BOTH_WAYS(DO, name, body, vf, vi) LANES_BOTH_WAYS(DO, name, body, vi, float)             \
    DO(name, body, vf, vf, vf, lanes_float, vi, vf)
#define LANES_BOTH_WAYS(DO, name, body, A, B)                                                      \
    DO(name, body, A, B, vf, lanes_float, vi, vf) DO(name, body, B, A, vf, lanes_float, vi, vf)

#define LANES_NUMBER(name, body, A, B, Both, convert, Truth, Choice)                               \
    OVERLOAD Both name(A left, B right)                                                            \
    { const Both a = convert(left), b = convert(right); return body; }
#define LANES_TRUTH(name, body, A, B, Both, convert, Truth, Choice)                                \
    OVERLOAD Truth name(A left, B right)                                                           \
    { const Both a = convert(left), b = convert(right); return (body) & 1; }
#define LANES_CHOICE(name, body, A, B, Both, convert, Truth, Choice)                               \
    OVERLOAD Choice name(vi mask, A left, B right)                                                 \
    { const Choice a = convert(left), b = convert(right); return body; }
#define LANES_TRIPLES(name)                                                                        \
    OVERLOAD vf3 name(vf3 a, vf3 b) { return EACH2(name, a, b); }                                  \
    OVERLOAD vf3 name(vf3 a, vf b) { return name(a, all3(b)); }                                    \
    OVERLOAD vf3 name(vf a, vf3 b) { return name(all3(a), b); }
#define LANES_ARITHMETIC(name, body) LANES_PAIRS(LANES_NUMBER, name, body) LANES_TRIPLES(name)

/* Whole numbers are divided in branches that are not taken too, where 0 must not trap. */
OVERLOAD int lanes_divisor(int x) { return x ? x : 1; }
OVERLOAD vi lanes_divisor(vi x) { return x == 0 ? (vi)1 : x; }
OVERLOAD float lanes_divisor(float x) { return x; }
OVERLOAD vf lanes_divisor(vf x) { return x; }

LANES_ARITHMETIC(lanes_add, a + b)
LANES_ARITHMETIC(lanes_subtract, a - b)
LANES_ARITHMETIC(lanes_multiply, a * b)
LANES_ARITHMETIC(lanes_divide, a / lanes_divisor(b))
#define lanes_remainder(a, b) ((a) % lanes_divisor(b))
LANES_PAIRS(LANES_TRUTH, lanes_equal, a == b)
LANES_PAIRS(LANES_TRUTH, lanes_unequal, a != b)
LANES_PAIRS(LANES_TRUTH, lanes_less, a < b)
LANES_PAIRS(LANES_TRUTH, lanes_greater, a > b)
LANES_PAIRS(LANES_TRUTH, lanes_at_most, a <= b)
LANES_PAIRS(LANES_TRUTH, lanes_at_least, a >= b)
LANES_PAIRS(LANES_TRUTH, lanes_and, (a != 0) & (b != 0))
LANES_PAIRS(LANES_TRUTH, lanes_or, (a != 0) | (b != 0))
LANES_PAIRS(LANES_CHOICE, lanes_choose, mask ? a : b)
OVERLOAD vf3 lanes_choose(vi mask, vf3 a, vf3 b)
{ return make3(mask ? a.x : b.x, mask ? a.y : b.y, mask ? a.z : b.z); }

#define LANES_STORE(T)                                                                             \
    OVERLOAD void lanes_store(T *target, vi mask, T x) { *target = lanes_choose(mask, x, *target); }
LANES_STORE(vi) LANES_STORE(vf) LANES_STORE(vf3)

/* ---- OpenCL's functions ---- */

#define LANES_UNARY(name, body)                                                                    \
    OVERLOAD vf name(vf x) { return body; }                                                        \
    OVERLOAD vf3 name(vf3 x) { return EACH(name, x); }
#define LANES_BINARY(name, body) OVERLOAD vf name(vf a, vf b) { return body; } LANES_TRIPLES(name)
#define LANES_UNARY_AS_IS(name) LANES_UNARY(simd_##name, name(x))
#define LANES_BINARY_AS_IS(name) LANES_BINARY(simd_##name, name(a, b))

/* NaN stays NaN, as it would without vectors. */
LANES_UNARY(simd_exp2, x < 127.0f ? power_of_two(x) : x * INFINITY)
LANES_UNARY(simd_log2,
            ((x > 0.0f) & (x < INFINITY)) ? binary_log(x) : x == 0.0f ? (vf)-INFINITY : x + sqrt(x))
LANES_UNARY(simd_exp, simd_exp2(M_LOG2E_F * x))
LANES_UNARY(simd_log, M_LN2_F * simd_log2(x))
LANES_UNARY(simd_native_recip, reciprocal(x))

INLINE vf lanes_power(vf x, vf y)
{
    const vf size = y == 0.0f ? (vf)1.0f : simd_exp2(y * simd_log2(fabs(x)));
    const vi whole = convert_vi(between(y, -1e9f, 1e9f));
    const vf signed_size = (whole & 1) != 0 ? -size : size;
    return x < 0.0f ? (convert_vf(whole) == y ? signed_size : (vf)NAN) : size;
}
LANES_BINARY(simd_pow, lanes_power(a, b))
LANES_ARITHMETIC(lanes_min, b < a ? b : a)
LANES_ARITHMETIC(lanes_max, a < b ? b : a)

LANES_UNARY_AS_IS(fabs) LANES_UNARY_AS_IS(sqrt) LANES_UNARY_AS_IS(rsqrt) LANES_UNARY_AS_IS(cbrt)
LANES_UNARY_AS_IS(sign) LANES_UNARY_AS_IS(floor) LANES_UNARY_AS_IS(ceil) LANES_UNARY_AS_IS(round)
LANES_UNARY_AS_IS(rint) LANES_UNARY_AS_IS(trunc) LANES_UNARY_AS_IS(log10) LANES_UNARY_AS_IS(log1p)
LANES_UNARY_AS_IS(exp10) LANES_UNARY_AS_IS(expm1) LANES_UNARY_AS_IS(erf) LANES_UNARY_AS_IS(erfc)
LANES_UNARY_AS_IS(sin) LANES_UNARY_AS_IS(cos) LANES_UNARY_AS_IS(tan) LANES_UNARY_AS_IS(asin)
LANES_UNARY_AS_IS(acos) LANES_UNARY_AS_IS(atan) LANES_UNARY_AS_IS(sinh) LANES_UNARY_AS_IS(cosh)
LANES_UNARY_AS_IS(tanh) LANES_UNARY_AS_IS(radians) LANES_UNARY_AS_IS(degrees)
LANES_BINARY_AS_IS(fmin) LANES_BINARY_AS_IS(fmax) LANES_BINARY_AS_IS(fmod) LANES_BINARY_AS_IS(step)
LANES_BINARY_AS_IS(atan2) LANES_BINARY_AS_IS(hypot) LANES_BINARY_AS_IS(copysign)

OVERLOAD vf simd_smoothstep(vf low, vf high, vf x) { return smoothstep(low, high, x); }
OVERLOAD vf simd_mix(vf a, vf b, vf t) { return a + (b - a) * t; }
OVERLOAD vf3 simd_mix(vf3 a, vf3 b, vf3 t) { return add3(a, mul3(sub3(b, a), t)); }
OVERLOAD vf3 simd_mix(vf3 a, vf3 b, vf t) { return add_scaled3(a, sub3(b, a), t); }
OVERLOAD vf simd_length(vf a) { return fabs(a); }
OVERLOAD vf simd_length(vf3 a) { return square_root(dot3(a, a)); }
OVERLOAD vf simd_distance(vf a, vf b) { return fabs(a - b); }
OVERLOAD vf simd_distance(vf3 a, vf3 b) { return square_root(squared_distance3(a, b)); }
INLINE vf simd_dot(vf3 a, vf3 b) { return dot3(a, b); }
INLINE vf3 simd_normalize(vf3 a) { return normalize3(a); }
INLINE vf3 simd_cross(vf3 a, vf3 b)
{ return make3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x); }
INLINE vi simd_isnan(vf x) { return isnan(x) & 1; }
INLINE vi simd_isinf(vf x) { return isinf(x) & 1; }
INLINE vi simd_isfinite(vf x) { return isfinite(x) & 1; }

/* NOLINTEND(bugprone-macro-parentheses) */
// clang-format on

#define simd_clamp(x, least, most) lanes_min(lanes_max(least, x), most) /* NaN gives the least */
#define simd_min lanes_min
#define simd_max lanes_max
#define simd_mad(a, b, c) lanes_add(lanes_multiply(a, b), c)
#define simd_fma simd_mad
#define simd_pown simd_pow
#define simd_powr simd_pow
#define simd_fast_length simd_length
#define simd_fast_distance simd_distance
#define simd_fast_normalize simd_normalize
#define simd_native_exp simd_exp
#define simd_native_exp2 simd_exp2
#define simd_native_log simd_log
#define simd_native_log2 simd_log2
#define simd_native_powr simd_pow
#define simd_native_sqrt simd_sqrt
#define simd_native_rsqrt simd_rsqrt
#define simd_native_divide lanes_divide

#endif
