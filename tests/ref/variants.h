/* What the twins of the smoothers and baselines share. */
#ifndef LOBECL_TESTS_REF_VARIANTS_H
#define LOBECL_TESTS_REF_VARIANTS_H

#include "ref/weights.h"

enum { LIGHT, STATISTICS, GUIDES, NOISE, ORIGINAL, NEXT_LIGHT, NEXT_STATISTICS, TOTAL };

static inline double apart(const Call *call, int argument, int plane, Pixel a, Pixel b)
{
    return distance_between(vector_at(call, argument, plane, a),
                            vector_at(call, argument, plane, b));
}

static inline Estimate sum_of(Estimate a, Estimate b)
{
    return (Estimate){a.value + b.value, a.doubt + b.doubt};
}

static inline void mean_light(const Call *call, const Window *window, Estimate light[LIGHT_PLANES])
{
    for (int plane = 0; plane < LIGHT_PLANES; plane++)
        light[plane] = window_mean(call, window, LIGHT, plane);
}

static inline Estimate neighbours_weight(const Window *window)
{
    const Estimate all = window_weight(window);
    return (Estimate){all.value - window->taps[0].weight.value, all.doubt + ROUNDING * all.value};
}

/* Gives the total so far. */
static inline Estimate expect_light(const Call *call, Pixel pixel,
                                    const Estimate light[LIGHT_PLANES], Estimate gathered)
{
    const VariantParams *params = PARAMS_OF(call, VariantParams);
    for (int plane = 0; plane < LIGHT_PLANES; plane++)
        expect_plane(call, NEXT_LIGHT, plane, pixel, light[plane]);
    if (!params->has_total)
        return exactly(0);
    gathered.value += params->is_first ? 0 : plane_at(call, TOTAL, 0, pixel);
    gathered.doubt += 2 * ROUNDING;
    expect_plane(call, TOTAL, 0, pixel, gathered);
    return gathered;
}

#endif
