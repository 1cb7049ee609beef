/* Whether a small guide shows what a large one does, in the same encoding, space and units. */
#ifndef LOBECL_METHODS_UPSAMPLE_AGREEMENT_H
#define LOBECL_METHODS_UPSAMPLE_AGREEMENT_H

#include "base/image.h"

/* The pixels of `image` that lie under a sparse grid of the pixels of `small`; `image` may be that
 * too. Gives their count, and their x and y in `points`, which the caller frees. 0 if memory ran
 * out. */
int lcl_agreement_points(const Image *small, const Image *image, int32_t **points);
/* Each image is a row of those pixels. Only the first `channels` count, and grey is repeated. */
bool lcl_guides_agree(const Image *small, const Image *large, int channels);

/* A view of at most 256 x 256 evenly spaced pixels, which are enough for the next function. */
Image lcl_sparse_view(const Image *image);

typedef enum EmissionFit {
    EMISSION_FOREIGN, /* as for a part of the light, or a transparent film beside its sky */
    EMISSION_HELD,
    EMISSION_EXACT /* nowhere brighter than the colour, and not all of it either */
} EmissionFit;

EmissionFit lcl_emission_fit(const Image *color, const Image *emission);

#endif
