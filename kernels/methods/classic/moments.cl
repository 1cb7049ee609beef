/* Each pixel's illumination and its variance, for SVGF's first pass. `statistics` holds the moments
 * of the pixel's history, if there are earlier frames. Where that is short, the variance is taken
 * over the neighbours that share its geometry. A variance pass, whose roots `noise` then holds,
 * takes the neighbours' place wherever it is not 0. */
#include "methods/classic/pass.h"
#include "methods/classic/svgf.h"

#define LONG_HISTORY 3.5f /* four frames; lengths are interpolated */

typedef struct Tap {
    vf mean, variance;
    Geometry geometry;
} Tap;

typedef struct Sums {
    EdgeStop stop;
    vf mean, weight, first, second; /* moments about the centre's mean */
} Sums;

INLINE vf level_at(const Args *args, int at)
{
    const Light light = load_light(args, args->light, at);
    return illumination(light.color, EACH2(greater, light.albedo, all3(1e-7f)));
}

INLINE Tap fetch(const Args *args, int at)
{
    const Grid *grid = &args->grid;
    const Tap tap = {HAS_HISTORY ? load(grid, args->statistics, MOMENT_MEAN, at)
                                 : level_at(args, at),
                     HAS_HISTORY ? load(grid, args->statistics, MOMENT_VARIANCE, at) : (vf)0.0f,
                     load_geometry(grid, args->guides, at)};
    return tap;
}

INLINE Sums begin(const Args *args, const Tap *centre, int at)
{
    const Sums sums = {edge_stop_at(&args->grid, args->guides, &args->params, centre->geometry, at),
                       centre->mean, 1.0f, 0.0f, centre->variance};
    return sums;
}

INLINE void add(Sums *sums, const Tap *tap, float dx, float dy, vf penalty)
{
    const vf weight = power_of_two(-penalty - edge_penalty(&sums->stop, &tap->geometry, dx, dy));
    const vf step = tap->mean - sums->mean;
    sums->weight += weight;
    sums->first += weight * step;
    sums->second += weight * (step * step + tap->variance);
}

INLINE void finish(const Args *args, const Sums *sums, int at)
{
    const Grid *grid = &args->grid;
    const vf share = reciprocal(sums->weight), level = level_at(args, at);
    vf variance = positive_part(sums->second * share - square(sums->first * share));
    if (args->params.has_variance) {
        const vf3 deviation = load3(grid, args->noise, 0, at);
        const vf given = illumination(deviation, load3(grid, args->light, LIGHT_ALBEDO, at));
        variance = sum3(deviation) > 0.0f ? square(given) : variance;
    }
    if (HAS_HISTORY)
        variance = load(grid, args->statistics, MOMENT_LENGTH, at) > LONG_HISTORY
                       ? load(grid, args->statistics, MOMENT_VARIANCE, at)
                       : variance;
    store(grid, args->next_statistics, STATISTIC_MEAN, at, level);
    store(grid, args->next_statistics, STATISTIC_VARIANCE, at, variance);
}

#include "schedules/window.h"
