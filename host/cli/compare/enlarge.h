/* The plain enlargement that upsamplers are compared with. */
#ifndef LOBECL_CLI_ENLARGE_H
#define LOBECL_CLI_ENLARGE_H

#include "scoring.h"

/* Bicubic, to the RGB pixels of `layout`. They may be in the memory of the small picture. */
bool enlarge(const FloatImage *small, float *pixels, const lobecl_layout *layout);

#endif
