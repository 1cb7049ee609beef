/* Catmull-Rom's cubic, on log(1 + light), so that it leaves no black rings around lamps. */
#include "enlarge.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

typedef struct Taps {
    size_t places[4];
    float weights[4];
} Taps;

static Taps taps_at(uint32_t place, uint32_t large_size, uint32_t small_size)
{
    const double centre = (place + 0.5) * small_size / large_size - 0.5;
    Taps taps;
    for (int i = 0; i < 4; i++) {
        const double at = floor(centre) - 1 + i, d = fabs(at - centre);
        taps.places[i] = (size_t)CLAMP(at, 0, small_size - 1);
        taps.weights[i] =
            (float)(d < 1 ? (1.5 * d - 2.5) * d * d + 1 : ((2.5 - 0.5 * d) * d - 4) * d + 2);
    }
    return taps;
}

/* The offset is that of the upsamplers, and keeps black surfaces from dividing by 0. */
static float texture_at(const FloatImage *albedo, size_t pixel, size_t channel)
{
    return albedo ? fminf(fmaxf(image_sample(albedo, pixel, channel), 0), 1) + 0.04F : 1;
}

bool enlarge(const FloatImage *small, const Albedos *albedos, float *pixels,
             const lobecl_layout *layout)
{
    const size_t count = image_pixels(small);
    float *logs = calloc(count, 3 * sizeof *logs);
    if (!logs)
        return REFUSE("out of memory");
    for (size_t i = 0; i < 3 * count; i++)
        logs[i] = log1pf(fminf(fmaxf(image_sample(small, i / 3, i % 3), 0), 1e20F) /
                         texture_at(albedos ? &albedos->small : NULL, i / 3, i % 3));
    for (uint32_t y = 0; y < layout->height; y++) {
        const Taps down = taps_at(y, layout->height, small->layout.height);
        for (uint32_t x = 0; x < layout->width; x++) {
            const Taps across = taps_at(x, layout->width, small->layout.width);
            for (size_t channel = 0; channel < 3; channel++) {
                float sum = 0;
                for (int i = 0; i < 16; i++) {
                    const size_t at =
                        down.places[i / 4] * small->layout.width + across.places[i % 4];
                    sum += down.weights[i / 4] * across.weights[i % 4] * logs[3 * at + channel];
                }
                *pixels++ =
                    expm1f(fmaxf(sum, 0)) * texture_at(albedos ? &albedos->large : NULL,
                                                       (size_t)y * layout->width + x, channel);
            }
        }
    }
    free(logs);
    return true;
}
