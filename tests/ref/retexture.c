/* Putting back the texture that denoising took from an upsampler's small light. */
#include "ref/upsample.h"

static double brightness_of(Reader *reader, int argument, Format format)
{
    const double exposure = PARAMS_OF(reader->call, RetextureParams)->exposure;
    double mean = 0;
    for (int i = 0; i < 3; i++)
        mean += repaired(reader, argument, format, i) / 3;
    return clamped(mean * exposure, 0, BRIGHTEST) + 0.004;
}

void twin_removed(const Call *call, Pixel pixel)
{
    enum { NOISY, DENOISED, LARGE_ALBEDO, REMOVED };
    const RetextureParams *params = PARAMS_OF(call, RetextureParams);
    const Call large = on_grid(call, params->large);
    double sum = 0, total = 0, area;
    Reader child = {&large, pixel, false};
    for (int count = 0;
         (area = next_child(&call->grid, &large.grid, pixel, &count, &child.pixel)) > 0;) {
        for (int i = 0; i < 3; i++)
            sum += area * modulation(&child, LARGE_ALBEDO, params->albedo, i, 1) / 3;
        total += area;
    }
    Reader reader = {call, pixel, false};
    const double before = brightness_of(&reader, NOISY, params->noisy);
    const double after = brightness_of(&reader, DENOISED, params->denoised);
    const double doubt = 20 * ROUNDING;
    expect_plane(call, REMOVED, REMOVED_SHARE, pixel,
                 (Estimate){fmin(before / after, 2) - 1, doubt});
    expect_plane(call, REMOVED, REMOVED_LEVEL, pixel, (Estimate){log2(after), doubt});
    expect_plane(call, REMOVED, REMOVED_SHADE, pixel, (Estimate){log2(sum / total), doubt});
}

enum { SIDE = 5, TAPS = SIDE * SIDE };

static double weighted_sum(const double weights[TAPS], const double *a, const double *b)
{
    double sum = 0;
    for (int tap = 0; tap < TAPS; tap++)
        sum += weights[tap] * a[tap] * (b ? b[tap] : 1);
    return sum;
}

void twin_regress(const Call *call, Pixel pixel)
{
    enum { REMOVED, REGRESSION };
    double weights[TAPS] = {0}, shares[TAPS] = {0}, shades[TAPS] = {0}, count = 0, spread = 0;
    for (int tap = 0; tap < TAPS; tap++) {
        const Pixel other = {pixel.x + tap % SIDE - SIDE / 2, pixel.y + tap / SIDE - SIDE / 2};
        if (!is_inside(call, other))
            continue;
        const double step = plane_at(call, REMOVED, REMOVED_LEVEL, other) -
                            plane_at(call, REMOVED, REMOVED_LEVEL, pixel);
        count += weights[tap] = fmax(1 - squared(2 * step), 0);
        shares[tap] = plane_at(call, REMOVED, REMOVED_SHARE, other);
        shades[tap] = plane_at(call, REMOVED, REMOVED_SHADE, other);
        if (fabs(step) < 0.501)
            spread += fabs(shades[tap] - plane_at(call, REMOVED, REMOVED_SHADE, pixel));
    }
    const double mean_shade = weighted_sum(weights, shades, NULL) / count;
    for (int tap = 0; tap < TAPS; tap++)
        shades[tap] -= mean_shade;
    const double squares = weighted_sum(weights, shades, shades);
    const double noise = weighted_sum(weights, shares, shares) / count;
    /* The kernel takes the mean out afterwards, and its weights are rounded. */
    const double doubt = ROUNDING * spread;
    expect_plane(call, REGRESSION, REGRESSION_PRODUCTS, pixel,
                 (Estimate){weighted_sum(weights, shares, shades), doubt});
    expect_plane(call, REGRESSION, REGRESSION_SQUARES, pixel, (Estimate){squares, doubt * spread});
    expect_plane(call, REGRESSION, REGRESSION_CHANCE, pixel,
                 (Estimate){squares * noise, doubt * spread * noise + ROUNDING * squares});
    expect_plane(call, REGRESSION, REGRESSION_OWN_SHADE, pixel,
                 (Estimate){shades[TAPS / 2], doubt});
}

void twin_retexture(const Call *call, Pixel pixel)
{
    enum { REGRESSION, DENOISED, RESULT };
    const double own_squares = plane_at(call, REGRESSION, REGRESSION_SQUARES, pixel) + 4e-4;
    double products = 0, squares = 0, chance = 0;
    for (int tap = 0; tap < 49; tap++) {
        const Pixel other = {pixel.x + (tap % 7 - 3) * SIDE, pixel.y + (tap / 7 - 3) * SIDE};
        if (!is_inside(call, other))
            continue;
        const double its_squares = plane_at(call, REGRESSION, REGRESSION_SQUARES, other);
        const double weight = 1 / (1 + its_squares / own_squares / 4);
        products += weight * plane_at(call, REGRESSION, REGRESSION_PRODUCTS, other);
        squares += weight * (its_squares + 4e-4);
        chance += squared(weight) * plane_at(call, REGRESSION, REGRESSION_CHANCE, other);
    }
    const double slope = products > sqrt(12 * chance) ? fmin(products / log(2) / squares, 1) *
                                                            (1 - 12 * chance / squared(products))
                                                      : 0;
    const double gain = exp2(slope * plane_at(call, REGRESSION, REGRESSION_OWN_SHADE, pixel));
    const Format format = PARAMS_OF(call, RetextureParams)->denoised;
    Reader reader = {call, pixel, false};
    for (int channel = 0; channel < format.channels; channel++)
        expect_stored(
            &reader, RESULT, format, channel,
            exactly((channel < 3 ? gain : 1) * repaired(&reader, DENOISED, format, channel)));
}
