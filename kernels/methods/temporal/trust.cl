/* The weight of a neighbouring frame: its likeness, lowered where the two frames, each denoised by
 * itself, differ by more than their noise explains. That finds changes of light, which no guide
 * shows.
 */
#include "lib/math.h"
#include "lib/planes.h"
#include "methods/temporal/params.h"

typedef TrustParams Params;
#define BUFFERS(IN, OUT) IN(track) OUT(weights)
#include "lib/args.h"

typedef struct Tap {
    vf likeness, change, drift, noise;
} Tap;

typedef struct Sums {
    Tap centre, total;
} Sums;

INLINE Tap fetch(const Args *args, int at)
{
    const Tap tap = {load(&args->grid, args->track, TRACK_LIKENESS, at),
                     load(&args->grid, args->track, TRACK_CHANGE, at),
                     load(&args->grid, args->track, TRACK_DRIFT, at),
                     load(&args->grid, args->track, TRACK_NOISE, at)};
    return tap;
}

INLINE void add(Sums *sums, const Tap *tap, float dx, float dy, vf penalty)
{
    (void)dx, (void)dy;
    const vf weight = penalty > 0.0f ? (vf)0.0f : tap->likeness;
    sums->total.likeness += weight;
    sums->total.change += weight * tap->change;
    sums->total.drift += weight * tap->drift;
    sums->total.noise += weight * tap->noise;
}

INLINE Sums begin(const Args *args, const Tap *centre, int at)
{
    (void)args, (void)at;
    Sums sums = {*centre, {1e-9f, 0.0f, 0.0f, 0.0f}};
    add(&sums, centre, 0.0f, 0.0f, 0.0f);
    return sums;
}

INLINE void finish(const Args *args, const Sums *sums, int at)
{
    const vf share = reciprocal(sums->total.likeness);
    const vf noise = sums->total.noise * share + 1e-12f;
    /* Noise cancels in the mean of a signed difference, so a faint change shows in it. */
    const vf drift = square(sums->total.drift * share) * args->params.drift_scale;
    const vf excess = (drift + sums->total.change * share * args->params.around_scale +
                       sums->centre.change * args->params.own_scale) *
                      reciprocal(noise);
    /* The steep tail keeps many unlike neighbours from adding up to a ghost. */
    const vf power = square(lesser(excess, 1e6f));
    store(&args->grid, args->weights, 0, at,
          sums->centre.likeness * reciprocal(1.0f + power + 0.5f * square(power)));
}

#include "schedules/window.h"
