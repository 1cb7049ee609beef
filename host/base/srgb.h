/* The transfer curve of IEC 61966-2-1. */
#ifndef LOBECL_BASE_SRGB_H
#define LOBECL_BASE_SRGB_H

#include <math.h>

static inline float srgb_to_linear(float encoded)
{
    return encoded <= 0.04045F ? encoded / 12.92F : powf((encoded + 0.055F) / 1.055F, 2.4F);
}

static inline float linear_to_srgb(float linear)
{
    return linear <= 0.0031308F ? linear * 12.92F : 1.055F * powf(linear, 1 / 2.4F) - 0.055F;
}

#endif
