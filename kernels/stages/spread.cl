/* Gives each pixel its share of the fireflies around it. */
#include "lib/planes.h"
#include "weights/outlier.h"

typedef OutlierParams Params;
#define BUFFERS(IN, OUT) IN(outliers) IN(guides) OUT(light)
#include "lib/job.h"

typedef struct Tap {
    vf3 share;
    Geometry geometry;
} Tap;

typedef struct Sums {
    Geometry centre;
    Params params;
    vf3 color;
} Sums;

INLINE Tap fetch(const Job *job, int at)
{
    const Tap tap = {load3(&job->grid, job->outliers, OUTLIER_SHARE, at),
                     load_geometry(&job->grid, job->guides, at)};
    return tap;
}

INLINE Sums begin(const Job *job, const Tap *centre, int at)
{
    const Sums sums = {centre->geometry, job->params,
                       add3(load3(&job->grid, job->outliers, OUTLIER_KEPT, at), centre->share)};
    return sums;
}

INLINE void add(Sums *sums, const Tap *tap, float dx, float dy, vf penalty)
{
    (void)dx, (void)dy;
    const vf weight = outlier_weight(&sums->params, &sums->centre, &tap->geometry, penalty);
    sums->color = add_scaled3(sums->color, tap->share, weight);
}

INLINE void finish(const Job *job, const Sums *sums, int at)
{
    store3(&job->grid, job->light, LIGHT_COLOR, at, sums->color);
}

#include "schedules/window.h"
