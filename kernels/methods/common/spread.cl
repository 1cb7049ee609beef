/* Gives each pixel its share of the fireflies around it. */
#include "lib/planes.h"
#include "methods/common/outlier.h"

typedef OutlierParams Params;
#define BUFFERS(IN, OUT) IN(outliers) IN(guides) OUT(light)
#include "lib/args.h"

typedef struct Tap {
    vf3 share;
    Geometry geometry;
} Tap;

typedef struct Sums {
    Geometry centre;
    Params params;
    vf3 color;
} Sums;

INLINE Tap fetch(const Args *args, int at)
{
    const Tap tap = {load3(&args->grid, args->outliers, OUTLIER_SHARE, at),
                     load_geometry(&args->grid, args->guides, at)};
    return tap;
}

INLINE Sums begin(const Args *args, const Tap *centre, int at)
{
    const Sums sums = {centre->geometry, args->params,
                       add3(load3(&args->grid, args->outliers, OUTLIER_KEPT, at), centre->share)};
    return sums;
}

INLINE void add(Sums *sums, const Tap *tap, float dx, float dy, vf penalty)
{
    (void)dx, (void)dy;
    const vf weight = outlier_weight(&sums->params, &sums->centre, &tap->geometry, penalty);
    sums->color = add_scaled3(sums->color, tap->share, weight);
}

INLINE void finish(const Args *args, const Sums *sums, int at)
{
    store3(&args->grid, args->light, LIGHT_COLOR, at, sums->color);
}

#include "schedules/window.h"
