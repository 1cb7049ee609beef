/* The overlap q of two distributions, each smoothed and scaled to unit L2 norm, as -log2 q. */
#pragma once
#include "lib/math.h"

/* Isotropic Gaussians; variances are per dimension and include the smoothing kernel's. */
INLINE vf overlap_penalty(vf squared_distance, vf variance_a, vf variance_b, float dimensions)
{
    const vf inverse = reciprocal(variance_a + variance_b);
    const vf likeness = (4.0f * variance_a * inverse) * (variance_b * inverse);
    return 0.5f * M_LOG2E_F * squared_distance * inverse -
           0.25f * dimensions * binary_log(likeness);
}

/* Unit normals averaged over a pixel lose length as they spread. Per tangent dimension. */
INLINE vf normal_variance(vf3 mean)
{
    return positive_part(0.5f - 0.5f * dot3(mean, mean));
}
