/* How unlike a large pixel the small ones around it are. For enlarge.cl, whose find_penalties gives
 * each tap's penalty, the least of them, and how steeply those above the least are cut off. Offsets
 * are the large pixel's from its parent's centre. */
#pragma once
#include "upsample/parents.h"
#include "upsample/site.h"
#include "weights/custom.h"

#if WEIGHT == WEIGHT_CUSTOM

/* A large pixel has no colour, so none is given for either. */
INLINE Pixel pixel_of(const Site *site)
{
    const vf3 albedo = mul3(site->tint, site->tint);
    Pixel pixel = blank_pixel();
    pixel.albedo = as_triple(albedo);
    pixel.normal = as_triple(site->normal);
    pixel.depth = depth_of(site->nearness);
    pixel.lobe_axis = as_triple(site->axis);
    pixel.lobe_variance = site->variance;
    pixel.roughness = site->roughness;
    return pixel;
}

/* The user's weight holds as it is written. */
INLINE vf find_penalties(const Job *job, const Site *own, const Parents *parents, vf offset_x,
                         vf offset_y, vf *penalties, vf *least)
{
    const Grid *small = &job->params.small;
    const Pixel centre = pixel_of(own);
    const vf scale = custom_scale(&centre, &job->params.custom);
    *least = 1e6f;
#pragma unroll
    for (int tap = 0; tap < UPSAMPLE_TAPS; tap++) {
        const Place place = place_of(small, parents, tap);
        const Site site = {gather3(small, job->sites, SITE_TINT, place),
                           gather3(small, job->sites, SITE_NORMAL, place),
                           gather(small, job->sites, SITE_NEARNESS, place),
                           gather3(small, job->sites, SITE_AXIS, place),
                           gather(small, job->sites, SITE_VARIANCE, place),
                           gather(small, job->sites, SITE_ROUGHNESS, place)};
        const int column = tap % 3 - 1, row = tap / 3 - 1;
        Pixel neighbour = pixel_of(&site);
        neighbour.dx = (float)column - offset_x;
        neighbour.dy = (float)row - offset_y;
        neighbour.off_plane =
            (own->nearness - site.nearness) * reciprocal(depth_unit(own->nearness));
        const vf weight = custom_weight(&centre, &neighbour, &job->params.custom, scale);
        penalties[tap] = -binary_log(greater(weight, 1e-30f));
        *least = lesser(*least, penalties[tap]);
    }
    return 1.0f;
}

#else

INLINE vf surface_penalty(const Job *job, const Site *own, Place place)
{
    const Params *params = &job->params;
    const Grid *small = &params->small;
    const vf3 normal = gather3(small, job->sites, SITE_NORMAL, place);
    const vf turn = squared_distance3(normal, own->normal);
    vf penalty =
        mutual_depth_penalty(own->nearness, gather(small, job->sites, SITE_NEARNESS, place),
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
        penalty += gaussian_sharpness(params->sigma_albedo) *
                   squared_distance3(gather3(small, job->sites, SITE_TINT, place), own->tint);
    return lesser(penalty, 1e6f);
}

INLINE vf lobe_penalty(const Job *job, const Site *own, Place place)
{
    const Params *params = &job->params;
    const vf3 axis = gather3(&params->small, job->sites, SITE_AXIS, place);
    const vf variance = gather(&params->small, job->sites, SITE_VARIANCE, place);
    const vf penalty =
        overlap_penalty(squared_distance3(axis, own->axis), own->variance + params->smoothing,
                        variance + params->smoothing, 2.0f);
    return between(params->beta * penalty, 0.0f, 1e6f);
}

/* Likeness falls by a mere power, so the best of several poor matches never stands alone. Only
 * beside a perfect match are poor ones cut off, which keeps clean edges exact. Lobes never match
 * perfectly, as their rays differ. */
INLINE vf find_penalties(const Job *job, const Site *own, const Parents *parents, vf offset_x,
                         vf offset_y, vf *penalties, vf *least)
{
    (void)offset_x, (void)offset_y;
    vf least_by_surface = 1e6f;
    *least = 2e6f;
#pragma unroll
    for (int tap = 0; tap < UPSAMPLE_TAPS; tap++) {
        const Place place = place_of(&job->params.small, parents, tap);
        penalties[tap] = surface_penalty(job, own, place);
        least_by_surface = lesser(least_by_surface, penalties[tap]);
        if (WEIGHT == WEIGHT_SG)
            penalties[tap] += lobe_penalty(job, own, place);
        *least = lesser(*least, penalties[tap]);
    }
    return CUT_SHARPNESS * reciprocal(1.0f + least_by_surface * (1.0f / PERFECT_PENALTY));
}

#endif
