/* A large pixel's alpha. For steps that have included lib/inputs.h and read `descriptors`. */
#pragma once
#include "methods/upsample/descriptor.h"
#include "methods/upsample/range.h"

typedef struct Alpha {
    vf own;
    vf mean; /* of the taps */
} Alpha;

/* Of the taps. */
INLINE Range alpha_range(const Args *args, const Parents *parents)
{
    const Grid *small = &args->params.small;
    const Range opaque = {1.0f, 1.0f};
    if (!args->params.has_alpha)
        return opaque;
    Range range = empty_range();
#pragma unroll
    for (int tap = 0; tap < UPSAMPLE_TAPS; tap++)
        widen_range(&range, gather(small, args->descriptors, DESCRIPTOR_ALPHA,
                                   place_of(small, parents, tap)));
    return range;
}

/* The ratio form, with coverage for albedo. It leaves the taps' range only as far as one of 64
 * children can, so a constant alpha stays exactly that. `mean` and `coverage` are the taps'. */
INLINE Alpha enlarged_alpha(const Descriptor *own, Range range, vf mean, vf coverage)
{
    const vf most =
        lesser(range.most + 64.0f * (range.most - range.least), greater(range.most, 1.0f));
    const vf alpha = between(mean * coverage_of(own) * reciprocal(coverage), range.least, most);
    const Alpha all = {alpha, mean};
    return all;
}

INLINE vf3 uncovered(vf3 modulation, vf covered)
{
    const vf3 albedo = sub3(modulation, all3(ALBEDO_OFFSET));
    return add_scaled3(all3(ALBEDO_OFFSET), EACH(positive_part, albedo), reciprocal(covered));
}

/* Colour follows alpha, and textures are compared without their coverage. */
INLINE void follow_alpha(const Args *args, const Alpha *alpha, vf3 *color, vf3 *modulation,
                         vf3 *own_modulation)
{
    const vf covered = covered_by(alpha->own), around = covered_by(alpha->mean);
    *color = scale3(*color, covered * reciprocal(around));
    if (args->params.images.albedo.channels) {
        *own_modulation = uncovered(*own_modulation, covered);
        *modulation = uncovered(*modulation, around);
    }
}
