#include "ref/variants.h"

#include <methods/classic/svgf_params.h>

static const double LUMINANCE[3] = {0.2126, 0.7152, 0.0722};

/* The luminance of three planes over the albedo. */
static Estimate demodulated(const Call *call, int argument, Pixel pixel)
{
    double sum = 0, size = 0;
    for (int channel = 0; channel < 3; channel++) {
        const double term = LUMINANCE[channel] * plane_at(call, argument, channel, pixel) /
                            plane_at(call, LIGHT, LIGHT_ALBEDO + channel, pixel);
        sum += term;
        size += fabs(term);
    }
    return (Estimate){clamped(sum, -1e9, 1e9), ROUNDING * fmin(size, 1e15)};
}

static Estimate edge_weight(const Call *call, Pixel pixel, const Neighbour *tap)
{
    const VariantParams *params = PARAMS_OF(call, VariantParams);
    const double own = plane_at(call, GUIDES, GUIDE_NEARNESS, pixel);
    const double across = plane_at(call, GUIDES, GUIDE_SLOPE_X, pixel) * tap->dx,
                 down = plane_at(call, GUIDES, GUIDE_SLOPE_Y, pixel) * tap->dy;
    const double scale = (double)params->phi_depth * call->grid.spacing;
    const double expected = scale * fabs(across + down) + 0.002 * (own > 0 ? own : 1);
    const double steps = fabs(plane_at(call, GUIDES, GUIDE_NEARNESS, tap->pixel) - own) / expected;
    const double cosine =
        fmax(1 - squared(apart(call, GUIDES, GUIDE_NORMAL, pixel, tap->pixel)) / 2, 1e-30);
    Estimate weight = rounded_weight(exp(-steps) * pow(cosine, params->phi_normal));
    weight.doubt += weight.value * ROUNDING *
                    (params->phi_normal / fmax(cosine, 1e-3) +
                     steps * scale * (fabs(across) + fabs(down)) / expected);
    return weight;
}

/* Of a pixel's history, or else of the pixel alone. */
static Estimate moment_of(const Call *call, int moment, Pixel pixel)
{
    if (define_of(call, "HAS_HISTORY"))
        return exactly(plane_at(call, STATISTICS, moment, pixel));
    return moment == MOMENT_MEAN ? demodulated(call, LIGHT, pixel)
                                 : exactly(moment == MOMENT_LENGTH);
}

void twin_moments(const Call *call, Pixel pixel)
{
    expect_plane(call, NEXT_STATISTICS, STATISTIC_MEAN, pixel, demodulated(call, LIGHT, pixel));
    if (moment_of(call, MOMENT_LENGTH, pixel).value > 3.5) {
        expect_plane(call, NEXT_STATISTICS, STATISTIC_VARIANCE, pixel,
                     moment_of(call, MOMENT_VARIANCE, pixel));
        return;
    }
    const Estimate own = moment_of(call, MOMENT_MEAN, pixel);
    bool is_known = false;
    for (int channel = 0; channel < 3 && PARAMS_OF(call, VariantParams)->has_variance; channel++)
        is_known |= plane_at(call, NOISE, channel, pixel) > 0;
    if (is_known) {
        const Estimate deviation = demodulated(call, NOISE, pixel);
        expect_plane(call, NEXT_STATISTICS, STATISTIC_VARIANCE, pixel,
                     product(deviation, deviation));
        return;
    }
    Window window;
    window_around(call, pixel, &window);
    for (int i = 1; i < window.count; i++)
        window.taps[i].weight = edge_weight(call, pixel, &window.taps[i]);
    const double total = window_weight(&window).value;
    double mean = 0;
    for (int i = 0; i < window.count; i++)
        mean += window.taps[i].weight.value *
                moment_of(call, MOMENT_MEAN, window.taps[i].pixel).value / total;
    Estimate variance = {0, 0};
    for (int i = 0; i < window.count; i++) {
        const Estimate level = moment_of(call, MOMENT_MEAN, window.taps[i].pixel),
                       weight = window.taps[i].weight;
        const double far = fabs(level.value - own.value) + fabs(mean - own.value);
        const double spread = moment_of(call, MOMENT_VARIANCE, window.taps[i].pixel).value;
        variance.value += weight.value * (squared(level.value - mean) + spread) / total;
        variance.doubt +=
            (weight.value * (squared(far + level.doubt + own.doubt) - squared(far)) +
             (2 * weight.doubt + 4 * ROUNDING * weight.value) * (squared(far) + spread)) /
            total;
    }
    expect_plane(call, NEXT_STATISTICS, STATISTIC_VARIANCE, pixel, variance);
}

static double blurred_variance(const Call *call, Pixel pixel)
{
    static const double BINOMIAL[] = {1, 2, 1};
    double sum = 0, total = 0;
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) {
            const Pixel other = {pixel.x + dx, pixel.y + dy};
            const double weight = is_inside(call, other) ? BINOMIAL[dx + 1] * BINOMIAL[dy + 1] : 0;
            sum += weight ? weight * plane_at(call, STATISTICS, STATISTIC_VARIANCE, other) : 0;
            total += weight;
        }
    }
    return sum / total;
}

void twin_svgf(const Call *call, Pixel pixel)
{
    static const double SPLINE[] = {1.0 / 16, 1.0 / 4, 3.0 / 8, 1.0 / 4, 1.0 / 16};
    const VariantParams *params = PARAMS_OF(call, VariantParams);
    const double tolerance = params->phi_color * sqrt(blurred_variance(call, pixel)) + 1e-6;
    Window window;
    window_around(call, pixel, &window);
    for (int i = 1; i < window.count; i++) {
        Neighbour *tap = &window.taps[i];
        const double step = plane_at(call, STATISTICS, STATISTIC_MEAN, tap->pixel) -
                            plane_at(call, STATISTICS, STATISTIC_MEAN, pixel);
        tap->weight = product(edge_weight(call, pixel, tap),
                              rounded_weight(SPLINE[tap->dx + 2] * SPLINE[tap->dy + 2] /
                                             squared(SPLINE[2]) * exp(-fabs(step) / tolerance)));
    }
    Estimate light[LIGHT_PLANES], level = {0, 0};
    mean_light(call, &window, light);
    expect_light(call, pixel, light, neighbours_weight(&window));
    if (!params->writes_mean)
        return;
    for (int channel = 0; channel < 3; channel++) {
        const Estimate albedo = light[LIGHT_ALBEDO + channel];
        level = sum_of(level, product(light[LIGHT_COLOR + channel],
                                      (Estimate){LUMINANCE[channel] / albedo.value,
                                                 albedo.doubt / squared(albedo.value)}));
    }
    level.value = clamped(level.value, -1e9, 1e9);
    expect_plane(call, NEXT_STATISTICS, STATISTIC_MEAN, pixel, level);
    expect_plane(call, NEXT_STATISTICS, STATISTIC_VARIANCE, pixel,
                 window_variance(call, &window, STATISTICS, STATISTIC_VARIANCE));
}
