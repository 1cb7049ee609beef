/* What the host passes to the kernels of the classic filters. */
#ifndef LOBECL_KERNELS_METHODS_CLASSIC_PARAMS_H
#define LOBECL_KERNELS_METHODS_CLASSIC_PARAMS_H

#include "lib/params.h"

enum { STATISTIC_MEAN = 0, STATISTIC_VARIANCE = 3, STATISTIC_PLANES };
/* What statmc has in their place, if it is given the moments of the samples. Two means pass its
 * test if their squared difference is within the sum of their margins. */
enum { WELCH_MEAN = STATISTIC_MEAN, WELCH_MARGIN = 3, WELCH_PLANES = 6 };
enum {
    RESIDUAL_COLOR,   /* squared departure of a pixel from its similar neighbours */
    RESIDUAL_ALBEDO,  /* the same, as predicted from the albedo */
    RESIDUAL_PRODUCT, /* of the two departures */
    RESIDUAL_FREEDOM, /* the share of a pixel's variance that RESIDUAL_COLOR shows */
    RESIDUAL_NORMAL,  /* squared distance to the nearest neighbouring normal */
    RESIDUAL_GIVEN,   /* the variance pass, in the units of RESIDUAL_COLOR */
    RESIDUAL_PLANES
};
enum { NOISE_COLOR, NOISE_NORMAL, NOISE_ALBEDO, NOISE_TEXTURE, NOISE_PLANES };

/* A setting that follows the noise around each pixel. Its log2 is `base` plus the three NOISE_
 * planes and the log2 of its lobe's breadth times their powers, plus `refraction` if that lobe is
 * refracted, and at most `ceiling`. */
typedef struct Adaptive {
    float base, color_power, normal_power, albedo_power, lobe_power, refraction, ceiling;
} Adaptive;

typedef struct ResidualParams {
    float sigma_normal, sigma_depth;
    int has_variance;
} ResidualParams;

typedef struct NoiseParams {
    float frame_variance, frame_weight; /* stand in where few neighbours are alike */
    float normal_floor, albedo_floor;   /* grain below these does not count */
    float texture_gain, texture_prior;
    float texture_least, texture_most;
    float own_share; /* of a pixel's own residual in its variance */
    Adaptive variance;
    int has_variance;
} NoiseParams;

typedef struct SmoothParams {
    Adaptive sigma_x, sigma_y; /* pixels, of all passes together */
    float covered;             /* pixels squared that earlier passes can supply */
    Adaptive sigma_depth, sigma_normal, sigma_albedo;
    Adaptive beta;
    Adaptive tau; /* width of the smoothing kernel; for lobes, 1 / sqrt(kappa) */
    int is_first; /* starts the weight map */
    int is_last;  /* need not pass on its statistics */
    CustomValues custom;
} SmoothParams;

typedef struct EstimateParams {
    Format mean, second, third, count;
    float exposure;
    float critical_value; /* for many samples */
} EstimateParams;

/* For a pass of a smoother or a baseline. */
typedef struct VariantParams {
    int has_total, is_first; /* of the weight map, as above */
    int writes_mean;         /* for a later pass */
    float spread;            /* if positive, the variance is written too, times this */
    /* The log2 of the tolerance is the base plus the power times NOISE_COLOR. */
    float tolerance_base, tolerance_power;
    int reach, is_vertical; /* of kernels that loop by themselves */
    float sigma_spatial, sigma_normal, sigma_albedo, critical_value;
    float phi_color, phi_normal, phi_depth;
    int has_variance;
} VariantParams;

#endif
