/* The edge-stopping functions of SVGF (Schied et al., 2017), as penalties. Normals are of unit
 * length, or 0. */
#pragma once
#include "lib/geometry.h"
#include "lib/weights/gaussian.h"
#include "methods/classic/params.h"
#include "methods/classic/svgf_params.h"

/* Of the depth: twice the rounding of a half, so that a wall seen square on is one surface. */
#define DEPTH_EPSILON 2e-3f

typedef struct EdgeStop {
    Geometry centre;
    vf slope_x, slope_y, epsilon; /* slopes are per tap */
    float normal_power;
} EdgeStop;

INLINE vf luminance(vf3 color)
{
    return dot3(color, make3(0.2126f, 0.7152f, 0.0722f));
}

/* Of the light without its texture. Its square stays finite. */
INLINE vf illumination(vf3 color, vf3 albedo)
{
    return between(luminance(mul3(color, EACH(reciprocal, albedo))), -1e9f, 1e9f);
}

INLINE EdgeStop edge_stop_at(const Grid *grid, global const float *guides,
                             const VariantParams *params, Geometry centre, int at)
{
    const float scale = params->phi_depth * (float)grid->spacing;
    const EdgeStop stop = {centre, scale * load(grid, guides, GUIDE_SLOPE_X, at),
                           scale * load(grid, guides, GUIDE_SLOPE_Y, at),
                           DEPTH_EPSILON * depth_unit(centre.nearness), params->phi_normal};
    return stop;
}

/* By the distance, so that pixels without normals are alike. */
INLINE vf normal_cosine(vf3 a, vf3 b)
{
    return 1.0f - 0.5f * squared_distance3(a, b);
}

INLINE vf edge_penalty(const EdgeStop *stop, const Geometry *tap, float dx, float dy)
{
    const vf cosine = normal_cosine(tap->normal, stop->centre.normal);
    const vf expected = fabs(stop->slope_x * dx + stop->slope_y * dy) + stop->epsilon;
    return M_LOG2E_F * fabs(tap->nearness - stop->centre.nearness) * reciprocal(expected) -
           stop->normal_power * binary_log(greater(cosine, 1e-30f));
}
