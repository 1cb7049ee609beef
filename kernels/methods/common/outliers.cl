/* Replaces each firefly by the mean of its similar neighbours, and says how much of its excess each
 * unit of their weight is to get from spread.cl. */
#include "lib/planes.h"
#include "methods/common/outlier.h"

typedef OutlierParams Params;
#define BUFFERS(IN, OUT) IN(light) IN(guides) OUT(outliers)
#include "lib/args.h"

typedef struct Tap {
    vf3 color, albedo;
    Geometry geometry;
} Tap;

typedef struct Sums {
    Tap centre;
    Params params;
    vf3 color, albedo;
    vf weight, level, squared_level;
} Sums;

INLINE Tap fetch(const Args *args, int at)
{
    const Tap tap = {load3(&args->grid, args->light, LIGHT_COLOR, at),
                     load3(&args->grid, args->light, LIGHT_ALBEDO, at),
                     load_geometry(&args->grid, args->guides, at)};
    return tap;
}

/* Of the light, so that a bright speck of texture is no firefly. */
INLINE vf grey_level(const Tap *tap)
{
    return square_root(positive_part(sum3(tap->color)) *
                       reciprocal(greater(sum3(tap->albedo), 0.12f)));
}

INLINE Sums begin(const Args *args, const Tap *centre, int at)
{
    (void)at;
    const Sums sums = {*centre, args->params, all3(0.0f), all3(0.0f), 0.0f, 0.0f, 0.0f};
    return sums;
}

INLINE void add(Sums *sums, const Tap *tap, float dx, float dy, vf penalty)
{
    (void)dx, (void)dy;
    const vf weight =
        outlier_weight(&sums->params, &sums->centre.geometry, &tap->geometry, penalty);
    const vf level = grey_level(tap);
    sums->color = add_scaled3(sums->color, tap->color, weight);
    sums->albedo = add_scaled3(sums->albedo, tap->albedo, weight);
    sums->weight += weight;
    sums->level += weight * level;
    sums->squared_level += weight * level * level;
}

INLINE void finish(const Args *args, const Sums *sums, int at)
{
    const vf share = reciprocal(sums->weight + 1e-9f);
    const vf mean = sums->level * share;
    const vf deviation = square_root(positive_part(sums->squared_level * share - square(mean)));
    /* On clean surfaces the deviation is 0, and a firefly must still be twice as bright. */
    const vf bound = greater(mean + args->params.threshold * deviation, M_SQRT2_F * mean + 0.05f);
    const vi is_outlier = (grey_level(&sums->centre) > bound) & (sums->weight > 1.5f);

    const vf3 albedo = add3(sums->albedo, all3(1e-9f));
    const vf3 expected = mul3(mul3(sums->color, EACH(reciprocal, albedo)), sums->centre.albedo);
    const vf3 own = sums->centre.color;
    const vf3 kept = make3(is_outlier ? lesser(expected.x, own.x) : own.x,
                           is_outlier ? lesser(expected.y, own.y) : own.y,
                           is_outlier ? lesser(expected.z, own.z) : own.z);
    store3(&args->grid, args->outliers, OUTLIER_KEPT, at, kept);
    store3(&args->grid, args->outliers, OUTLIER_SHARE, at,
           scale3(sub3(own, kept), args->params.kept * reciprocal(sums->weight + 1.0f)));
}

#include "schedules/window.h"
