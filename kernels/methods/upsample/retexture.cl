/* Puts back a texture that the denoiser took for noise: the part of the removed light that a
 * regression on the large albedo explains, as far as chance could not. */
#include "lib/planes.h"
#include "lib/raw.h"
#include "methods/upsample/params.h"

typedef RetextureParams Params;
#define BUFFERS(IN, OUT) IN(removed) IN(denoised) OUT(result)
#include "lib/args.h"

#define LEVEL_WIDTH 0.5f        /* stops; past an edge that the denoiser kept, taps do not count */
#define CHANCE 3.0f             /* the squared standard errors at which a slope begins to count */
#define FAINTEST_VARIANCE 2e-5f /* of the albedo, in squared stops */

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
    const vf each = reciprocal(sums->weight), shade = each * sums->shade;
    const vf variance = positive_part(each * sums->squared_shade - square(shade));
    const vf covariance = greater(each * (sums->product - sums->share * shade), 1e-12f);
    const vf by_chance = CHANCE * variance * sums->squared_share * square(each);
    const vf certainty = positive_part(1.0f - by_chance * reciprocal(square(covariance)));
    const vf slope =
        lesser(M_LOG2E_F * covariance * reciprocal(variance + FAINTEST_VARIANCE), 1.0f);

    const Params *params = &args->params;
    const int x = (uint)at % args->grid.pitch, y = (uint)at / args->grid.pitch;
    vi bad = 0;
    write_triple(args->result, params->denoised, args->grid.width, x, y,
                 scale3(read_triple(RAW(args, denoised), x, y, &bad),
                        power_of_two(-certainty * slope * shade)));
    if (params->denoised.channels == 4)
        write_channel(args->result, params->denoised, args->grid.width, x, y, 3,
                      read_channel(RAW(args, denoised), x, y, 3, &bad));
}

#include "schedules/window.h"
