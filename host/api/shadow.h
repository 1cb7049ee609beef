/* A shadow in alpha has nothing to do with the colour, so it is filtered as a picture of its own.
 */
#ifndef LOBECL_API_SHADOW_H
#define LOBECL_API_SHADOW_H

#include "api/pipeline.h"

/* Before the colour is filtered, which may be in place. If the frame has a noisy shadow, this gives
 * the result's alpha, and takes alpha and a share of the progress from the passage. The caller
 * zeroes `alpha` before and frees its data after, even if this fails. */
lobecl_status lcl_shadow_filter(lobecl_filter *filter, Passage *passage, Image *alpha);
/* Into the result's fourth channel. */
lobecl_status lcl_shadow_write(Runtime *runtime, const Image *alpha, const Image *result);

#endif
