#include "ref/window.h"

#include <methods/classic/svgf_params.h>

enum { LIGHT, ORIGINAL };

/* The mean square over the channels, of the compressed colour. */
static Estimate squared_change(const Call *call, int noise, Pixel pixel)
{
    const double t = plane_at(call, noise, NOISE_TEXTURE, pixel);
    Estimate sum = {0, 0};
    for (int channel = 0; channel < 3; channel++) {
        const double albedo = plane_at(call, ORIGINAL, LIGHT_ALBEDO + channel, pixel);
        const double color =
            plane_at(call, LIGHT, LIGHT_COLOR + channel, pixel) *
            (1 - t + t * albedo / plane_at(call, LIGHT, LIGHT_ALBEDO + channel, pixel));
        const double after = log1p(4 * fmax(color, 0) / albedo);
        const double before =
            log1p(4 * fmax(plane_at(call, ORIGINAL, LIGHT_COLOR + channel, pixel), 0) / albedo);
        const Estimate change = {after - before, ROUNDING * (2 + after + before)};
        sum.value += product(change, change).value / 3;
        sum.doubt += product(change, change).doubt / 3;
    }
    return sum;
}

void twin_excess(const Call *call, Pixel pixel)
{
    enum { NOISE = ORIGINAL + 1, EXCESS };
    const ExcessParams *params = PARAMS_OF(call, ExcessParams);
    Window window;
    window_around(call, pixel, &window);
    Estimate change = {0, 0};
    for (int i = 0; i < window.count; i++) {
        const Estimate own = squared_change(call, NOISE, window.taps[i].pixel);
        change.value += own.value / window.count;
        change.doubt += own.doubt / window.count;
    }
    const double variance = exp2(plane_at(call, NOISE, NOISE_COLOR, pixel));
    const double grain = exp2(plane_at(call, NOISE, NOISE_NORMAL, pixel));
    const double noise =
        fmin(params->variance_scale * variance,
             params->deviation_scale * pow(grain, params->grain_power) * sqrt(variance));
    const double larger = fmax(change.value, noise);
    const double doubt = change.doubt / larger + 4 * ROUNDING;
    const bool is_explained = change.value / noise + doubt < 1;
    expect_plane(call, EXCESS, 0, pixel, (Estimate){1 - noise / larger, is_explained ? 0 : doubt});
}

void twin_fade(const Call *call, Pixel pixel)
{
    enum { EXCESS = ORIGINAL + 1, NEXT_LIGHT };
    for (int plane = 0; plane < LIGHT_PLANES; plane++) {
        const double filtered = plane_at(call, LIGHT, plane, pixel),
                     original = plane_at(call, ORIGINAL, plane, pixel);
        expect_plane(call, NEXT_LIGHT, plane, pixel,
                     (Estimate){filtered + plane_at(call, EXCESS, 0, pixel) * (original - filtered),
                                ROUNDING * (fabs(filtered) + fabs(original))});
    }
}
