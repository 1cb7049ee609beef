/* What the passes of the smoothers and baselines share. Each is a normalised weighted sum of colour
 * and albedo alike. No weight reads the colour that it averages, only `statistics`, so that a light
 * layer can take the colour's place and get the same weights. */
#pragma once
#include "lib/light.h"
#include "lib/planes.h"
#include "lib/weights/gaussian.h"
#include "methods/classic/params.h"

typedef VariantParams Params;
// clang-format off
#define BUFFERS(IN, OUT)                                                                           \
    IN(light) IN(statistics) IN(guides) IN(noise) IN(original)                                     \
    OUT(next_light) OUT(next_statistics) OUT(total)
// clang-format on
#include "lib/args.h"

#include "lib/charts.h"

typedef struct Light {
    vf3 color, albedo;
} Light;

typedef struct WeightedSum {
    Light light;
    vf weight;
} WeightedSum;

INLINE Light load_light(const Args *args, global const float *buffer, int at)
{
    const Light light = {load3(&args->grid, buffer, LIGHT_COLOR, at),
                         load3(&args->grid, buffer, LIGHT_ALBEDO, at)};
    return light;
}

INLINE vf3 load_mean(const Args *args, int at)
{
    return load3(&args->grid, args->statistics, STATISTIC_MEAN, at);
}

/* The mean square of the channels' differences. */
INLINE vf color_distance(vf3 a, vf3 b)
{
    return squared_distance3(a, b) * (1.0f / 3);
}

/* log2 of the variance of the compressed colour. */
INLINE vf load_noise_level(const Args *args, int at)
{
    return load(&args->grid, args->noise, NOISE_COLOR, at);
}

/* The difference of compressed colours that a smoother tolerates. */
INLINE vf tolerance_at(const Args *args, vf noise_level)
{
    const Params *params = &args->params;
    return power_of_two(
        between(params->tolerance_base + params->tolerance_power * noise_level, -20.0f, 20.0f));
}

INLINE WeightedSum start_sum(Light light, vf weight)
{
    const WeightedSum sum = {{scale3(light.color, weight), scale3(light.albedo, weight)}, weight};
    return sum;
}

INLINE void add_light(WeightedSum *sum, Light light, vf weight)
{
    sum->light.color = add_scaled3(sum->light.color, light.color, weight);
    sum->light.albedo = add_scaled3(sum->light.albedo, light.albedo, weight);
    sum->weight += weight;
}

/* Adds the light at `other`, if that lies in the chart of the pixel at `at`. */
INLINE void add_neighbour(const Args *args, WeightedSum *sum, int at, int other, vf weight)
{
    add_light(sum, load_light(args, args->light, other), weight * within_chart(args, at, other));
}

/* 1 in the lanes that lie in the image, if the first is at `x`; else 0. */
INLINE vf within_columns(const Args *args, int x)
{
    const vi column = LANE_INDEX + x;
    return ((column < 0) | (column >= args->grid.width)) ? (vf)0.0f : (vf)1.0f;
}

INLINE float within_rows(const Args *args, int y)
{
    return (uint)y < (uint)args->grid.height ? 1.0f : 0.0f;
}

/* Rows stop at the image's edge. Columns beyond it hold finite values that mean nothing. */
INLINE int place_at(const Args *args, int x, int y)
{
    return min(max(y, 0), args->grid.height - 1) * args->grid.pitch + x;
}

INLINE Light store_light(const Args *args, const WeightedSum *sum, int at)
{
    const vf share = reciprocal(sum->weight);
    const Light mean = {scale3(sum->light.color, share), scale3(sum->light.albedo, share)};
    store3(&args->grid, args->next_light, LIGHT_COLOR, at, mean.color);
    store3(&args->grid, args->next_light, LIGHT_ALBEDO, at, mean.albedo);
    return mean;
}

/* Adds the neighbours' weight to that of earlier passes, and gives the sum. */
INLINE vf store_total(const Args *args, vf gathered, int at)
{
    if (!args->params.has_total)
        return 0.0f;
    const vf total =
        gathered + (args->params.is_first ? (vf)0.0f : load(&args->grid, args->total, 0, at));
    store(&args->grid, args->total, 0, at, total);
    return total;
}

/* Ends a smoother's pass. For the distribution filter, the result is each pixel's mean, and its
 * spread is the noise that so much weight leaves. */
INLINE void store_smoothed(const Args *args, const WeightedSum *sum, vf gathered, int at)
{
    const Params *params = &args->params;
    const Light mean = store_light(args, sum, at);
    const vf total = store_total(args, gathered, at);
    if (params->writes_mean)
        store3(&args->grid, args->next_statistics, STATISTIC_MEAN, at,
               EACH2(compress, mean.color, mean.albedo));
    if (params->spread > 0.0f)
        store(&args->grid, args->next_statistics, STATISTIC_VARIANCE, at,
              params->spread * power_of_two(load_noise_level(args, at)) * reciprocal(1.0f + total));
}
