/* Seeded frames that take kernels down each of their paths. */
#ifndef LOBECL_TESTS_CHECK_INPUTS_H
#define LOBECL_TESTS_CHECK_INPUTS_H

#include "check/frame.h"

/* Changes to the usual shot, which has edges, texture, and a sky of zero normals. */
enum {
    NOISY = 1 << 0,       /* colour, and some of the guides */
    FLAT = 1 << 1,        /* a plain wall in place of the scene */
    FIREFLIES = 1 << 2,   /* and negative colours */
    BAD_VALUES = 1 << 3,  /* NaN and infinity in every pass */
    EXTREMES = 1 << 4,    /* the largest and smallest floats in every pass */
    FAR_SKY = 1 << 5,     /* each of the depths that mark the background */
    HALVES = 1 << 6,      /* inputs and outputs */
    RGBA = 1 << 7,        /* with holes and glow; guides get spare channels */
    GREY = 1 << 8,        /* colour and albedo */
    SPLIT = 1 << 9,       /* diffuse light and emission */
    VARIANCE = 1 << 10,   /* a pass of it */
    NO_DEPTH = 1 << 11,   /* so that it comes from the position */
    NO_ALBEDO = 1 << 12,  /* of any part */
    COLOR_ONLY = 1 << 13, /* which the lobe filter refuses */
    ENCODED = 1 << 14,    /* normals as (n + 1) / 2, and depth negative */
    WEIGHT_MAP = 1 << 15, /* as a second output */
    FOLLOWED = 1 << 16,   /* a pass of followed normals */
    LAYER = 1 << 17,      /* a light layer, which is the albedo */
    GLASS = 1 << 18,      /* a transmission albedo */
    MOMENTS = 1 << 19,    /* of the samples */
    ROUGH = NOISY | FIREFLIES | BAD_VALUES | FAR_SKY
};

typedef struct Size {
    int width, height;
} Size;

/* A filter for the recipe in `options`, with such a frame and its outputs bound. `schedule` is that
 * option's value, then any LOBECL_TUNING, which lasts as long as the filter. */
lobecl_filter *filter_with_inputs(const char *schedule, const char *options, Size size,
                                  unsigned traits);

#endif
