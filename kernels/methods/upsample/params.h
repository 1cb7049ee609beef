/* What the host passes to the upsampler's kernels. */
#ifndef LOBECL_KERNELS_METHODS_UPSAMPLE_PARAMS_H
#define LOBECL_KERNELS_METHODS_UPSAMPLE_PARAMS_H

#include "lib/params.h"

/* An upsampler describes each small pixel, and weighs the 3x3 around each large one. */
enum {
    DESCRIPTOR_COLOR = 0,
    DESCRIPTOR_ALPHA = 3,
    DESCRIPTOR_TINT,
    DESCRIPTOR_NORMAL = 7,
    DESCRIPTOR_NEARNESS = 10,
    DESCRIPTOR_AXIS,
    DESCRIPTOR_VARIANCE = 14,
    DESCRIPTOR_COVERAGE,
    DESCRIPTOR_ROUGHNESS,
    DESCRIPTOR_PLANES
};
enum { UPSAMPLE_TAPS = 9 };
enum {
    ESTIMATE_COLOR = 0,
    ESTIMATE_AFFINITY = 3, /* 0 to 1: how like its parent a large pixel is */
    ESTIMATE_ALPHA,
    ESTIMATE_WEIGHTS,
    ESTIMATE_PLANES = ESTIMATE_WEIGHTS + UPSAMPLE_TAPS
};

/* Its constants, for penalties in log2 units. docs/upsampling.md has the formulas. */
#define LIKENESS_CORE 0.04f
#define LIKENESS_POWER 0.6f
#define CUT_SHARPNESS 6.0f
#define PERFECT_PENALTY 0.0015f
#define DEPTH_PENALTY_CAP 8.0f
#define LEAST_COVERAGE 1e-4f
#define AFFINITY_FALL 0.125f
#define CORRECTION_GAIN 0.9f
#define CORRECTION_FLOOR 0.25f

/* Where a tile lies in the small and the large image, along x and then y, in pixels. */
typedef struct Scaling {
    int small_size[2], large_size[2]; /* of the whole images */
    int small_origin[2], large_origin[2];
} Scaling;

typedef struct ShrinkParams {
    Grid large;
    Format image, result;
    int skips_background;
    Scaling scaling;
} ShrinkParams;

typedef struct EnlargeParams {
    PackParams images;
    Grid small;
    Format dissimilarity;
    int has_alpha;
    float spline_x, spline_y; /* the B-spline's share against the tent's */
    float sigma_normal, sigma_depth, sigma_albedo;
    float beta, smoothing; /* 1 / kappa */
    float texture;
    CustomValues custom;
    Scaling scaling;
} EnlargeParams;

typedef struct ShortfallParams {
    Grid large;
    int has_alpha;
    Scaling scaling;
} ShortfallParams;

typedef struct CorrectParams {
    Grid small;
    Format emission, result;
    int has_alpha;
    float exposure;
    Scaling scaling;
} CorrectParams;

#endif
