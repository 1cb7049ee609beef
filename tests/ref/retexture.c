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

enum { SIDE = 9, TAPS = SIDE * SIDE };

static double mean_product(const double weights[TAPS], const double *a, const double *b)
{
    double sum = 0, total = 0;
    for (int tap = 0; tap < TAPS; tap++) {
        sum += weights[tap] * a[tap] * (b ? b[tap] : 1);
        total += weights[tap];
    }
    return sum / total;
}

void twin_retexture(const Call *call, Pixel pixel)
{
    enum { REMOVED, DENOISED, RESULT };
    double weights[TAPS] = {0}, shares[TAPS] = {0}, shades[TAPS] = {0}, count = 0;
    for (int tap = 0; tap < TAPS; tap++) {
        const Pixel other = {pixel.x + tap % SIDE - SIDE / 2, pixel.y + tap / SIDE - SIDE / 2};
        if (!is_inside(call, other))
            continue;
        const double step = plane_at(call, REMOVED, REMOVED_LEVEL, other) -
                            plane_at(call, REMOVED, REMOVED_LEVEL, pixel);
        count += weights[tap] = fmax(1 - squared(2 * step), 0);
        shares[tap] = plane_at(call, REMOVED, REMOVED_SHARE, other);
        shades[tap] = plane_at(call, REMOVED, REMOVED_SHADE, other);
    }
    const double mean_shade = mean_product(weights, shades, NULL);
    for (int tap = 0; tap < TAPS; tap++)
        shades[tap] -= mean_shade;
    const double covariance = mean_product(weights, shares, shades);
    const double variance = mean_product(weights, shades, shades);
    double slope = 0;
    if (covariance > 0) {
        const double squared_error = variance * mean_product(weights, shares, shares) / count;
        slope = fmin(covariance / log(2) / (variance + 2e-5), 1) *
                fmax(1 - 3 * squared_error / squared(covariance), 0);
    }
    const double own_shade = shades[TAPS / 2], gain = exp2(slope * own_shade);
    const Format format = PARAMS_OF(call, RetextureParams)->denoised;
    Reader reader = {call, pixel, false};
    for (int channel = 0; channel < format.channels; channel++) {
        const double value = repaired(&reader, DENOISED, format, channel);
        /* The kernel's variances are differences of sums over the whole window. */
        expect_stored(&reader, RESULT, format, channel,
                      channel == 3 ? exactly(value)
                                   : (Estimate){gain * value, 1e-4 * fabs(own_shade * value)});
    }
}
