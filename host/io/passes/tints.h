/* Takes the colour passes out of filtered light layers again, for renderers that keep them apart.
 *
 * A colour pass is noisy too, and is black wherever a pixel's samples missed the surface. Filtering
 * brings light to those pixels, which a layer cannot hold as long as its colour is black. */
#ifndef LOBECL_IO_TINTS_H
#define LOBECL_IO_TINTS_H

#include "io/passes/frame.h"

/* The light that no colour multiplies, and that is part of the sum; SIZE_MAX if there is none. */
size_t lcl_emission_light(const lobecl_frame *frame);

/* Writes three floats for each light of a pixel, and then for the tint of each light that has one.
 * Gives the end of those. If `keeps_tints`, the tints are the input's. */
float *lcl_divide_lights(const lobecl_result *result, size_t emission, bool keeps_tints, int x,
                         int y, float *out);

#endif
