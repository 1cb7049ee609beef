/* Whether a frame has any noise at all.
 *
 * A speck is a pixel, or a block of equal ones as enlarging leaves them, that is brighter or darker
 * than all around it. Noise makes one pixel in five so, and edges and gradients none. A dark pixel
 * proves noise. Any other speck may be a star or a dot of the picture, and counts only in a crowd.
 */
#ifndef LOBECL_ANALYSIS_SPECKS_H
#define LOBECL_ANALYSIS_SPECKS_H

#include "analysis/survey.h"

/* Looks for noise in the 3x3 windows of a whole frame's survey. A usual frame shows it within the
 * first few. False means only that none was found there. The colour may be a mosaic. */
bool lcl_has_noise_at(const Image *color, const Survey *survey);
/* Looks for noise everywhere in the colour's subject. The colour is on the host. */
bool lcl_has_noise_in(const Image *color, const Subject *subject);

#endif
