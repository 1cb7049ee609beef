/* The plain enlargement that upsamplers are compared with. */
#ifndef LOBECL_CLI_ENLARGE_H
#define LOBECL_CLI_ENLARGE_H

#include "scoring.h"

typedef struct Albedos {
    FloatImage small, large;
} Albedos;

/* Bicubic, to the RGB pixels of `layout`. They may be in the memory of the small picture. Unless
 * `albedos` is NULL, the light is divided by the small one, and then multiplied by the large. */
bool enlarge(const FloatImage *small, const Albedos *albedos, float *pixels,
             const lobecl_layout *layout);

#endif
