/* SVGF's start for a pixel without history: its illumination, and the variance of that over the
 * neighbours that share its geometry. A variance pass, whose roots `noise` then holds, takes the
 * neighbours' place wherever it is not 0. */
#include "filters/pass.h"
#include "weights/svgf.h"

typedef struct Tap {
    vf level;
    Geometry geometry;
} Tap;

typedef struct Sums {
    EdgeStop stop;
    vf level, weight, first, second; /* moments about the centre's level */
} Sums;

INLINE Tap fetch(const Job *job, int at)
{
    const Light light = load_light(job, job->light, at);
    const Tap tap = {illumination(light.color, EACH2(greater, light.albedo, all3(1e-7f))),
                     load_geometry(&job->grid, job->guides, at)};
    return tap;
}

INLINE Sums begin(const Job *job, const Tap *centre, int at)
{
    const Sums sums = {edge_stop_at(&job->grid, job->guides, &job->params, centre->geometry, at),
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

INLINE void finish(const Job *job, const Sums *sums, int at)
{
    const Grid *grid = &job->grid;
    const vf share = reciprocal(sums->weight);
    vf variance = positive_part(sums->second * share - square(sums->first * share));
    if (job->params.has_variance) {
        const vf3 deviation = load3(grid, job->noise, 0, at);
        const vf given = illumination(deviation, load3(grid, job->light, LIGHT_ALBEDO, at));
        variance = sum3(deviation) > 0.0f ? square(given) : variance;
    }
    store(grid, job->next_statistics, STATISTIC_MEAN, at, sums->level);
    store(grid, job->next_statistics, STATISTIC_VARIANCE, at, variance);
}

#include "schedules/window.h"
