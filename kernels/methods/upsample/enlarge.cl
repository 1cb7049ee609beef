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
#include "methods/upsample/coverage.h"
#include "methods/upsample/penalties.h"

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
        vf mean = 0.0f, coverage = 0.0f;
        Range range = empty_range();
#pragma unroll
        for (int tap = 0; tap < UPSAMPLE_TAPS; tap++) {
            const Place place = place_of(small, &parents, tap);
            const vf alpha = gather(small, args->descriptors, DESCRIPTOR_ALPHA, place);
            widen_range(&range, alpha);
            mean += weights[tap] * alpha;
            coverage += weights[tap] * gather(small, args->descriptors, DESCRIPTOR_COVERAGE, place);
        }
        const Alpha alpha = enlarged_alpha(&own, range, mean, coverage);
        store(grid, args->estimate, ESTIMATE_ALPHA, at, alpha.own);
        follow_alpha(args, &alpha, &color, &modulation, &own_modulation);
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
