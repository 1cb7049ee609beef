/* Between the values that OIDN takes and the light that lobecl filters, which is linear and not
 * negative. */
#ifndef LOBECL_OIDN_ENCODING_H
#define LOBECL_OIDN_ENCODING_H

#include "base/image.h"

typedef struct Encoding {
    enum { CURVE_LINEAR, CURVE_SRGB, CURVE_SIGNED } curve;
    float largest; /* values lie from 0 to this, or if they are signed, from its negative */
} Encoding;

/* Leaves every value as it is. */
extern const Encoding UNCHANGED;

/* Allocates packed RGB floats of the same size, for free. They have no data if memory ran out. */
Image rgb_image_like(const Image *image);

/* Into packed RGB floats. The last channel of `from` is repeated to make three. */
void decode_image(const Image *from, Encoding encoding, const Image *rgb);
/* The reverse, which keeps the values within the encoding's range. */
void encode_image(const Image *rgb, Encoding encoding, const Image *to);

/* Keeps the values between 0 and `largest`. */
void clamp_image(const Image *image, float largest);

#endif
