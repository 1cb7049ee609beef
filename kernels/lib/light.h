/* Light, and the albedo that it is divided by. */
#pragma once
#include "lib/raw.h"

/* Exposed values stop here, so that their squares and sums stay finite. */
#define BRIGHTEST 1e18f

INLINE vf exposed_by(vf light, float exposure)
{
    return between(light * exposure, -BRIGHTEST, BRIGHTEST);
}

/* The part of a pixel that is left unfiltered. Passes are rounded apart, so it is kept from
 * exceeding the beauty. */
INLINE vf unfiltered(vf color, vf emission)
{
    return lesser(emission, positive_part(color));
}

/* How much of a pixel holds something. Glow without alpha counts as covered. */
INLINE vf coverage(vf3 color, vf alpha)
{
    return ((alpha <= 0.0f) & (sum3(color) > 0.0f)) ? (vf)1.0f : between(alpha, 0.0f, 1.0f);
}

#define ALBEDO_OFFSET 0.04f

/* The m of the ratio form. It follows coverage, so that no light spreads where alpha is 0. */
INLINE vf3 read_modulation(Raw albedo, int x, int y, vf covered, vi *bad)
{
    const vf3 value = albedo.format.channels ? read_triple(albedo, x, y, bad) : all3(covered);
    const vf offset = ALBEDO_OFFSET * covered + 1e-7f;
    return make3(between(value.x, 0.0f, 1.0f) + offset, between(value.y, 0.0f, 1.0f) + offset,
                 between(value.z, 0.0f, 1.0f) + offset);
}

/* The ratio form: F(c) (1 - t + t m / F(m)). */
INLINE vf textured(vf color, vf albedo, vf own_albedo, vf t)
{
    return color * (1.0f - t + t * own_albedo * reciprocal(albedo));
}

/* Noise is measured on log(1 + 4 c / m): relative in the bright, absolute in the dark. */
#define COMPRESSION 4.0f

INLINE vf compress(vf color, vf albedo)
{
    return M_LN2_F * binary_log(1.0f + COMPRESSION * positive_part(color) * reciprocal(albedo));
}

INLINE vf expand(vf compressed, vf albedo)
{
    return (power_of_two(M_LOG2E_F * compressed) - 1.0f) * albedo * (1.0f / COMPRESSION);
}

/* The derivative of compress, for colour of at least 0. */
INLINE vf compress_slope(vf color, vf albedo)
{
    return reciprocal(color + albedo * (1.0f / COMPRESSION));
}
