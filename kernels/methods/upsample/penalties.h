/* How unlike a large pixel the small ones around it are. For enlarge.cl, whose find_penalties gives
 * each tap's penalty, the least of them, and how steeply those above the least are cut off. Offsets
 * are the large pixel's from its parent's centre. */
#pragma once
#include "lib/weights/custom.h"
#include "methods/upsample/descriptor.h"
#include "methods/upsample/parents.h"

#if WEIGHT == WEIGHT_CUSTOM

/* A large pixel has no colour, so none is given for either. */
INLINE Pixel pixel_of(const Descriptor *descriptor)
{
    const vf3 albedo = mul3(descriptor->tint, descriptor->tint);
    Pixel pixel = blank_pixel();
    pixel.albedo = as_triple(albedo);
    pixel.normal = as_triple(descriptor->normal);
    pixel.depth = depth_of(descriptor->nearness);
    pixel.lobe_axis = as_triple(descriptor->axis);
    pixel.lobe_variance = descriptor->variance;
    pixel.roughness = descriptor->roughness;
    return pixel;
}

/* The user's weight holds as it is written. */
INLINE vf find_penalties(const Args *args, const Descriptor *own, const Parents *parents,
                         vf offset_x, vf offset_y, vf *penalties, vf *least)
{
    const Grid *small = &args->params.small;
    const Pixel centre = pixel_of(own);
    const vf scale = custom_scale(&centre, &args->params.custom);
    *least = 1e6f;
#pragma unroll
    for (int tap = 0; tap < UPSAMPLE_TAPS; tap++) {
        const Place place = place_of(small, parents, tap);
        const Descriptor descriptor = {
            gather3(small, args->descriptors, DESCRIPTOR_TINT, place),
            gather3(small, args->descriptors, DESCRIPTOR_NORMAL, place),
            gather(small, args->descriptors, DESCRIPTOR_NEARNESS, place),
            gather3(small, args->descriptors, DESCRIPTOR_AXIS, place),
            gather(small, args->descriptors, DESCRIPTOR_VARIANCE, place),
            gather(small, args->descriptors, DESCRIPTOR_ROUGHNESS, place)};
        const int column = tap % 3 - 1, row = tap / 3 - 1;
        Pixel neighbour = pixel_of(&descriptor);
        neighbour.dx = (float)column - offset_x;
        neighbour.dy = (float)row - offset_y;
        neighbour.off_plane =
            (own->nearness - descriptor.nearness) * reciprocal(depth_unit(own->nearness));
        const vf weight = custom_weight(&centre, &neighbour, &args->params.custom, scale);
        penalties[tap] = -binary_log(greater(weight, 1e-30f));
        *least = lesser(*least, penalties[tap]);
    }
    return 1.0f;
}

#else

INLINE vf surface_penalty(const Args *args, const Descriptor *own, Place place)
{
    const Params *params = &args->params;
    const Grid *small = &params->small;
    const vf3 normal = gather3(small, args->descriptors, DESCRIPTOR_NORMAL, place);
    const vf turn = squared_distance3(normal, own->normal);
    vf penalty = mutual_depth_penalty(own->nearness,
                                      gather(small, args->descriptors, DESCRIPTOR_NEARNESS, place),
                                      gaussian_sharpness(params->sigma_depth));
    /* Depth is often taken at one point, and must not overrule guides that are antialiased. */
    penalty = lesser(penalty, DEPTH_PENALTY_CAP);
    const vf smoothing = 0.5f * square(params->sigma_normal);
    if (WEIGHT == WEIGHT_DISTRIBUTION)
        penalty += positive_part(overlap_penalty(turn, normal_variance(normal) + smoothing,
                                                 normal_variance(own->normal) + smoothing, 2.0f));
    else
        penalty += gaussian_sharpness(params->sigma_normal) * turn;
    if (WEIGHT != WEIGHT_GEOMETRY)
        penalty +=
            gaussian_sharpness(params->sigma_albedo) *
            squared_distance3(gather3(small, args->descriptors, DESCRIPTOR_TINT, place), own->tint);
    return lesser(penalty, 1e6f);
}

INLINE vf lobe_penalty(const Args *args, const Descriptor *own, Place place)
{
    const Params *params = &args->params;
    const vf3 axis = gather3(&params->small, args->descriptors, DESCRIPTOR_AXIS, place);
    const vf variance = gather(&params->small, args->descriptors, DESCRIPTOR_VARIANCE, place);
    const vf penalty =
        overlap_penalty(squared_distance3(axis, own->axis), own->variance + params->smoothing,
                        variance + params->smoothing, 2.0f);
    return between(params->beta * penalty, 0.0f, 1e6f);
}

/* Likeness falls by a mere power, so the best of several poor matches never stands alone. Only
 * beside a perfect match are poor ones cut off, which keeps clean edges exact. Lobes never match
 * perfectly, as their rays differ. */
INLINE vf find_penalties(const Args *args, const Descriptor *own, const Parents *parents,
                         vf offset_x, vf offset_y, vf *penalties, vf *least)
{
    (void)offset_x, (void)offset_y;
    vf least_by_surface = 1e6f;
    *least = 2e6f;
#pragma unroll
    for (int tap = 0; tap < UPSAMPLE_TAPS; tap++) {
        const Place place = place_of(&args->params.small, parents, tap);
        penalties[tap] = surface_penalty(args, own, place);
        least_by_surface = lesser(least_by_surface, penalties[tap]);
        if (WEIGHT == WEIGHT_SG)
            penalties[tap] += lobe_penalty(args, own, place);
        *least = lesser(*least, penalties[tap]);
    }
    return CUT_SHARPNESS * reciprocal(1.0f + least_by_surface * (1.0f / PERFECT_PENALTY));
}

#endif
