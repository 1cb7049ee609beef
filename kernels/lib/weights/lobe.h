/* Specular lobes and their overlap, after Tokuyoshi, "Specular Lobe-Aware Filtering and Upsampling
 * for Interactive Indirect Illumination" (2015). A spherical Gaussian of sharpness lambda is held
 * as the variance 1 / lambda, so that smoothing is a sum and overlap_penalty serves for it. */
#pragma once
#include "lib/weights/distribution.h"

/* The lobe's covariance across `axis` is variance * I + stretch * stretch^T. */
typedef struct Lobe {
    vf3 axis;
    vf variance;
    vf3 stretch;
} Lobe;

/* `ray` is the unit direction from the eye. `normal` is a unit vector, or 0 on the background. */
INLINE Lobe specular_lobe(vf3 normal, vf3 ray, vf roughness, bool anisotropic)
{
    const vf along = dot3(normal, ray);
    const vf cosine = between(fabs(along), 0.05f, 1.0f);
    const vf alpha = between(square(roughness), 1e-3f, anisotropic ? 0.95f : 1.0f);
    Lobe lobe = {add_scaled3(ray, normal, -2.0f * along), 2.0f * square(alpha) * cosine,
                 all3(0.0f)};
    if (anisotropic) {
        const vf in_plane = 2.0f * square(alpha) * reciprocal(1.0f - square(alpha));
        lobe.variance = in_plane * square(cosine);
        /* In the plane of incidence, across the axis, and as long as the sine of incidence: the
         * two variances then differ as they should, and a view along the normal needs no care. */
        const vf3 across = add_scaled3(normal, lobe.axis, along);
        lobe.stretch = scale3(across, square_root(in_plane));
    }
    return lobe;
}

/* No pass holds the index of refraction. Glass, water and clear plastics lie near this. */
#define REFRACTIVE_INDEX 1.5f

/* Whether more light is let through than is reflected, by Schlick's form of Fresnel's law. */
INLINE vi mostly_refracts(vf3 normal, vf3 ray, vf transmission_albedo)
{
    const vf head_on = square((REFRACTIVE_INDEX - 1.0f) / (REFRACTIVE_INDEX + 1.0f));
    const vf away = positive_part(1.0f - fabs(dot3(normal, ray)));
    return transmission_albedo > head_on + (1.0f - head_on) * square(square(away)) * away;
}

/* The lobe of the light that passes into a surface, around the direction of Snell's law. A facet
 * that tilts across the plane of incidence turns that by `bend` times its tilt, and one that tilts
 * within the plane by bend / inside. */
INLINE Lobe refracted_lobe(vf3 normal, vf3 ray, vf roughness, bool anisotropic)
{
    const float ratio = 1.0f / REFRACTIVE_INDEX;
    const vf along = dot3(normal, ray);
    const vf inside = square_root(1.0f - ratio * ratio * (1.0f - square(along))); /* a cosine */
    const vf bend = inside - ratio * fabs(along);
    const vf alpha = between(square(roughness), 1e-3f, 1.0f);
    /* Facets have a variance of alpha^2 / 2. The light must leave the object again, which widens
     * its angles by the index, and a second rough surface doubles their variance. */
    const vf across = square(REFRACTIVE_INDEX * alpha * bend);
    Lobe lobe = {add_scaled3(scale3(ray, ratio), normal, along < 0.0f ? -bend : bend),
                 across * reciprocal(inside), all3(0.0f)};
    if (anisotropic) {
        lobe.variance = across;
        const vf3 sideways = add_scaled3(normal, lobe.axis, -dot3(normal, lobe.axis));
        lobe.stretch = scale3(sideways, square_root(across) * reciprocal(inside));
    }
    return lobe;
}

/* Normals that differ within a pixel act as more facets, so their variance adds to the facets'
 * (Toksvig, 2005). `mean` is the pixel's mean normal. */
INLINE vf widened_roughness(vf roughness, vf3 mean, float gain)
{
    const vf alpha = lesser(square(roughness), 1.0f);
    return square_root(square_root(square(alpha) + 2.0f * gain * normal_variance(mean)));
}

/* A broad lobe blurs what it reflects, so settings follow this: -2 for a mirror, 0 near a roughness
 * of 0.3, and 3.5 at 1. */
INLINE vf lobe_breadth(vf variance)
{
    return 0.5f * binary_log(64.0f * variance + 0.0625f);
}

/* A smoothed anisotropic lobe in its own tangent plane. */
typedef struct TangentLobe {
    vf3 axis, u, v;
    vf smoothing;
    vf uu, uv, vv, determinant;
} TangentLobe;

INLINE TangentLobe tangent_lobe(const Lobe *lobe, vf smoothing)
{
    const vf3 z = lobe->axis;
    const vf side = z.z < 0.0f ? (vf)-1.0f : (vf)1.0f;
    const vf k = -reciprocal(side + z.z);
    TangentLobe own;
    own.axis = z;
    own.u = make3(1.0f + side * k * z.x * z.x, side * k * z.x * z.y, -side * z.x);
    own.v = make3(k * z.x * z.y, side + k * z.y * z.y, -z.y);
    own.smoothing = smoothing;
    const vf su = dot3(lobe->stretch, own.u), sv = dot3(lobe->stretch, own.v);
    const vf width = lobe->variance + smoothing;
    own.uu = width + su * su;
    own.uv = su * sv;
    own.vv = width + sv * sv;
    own.determinant = width * (own.uu + sv * sv);
    return own;
}

INLINE vf anisotropic_penalty(const TangentLobe *own, const Lobe *other)
{
    const vf su = dot3(other->stretch, own->u), sv = dot3(other->stretch, own->v);
    const vf width = other->variance + own->smoothing;
    const vf uu = own->uu + width + su * su, vv = own->vv + width + sv * sv;
    const vf uv = own->uv + su * sv;
    const vf inverse = reciprocal(uu * vv - uv * uv);
    const vf du = dot3(other->axis, own->u), dv = dot3(other->axis, own->v);
    /* The plane alone would take opposite axes for equal. */
    const vf behind = 1.0f - dot3(other->axis, own->axis);
    const vf distance = (vv * du * du - 2.0f * uv * du * dv + uu * dv * dv) * inverse +
                        0.5f * (uu + vv) * inverse * square(behind);
    const vf other_determinant = width * (width + su * su + sv * sv);
    const vf likeness = (16.0f * own->determinant * inverse) * (other_determinant * inverse);
    return 0.5f * M_LOG2E_F * distance - 0.25f * binary_log(likeness);
}
