/* What the host passes to the network's kernels. */
#ifndef LOBECL_KERNELS_NET_PARAMS_H
#define LOBECL_KERNELS_NET_PARAMS_H

#include "lib/params.h"

/* The network's features. Those of a guide end with a constant 1, and are all 0 if it is absent. */
enum {
    FEATURE_COLOR = 0,
    FEATURE_ALBEDO = 6,
    FEATURE_NORMAL = 10,
    FEATURE_FOLLOWED_NORMAL = 15,
    FEATURE_DEPTH = 19,
    FEATURE_ROUGHNESS = 23,
    FEATURE_LOBE = 25,
    FEATURE_VARIANCE = 31,
    FEATURE_DIFFUSE = 33,
    FEATURE_EMISSION = 43,
    FEATURE_FAULTS = 45, /* negative light, very bright light, and a variance that is unknown */
    FEATURE_COUNT = 48
};
enum { OBSERVED_FEATURES = 16 };
/* An upsampler's network takes so many features of each large pixel, and gives it so many values.
 */
enum { COMPARED_FEATURES = 16, STEERING_OUTPUTS = 15, STEERING_PITCH = 16 };

/* The network sees light by a local exposure, which is metered in square blocks of pixels. A corner
 * between blocks draws on METER_REACH of them each way. */
enum { METER_BLOCK = 16, METER_REACH = 3 };
enum { COLUMN_MOST, COLUMN_REST, COLUMN_CONTRAST, COLUMN_PLANES };
enum { METERED_STOPS /* times the weight */, METERED_WEIGHT, METERED_PLANES };

/* The most planes of a level. */
enum { WIDEST_FIRST_LEVEL = 64, WIDEST_LEVEL = 256 };

/* Layers make their outputs in blocks of this many. */
enum { BLOCK = 8, ASCENT_BLOCK = 16 };

/* The slope of the rectifier below 0. */
#define LEAK 0.1f

/* Values of the ACTIVATIONS define. */
#define FLOAT_PLANES 0
#define HALF_PLANES 1
#define HALF_BLOCKS 2

/* Values of the UNIT define. */
#define UNIT_NONE 0
#define UNIT_PLAIN 1
#define UNIT_AMPERE 2
#define UNIT_TURING 3
#define UNIT_RDNA3 4
#define UNIT_RDNA4 5
#define UNIT_INTEL 6

/* Winograd's convolution makes square tiles from squares of points, for at most so many inputs. It
 * holds WINOGRAD_FLOATS of each point, so that all fit in a cache of 256 KB, or twice as many in a
 * large one. */
enum { WINOGRAD_TILE = 4, WINOGRAD_SIDE = 6, WINOGRAD_INPUTS = 96, WINOGRAD_FLOATS = 1536 };

/* A level's first planes are the keys by which its pixels are compared. One more for each part of
 * the light says how far a pixel is trusted. */
enum { KEYS = 4 };
enum { TRUST_REST = KEYS, TRUST_DIFFUSE };

/* A level's light is followed by its normals and its local exposure, pooled alike. */
enum { POOLED_NORMAL = LIGHT_PLANES, POOLED_EXPOSURE = POOLED_NORMAL + 3, POOLED_PLANES };

/* A blend's taps to each side of a pixel, and the floats in each: light, keys, normal and trust. */
enum { BLEND_REACH = 2, BLEND_TAP = LIGHT_PLANES + KEYS + 3 + 1 };

/* What a level's head gives for each pixel. */
enum {
    HEAD_FINE = 0,       /* log2 weights of a 5x5 square without its corners and centre, in rows */
    HEAD_COARSE = 20,    /* of the 2x2 nearest pixels of the coarser level */
    HEAD_SHARPNESS = 24, /* of each key */
    HEAD_NORMAL_SHARPNESS = HEAD_SHARPNESS + KEYS,
    HEAD_TEXTURE,
    HEAD_GAIN,
    HEAD_OUTPUTS,
    HEAD_PITCH = 32
};

typedef struct MeterParams {
    Grid source;
    int height; /* of the frame */
    Format color;
    float exposure;
} MeterParams;

typedef struct EmbedParams {
    PackParams images;
    Grid corners; /* of the meter's blocks; of no width if the network has no meter */
    int has_view, has_cleaned_color;
} EmbedParams;

/* A layer that joins two levels runs over the coarser. */
typedef struct LayerParams {
    Grid finer;
    int inputs, blocks;
    int block_floats; /* of weights */
} LayerParams;

typedef struct ObserveParams {
    int blocks, has_albedo, is_split;
} ObserveParams;

typedef struct BlendParams {
    UnpackParams images; /* at the finest level */
    Grid coarser;        /* of no width at the coarsest */
    int inputs, trust_plane, has_albedo;
    float gain_share;        /* 0 to 1 */
    float neighbour_penalty; /* taken from the log2 weight of every tap but the pixel's own */
    int is_first;            /* starts the weight map */
} BlendParams;

#endif
