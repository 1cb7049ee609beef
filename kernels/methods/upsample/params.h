/* What the host passes to the upsampler's kernels. */
#ifndef LOBECL_KERNELS_METHODS_UPSAMPLE_PARAMS_H
#define LOBECL_KERNELS_METHODS_UPSAMPLE_PARAMS_H

#include "lib/params.h"

/* An upsampler describes each small pixel, and weighs the 3x3 around each large one. */
enum {
    DESCRIPTOR_COLOR = 0,
    DESCRIPTOR_ALPHA = 3,
    DESCRIPTOR_TINT,
    DESCRIPTOR_COVERAGE = 7,
    DESCRIPTOR_NORMAL,
    DESCRIPTOR_NEARNESS = 11,
    DESCRIPTOR_AXIS,
    DESCRIPTOR_VARIANCE = 15,
    DESCRIPTOR_ROUGHNESS,
    DESCRIPTOR_PLANES
};
/* The network also has the log2 of each small pixel's light and of its modulation. */
enum { DESCRIPTOR_LEVEL = DESCRIPTOR_PLANES, DESCRIPTOR_SHADE, LEARNED_DESCRIPTOR_PLANES };
/* With the define IN_FOURS, each four planes of a pixel lie together, for a GPU to load at once. */
enum { DESCRIPTOR_FOURS = (LEARNED_DESCRIPTOR_PLANES + 3) / 4 };
/* More values of the WEIGHT define: the network, without lobes and with them. */
#define WEIGHT_LEARNED 16
#define WEIGHT_LEARNED_LOBES 17

#define DARKEST 0.004f /* exposed light, below which levels differ little */

enum { UPSAMPLE_TAPS = 9 };
enum {
    ESTIMATE_COLOR = 0,
    ESTIMATE_AFFINITY = 3, /* 0 to 1: how like its parent a large pixel is */
    ESTIMATE_ALPHA,
    ESTIMATE_WEIGHTS,
    ESTIMATE_PLANES = ESTIMATE_WEIGHTS + UPSAMPLE_TAPS
};

/* Its constants, for penalties in log2 units. docs/upsampling.md has the formulas. */
#define USUAL_SIGMA_NORMAL 0.2f
#define USUAL_SIGMA_DEPTH 0.15f
#define USUAL_SIGMA_ALBEDO 0.1f
#define LIKENESS_CORE 0.04f
#define LIKENESS_POWER 0.6f
#define CUT_SHARPNESS 6.0f
#define PERFECT_PENALTY 0.0015f
#define DEPTH_PENALTY_CAP 8.0f
#define LEAST_COVERAGE 1e-4f
#define AFFINITY_FALL 0.125f
#define CORRECTION_GAIN 0.9f
#define CORRECTION_FLOOR 0.25f

/* The ways in which the network tells a large pixel from a small one. The last two are the factors
 * of their lobes' overlap. */
enum {
    ALBEDO_DIFFERENCE,
    NORMAL_DIFFERENCE,
    DEPTH_DIFFERENCE,
    AXIS_DIFFERENCE,
    WIDTH_DIFFERENCE,
    DIFFERENCES
};

/* What the last layer gives for each large pixel. */
enum {
    STEER_SHAPE = 0,     /* the factors of x, y, x x, y y and x y in a tap's log2 weight */
    STEER_SHARPNESS = 5, /* of each difference */
    STEER_BRIGHTER = STEER_SHARPNESS + DIFFERENCES,
    STEER_POWER,
    STEER_SHARPENING,
    STEER_TEXTURE,
    STEER_GAIN
};

/* Where a tile lies in the small and the large image, along x and then y, in pixels. */
typedef struct Scaling {
    int small_size[2], large_size[2]; /* of the whole images */
    int small_origin[2], large_origin[2];
    int shift[2]; /* the small pixels' jitter, times the large size. Only parents follow it. */
} Scaling;

typedef struct ShrinkParams {
    Grid large;
    Format image, result;
    int skips_background;
    Scaling scaling;
} ShrinkParams;

typedef struct SubtractParams {
    Format color, emission, result;
} SubtractParams;

enum {
    REMOVED_SHARE, /* of the denoised light, from -1 to 1 */
    REMOVED_LEVEL, /* the log2 of that light */
    REMOVED_SHADE, /* the log2 of the large modulation's mean */
    REMOVED_PLANES
};
/* Sums over a window, of shades less their mean there. */
enum {
    REGRESSION_PRODUCTS, /* of the shades and the removed shares */
    REGRESSION_SQUARES,
    REGRESSION_CHANCE,    /* the variance that the first would have if the two were unrelated */
    REGRESSION_OWN_SHADE, /* the centre's alone */
    REGRESSION_PLANES
};

typedef struct RetextureParams {
    Grid large;
    Format noisy, denoised; /* small */
    Format albedo;          /* large */
    float exposure;
    Scaling scaling;
} RetextureParams;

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

/* For each small pixel, from 0 to 1. */
enum {
    SMOOTHING_SHARE,     /* of the result that is interpolated by distance alone */
    SMOOTHING_PARABOLA,  /* the share of parabolas in that interpolation, against straight lines */
    SMOOTHING_TEXTURE,   /* the share of the texture factor that the interpolation keeps */
    SMOOTHING_FOLLOWING, /* how far the light varies with its albedo, which bounds the network */
    SMOOTHING_PLANES
};

/* For the network's own kernels. */
typedef struct LearnedParams {
    PackParams images;
    Grid small, activations;
    Format dissimilarity, result;
    int has_alpha;
    float spline_x, spline_y;
    Scaling scaling;
} LearnedParams;

/* What each jittered frame says at each small pixel of the frame in hand. */
enum {
    SAMPLE_ERROR = 0, /* how much more exposed light its nearest pixel has than the estimate */
    SAMPLE_X = 3,     /* where that pixel lies, in small pixels from this one */
    SAMPLE_Y,
    SAMPLE_WEIGHT,   /* 0 to 1 */
    SAMPLE_EVENNESS, /* that weight, but less where the estimate has contrast */
    SAMPLE_SURPRISE, /* the squared error that no guide explains; at 1, neighbours count half */
    SAMPLE_EXPECTED, /* the estimate's exposed light there */
    SAMPLE_PLANES = SAMPLE_EXPECTED + 3
};
#define BRIGHTEST_SAMPLE 1e6f /* exposed light */
/* In small pixels. A path from one frame's vectors is too rough a guess beyond this. */
enum { FARTHEST_SAMPLE = 24 };

typedef struct SampleParams {
    Grid large;
    Format light, albedo, normal, motion;        /* small */
    Format estimate, large_albedo, large_normal; /* large */
    int first_plane;
    int time;        /* frames after the one in hand */
    float jitter[2]; /* that frame's, in small pixels */
    float width;     /* of its pixel filter, in small pixels */
    float exposure;
    Scaling scaling;
} SampleParams;

typedef struct RefineParams {
    Grid small;
    Format estimate, emission, result;
    int frames;
    float width, exposure;
    Scaling scaling;
} RefineParams;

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
