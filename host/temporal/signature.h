/* What the surveys of two frames say about drawing one on the other. */
#ifndef LOBECL_TEMPORAL_SIGNATURE_H
#define LOBECL_TEMPORAL_SIGNATURE_H

#include "temporal/record.h"

/* The images may be mosaics. */
lobecl_status lcl_signature_take(const Image inputs[ROLE_COUNT], const Image *denoised,
                                 const Analysis *analysis, Signature *signature);

bool lcl_share_noise(const Signature *a, const Signature *b);
/* By their projections; false without those. */
bool lcl_camera_moved(const Signature *a, const Signature *b);
/* Whether much of the picture shows other surfaces at the same pixels. */
bool lcl_picture_moved(const Signature *a, const Signature *b);

#endif
