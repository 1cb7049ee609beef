/* What a pixel of either size is compared by. For steps that have included lib/inputs.h. */
#pragma once
#include "lib/light.h"
#include "weights/lobe.h"

#define HAS_LOBES (WEIGHT == WEIGHT_SG || WEIGHT == WEIGHT_CUSTOM)

typedef struct Site {
    vf3 tint; /* the root of the ratio form's m */
    vf3 normal;
    vf nearness;
    vf3 axis; /* of its lobe */
    vf variance, roughness;
} Site;

INLINE Site read_site(const Job *job, int x, int y, vi *bad)
{
    const PackParams *images = &IMAGES(job);
    const vf3 modulation = read_modulation(RAW(job, albedo), x, y, 1.0f, bad);
    Site site = {
        EACH(square_root, modulation), read_normal(job, x, y, bad), 1.0f, all3(0.0f), 0.0f, 0.0f};
    if (images->depth.channels || images->position.channels)
        site.nearness = nearness_of(job, read_depth(job, x, y));
    if (HAS_LOBES) {
        const vf roughness = images->roughness.channels
                                 ? read_channel(RAW(job, roughness), x, y, 0, bad)
                                 : (vf)images->fixed_roughness;
        const Lobe lobe =
            specular_lobe(normalize3(site.normal), ray_through(job, x, y), roughness, false);
        site.axis = lobe.axis;
        site.variance = lobe.variance;
        site.roughness = between(roughness, 0.0f, 1.0f);
    }
    return site;
}

/* The background's normal is 0, so a pixel's mean normal shortens with its coverage. */
INLINE vf coverage_of(const Site *site)
{
    return square_root(dot3(site->normal, site->normal)) + LEAST_COVERAGE;
}
