#include "ref/images.h"
#include "ref/variants.h"

/* Solves Peizer and Pratt's relation between Student's t and the normal deviate z. */
static double squared_t(double z, double freedom)
{
    const double logarithm = (freedom - 5.0 / 6) * squared(z / (freedom - 2.0 / 3 + 0.1 / freedom));
    return freedom * fmin(expm1(logarithm), 0x1p30);
}

void twin_estimates(const Call *call, Pixel pixel)
{
    enum { MEAN, SECOND, THIRD, COUNT, ESTIMATES };
    const EstimateParams *params = PARAMS_OF(call, EstimateParams);
    Reader reader = {call, pixel, false};
    const double given = repaired(&reader, COUNT, params->count, 0), n = clamped(given, 1.5, 1e9);
    const double freedom = clamped(2 * n - 2, 2, 1024), gain = sqrt((double)params->exposure);
    for (int channel = 0; channel < 3; channel++) {
        const double mean = clamped(gain * repaired(&reader, MEAN, params->mean, channel), 0, 1e9);
        const double second =
            clamped(squared(gain) * repaired(&reader, SECOND, params->second, channel), 0, 1e18);
        const double third = pow(gain, 3) * repaired(&reader, THIRD, params->third, channel);
        const double unbiased = second * n / (n - 1), most = sqrt(unbiased / n) / 6;
        const double correction = second > 0 ? clamped(third / (6 * unbiased * n), -most, most) : 0;
        expect_plane(call, ESTIMATES, WELCH_MEAN + channel, pixel,
                     (Estimate){mean + correction, 4 * ROUNDING * (mean + most)});
        const double t2 = squared_t(params->critical_value, freedom);
        expect_plane(call, ESTIMATES, WELCH_MARGIN + channel, pixel,
                     given < 1.5 ? exactly(1e30)
                                 : (Estimate){fmin(t2 * unbiased / n, 1e30),
                                              4 * ROUNDING * (freedom + t2) * unbiased / n});
    }
}

static double margin_of(const Call *call, Pixel pixel, int channel)
{
    return define_of(call, "MOMENTS") ? plane_at(call, STATISTICS, WELCH_MARGIN + channel, pixel)
                                      : squared(PARAMS_OF(call, VariantParams)->critical_value) *
                                            plane_at(call, STATISTICS, STATISTIC_VARIANCE, pixel);
}

/* Welch's statistic over its critical value, in the channel where that is largest. */
static double largest_ratio(const Call *call, Pixel a, Pixel b)
{
    double largest = 0;
    for (int channel = 0; channel < 3; channel++) {
        const double step = fabs(plane_at(call, STATISTICS, STATISTIC_MEAN + channel, a) -
                                 plane_at(call, STATISTICS, STATISTIC_MEAN + channel, b));
        if (step > 0)
            largest = fmax(largest,
                           step / sqrt(margin_of(call, a, channel) + margin_of(call, b, channel)));
    }
    return largest;
}

void twin_statmc(const Call *call, Pixel pixel)
{
    const VariantParams *params = PARAMS_OF(call, VariantParams);
    Window window;
    window_around(call, pixel, &window);
    for (int i = 1; i < window.count; i++) {
        Neighbour *tap = &window.taps[i];
        const double distance = sqrt(squared(tap->dx) + squared(tap->dy));
        const Estimate weight = product(
            distance > call->step->reach ? exactly(0) : gaussian(distance, params->sigma_spatial),
            product(gaussian(apart(call, GUIDES, GUIDE_NORMAL, pixel, tap->pixel),
                             params->sigma_normal),
                    gaussian(apart(call, LIGHT, LIGHT_ALBEDO, pixel, tap->pixel),
                             params->sigma_albedo)));
        const double ratio = largest_ratio(call, pixel, tap->pixel);
        tap->weight = ratio <= 1 ? weight : exactly(0);
        if (fabs(ratio - 1) < 4 * ROUNDING)
            tap->weight.doubt += weight.value;
    }
    Estimate light[LIGHT_PLANES];
    mean_light(call, &window, light);
    expect_light(call, pixel, light, neighbours_weight(&window));
}
