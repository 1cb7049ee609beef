/* A first estimate of each large pixel: the 3x3 small pixels around it, weighed by their distance
 * and likeness, with its own texture put back. The weights are kept for the correction. */
#include "methods/upsample/parents.h"

typedef EnlargeParams Params;
#define IMAGES(args) (args)->params.images
// clang-format off
#define BUFFERS(IN, OUT)                                                                           \
    IN(color) IN(diffuse) IN(emission) IN(albedo) IN(normal) IN(depth) IN(position) IN(roughness) \
    IN(variance) IN(descriptors) OUT(estimate) OUT(dissimilarity) OUT(bad_counts)
// clang-format on
#include "lib/args.h"

#include "lib/inputs.h"
#include "methods/upsample/penalties.h"

/* Of the small pixels before, at and after the parent: a quadratic B-spline, which leaves no seams,
 * or near a factor of 1 a tent, which does not blur. `offset` is from the parent's centre. */
INLINE vf3 distance_weights(vf offset, float spline_share)
{
    const vf3 tent = make3(positive_part(-offset), 1.0f - fabs(offset), positive_part(offset));
    const vf3 spline =
        make3(0.5f * square(0.5f - offset), 0.75f - square(offset), 0.5f * square(0.5f + offset));
    return add_scaled3(scale3(tent, 1.0f - spline_share), spline, spline_share);
}

/* Whole numbers keep it exact far from the corner; they may wrap, as their difference is small. */
INLINE vf offset_from(const Scaling *scaling, int axis, vi parent, vi child)
{
    const int parents = scaling->small_size[axis], children = scaling->large_size[axis];
    parent += scaling->small_origin[axis];
    child += scaling->large_origin[axis];
    const vi twice =
        as_vi((2 * as_vu(child) + 1) * (uint)parents - (2 * as_vu(parent) + 1) * (uint)children);
    return between(convert_vf(twice) * (0.5f / (float)children), -0.5f, 0.5f);
}

INLINE vf part_of(vf3 parts, int index)
{
    return index == 0 ? parts.x : index == 1 ? parts.y : parts.z;
}

/* The ratio form, with coverage for albedo. It leaves the taps' range only as far as one of 64
 * children can, so a constant alpha stays exactly that. `plain` gets the taps' mean. */
INLINE vf enlarged_alpha(const Args *args, const Descriptor *own, const Parents *parents,
                         const vf *weights, vf *plain)
{
    const Grid *small = &args->params.small;
    vf mean = 0.0f, coverage = 0.0f, least = INFINITY, most = -INFINITY;
#pragma unroll
    for (int tap = 0; tap < UPSAMPLE_TAPS; tap++) {
        const Place place = place_of(small, parents, tap);
        const vf alpha = gather(small, args->descriptors, DESCRIPTOR_ALPHA, place);
        mean += weights[tap] * alpha;
        coverage += weights[tap] * gather(small, args->descriptors, DESCRIPTOR_COVERAGE, place);
        least = lesser(least, alpha);
        most = greater(most, alpha);
    }
    const vf alpha = between(mean * coverage_of(own) * reciprocal(coverage), least,
                             lesser(most + 64.0f * (most - least), greater(most, 1.0f)));
    *plain = mean;
    return alpha;
}

INLINE vf3 uncovered(vf3 modulation, vf covered)
{
    const vf3 albedo = sub3(modulation, all3(ALBEDO_OFFSET));
    return add_scaled3(all3(ALBEDO_OFFSET), EACH(positive_part, albedo), reciprocal(covered));
}

INLINE void process(const Args *args, int x, int y)
{
    const Grid *grid = &args->grid;
    const Params *params = &args->params;
    const Grid *small = &params->small;
    const int at = y * grid->pitch + x;
    vi bad = 0;
    const Descriptor own = read_descriptor(args, x, y, &bad);
    const Parents parents = parents_of(&params->scaling, grid, x, y);
    const vf offset_x = offset_from(&params->scaling, 0, parents.columns, LANE_INDEX + x);
    const vf offset_y = offset_from(&params->scaling, 1, parents.row, y);
    const vf3 across = distance_weights(offset_x, params->spline_x);
    const vf3 down = distance_weights(offset_y, params->spline_y);
    vf weights[UPSAMPLE_TAPS], least, total = 0.0f;
    const vf cut = find_penalties(args, &own, &parents, offset_x, offset_y, weights, &least);
    const vf own_penalty = weights[UPSAMPLE_TAPS / 2];
    store(grid, args->estimate, ESTIMATE_AFFINITY, at,
          power_of_two(greater((least - own_penalty) * cut, -30.0f)) *
              reciprocal(1.0f + AFFINITY_FALL * positive_part(own_penalty)));
#pragma unroll
    for (int tap = 0; tap < UPSAMPLE_TAPS; tap++) {
        vf exponent = greater((least - weights[tap]) * cut, -30.0f);
        if (WEIGHT != WEIGHT_CUSTOM)
            exponent -= LIKENESS_POWER * binary_log(weights[tap] + LIKENESS_CORE);
        weights[tap] = part_of(across, tap % 3) * part_of(down, tap / 3) * power_of_two(exponent);
        total += weights[tap];
    }

    const vf share = reciprocal(total);
    vf3 color = all3(0.0f), modulation = all3(0.0f);
#pragma unroll
    for (int tap = 0; tap < UPSAMPLE_TAPS; tap++) {
        const Place place = place_of(small, &parents, tap);
        const vf weight = weights[tap] *= share;
        const vf3 tint = gather3(small, args->descriptors, DESCRIPTOR_TINT, place);
        color =
            add_scaled3(color, gather3(small, args->descriptors, DESCRIPTOR_COLOR, place), weight);
        modulation = add_scaled3(modulation, mul3(tint, tint), weight);
        store(grid, args->estimate, ESTIMATE_WEIGHTS + tap, at, weight);
    }
    vf3 own_modulation = mul3(own.tint, own.tint);
    if (params->has_alpha) {
        vf plain;
        const vf alpha = enlarged_alpha(args, &own, &parents, weights, &plain);
        store(grid, args->estimate, ESTIMATE_ALPHA, at, alpha);
        /* Colour follows alpha, and textures are compared without their coverage. */
        const vf covered = covered_by(alpha), around = covered_by(plain);
        color = scale3(color, covered * reciprocal(around));
        if (params->images.albedo.channels) {
            own_modulation = uncovered(own_modulation, covered);
            modulation = uncovered(modulation, around);
        }
    }
    store3(grid, args->estimate, ESTIMATE_COLOR, at,
           make3(textured(color.x, modulation.x, own_modulation.x, params->texture),
                 textured(color.y, modulation.y, own_modulation.y, params->texture),
                 textured(color.z, modulation.z, own_modulation.z, params->texture)));
    if (params->dissimilarity.channels)
        write_channel(args->dissimilarity, params->dissimilarity, grid->width, x, y, 0, least);
    count_bad(args, x, y, bad);
}

#include "schedules/point.h"
