/* Pools residuals into each pixel's noise, the grain of its guides, and the t of the ratio form.
 * For the distribution weight it also forms each pixel's first colour distribution. */
#include "lib/light.h"
#include "lib/planes.h"
#include "lib/weights/gaussian.h"
#include "methods/classic/adaptive.h"
#include "methods/classic/params.h"

typedef NoiseParams Params;
#define BUFFERS(IN, OUT) IN(residuals) IN(light) OUT(noise) OUT(statistics)
#include "lib/args.h"

#define POOL_SIGMA 2.0f      /* pixels */
#define LEAST_VARIANCE 1e-9f /* about the rounding of a half, squared */

typedef struct Tap {
    vf color, albedo, product, freedom, normal, given;
} Tap;

typedef struct Sums {
    Tap centre, total;
    vf weight;
} Sums;

INLINE Tap fetch(const Args *args, int at)
{
    const Grid *grid = &args->grid;
    const Tap tap = {load(grid, args->residuals, RESIDUAL_COLOR, at),
                     load(grid, args->residuals, RESIDUAL_ALBEDO, at),
                     load(grid, args->residuals, RESIDUAL_PRODUCT, at),
                     load(grid, args->residuals, RESIDUAL_FREEDOM, at),
                     load(grid, args->residuals, RESIDUAL_NORMAL, at),
                     args->params.has_variance ? load(grid, args->residuals, RESIDUAL_GIVEN, at)
                                               : (vf)0.0f};
    return tap;
}

INLINE Sums begin(const Args *args, const Tap *centre, int at)
{
    const Grid *grid = &args->grid;
    load_planes_ahead(grid, args->residuals, 0, RESIDUAL_GIVEN, at + REACH * grid->pitch);
    load_planes_ahead(grid, args->noise, 0, NOISE_PLANES, at);
    if (WEIGHT == WEIGHT_DISTRIBUTION) {
        load_planes_ahead(grid, args->light, 0, LIGHT_PLANES, at);
        load_planes_ahead(grid, args->statistics, 0, STATISTIC_PLANES, at);
    }
    const Sums sums = {*centre, *centre, 1.0f};
    return sums;
}

INLINE void add(Sums *sums, const Tap *tap, float dx, float dy, vf penalty)
{
    /* A parabola, which costs nothing once the loop is unrolled. */
    const float falloff = 1.0f - (dx * dx + dy * dy) * (0.4f / (POOL_SIGMA * POOL_SIGMA));
    const vf weight = penalty > 0.0f ? (vf)0.0f : (vf)falloff;
    sums->total.color += weight * tap->color;
    sums->total.albedo += weight * tap->albedo;
    sums->total.product += weight * tap->product;
    sums->total.freedom += weight * tap->freedom;
    sums->total.normal += weight * tap->normal;
    sums->total.given += weight * tap->given;
    sums->weight += weight;
}

/* What remains of the colour's residual once t times the albedo's is taken out. */
INLINE vf unexplained(const Tap *residual, vf t)
{
    return positive_part(residual->color + t * (t * residual->albedo - 2.0f * residual->product));
}

INLINE void finish(const Args *args, const Sums *sums, int at)
{
    const Grid *grid = &args->grid;
    const Params *params = &args->params;
    const Tap *total = &sums->total;
    const vf share = reciprocal(sums->weight);

    /* Albedo that the colour does not follow is noise. Where noise hides the answer, t is 1. */
    const vf doubt = params->texture_prior * total->color + 1e-6f;
    const vf t =
        between((params->texture_gain * total->product + doubt) * reciprocal(total->albedo + doubt),
                params->texture_least, params->texture_most);

    vf variance = (unexplained(total, t) + params->frame_weight * params->frame_variance) *
                  reciprocal(total->freedom + params->frame_weight);
    vf own = unexplained(&sums->centre, t);
    if (params->has_variance) {
        variance = lesser(variance, total->given * share);
        own = lesser(own, sums->centre.given);
    }
    const vf3 noise =
        make3(binary_log(variance + LEAST_VARIANCE),
              binary_log(1.0f + total->normal * share * (1.0f / params->normal_floor)),
              binary_log(1.0f + total->albedo * share * (1.0f / params->albedo_floor)));
    store3(grid, args->noise, NOISE_COLOR, at, noise);
    store(grid, args->noise, NOISE_TEXTURE, at, t);

    if (WEIGHT == WEIGHT_DISTRIBUTION) {
        const vf3 color = load3(grid, args->light, LIGHT_COLOR, at);
        const vf3 albedo = load3(grid, args->light, LIGHT_ALBEDO, at);
        store3(grid, args->statistics, STATISTIC_MEAN, at, EACH2(compress, color, albedo));
        const vf scale = adapt(params->variance, noise);
        store(grid, args->statistics, STATISTIC_VARIANCE, at,
              scale * (variance + params->own_share * own));
    }
}

#include "schedules/window.h"
