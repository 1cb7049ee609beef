/* After Sakai et al., "A Statistical Approach to Monte Carlo Denoising" (2024): a joint bilateral
 * filter over the neighbours that Welch's test cannot tell from the pixel. */
#include "methods/classic/pass.h"

typedef struct Tap {
    Light light;
    vf3 normal, mean;
    vf variance;
} Tap;

typedef struct Sums {
    WeightedSum sum;
    vf3 albedo, normal, mean;
    vf bound; /* the centre's part of the largest squared difference that passes */
    float critical_square, spatial_sharpness, normal_sharpness, albedo_sharpness;
} Sums;

INLINE Tap fetch(const Args *args, int at)
{
    const Tap tap = {load_light(args, args->light, at),
                     load3(&args->grid, args->guides, GUIDE_NORMAL, at), load_mean(args, at),
                     load(&args->grid, args->statistics, STATISTIC_VARIANCE, at)};
    return tap;
}

INLINE Sums begin(const Args *args, const Tap *centre, int at)
{
    (void)at;
    const Params *params = &args->params;
    const float critical_square = params->critical_value * params->critical_value;
    const Sums sums = {start_sum(centre->light, 1.0f),
                       centre->light.albedo,
                       centre->normal,
                       centre->mean,
                       critical_square * centre->variance,
                       critical_square,
                       GAUSSIAN_SHARPNESS(params->sigma_spatial),
                       GAUSSIAN_SHARPNESS(params->sigma_normal),
                       GAUSSIAN_SHARPNESS(params->sigma_albedo)};
    return sums;
}

INLINE void add(Sums *sums, const Tap *tap, float dx, float dy, vf penalty)
{
    const vf3 step = sub3(tap->mean, sums->mean);
    const vf widest = greater(greater(square(step.x), square(step.y)), square(step.z));
    penalty += sums->spatial_sharpness * (dx * dx + dy * dy);
    penalty += sums->normal_sharpness * squared_distance3(tap->normal, sums->normal);
    penalty += sums->albedo_sharpness * squared_distance3(tap->light.albedo, sums->albedo);
    const vf weight = power_of_two(-penalty);
    add_light(&sums->sum, tap->light,
              widest <= sums->critical_square * tap->variance + sums->bound ? weight : (vf)0.0f);
}

INLINE void finish(const Args *args, const Sums *sums, int at)
{
    store_light(args, &sums->sum, at);
    store_total(args, sums->sum.weight - 1.0f, at);
}

#include "schedules/window.h"
