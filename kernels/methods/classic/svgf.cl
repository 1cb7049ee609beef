/* One pass of SVGF's wavelet filter. The first mean of `statistics` is the illumination. */
#include "methods/classic/pass.h"
#include "methods/classic/svgf.h"

typedef struct Tap {
    Light light;
    Geometry geometry;
    vf level, variance;
} Tap;

typedef struct Sums {
    WeightedSum sum;
    EdgeStop stop;
    vf level, sharpness, variance;
} Sums;

INLINE Tap fetch(const Args *args, int at)
{
    const Tap tap = {load_light(args, args->light, at),
                     load_geometry(&args->grid, args->guides, at),
                     load(&args->grid, args->statistics, STATISTIC_MEAN, at),
                     load(&args->grid, args->statistics, STATISTIC_VARIANCE, at)};
    return tap;
}

/* By a 3x3 binomial kernel. */
INLINE vf blurred_variance(const Args *args, int x, int y)
{
    vf sum = 0.0f, total = 1e-9f;
#pragma unroll
    for (int tap = 0; tap < 9; tap++) {
        const int dx = tap % 3 - 1, dy = tap / 3 - 1;
        const vf weight = (dx ? 0.5f : 1.0f) * (dy ? 0.5f : 1.0f) * within_rows(args, y + dy) *
                          within_columns(args, x + dx);
        sum += weight * load(&args->grid, args->statistics, STATISTIC_VARIANCE,
                             place_at(args, x + dx, y + dy));
        total += weight;
    }
    return sum * reciprocal(total);
}

INLINE Sums begin(const Args *args, const Tap *centre, int at)
{
    const Grid *grid = &args->grid;
    const int lowest = at + REACH * grid->spacing * grid->pitch;
    load_planes_ahead(grid, args->light, 0, LIGHT_PLANES, lowest);
    load_planes_ahead(grid, args->guides, 0, GUIDE_SLOPE_X, lowest);
    const vf deviation =
        square_root(blurred_variance(args, (uint)at % grid->pitch, (uint)at / grid->pitch));
    const Sums sums = {
        start_sum(centre->light, 1.0f),
        edge_stop_at(grid, args->guides, &args->params, centre->geometry, at), centre->level,
        M_LOG2E_F * reciprocal(args->params.phi_color * deviation + 1e-6f), centre->variance};
    return sums;
}

/* The cubic B-spline 1 4 6 4 1, against its middle. */
INLINE float spline_penalty(float offset)
{
    return offset == 0.0f ? 0.0f : offset * offset == 1.0f ? 0.5849625f : 2.5849625f;
}

INLINE void add(Sums *sums, const Tap *tap, float dx, float dy, vf penalty)
{
    penalty += spline_penalty(dx) + spline_penalty(dy);
    penalty += edge_penalty(&sums->stop, &tap->geometry, dx, dy);
    const vf weight = power_of_two(-penalty - sums->sharpness * fabs(tap->level - sums->level));
    add_light(&sums->sum, tap->light, weight);
    sums->variance += weight * weight * tap->variance;
}

INLINE void finish(const Args *args, const Sums *sums, int at)
{
    const Light mean = store_light(args, &sums->sum, at);
    store_total(args, sums->sum.weight - 1.0f, at);
    if (!args->params.writes_mean)
        return;
    store(&args->grid, args->next_statistics, STATISTIC_MEAN, at,
          illumination(mean.color, mean.albedo));
    store(&args->grid, args->next_statistics, STATISTIC_VARIANCE, at,
          sums->variance * square(reciprocal(sums->sum.weight)));
}

#include "schedules/window.h"
