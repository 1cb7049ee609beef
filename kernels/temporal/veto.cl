/* Takes away all neighbours' weights where the evidence is significant, so that the frame is
 * filtered alone there. The strongest finding within REACH counts, since a box at the rim of a
 * small change holds little of it. Weights beyond the count of neighbours are absent. */
#include "lib/math.h"
#include "lib/planes.h"
#include "temporal/evidence.h"

typedef MergeParams Params;
// clang-format off
#define BUFFERS(IN, OUT)                                                                           \
    IN(evidence) OUT(weights0) OUT(weights1) OUT(weights2) OUT(weights3) OUT(weights4) \
    OUT(weights5) OUT(weights6) OUT(weights7)
#define NEIGHBOURS(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7)
// clang-format on
#include "lib/job.h"

typedef struct Tap {
    vf significance;
} Tap;

typedef Tap Sums;

INLINE Tap fetch(const Job *job, int at)
{
    const Tap tap = {load(&job->grid, job->evidence, EVIDENCE_SIGNIFICANCE, at)};
    return tap;
}

INLINE Sums begin(const Job *job, const Tap *centre, int at)
{
    (void)job, (void)at;
    return *centre;
}

INLINE void add(Sums *sums, const Tap *tap, float dx, float dy, vf penalty)
{
    (void)dx, (void)dy;
    sums->significance = greater(sums->significance, penalty > 0.0f ? (vf)0.0f : tap->significance);
}

INLINE void lower(const Job *job, int index, global float *weights, int at, vf kept)
{
    if (index < job->params.count)
        store(&job->grid, weights, 0, at, kept * load(&job->grid, weights, 0, at));
}

INLINE void finish(const Job *job, const Sums *sums, int at)
{
    /* Steep, but with no step that would show as an edge. */
    const vf kept = reciprocal(1.0f + square(square(square(lesser(sums->significance, 100.0f)))));
#define LOWER(i) lower(job, i, job->weights##i, at, kept);
    NEIGHBOURS(LOWER)
}

#include "schedules/window.h"
