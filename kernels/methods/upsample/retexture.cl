/* Puts back a texture that the denoiser took for noise: the part of the removed light that the
 * large albedo explains, as far as chance could not. Each tap brings the sums of a window of its
 * own, since a slope from fewer pixels would be patchy, and would flicker. */
#include "lib/planes.h"
#include "lib/raw.h"
#include "methods/upsample/params.h"

typedef RetextureParams Params;
#define BUFFERS(IN, OUT) IN(regression) IN(denoised) OUT(result)
#include "lib/args.h"

/* The squared standard errors at which a slope begins to count. */
#define LEAST_SIGNIFICANCE 12.0f
#define FAINTEST_SQUARES 4e-4f /* in a window, in squared stops */

typedef struct Tap {
    vf products, squares, chance;
} Tap;

typedef struct Sums {
    vf own_squares;
    Tap total;
} Sums;

INLINE Tap fetch(const Args *args, int at)
{
    const Tap tap = {load(&args->grid, args->regression, REGRESSION_PRODUCTS, at),
                     load(&args->grid, args->regression, REGRESSION_SQUARES, at),
                     load(&args->grid, args->regression, REGRESSION_CHANCE, at)};
    return tap;
}

/* A window with far more contrast than the pixel's own has another texture. */
INLINE void add(Sums *sums, const Tap *tap, float dx, float dy, vf penalty)
{
    (void)dx, (void)dy;
    const vf usual = 4.0f * (sums->own_squares + FAINTEST_SQUARES);
    const vf weight = penalty > 0.0f ? (vf)0.0f : usual * reciprocal(usual + tap->squares);
    sums->total.products += weight * tap->products;
    sums->total.squares += weight * (tap->squares + FAINTEST_SQUARES);
    sums->total.chance += square(weight) * tap->chance;
}

INLINE Sums begin(const Args *args, const Tap *centre, int at)
{
    (void)args, (void)at;
    Sums sums = {centre->squares, {0.0f, 0.0f, 0.0f}};
    add(&sums, centre, 0.0f, 0.0f, 0.0f);
    return sums;
}

INLINE void finish(const Args *args, const Sums *sums, int at)
{
    const Grid *grid = &args->grid;
    const Format format = args->params.denoised;
    const vf products = greater(sums->total.products, 1e-12f);
    const vf certainty = positive_part(1.0f - LEAST_SIGNIFICANCE * sums->total.chance *
                                                  reciprocal(square(products)));
    const vf slope = lesser(M_LOG2E_F * products * reciprocal(sums->total.squares), 1.0f);
    const vf stops = certainty * slope * load(grid, args->regression, REGRESSION_OWN_SHADE, at);
    const int x = (uint)at % grid->pitch, y = (uint)at / grid->pitch;
    vi bad = 0;
    write_triple(args->result, format, grid->width, x, y,
                 scale3(read_triple(RAW(args, denoised), x, y, &bad), power_of_two(stops)));
    if (format.channels == 4)
        write_channel(args->result, format, grid->width, x, y, 3,
                      read_channel(RAW(args, denoised), x, y, 3, &bad));
}

#include "schedules/window.h"
