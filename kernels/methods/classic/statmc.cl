/* After Sakai et al., "A Statistical Approach to Monte Carlo Denoising" (2024): a joint bilateral
 * filter over the neighbours in a disc that Welch's test cannot tell from the pixel. With MOMENTS,
 * the statistics are those of estimates.cl. */
#include "methods/classic/pass.h"

typedef struct Tap {
    Light light;
    vf3 normal, mean;
#if MOMENTS
    vf3 margin;
#else
    vf margin;
#endif
} Tap;

typedef struct Sums {
    WeightedSum sum;
    Tap centre;
    float spatial_sharpness, normal_sharpness, albedo_sharpness;
} Sums;

INLINE Tap fetch(const Args *args, int at)
{
    Tap tap;
    tap.light = load_light(args, args->light, at);
    tap.normal = load3(&args->grid, args->guides, GUIDE_NORMAL, at);
    tap.mean = load_mean(args, at);
#if MOMENTS
    tap.margin = load3(&args->grid, args->statistics, WELCH_MARGIN, at);
#else
    tap.margin = args->params.critical_value * args->params.critical_value *
                 load(&args->grid, args->statistics, STATISTIC_VARIANCE, at);
#endif
    return tap;
}

INLINE Sums begin(const Args *args, const Tap *centre, int at)
{
    (void)at;
    const Params *params = &args->params;
    const Sums sums = {
        start_sum(centre->light, 1.0f), *centre, GAUSSIAN_SHARPNESS(params->sigma_spatial),
        GAUSSIAN_SHARPNESS(params->sigma_normal), GAUSSIAN_SHARPNESS(params->sigma_albedo)};
    return sums;
}

INLINE vi passes_test(const Tap *a, const Tap *b)
{
    const vf3 step = sub3(a->mean, b->mean);
#if MOMENTS
    const vf3 bound = add3(a->margin, b->margin);
#else
    const vf3 bound = all3(a->margin + b->margin);
#endif
    const vf3 excess = sub3(mul3(step, step), bound);
    return greater(greater(excess.x, excess.y), excess.z) <= 0.0f;
}

INLINE void add(Sums *sums, const Tap *tap, float dx, float dy, vf penalty)
{
    if (dx * dx + dy * dy > REACH * REACH)
        return;
    const Tap *centre = &sums->centre;
    penalty += sums->spatial_sharpness * (dx * dx + dy * dy);
    penalty += sums->normal_sharpness * squared_distance3(tap->normal, centre->normal);
    penalty += sums->albedo_sharpness * squared_distance3(tap->light.albedo, centre->light.albedo);
    const vf weight = power_of_two(-penalty);
    add_light(&sums->sum, tap->light, passes_test(tap, centre) ? weight : (vf)0.0f);
}

INLINE void finish(const Args *args, const Sums *sums, int at)
{
    store_light(args, &sums->sum, at);
    store_total(args, sums->sum.weight - 1.0f, at);
}

#include "schedules/window.h"
