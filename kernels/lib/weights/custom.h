/* What a user's weight sees. docs/weights.md defines each field. */
#pragma once
#include "lib/math.h"
#include "lib/params.h"

#if WEIGHT == WEIGHT_CUSTOM

/* Without vectors of pixels, the user has all of OpenCL's own arithmetic. */
#if LANES == 1
typedef float3 triple;
#define as_triple(value) (float3)((value).x, (value).y, (value).z)
#else
typedef vf3 triple;
#define as_triple(value) (value)
#endif

typedef struct Pixel {
    triple color, mean, albedo, normal, lobe_axis;
    vf variance, depth, off_plane, roughness, lobe_variance, dx, dy;
} Pixel;

/* Keeps sums of the brightest light finite. */
#define LARGEST_WEIGHT 1e9f

/* Defined in lib/weights/dialect.h, which the user's file follows. */
INLINE vf call_weight(const Pixel *centre, const Pixel *neighbour, const CustomValues *values);

/* A pixel of which nothing is known is like any other. */
INLINE Pixel blank_pixel(void)
{
    const triple zero = as_triple(all3(0.0f));
    const Pixel pixel = {zero, zero, zero, zero, zero, 1.0f, 1.0f, 0.0f, 0.0f, 1.0f, 0.0f, 0.0f};
    return pixel;
}

INLINE vf depth_of(vf nearness)
{
    return nearness > 0.0f ? reciprocal(nearness) : (vf)1e10f;
}

/* NaN and negative weights are 0. */
INLINE vf custom_weight(const Pixel *centre, const Pixel *neighbour, const CustomValues *values,
                        vf scale)
{
    const vf weight = scale * call_weight(centre, neighbour, values);
    return weight > 0.0f ? lesser(weight, LARGEST_WEIGHT) : (vf)0.0f;
}

/* That brings the centre's weight for itself to 1. */
INLINE vf custom_scale(const Pixel *centre, const CustomValues *values)
{
    const vf own = call_weight(centre, centre, values);
    return own > 1e-30f ? reciprocal(own) : (vf)LARGEST_WEIGHT;
}

#endif
