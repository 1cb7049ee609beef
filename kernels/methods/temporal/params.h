/* What the host passes to the temporal kernels. */
#ifndef LOBECL_KERNELS_METHODS_TEMPORAL_PARAMS_H
#define LOBECL_KERNELS_METHODS_TEMPORAL_PARAMS_H

#include "methods/upsample/params.h"

/* A frame draws on at most so many others. */
enum { MAX_NEIGHBOURS = 8 };

/* Of each pixel in a neighbouring frame, with the gain that carries the nearest pixel's texture
 * there. */
enum { PLACE_X, PLACE_Y, PLACE_GAIN, PLACE_PLANES = PLACE_GAIN + 3 };
enum {
    TRACK_LIKENESS, /* the weight of their surfaces */
    TRACK_CHANGE,   /* the squared distance between their denoised colours */
    TRACK_DRIFT,    /* the mean of those colours' differences */
    TRACK_NOISE,    /* the squared distance from its own denoised colour to its noisy one */
    TRACK_PLANES
};
#define LOST (-1e6f)     /* the place of a pixel that has left the picture */
#define TONE_ALBEDO 0.5f /* with which light is compressed for those distances */

typedef struct TrackParams {
    Format color, position, motion; /* a position is followed in place of the motion */
    int motion_channel, is_aliased;
    float motion_scale[2], motion_centre; /* bring the stored vectors to pixels */
    int is_reversed;                      /* the motion is the neighbour's own, which leads back */
    float earlier_projection[12], projection[12]; /* 3 rows; Mesa missizes nested arrays */
    float exposure, nearness_scale;
    float sigma_normal, sigma_albedo, sigma_depth, beta, smoothing;
    int origin[2]; /* of the tile in the frame; places are in the frame's pixels */
} TrackParams;

typedef struct TrustParams {
    float around_scale, own_scale, drift_scale;
} TrustParams;

typedef struct MergeParams {
    Format own; /* and the neighbours' */
    int count, is_variance;
    int has_texture; /* and so takes the gain */
    int origin[2];   /* of the tile in the frame; places are in the frame's pixels */
} MergeParams;

#endif
