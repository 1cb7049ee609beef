/* Whether a frame has any noise at all. */
#ifndef LOBECL_ANALYSIS_SPECKS_H
#define LOBECL_ANALYSIS_SPECKS_H

#include "base/image.h"

/* A speck is a pixel brighter, or darker, than all of its neighbours. Noise makes one pixel in five
 * so, and edges and gradients none. Rows are searched all over the frame, up to a fixed cost. */
bool lcl_has_specks(const Image *color);

#endif
