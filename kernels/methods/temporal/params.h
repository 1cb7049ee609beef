/* What the host passes to the temporal kernels. data/train/merging.py has the same formulas. */
#ifndef LOBECL_KERNELS_METHODS_TEMPORAL_PARAMS_H
#define LOBECL_KERNELS_METHODS_TEMPORAL_PARAMS_H

#include "lib/params.h"

/* Each neighbouring frame has a slot: the earlier ones from the nearest on, and then the later. */
enum { LARGEST_RADIUS = 4, MAX_NEIGHBOURS = 2 * LARGEST_RADIUS };

/* A frame's track is two tensors. One holds each pixel's place in that frame, in the whole frame's
 * pixels. The other is a block of activations, with what the nearest pixel there shows. Where the
 * place is LOST, that is the pixel itself. */
enum { PLACE_X, PLACE_Y, PLACE_PLANES };
enum {
    TRACK_COLOR, /* exposed, from 0 to BRIGHTEST_TRACKED */
    TRACK_ALBEDO = TRACK_COLOR + 3,
    TRACK_NORMAL_DISTANCE = TRACK_ALBEDO + 3, /* these two are squared */
    TRACK_DEPTH_DISTANCE,
    TRACK_PLANES
};
#define LOST (-1e6f)
#define ALPHA_TOLERANCE 0.13f /* between paired pixels, as a share of the larger alpha */
#define BRIGHTEST_TRACKED 1e4f
#define DARKEST_TRACKED 0.004f /* light below this hardly counts when frames are compared */

/* The network's features begin with so many for each slot. */
enum { SLOT_FEATURES = 4 };

/* The squared distances between a pixel and the one that it is followed to. */
enum { BY_ALBEDO, BY_NORMAL, BY_DEPTH, BY_PLACE, BY_LIGHT, DISTANCES };

/* The first planes of the network's last tensor. Those before the sharpness are the slots'. */
enum {
    PREDICTED_SHARPNESS = MAX_NEIGHBOURS,
    PREDICTED_RIDGE = PREDICTED_SHARPNESS + DISTANCES,
    PREDICTED_TEXTURE,
    PREDICTED_PLANES = 16
};

/* Each slot's weight against the frame's own of 1, and then the gain of each colour channel. */
enum { MERGE_GAIN = MAX_NEIGHBOURS, MERGE_PLANES = MERGE_GAIN + 3 };

enum { PREFILTER_REACH = 2, PREFILTER_TAP = 6 };

typedef struct TrackParams {
    Format color, albedo, normal, depth;  /* of both frames */
    Format position, motion;              /* a position is followed in place of the motion */
    int motion_channel;                   /* 0 or 2 */
    float motion_scale[2], motion_centre; /* bring the stored vectors to pixels */
    int is_reversed;                      /* the motion is the neighbour's own, which leads back */
    float earlier_projection[12], projection[12]; /* 3 rows; Mesa missizes nested arrays */
    float exposure, normal_scale, normal_offset;
    int origin[2]; /* of the tile in the frame */
} TrackParams;

typedef struct PrefilterParams {
    Format result;
    float exposure;
} PrefilterParams;

/* For the two steps between the frame's pixels and the network's, which are twice as wide. */
typedef struct WeighParams {
    Grid other; /* of the level that the step does not run on */
    int blocks; /* of the planes that it writes for the network */
    int origin[2];
} WeighParams;

typedef struct MergeParams {
    Format own; /* and the neighbours' */
    int is_variance;
    int has_texture; /* and so takes the gain */
    int origin[2];
} MergeParams;

#endif
