/* What the host passes to the kernels around SVGF's passes. */
#ifndef LOBECL_KERNELS_METHODS_CLASSIC_SVGF_PARAMS_H
#define LOBECL_KERNELS_METHODS_CLASSIC_SVGF_PARAMS_H

#include "lib/motion.h"
#include "lib/params.h"

/* Of a pixel's illumination over its history. The variance stands for the second moment, which
 * would lose it to rounding. The length counts frames, the pixel's own included. */
enum { MOMENT_MEAN, MOMENT_VARIANCE, MOMENT_LENGTH, MOMENT_PLANES };

typedef struct ReprojectParams {
    Format vectors, position; /* a position is followed in place of the vectors */
    Motion motion;
} ReprojectParams;

/* The noise that can explain a change is the lesser of the pixel's estimated variance and of the
 * root of that, each times its scale. Both scales are positive. */
typedef struct ExcessParams {
    float variance_scale, deviation_scale;
    float grain_power; /* of NOISE_NORMAL, in the second scale */
} ExcessParams;

#endif
