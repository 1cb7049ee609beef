/* What the host passes to the temporal kernels. data/train/merging.py has the same formulas. */
#ifndef LOBECL_KERNELS_METHODS_TEMPORAL_PARAMS_H
#define LOBECL_KERNELS_METHODS_TEMPORAL_PARAMS_H

#include "lib/motion.h"
#include "lib/params.h"

/* Each neighbouring frame has a slot: the earlier ones from the nearest on, and then the later. */
enum { LARGEST_RADIUS = 4, MAX_NEIGHBOURS = 2 * LARGEST_RADIUS };

/* A frame's track holds each pixel's place in that frame, in the whole frame's pixels, or LOST. */
enum { PLACE_X, PLACE_Y, PLACE_PLANES };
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

enum { PREFILTER_REACH = 2, PREFILTER_ROWS = 8 };

/* A Format as the value of a define, with which a kernel has no branches between its loads. */
#define FORMAT_CODE(format) (2 * (format).channels + (format).is_half)
#define FORMAT_OF(code) ((Format){(code) / 2, (code) % 2})

/* Into a neighbour, from the frame before it on its side. */
typedef struct Hop {
    Format position, vectors; /* a position is followed in place of the vectors */
    int channel;              /* of the vectors: 0 or 2 */
    int is_reversed;          /* they are the neighbour's own, which lead back */
    Motion motion;
} Hop;

typedef struct TrackParams {
    Hop hops[LARGEST_RADIUS];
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
    float exposure, normal_scale, normal_offset; /* of the frame itself, which serve for all */
} WeighParams;

typedef struct MergeParams {
    int is_variance;
    int has_texture; /* and so takes the gain */
    int origin[2];
} MergeParams;

#endif
