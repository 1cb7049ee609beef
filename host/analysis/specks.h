/* Whether a frame has any noise at all.
 *
 * A speck is a pixel, or a block of equal ones as enlarging leaves them, that is brighter or darker
 * than all around it. Noise makes one pixel in five so, and edges and gradients none. A dark pixel
 * proves noise. Any other speck may be a star or a dot of the picture, and counts only in a crowd.
 */
#ifndef LOBECL_ANALYSIS_SPECKS_H
#define LOBECL_ANALYSIS_SPECKS_H

#include "analysis/survey.h"

/* In the windows of a whole frame's survey, which settles a usual frame within a few of them. The
 * colour may be a mosaic. False leaves the question open. */
bool lcl_has_noise_at(const Image *color, const Survey *survey);
/* Anywhere, given the colour's subject. The colour is on the host. */
bool lcl_has_noise_in(const Image *color, const Subject *subject);

#endif
