/* Whether a small guide shows what a large one does, in the same encoding, space and units. */
#ifndef LOBECL_UPSAMPLE_AGREEMENT_H
#define LOBECL_UPSAMPLE_AGREEMENT_H

#include "base/image.h"

/* By a sparse sample of their first `channels`. Grey is repeated. */
bool lcl_guides_agree(const Image *small, const Image *large, int channels);

/* False for a part of the light, or a transparent film's colour beside its sky. */
bool lcl_holds_emission(const Image *color, const Image *emission);

#endif
