#include "ref/weights.h"

enum { RESIDUALS, LIGHT, NOISE, STATISTICS };

static const double LEAST_VARIANCE = 1e-9;

/* The square of (found - t * predicted), from its three moments. */
static Estimate unexplained(const double residuals[RESIDUAL_PLANES], double t)
{
    const double squares = residuals[RESIDUAL_COLOR] + t * t * residuals[RESIDUAL_ALBEDO];
    return (Estimate){fmax(squares - 2 * t * residuals[RESIDUAL_PRODUCT], 0),
                      4 * ROUNDING * (residuals[RESIDUAL_COLOR] + residuals[RESIDUAL_ALBEDO])};
}

static Estimate at_most(Estimate estimate, double limit)
{
    return estimate.value - estimate.doubt > limit
               ? exactly(limit)
               : (Estimate){fmin(estimate.value, limit), estimate.doubt};
}

static void expect_statistics(const Call *call, Pixel pixel, Vector noise, double level_doubt,
                              Estimate variance)
{
    for (int channel = 0; channel < 3; channel++)
        expect_plane(call, STATISTICS, STATISTIC_MEAN + channel, pixel,
                     compressed(exactly(plane_at(call, LIGHT, LIGHT_COLOR + channel, pixel)),
                                exactly(plane_at(call, LIGHT, LIGHT_ALBEDO + channel, pixel))));
    const Adaptive *setting = &PARAMS_OF(call, NoiseParams)->variance;
    const double scale = adapted(setting, noise, (LobeTraits){0});
    const double doubt = scale * (exp2(fabsf(setting->color_power) * level_doubt) - 1);
    expect_plane(call, STATISTICS, STATISTIC_VARIANCE, pixel,
                 product(variance, (Estimate){scale, doubt}));
}

void twin_noise(const Call *call, Pixel pixel)
{
    const NoiseParams *params = PARAMS_OF(call, NoiseParams);
    Window window;
    window_around(call, pixel, &window);
    for (int i = 0; i < window.count; i++) {
        Neighbour *tap = &window.taps[i];
        tap->weight = exactly(1 - (squared(tap->dx) + squared(tap->dy)) / 10);
    }
    const double weight = window_weight(&window).value;
    double own[RESIDUAL_PLANES] = {0}, sums[RESIDUAL_PLANES] = {0};
    for (int plane = 0; plane < RESIDUAL_PLANES; plane++) {
        if (plane == RESIDUAL_GIVEN && !params->has_variance)
            continue;
        own[plane] = plane_at(call, RESIDUALS, plane, pixel);
        sums[plane] = window_sum(call, &window, RESIDUALS, plane).value;
    }

    /* The regression of the colour's departures on the albedo's, drawn towards 1. */
    const double prior = params->texture_prior * sums[RESIDUAL_COLOR] + 1e-6;
    const double t = clamped((params->texture_gain * sums[RESIDUAL_PRODUCT] + prior) /
                                 (sums[RESIDUAL_ALBEDO] + prior),
                             params->texture_least, params->texture_most);
    Estimate pooled = unexplained(sums, t), alone = unexplained(own, t);
    pooled.value += (double)params->frame_weight * params->frame_variance;
    pooled = product(pooled, exactly(1 / (sums[RESIDUAL_FREEDOM] + params->frame_weight)));
    if (params->has_variance) {
        pooled = at_most(pooled, sums[RESIDUAL_GIVEN] / weight);
        alone = at_most(alone, own[RESIDUAL_GIVEN]);
    }

    const Vector noise = {log2(pooled.value + LEAST_VARIANCE),
                          log2(1 + sums[RESIDUAL_NORMAL] / weight / params->normal_floor),
                          log2(1 + sums[RESIDUAL_ALBEDO] / weight / params->albedo_floor)};
    const double level_doubt = 4 * ROUNDING + log2(pooled.value + pooled.doubt + LEAST_VARIANCE) -
                               log2(fmax(pooled.value - pooled.doubt, 0) + LEAST_VARIANCE);
    expect_plane(call, NOISE, NOISE_COLOR, pixel, (Estimate){noise.x, level_doubt});
    expect_plane(call, NOISE, NOISE_NORMAL, pixel, (Estimate){noise.y, 4 * ROUNDING});
    expect_plane(call, NOISE, NOISE_ALBEDO, pixel, (Estimate){noise.z, 4 * ROUNDING});
    expect_plane(call, NOISE, NOISE_TEXTURE, pixel, (Estimate){t, 4 * ROUNDING});
    if (define_of(call, "WEIGHT") == WEIGHT_DISTRIBUTION)
        expect_statistics(call, pixel, noise, level_doubt,
                          (Estimate){pooled.value + params->own_share * alone.value,
                                     pooled.doubt + params->own_share * alone.doubt});
}
