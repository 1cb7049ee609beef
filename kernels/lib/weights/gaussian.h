/* Gaussian weights. Every weight is a penalty, -log2 W: penalties add, so a tap costs one
 * exponential. */
#pragma once
#include "lib/math.h"

/* The penalty of exp(-x^2 / 2 sigma^2) for each unit of x^2. */
#define GAUSSIAN_SHARPNESS(sigma) (0.5f * M_LOG2E_F * (1.0f / ((sigma) * (sigma))))

INLINE vf gaussian_sharpness(vf sigma)
{
    return GAUSSIAN_SHARPNESS(sigma);
}

/* The sharpness, in taps, with which one pass of taps `spacing` apart does its share of a
 * Gaussian blur. Each pass supplies a variance of up to spacing^2, the finest first; earlier ones
 * supply `covered`. A disc of 13 taps weighing w^(r^2) has a variance near w / 0.87. */
INLINE vf sparse_sharpness(vf sigma, float covered, float spacing)
{
    const vf share = (square(sigma) - covered) * (1.0f / (spacing * spacing));
    return -binary_log(0.87f * between(share, 1e-37f, 1.0f));
}

/* Depth is held as nearness, 1 / depth, which is linear across the screen on any plane. */
#define BACKGROUND_NEARNESS (-1e12f)

typedef struct Surface {
    vf nearness, slope_x, slope_y; /* slopes are per tap */
    vf sharpness;
} Surface;

/* What differences from this nearness are measured by, so that scene units do not matter. */
INLINE vf depth_unit(vf nearness)
{
    return nearness > 0.0f ? nearness : (vf)1.0f;
}

/* `sigma` is a fraction of the centre's depth. */
INLINE Surface surface_at(vf nearness, vf slope_x, vf slope_y, vf sigma)
{
    const Surface surface = {nearness, slope_x, slope_y,
                             gaussian_sharpness(sigma * depth_unit(nearness))};
    return surface;
}

/* In nearness: positive behind the centre's plane. */
INLINE vf behind_plane(const Surface *centre, vf nearness, float dx, float dy)
{
    return centre->nearness + centre->slope_y * dy + centre->slope_x * dx - nearness;
}

/* By the distance from the centre's plane, so that grazing floors are filtered too. */
INLINE vf depth_penalty(const Surface *centre, vf nearness, float dx, float dy)
{
    return centre->sharpness * square(behind_plane(centre, nearness, dx, dy));
}

/* The same for (a, b) as for (b, a). */
INLINE vf mutual_depth_penalty(vf a, vf b, vf sharpness)
{
    const vf nearer = greater(greater(a, b), 1e-9f);
    return sharpness * square(lesser(fabs(a - b) * reciprocal(nearer), 1e3f));
}
