/* The twins of outliers.cl and spread.cl, which share a weight. */
#include "ref/weights.h"

/* Both kernels read their first buffer and write their last. */
enum { SOURCE, GUIDES, TARGET };

static Estimate depth_likeness(double a, double b, double sigma)
{
    if (a <= 0 || b <= 0)
        return exactly(a <= 0 && b <= 0);
    return gaussian((a - b) / fmax(a, b), sigma);
}

static void similar_neighbours(const Call *call, Pixel pixel, Window *window)
{
    const OutlierParams *params = PARAMS_OF(call, OutlierParams);
    const Vector normal = vector_at(call, GUIDES, GUIDE_NORMAL, pixel);
    const double nearness = plane_at(call, GUIDES, GUIDE_NEARNESS, pixel);
    window_around(call, pixel, window);
    for (int i = 1; i < window->count; i++) {
        const Pixel at = window->taps[i].pixel;
        const double turn = distance_between(normal, vector_at(call, GUIDES, GUIDE_NORMAL, at));
        window->taps[i].weight =
            product(gaussian(turn, params->sigma_normal),
                    depth_likeness(nearness, plane_at(call, GUIDES, GUIDE_NEARNESS, at),
                                   params->sigma_depth));
    }
}

static double grey_level(const Call *call, Pixel pixel)
{
    const Vector ones = {1, 1, 1};
    return sqrt(fmax(dot(vector_at(call, SOURCE, LIGHT_COLOR, pixel), ones), 0) /
                fmax(dot(vector_at(call, SOURCE, LIGHT_ALBEDO, pixel), ones), 0.12));
}

/* Above 0 for a firefly: by how much, relatively, it passes the nearer of its two thresholds. */
static double firefly_margin(const Call *call, const Window *window, double weight)
{
    if (weight == 0)
        return -1;
    double mean = 0, variance = 0;
    for (int i = 1; i < window->count; i++)
        mean += window->taps[i].weight.value / weight * grey_level(call, window->taps[i].pixel);
    for (int i = 1; i < window->count; i++)
        variance += window->taps[i].weight.value / weight *
                    squared(grey_level(call, window->taps[i].pixel) - mean);
    const double bound = fmax(mean + PARAMS_OF(call, OutlierParams)->threshold * sqrt(variance),
                              sqrt(2) * mean + 0.05);
    return fmin(grey_level(call, window->taps[0].pixel) / bound, weight / 1.5) - 1;
}

void twin_outliers(const Call *call, Pixel pixel)
{
    Window window;
    similar_neighbours(call, pixel, &window);
    window.taps[0].weight = exactly(0);
    const Estimate weight = window_weight(&window);
    const double margin = firefly_margin(call, &window, weight.value);
    const bool is_close = fabs(margin) < 100 * ROUNDING;
    for (int channel = 0; channel < 3; channel++) {
        const double own = plane_at(call, SOURCE, LIGHT_COLOR + channel, pixel);
        Estimate kept = exactly(own);
        if (margin > 0 || is_close) {
            const Estimate albedo = window_sum(call, &window, SOURCE, LIGHT_ALBEDO + channel);
            const double scale =
                plane_at(call, SOURCE, LIGHT_ALBEDO + channel, pixel) / (albedo.value + 1e-9);
            kept = product(window_sum(call, &window, SOURCE, LIGHT_COLOR + channel),
                           (Estimate){scale, scale * albedo.doubt / albedo.value});
            kept.value = fmin(kept.value, own);
            kept.doubt += is_close ? own - kept.value : 0;
        }
        /* The firefly itself is among those that get a share. */
        const double each = PARAMS_OF(call, OutlierParams)->kept / (weight.value + 1);
        expect_plane(call, TARGET, OUTLIER_KEPT + channel, pixel, kept);
        expect_plane(call, TARGET, OUTLIER_SHARE + channel, pixel,
                     product((Estimate){own - kept.value, kept.doubt},
                             (Estimate){each, each * weight.doubt / (weight.value + 1)}));
    }
}

void twin_spread(const Call *call, Pixel pixel)
{
    Window window;
    similar_neighbours(call, pixel, &window);
    for (int channel = 0; channel < 3; channel++) {
        Estimate color = window_sum(call, &window, SOURCE, OUTLIER_SHARE + channel);
        color.value += plane_at(call, SOURCE, OUTLIER_KEPT + channel, pixel);
        expect_plane(call, TARGET, LIGHT_COLOR + channel, pixel, color);
    }
}
