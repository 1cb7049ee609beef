/* The colour that a file with straight alpha holds where its alpha is 0. Premultiplying loses it,
 * and it must not leak into the pixels that show. So the straight colour is filtered as a second
 * picture, which supplies just those pixels. */
#ifndef LOBECL_JOB_HIDDEN_H
#define LOBECL_JOB_HIDDEN_H

#include "job/beauty.h"

/* Before loading. Gives the frame its `straight` pass, if both files have straight alpha. */
void lcl_hidden_request(lobecl_frame *frame, const char *output);
/* After loading. It leaves that pass an image only if that needs filtering into beauty->hidden. */
lobecl_status lcl_hidden_prepare(Beauty *beauty);
/* After filtering. Puts the hidden colour into the transparent pixels of the result. */
void lcl_hidden_restore(const Beauty *beauty);

#endif
