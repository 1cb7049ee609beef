/* Takes away all neighbours' weights where the evidence is significant, so that the frame is
 * filtered alone there. The strongest finding within REACH counts, since a box at the rim of a
 * small change holds little of it. Weights beyond the count of neighbours are absent. */
#include "lib/math.h"
#include "lib/planes.h"
#include "methods/temporal/evidence.h"
#include "methods/temporal/params.h"

typedef MergeParams Params;
// clang-format off
#define BUFFERS(IN, OUT)                                                                           \
    IN(evidence) OUT(weights0) OUT(weights1) OUT(weights2) OUT(weights3) OUT(weights4) \
    OUT(weights5) OUT(weights6) OUT(weights7)
#define NEIGHBOURS(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7)
// clang-format on
#include "lib/args.h"

typedef struct Tap {
    vf significance;
} Tap;

typedef Tap Sums;

INLINE Tap fetch(const Args *args, int at)
{
    const Tap tap = {load(&args->grid, args->evidence, EVIDENCE_SIGNIFICANCE, at)};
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
    sums->significance = greater(sums->significance, penalty > 0.0f ? (vf)0.0f : tap->significance);
}

INLINE void lower(const Args *args, int index, global float *weights, int at, vf kept)
{
    if (index < args->params.count)
        store(&args->grid, weights, 0, at, kept * load(&args->grid, weights, 0, at));
}

INLINE void finish(const Args *args, const Sums *sums, int at)
{
    /* Steep, but with no step that would show as an edge. */
    const vf kept = reciprocal(1.0f + square(square(square(lesser(sums->significance, 100.0f)))));
#define LOWER(i) lower(args, i, args->weights##i, at, kept);
    NEIGHBOURS(LOWER)
}

#include "schedules/window.h"
