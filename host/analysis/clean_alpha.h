/* The pixels of a noisy alpha that are clean all the same, and keep their value when the rest is
 * filtered: those away from the noise, opaque objects, their sharp rims, and the empty film. */
#ifndef LOBECL_ANALYSIS_CLEAN_ALPHA_H
#define LOBECL_ANALYSIS_CLEAN_ALPHA_H

#include "analysis/alpha_noise.h"

/* All images are on the host. `clean` has a float for each pixel, row by row, which is NaN where
 * alpha is to be filtered. */
void lcl_clean_alpha_find(const Image *color, const AlphaNoise *noise, double exposure,
                          float *clean);
/* Puts the clean values back into `alpha`, an image of one channel that has been filtered. */
void lcl_clean_alpha_restore(const float *clean, const Image *alpha);
/* Before that, scales light that was filtered together with `alpha`, so that it stays premultiplied
 * by the clean values. */
void lcl_clean_alpha_rescale(const float *clean, const Image *alpha, const Image *light);

#endif
