/* Sums for a regression of the removed light on the large albedo, over the pixels of like
 * brightness around each small one. */
#include "lib/math.h"
#include "lib/planes.h"
#include "methods/upsample/params.h"

typedef RetextureParams Params;
#define BUFFERS(IN, OUT) IN(removed) OUT(regression)
#include "lib/args.h"

#define LEVEL_WIDTH 0.5f /* stops; past an edge that the denoiser kept, taps do not count */

typedef struct Tap {
    vf share, level, shade;
} Tap;

/* Shades are taken less the centre's. */
typedef struct Sums {
    Tap centre;
    vf weight, share, shade, squared_share, squared_shade, product;
} Sums;

INLINE Tap fetch(const Args *args, int at)
{
    const Tap tap = {load(&args->grid, args->removed, REMOVED_SHARE, at),
                     load(&args->grid, args->removed, REMOVED_LEVEL, at),
                     load(&args->grid, args->removed, REMOVED_SHADE, at)};
    return tap;
}

INLINE Sums begin(const Args *args, const Tap *centre, int at)
{
    (void)args, (void)at;
    const Sums sums = {*centre, 1.0f, centre->share, 0.0f, square(centre->share), 0.0f, 0.0f};
    return sums;
}

INLINE void add(Sums *sums, const Tap *tap, float dx, float dy, vf penalty)
{
    (void)dx, (void)dy;
    const vf weight =
        positive_part(1.0f - penalty - square((tap->level - sums->centre.level) / LEVEL_WIDTH));
    const vf shade = tap->shade - sums->centre.shade;
    const vf weighted_share = weight * tap->share, weighted_shade = weight * shade;
    sums->weight += weight;
    sums->share += weighted_share;
    sums->shade += weighted_shade;
    sums->squared_share += weighted_share * tap->share;
    sums->squared_shade += weighted_shade * shade;
    sums->product += weighted_share * shade;
}

INLINE void finish(const Args *args, const Sums *sums, int at)
{
    const Grid *grid = &args->grid;
    const vf each = reciprocal(sums->weight), shade = each * sums->shade;
    const vf squares = positive_part(sums->squared_shade - sums->shade * shade);
    store(grid, args->regression, REGRESSION_PRODUCTS, at, sums->product - sums->share * shade);
    store(grid, args->regression, REGRESSION_SQUARES, at, squares);
    store(grid, args->regression, REGRESSION_CHANCE, at, squares * sums->squared_share * each);
    store(grid, args->regression, REGRESSION_OWN_SHADE, at, -shade);
}

#include "schedules/window.h"
