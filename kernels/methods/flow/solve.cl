/* The flow that suits a pixel's surroundings best, by least squares under a Gaussian window. */
#include "lib/math.h"
#include "lib/planes.h"
#include "methods/flow/params.h"

typedef FlowParams Params;
#define BUFFERS(IN, OUT) IN(terms) OUT(flow)
#include "lib/args.h"

/* 2 to the power of -d * d / 8, at d taps from the centre along one axis. */
constant float BELL[2 * SOLVE_REACH + 1] = {0.45850202f, 0.70710678f, 0.91700404f, 1.0f,
                                            0.91700404f, 0.70710678f, 0.45850202f};

typedef struct Tap {
    vf terms[TERM_PLANES];
} Tap;

typedef Tap Sums;

INLINE Tap fetch(const Args *args, int at)
{
    Tap tap;
#pragma unroll
    for (int plane = 0; plane < TERM_PLANES; plane++)
        tap.terms[plane] = load(&args->grid, args->terms, plane, at);
    return tap;
}

INLINE Sums begin(const Args *args, const Tap *centre, int at)
{
    (void)args, (void)at;
    return *centre;
}

INLINE void add(Sums *sums, const Tap *tap, float dx, float dy, vf penalty)
{
    const float bell = BELL[(int)dx + SOLVE_REACH] * BELL[(int)dy + SOLVE_REACH];
    const vf weight = penalty > 0.0f ? (vf)0.0f : (vf)bell;
#pragma unroll
    for (int plane = 0; plane < TERM_PLANES; plane++)
        sums->terms[plane] += weight * tap->terms[plane];
}

INLINE void finish(const Args *args, const Sums *sums, int at)
{
    const vf *sum = sums->terms;
    /* The damping keeps the determinant above this in every lane that lies in the picture. */
    const vf share = reciprocal(greater(sum[TERM_XX] * sum[TERM_YY] - square(sum[TERM_XY]), 1e-6f));
    store(&args->grid, args->flow, 0, at,
          between(share * (sum[TERM_YY] * sum[TERM_X] - sum[TERM_XY] * sum[TERM_Y]), -1e5f, 1e5f));
    store(&args->grid, args->flow, 1, at,
          between(share * (sum[TERM_XX] * sum[TERM_Y] - sum[TERM_XY] * sum[TERM_X]), -1e5f, 1e5f));
}

#include "schedules/window.h"
