/* SVGF's start for a pixel without history: its illumination, and the variance of that over the
 * neighbours that share its geometry. A variance pass, whose roots `noise` then holds, takes the
 * neighbours' place wherever it is not 0. */
#include "methods/classic/pass.h"
#include "methods/classic/svgf.h"

typedef struct Tap {
    vf level;
    Geometry geometry;
} Tap;

typedef struct Sums {
    EdgeStop stop;
    vf level, weight, first, second; /* moments about the centre's level */
} Sums;

INLINE Tap fetch(const Args *args, int at)
{
    const Light light = load_light(args, args->light, at);
    const Tap tap = {illumination(light.color, EACH2(greater, light.albedo, all3(1e-7f))),
                     load_geometry(&args->grid, args->guides, at)};
    return tap;
}

INLINE Sums begin(const Args *args, const Tap *centre, int at)
{
    const Sums sums = {edge_stop_at(&args->grid, args->guides, &args->params, centre->geometry, at),
                       centre->level, 1.0f, 0.0f, 0.0f};
    return sums;
}

INLINE void add(Sums *sums, const Tap *tap, float dx, float dy, vf penalty)
{
    const vf weight = power_of_two(-penalty - edge_penalty(&sums->stop, &tap->geometry, dx, dy));
    const vf step = tap->level - sums->level;
    sums->weight += weight;
    sums->first += weight * step;
    sums->second += weight * step * step;
}

INLINE void finish(const Args *args, const Sums *sums, int at)
{
    const Grid *grid = &args->grid;
    const vf share = reciprocal(sums->weight);
    vf variance = positive_part(sums->second * share - square(sums->first * share));
    if (args->params.has_variance) {
        const vf3 deviation = load3(grid, args->noise, 0, at);
        const vf given = illumination(deviation, load3(grid, args->light, LIGHT_ALBEDO, at));
        variance = sum3(deviation) > 0.0f ? square(given) : variance;
    }
    store(grid, args->next_statistics, STATISTIC_MEAN, at, sums->level);
    store(grid, args->next_statistics, STATISTIC_VARIANCE, at, variance);
}

#include "schedules/window.h"
