/* What the surveys of two frames say about drawing one on the other. */
#ifndef LOBECL_TEMPORAL_SIGNATURE_H
#define LOBECL_TEMPORAL_SIGNATURE_H

#include "temporal/record.h"

/* The images may be mosaics. */
lobecl_status lcl_signature_take(const Image inputs[ROLE_COUNT], const Image *denoised,
                                 const Analysis *analysis, Signature *signature);

/* Whether they show different things, however they move. */
bool lcl_is_cut(const Signature *a, const Signature *b);
bool lcl_share_noise(const Signature *a, const Signature *b);
/* By their projections; false without those. */
bool lcl_camera_moved(const Signature *a, const Signature *b);
/* Whether much of the picture shows other surfaces at the same pixels. */
bool lcl_picture_moved(const Signature *a, const Signature *b);
/* Pixels by which the denoised picture shifts as a whole; 0 if noise could explain it. Beyond the
 * size of the picture's detail it falls short. */
double lcl_picture_shift(const Signature *a, const Signature *b);

#endif
