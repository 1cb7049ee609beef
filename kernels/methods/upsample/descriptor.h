/* What a pixel of either size is compared by. For steps that have included lib/inputs.h. */
#pragma once
#include "lib/light.h"
#include "lib/weights/lobe.h"
#include "methods/upsample/params.h"

#define IS_LEARNED (WEIGHT == WEIGHT_LEARNED || WEIGHT == WEIGHT_LEARNED_LOBES)
#define HAS_LOBES (WEIGHT == WEIGHT_SG || WEIGHT == WEIGHT_CUSTOM || WEIGHT == WEIGHT_LEARNED_LOBES)

typedef struct Descriptor {
    vf3 tint; /* the root of the ratio form's m */
    vf3 normal;
    vf nearness;
    vf3 axis; /* of its lobe */
    vf variance, roughness;
} Descriptor;

INLINE Descriptor read_descriptor(const Args *args, int x, int y, vi *bad)
{
    const PackParams *images = &IMAGES(args);
    const vf3 modulation = read_modulation(RAW(args, albedo), x, y, 1.0f, bad);
    Descriptor descriptor = {
        EACH(square_root, modulation), read_normal(args, x, y, bad), 1.0f, all3(0.0f), 0.0f, 0.0f};
    if (images->depth.channels || images->position.channels)
        descriptor.nearness = nearness_of(args, read_depth(args, x, y));
    if (HAS_LOBES) {
        const vf roughness = images->roughness.channels
                                 ? read_channel(RAW(args, roughness), x, y, 0, bad)
                                 : (vf)images->fixed_roughness;
        const Lobe lobe =
            specular_lobe(normalize3(descriptor.normal), ray_through(args, x, y), roughness, false);
        descriptor.axis = lobe.axis;
        descriptor.variance = lobe.variance;
        descriptor.roughness = between(roughness, 0.0f, 1.0f);
    }
    return descriptor;
}

/* The log2 of a mean of three channels, which the network takes light and albedo as. */
INLINE vf level_of(vf3 light)
{
    return binary_log(positive_part(sum3(light)) * (1.0f / 3.0f) + DARKEST);
}

INLINE vf shade_of(const Descriptor *descriptor)
{
    return binary_log(dot3(descriptor->tint, descriptor->tint) * (1.0f / 3.0f));
}

/* The background's normal is 0, so a pixel's mean normal shortens with its coverage. */
INLINE vf coverage_of(const Descriptor *descriptor)
{
    return square_root(dot3(descriptor->normal, descriptor->normal)) + LEAST_COVERAGE;
}
