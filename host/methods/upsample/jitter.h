/* Finds how a small frame's samples lie against the large guides, by comparing the two's guides. */
#ifndef LOBECL_METHODS_UPSAMPLE_JITTER_H
#define LOBECL_METHODS_UPSAMPLE_JITTER_H

#include "base/image.h"

/* In small pixels. */
typedef struct Jitter {
    float offset[2]; /* of the samples from their pixels' centres: right and down, to 0.5 */
    float width;     /* of the box that best stands for the pixel filter: 0, 1 or 1.5 */
} Jitter;

enum { JITTER_STEPS = 9, JITTER_WIDTHS = 3 };

/* The squared error under each guess. Starts zeroed. */
typedef struct JitterFit {
    double errors[JITTER_WIDTHS][JITTER_STEPS][JITTER_STEPS];
} JitterFit;

/* Like lcl_agreement_points, but with all pixels of `image` that a jittered sample can reach. */
int lcl_jitter_points(const Image *small, const Image *image, int32_t **points);
/* Adds one guide. `rows` hold those points of the small and of the large image. */
void lcl_jitter_add(JitterFit *fit, const Image *small, const Image *large, const Image rows[2]);
/* `is_clear` says whether that fits much better than no jitter does. */
Jitter lcl_jitter_best(const JitterFit *fit, bool *is_clear);

#endif
