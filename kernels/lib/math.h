/* Elementary functions on vf, good to about 1e-6. GPUs have them in hardware. CPU runtimes make a
 * slow call for each lane, so there they are polynomials, in short chains of dependent steps. */
#pragma once
#include "lib/vec.h"

#if NATIVE_MATH

#define lesser(a, b) fmin((vf)(a), (vf)(b))
#define greater(a, b) fmax((vf)(a), (vf)(b))
#define square_root native_sqrt
#define binary_log native_log2

/* The driver chooses native_exp2's range, and penalties reach -1e9. Below -126 the result is
 * denormal. NVIDIA's is the instruction ex2, which takes every float. */
INLINE vf power_of_two(vf x)
{
#ifdef __NV_CL_C_VERSION
    return native_exp2(x);
#else
    return x >= -126.0f ? native_exp2(x) : (vf)0.0f;
#endif
}

#else

INLINE vf lesser(vf a, vf b)
{
    return a < b ? a : b;
}

INLINE vf greater(vf a, vf b)
{
    return a > b ? a : b;
}

#define square_root sqrt

/* For x < 127; 0 below -126.5. */
INLINE vf power_of_two(vf x)
{
    x = greater(x, -127.0f);
    /* The sum's last place is 1, which rounds x and leaves it, biased, in the low bits. */
    const float rounder = 0x1.8p23f + 127.0f;
    const vf shifted = x + rounder;
    const vf f = x - (shifted - rounder);
    const vf f2 = f * f;
    const vf p =
        ((0.0013264727f * f + 0.0096715127f) * f2 + (0.055507337f * f + 0.24022242f)) * f2 +
        (0.69314698f * f + 1.0f);
    return p * as_vf(as_vi(shifted) << 23);
}

/* For x > 0; -127 at 0. */
INLINE vf binary_log(vf x)
{
    const vi exponent = (as_vi(x) - 0x3f3504f3) >> 23; /* leaves sqrt(1/2) to sqrt(2) */
    const vf f = as_vf(as_vi(x) - exponent * 0x800000) - 1.0f;
    const vf f2 = f * f;
    const vf low = (-0.72137587f * f + 1.4426997f) * f + convert_vf(exponent);
    const vf high = (0.17063435f * f2 + (-0.27269789f * f + 0.29726262f)) * f2 +
                    (-0.35896185f * f + 0.48046503f);
    return high * (f2 * f) + low;
}

#endif

/* On NVIDIA this is one instruction, where native_recip is several. */
INLINE vf reciprocal(vf x)
{
    return 1.0f / x;
}

INLINE vf square(vf x)
{
    return x * x;
}

INLINE vf between(vf x, vf least, vf most)
{
    return lesser(greater(x, least), most);
}

INLINE vf positive_part(vf x)
{
    return greater(x, 0.0f);
}

/* A zero vector stays zero. */
INLINE vf3 normalize3(vf3 a)
{
    return scale3(a, reciprocal(square_root(dot3(a, a) + 1e-30f)));
}
