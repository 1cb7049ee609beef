#include "ref/weights.h"

enum { LIGHT, GUIDES, DEVIATION, RESIDUALS };

static double positive_color(const Call *call, Pixel pixel, int channel)
{
    return fmax(plane_at(call, LIGHT, LIGHT_COLOR + channel, pixel), 0);
}

static Estimate mean_color(const Call *call, const Window *window, int channel)
{
    const Estimate total = window_weight(window);
    Estimate mean = {0};
    for (int i = 0; i < window->count; i++) {
        const Neighbour *tap = &window->taps[i];
        const double share = positive_color(call, tap->pixel, channel) / total.value;
        mean.value += tap->weight.value * share;
        mean.doubt += tap->weight.doubt * share;
    }
    mean.doubt += mean.value * (ROUNDING + total.doubt / total.value);
    return mean;
}

/* The variance of a pixel less the weighted mean, for independent pixels of variance 1. */
static Estimate freedom(const Window *window)
{
    const Estimate total = window_weight(window);
    double sum = 0;
    for (int i = 0; i < window->count; i++)
        sum += squared((i == 0) - window->taps[i].weight.value / total.value);
    return (Estimate){sum, ROUNDING + 2 * total.doubt / total.value};
}

static void add_third(Estimate *sum, Estimate a, Estimate b)
{
    const Estimate term = product(a, b);
    sum->value += term.value / 3;
    sum->doubt += term.doubt / 3;
}

void twin_residual(const Call *call, Pixel pixel)
{
    const ResidualParams *params = PARAMS_OF(call, ResidualParams);
    const Vector normal = vector_at(call, GUIDES, GUIDE_NORMAL, pixel);
    Window window;
    window_around(call, pixel, &window);
    double least_turn = 2;
    for (int i = 1; i < window.count; i++) {
        Neighbour *tap = &window.taps[i];
        const double turn =
            distance_between(normal, vector_at(call, GUIDES, GUIDE_NORMAL, tap->pixel));
        least_turn = fmin(least_turn, turn);
        tap->weight = product(gaussian(turn, params->sigma_normal),
                              plane_weight(call, GUIDES, pixel, tap, params->sigma_depth));
    }

    Estimate planes[RESIDUAL_PLANES] = {
        [RESIDUAL_FREEDOM] = freedom(&window), [RESIDUAL_NORMAL] = exactly(squared(least_turn))};
    for (int channel = 0; channel < 3; channel++) {
        const Estimate color = mean_color(call, &window, channel);
        const Estimate albedo = window_mean(call, &window, LIGHT, LIGHT_ALBEDO + channel);
        const double steepness = compression_slope(color.value, albedo.value);
        const Estimate slope = {steepness, squared(steepness) * (color.doubt + albedo.doubt / 4)};
        const double ratio = plane_at(call, LIGHT, LIGHT_ALBEDO + channel, pixel) / albedo.value;
        const Estimate found = product(
            slope, (Estimate){positive_color(call, pixel, channel) - color.value, color.doubt});
        const Estimate predicted = product(
            product(slope, color), (Estimate){ratio - 1, ratio * albedo.doubt / albedo.value});
        add_third(&planes[RESIDUAL_COLOR], found, found);
        add_third(&planes[RESIDUAL_ALBEDO], predicted, predicted);
        add_third(&planes[RESIDUAL_PRODUCT], found, predicted);
        if (params->has_variance) {
            Estimate given = product(slope, exactly(plane_at(call, DEVIATION, channel, pixel)));
            given = given.value - given.doubt > 1e3 ? exactly(1e3) : given;
            add_third(&planes[RESIDUAL_GIVEN], given, given);
        }
    }
    bool is_known = false;
    for (int channel = 0; channel < 3 && params->has_variance; channel++)
        is_known |= plane_at(call, DEVIATION, channel, pixel) > 0;
    if (!is_known)
        planes[RESIDUAL_GIVEN] = exactly(1e6);
    for (int plane = 0; plane < RESIDUAL_PLANES; plane++)
        if (plane != RESIDUAL_GIVEN || params->has_variance)
            expect_plane(call, RESIDUALS, plane, pixel, planes[plane]);
}
