/* The overlap q of two distributions, each smoothed and scaled to unit L2 norm, as -log2 q. */
#pragma once
#include "lib/math.h"

/* The part due to the distance between the means, given 1 / (sum of the variances). It serves alone
 * for normals, where the rest gains little and would cost a CPU a fifth of its time. */
INLINE vf separation_penalty(vf squared_distance, vf inverse)
{
    return 0.5f * M_LOG2E_F * squared_distance * inverse;
}

/* Isotropic Gaussians; variances are per dimension and include the smoothing kernel's. */
INLINE vf overlap_penalty(vf squared_distance, vf variance_a, vf variance_b, float dimensions)
{
    const vf inverse = reciprocal(variance_a + variance_b);
    const vf likeness = (4.0f * variance_a * inverse) * (variance_b * inverse);
    return separation_penalty(squared_distance, inverse) -
           0.25f * dimensions * binary_log(likeness);
}

/* Unit normals averaged over a pixel lose length as they spread. Per tangent dimension. */
INLINE vf normal_variance(vf3 mean)
{
    return positive_part(0.5f - 0.5f * dot3(mean, mean));
}
