/* Choosing the pixels that a renderer should shade at full size, and taking in its answers. */
#ifndef LOBECL_METHODS_UPSAMPLE_RESHADE_H
#define LOBECL_METHODS_UPSAMPLE_RESHADE_H

#include "base/image.h"

/* Marks the most unlike pixels, up to a share `budget` of all. `dissimilarity` is packed. */
lobecl_status lcl_reshade_choose(const float *dissimilarity, double budget, const Image *mask,
                                 uint64_t *marked);

/* Copies the renderer's answers into the colour, and gives their count. The images have one size.
 */
uint64_t lcl_reshade_merge(const Image *answers, const Image *mask, double budget,
                           const Image *color);

#endif
