/* The weight by which fireflies are found and spread. It is symmetric, so what a firefly gives is
 * exactly what its neighbours take. */
#pragma once
#include "lib/geometry.h"
#include "lib/weights/gaussian.h"

INLINE vf outlier_weight(const OutlierParams *params, const Geometry *a, const Geometry *b,
                         vf penalty)
{
    penalty += gaussian_sharpness(params->sigma_normal) * squared_distance3(a->normal, b->normal);
    penalty +=
        mutual_depth_penalty(a->nearness, b->nearness, gaussian_sharpness(params->sigma_depth));
    return power_of_two(-penalty);
}
