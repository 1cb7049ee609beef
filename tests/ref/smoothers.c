#include "ref/variants.h"

static double noise_variance(const Call *call, Pixel pixel)
{
    return exp2(plane_at(call, NOISE, NOISE_COLOR, pixel));
}

static double tolerance_for(const Call *call, double variance)
{
    const VariantParams *params = PARAMS_OF(call, VariantParams);
    return clamped(exp2((double)params->tolerance_base) * pow(variance, params->tolerance_power),
                   0x1p-20, 0x1p20);
}

/* The root of the mean square of the channels' differences. */
static double contrast(const Call *call, Pixel a, Pixel b)
{
    return apart(call, STATISTICS, STATISTIC_MEAN, a, b) / sqrt(3);
}

static void expect_smoothed(const Call *call, Pixel pixel, const Estimate light[LIGHT_PLANES],
                            Estimate gathered)
{
    const VariantParams *params = PARAMS_OF(call, VariantParams);
    const Estimate total = expect_light(call, pixel, light, gathered);
    for (int channel = 0; params->writes_mean && channel < 3; channel++)
        expect_plane(call, NEXT_STATISTICS, STATISTIC_MEAN + channel, pixel,
                     compressed(light[LIGHT_COLOR + channel], light[LIGHT_ALBEDO + channel]));
    if (params->spread > 0) {
        const double spread = params->spread * noise_variance(call, pixel) / (1 + total.value);
        expect_plane(call, NEXT_STATISTICS, STATISTIC_VARIANCE, pixel,
                     (Estimate){spread, spread * total.doubt});
    }
}

static void expect_window(const Call *call, Pixel pixel, const Window *window)
{
    Estimate light[LIGHT_PLANES];
    mean_light(call, window, light);
    expect_smoothed(call, pixel, light, neighbours_weight(window));
}

/* Starts with the centre. Gives the tap, or NULL beyond the image or the chart. */
static Neighbour *add_tap(const Call *call, Window *window, Pixel centre, int dx, int dy)
{
    const Pixel pixel = {centre.x + dx, centre.y + dy};
    if (!dx && !dy)
        window->count = 0;
    else if (!is_reachable(call, centre, pixel))
        return NULL;
    window->taps[window->count] = (Neighbour){pixel, dx, dy, exactly(1)};
    return &window->taps[window->count++];
}

void twin_blur(const Call *call, Pixel pixel)
{
    const VariantParams *params = PARAMS_OF(call, VariantParams);
    Window window;
    add_tap(call, &window, pixel, 0, 0);
    for (int step = -params->reach; step <= params->reach; step++) {
        Neighbour *tap = step ? add_tap(call, &window, pixel, params->is_vertical ? 0 : step,
                                        params->is_vertical ? step : 0)
                              : NULL;
        if (!tap)
            continue;
        /* The kernel raises one rounded factor to the square of the step. */
        tap->weight = gaussian(step, params->sigma_spatial);
        tap->weight.doubt += tap->weight.value * squared(step) * ROUNDING / 2;
    }
    expect_window(call, pixel, &window);
}

static const Pixel SIDES[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};

void twin_diffusion(const Call *call, Pixel pixel)
{
    Window window;
    Neighbour *own = add_tap(call, &window, pixel, 0, 0);
    for (size_t i = 0; i < COUNT_OF(SIDES); i++) {
        Neighbour *tap = add_tap(call, &window, pixel, SIDES[i].x, SIDES[i].y);
        if (!tap)
            continue;
        const double k = tolerance_for(
            call, sqrt(noise_variance(call, pixel) * noise_variance(call, tap->pixel)));
        const double flow = 0.2 / (1 + squared(contrast(call, pixel, tap->pixel) / k));
        tap->weight = (Estimate){flow, 10 * ROUNDING * flow};
        own->weight = sum_of(own->weight, (Estimate){-flow, tap->weight.doubt});
    }
    expect_window(call, pixel, &window);
}

/* theta / |grad u|, by forward differences. */
static double diffusivity(const Call *call, Pixel pixel)
{
    const double theta = tolerance_for(call, noise_variance(call, pixel));
    double gradient = theta / 32;
    for (int i = 0; i < 2; i++) {
        const Pixel next = {pixel.x + SIDES[i].x, pixel.y + SIDES[i].y};
        gradient =
            hypot(gradient, is_reachable(call, pixel, next) ? contrast(call, pixel, next) : 0);
    }
    return theta / gradient;
}

void twin_variation(const Call *call, Pixel pixel)
{
    Window window;
    add_tap(call, &window, pixel, 0, 0)->weight = exactly(0);
    for (size_t i = 0; i < COUNT_OF(SIDES); i++) {
        Neighbour *tap = add_tap(call, &window, pixel, SIDES[i].x, SIDES[i].y);
        if (!tap)
            continue;
        const double weight = diffusivity(call, i < 2 ? pixel : tap->pixel);
        tap->weight = (Estimate){weight, 10 * ROUNDING * weight};
    }
    const double total = 1 + window_weight(&window).value;
    Estimate light[LIGHT_PLANES];
    for (int plane = 0; plane < LIGHT_PLANES; plane++) {
        const Estimate around = window_sum(call, &window, LIGHT, plane);
        const double now = plane_at(call, LIGHT, plane, pixel),
                     first = plane_at(call, ORIGINAL, plane, pixel);
        light[plane] = (Estimate){now + 0.8 * ((first + around.value) / total - now),
                                  2 * around.doubt / total + ROUNDING * (fabs(now) + fabs(first))};
    }
    expect_smoothed(call, pixel, light, (Estimate){0.8 * (total - 1) / total, 10 * ROUNDING});
}

void twin_neighbourhood(const Call *call, Pixel pixel)
{
    Window window;
    window_around(call, pixel, &window);
    for (int i = 1; i < window.count; i++)
        window.taps[i].weight = gaussian(contrast(call, pixel, window.taps[i].pixel),
                                         tolerance_for(call, noise_variance(call, pixel)));
    expect_window(call, pixel, &window);
}

static double patch_distance(const Call *call, Pixel a, Pixel b)
{
    const int reach = define_of(call, "PATCH");
    double sum = 0, count = 0;
    for (int dy = -reach; dy <= reach; dy++) {
        for (int dx = -reach; dx <= reach; dx++) {
            const Pixel first = {a.x + dx, a.y + dy}, second = {b.x + dx, b.y + dy};
            if (!is_inside(call, first) || !is_inside(call, second))
                continue;
            sum += squared(contrast(call, first, second));
            count++;
        }
    }
    return sum / count;
}

void twin_nlmeans(const Call *call, Pixel pixel)
{
    const int reach = PARAMS_OF(call, VariantParams)->reach;
    const double variance = noise_variance(call, pixel), h = tolerance_for(call, variance);
    Window window;
    add_tap(call, &window, pixel, 0, 0);
    for (int dy = -reach; dy <= reach; dy++) {
        for (int dx = -reach; dx <= reach; dx++) {
            Neighbour *tap = dx || dy ? add_tap(call, &window, pixel, dx, dy) : NULL;
            if (!tap)
                continue;
            const double distance = patch_distance(call, pixel, tap->pixel);
            tap->weight = gaussian(sqrt(fmax(distance - 2 * variance, 0)), h);
            /* The difference cancels. */
            tap->weight.doubt +=
                gaussian(sqrt(fmax(distance * (1 - 4 * ROUNDING) - 2 * variance, 0)), h).value -
                tap->weight.value;
        }
    }
    expect_window(call, pixel, &window);
}
