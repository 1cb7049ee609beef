/* Sums the evidence of adjoining boxes, SPACING pixels wide, and tests the larger box for a change
 * of light and for motion that was not followed. Noise cancels in the signed sums and those two add
 * up, so each size of box finds the faintest change of its own size. The test for motion is one
 * step of Lucas and Kanade's method. It has no parameters. */
#include "lib/math.h"
#include "lib/planes.h"
#include "methods/temporal/evidence.h"
#include "methods/temporal/params.h"

typedef TrustParams Params;
#define BUFFERS(IN, OUT) IN(narrow) OUT(wide)
#include "lib/args.h"

typedef struct Tap {
    vf planes[EVIDENCE_SUMS];
} Tap;

typedef Tap Sums;

INLINE Tap fetch(const Args *args, int at)
{
    Tap tap;
#pragma unroll
    for (int plane = 0; plane < EVIDENCE_SUMS; plane++)
        tap.planes[plane] = load(&args->grid, args->narrow, plane, at);
    return tap;
}

INLINE Sums begin(const Args *args, const Tap *centre, int at)
{
    (void)args, (void)at;
    return *centre;
}

INLINE void add(Sums *sums, const Tap *tap, float dx, float dy, vf penalty)
{
    (void)dx, (void)dy;
#pragma unroll
    for (int plane = 0; plane < EVIDENCE_SUMS; plane++)
        sums->planes[plane] += penalty > 0.0f ? (vf)0.0f : tap->planes[plane];
}

INLINE void finish(const Args *args, const Sums *sums, int at)
{
    const vf *sum = sums->planes;
    const vf threshold = SIGNIFICANT_CHANGE * (1.0f + sum[EVIDENCE_PIXELS] * (1.0f / MOST_PIXELS));
    vf significance = load(&args->grid, args->narrow, EVIDENCE_SIGNIFICANCE, at);
#pragma unroll
    for (int channel = 0; channel < 3; channel++)
        significance = greater(
            significance, square(sum[EVIDENCE_CHANGE + channel]) *
                              reciprocal(threshold * sum[EVIDENCE_VARIANCE + channel] + 1e-6f));
    /* Motion must be both certain and large enough to blur. */
    const vf slide = square(sum[EVIDENCE_SLIDE]) + square(sum[EVIDENCE_SLIDE + 1]);
    const vf bar = greater(SIGNIFICANT_SLIDE * sum[EVIDENCE_SLIDE_SQUARE],
                           square(HARMFUL_SHIFT * sum[EVIDENCE_GRADIENT_SQUARE]));
    store(&args->grid, args->wide, EVIDENCE_SIGNIFICANCE, at,
          greater(significance, slide * reciprocal(bar + 1e-12f)));
#pragma unroll
    for (int plane = 0; plane < EVIDENCE_SUMS; plane++)
        store(&args->grid, args->wide, plane, at, sum[plane]);
}

#include "schedules/window.h"
