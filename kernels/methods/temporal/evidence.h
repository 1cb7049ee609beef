/* Planes that show whether merging would change more in a frame than its noise. tally.cl fills them
 * for each pixel, widen.cl sums them over ever larger boxes, and veto.cl acts on the result. Light
 * is compressed as for the track's planes. */
#ifndef LOBECL_TEMPORAL_EVIDENCE_H
#define LOBECL_TEMPORAL_EVIDENCE_H

enum {
    /* For each channel: the frame's noisy light less the weighted mean of all frames' light, */
    EVIDENCE_CHANGE,
    /* and the weighted variance among the frames. */
    EVIDENCE_VARIANCE = EVIDENCE_CHANGE + 3,
    /* For x and y: the denoised light's change along time, times its gradient. */
    EVIDENCE_SLIDE = EVIDENCE_VARIANCE + 3,
    /* Each pixel's squared length of that vector, and GRAIN_SHARE of that of the noisy light's. */
    EVIDENCE_SLIDE_SQUARE = EVIDENCE_SLIDE + 2,
    EVIDENCE_GRADIENT_SQUARE, /* the slide that a shift of one pixel along the gradient gives */
    EVIDENCE_PIXELS,          /* the neighbours' share of the pixel */
    EVIDENCE_SUMS,
    /* The strongest finding of any box so far; 1 is the threshold. */
    EVIDENCE_SIGNIFICANCE = EVIDENCE_SUMS,
    EVIDENCE_WEIGHT, /* of the frames that have been tallied, with 1 for the frame itself */
    EVIDENCE_PLANES
};

/* Chosen on our own path tracer's scenes. The first two are squared z-scores. Noise passes the
 * first in one box of 2,000; the second is higher, as neighbouring denoised pixels share errors. */
#define SIGNIFICANT_CHANGE 12.0f
#define SIGNIFICANT_SLIDE 25.0f
/* A filter spreads a pixel's noise but keeps its sum, so in a still frame the summed slide varies
 * as much as the noisy light's would, however small each pixel's own is. */
#define GRAIN_SHARE 0.16f
/* Pixels. A smaller mean shift blurs less than merging gains. */
#define HARMFUL_SHIFT 0.2f
/* No box counts as more pixels than this, so that changes far below the noise are let through. */
#define MOST_PIXELS 3000.0f

#endif
