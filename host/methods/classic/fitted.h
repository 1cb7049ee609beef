/* The defaults of the classic filters. data/train/ fits them to our path tracer's scenes and
 * writes fitted.inc, taking this struct as an array of floats. Every value is a log2. */
#ifndef LOBECL_METHODS_CLASSIC_FITTED_H
#define LOBECL_METHODS_CLASSIC_FITTED_H

#include "spec/filters.h"

#include <lib/params.h>

/* A setting's log2 is `base` plus each other field times the measure that it names. */
typedef struct Trend {
    float base;
    float color_noise, normal_grain, albedo_grain; /* around the pixel: the NOISE_ planes */
    float lobe_breadth;                            /* of the pixel itself */
    float refraction;                              /* 1 where that lobe is refracted */
    float frame_noise;                             /* log2 of the frame's typical variance */
    float pass;                                    /* counted from 0 */
    float no_normal, no_albedo;                    /* 1 where that guide is missing */
} Trend;

typedef struct Fitted {
    Trend sigma_spatial, sigma_depth, sigma_normal, sigma_albedo, beta, tau, variance;
    float residual_sigma_normal, residual_sigma_depth;
    float frame_variance, frame_weight, normal_floor, albedo_floor;
    float texture_gain, texture_prior, own_share;
    float spread_gain;
} Fitted;

typedef struct FittedTable {
    Fitted sets[FILTER_LOBE + 1][PART_COUNT];
} FittedTable;

extern const FittedTable lcl_fitted;

#endif
