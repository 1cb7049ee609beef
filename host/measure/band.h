/* Metrics take images in bands of rows, so that their memory does not grow with the height. */
#ifndef LOBECL_MEASURE_BAND_H
#define LOBECL_MEASURE_BAND_H

#include <stddef.h>

enum { WIDEST_MARGIN = 10, SPARE_PLANES = 6 };

/* Exposed values stop here, so that their squares stay finite. */
#define BRIGHTEST 1e17

/* Every plane has `margin` more pixels on each side, which repeat the image's edge, and points at
 * the first of those. */
typedef struct Band {
    int width, height, margin;
    size_t pitch, size;             /* floats in a row and in a plane, margins included */
    float *image[3], *reference[3]; /* linear and exposed; a metric may overwrite them */
    float *spare[SPARE_PLANES];
    float *errors; /* for the metric to fill, within the margins */
} Band;

/* Weights from -margin to margin. */
typedef struct Taps {
    float at[2 * WIDEST_MARGIN + 1];
} Taps;

/* A separable filter. It uses the first spare plane, and leaves finite values in the margins. `to`
 * may be `from`. */
void lcl_band_filter(const Band *band, const float *from, const Taps *across, const Taps *down,
                     float *to);

/* Clamps both images to 0..1. */
void lcl_band_clamp(const Band *band);

enum { SSIM_MARGIN = 3, FLIP_MARGIN = 10 };

/* 1 - SSIM, of the images as displayed. */
void lcl_band_dissimilarity(const Band *band);
void lcl_band_flip(const Band *band);

#endif
