/* Where and when each subframe samples, and what it weighs. */
#ifndef LOBECL_SUBFRAMES_SAMPLING_H
#define LOBECL_SUBFRAMES_SAMPLING_H

#include "base/error.h"

#include <lobecl/lobecl_subframes.h>
#include <params.h>

/* State files store these numbers. */
enum { PATTERN_CENTRED, PATTERN_UNITY, PATTERN_COUNT };
enum { ORDER_ROWS, ORDER_SHUFFLED, ORDER_COUNT };
enum {
    PIXEL_BOX,
    PIXEL_TENT,
    PIXEL_GAUSSIAN,
    PIXEL_BLACKMAN_HARRIS,
    PIXEL_MITCHELL,
    PIXEL_FILTER_COUNT
};

typedef struct Knot {
    double time, weight;
} Knot;

typedef struct Sampling {
    uint32_t strata, count, pattern, order, pixel_filter;
    Knot *shutter; /* one for each subframe; the owner frees it */
} Sampling;

/* Sets `shutter` to NULL if it fails. */
lobecl_status lcl_sampling_make(const lobecl_sampling *given, Sampling *sampling);
/* The reverse. It points into `sampling`. */
lobecl_sampling lcl_sampling_public(const Sampling *sampling);
/* The name of a setting in which they differ, or NULL. */
const char *lcl_sampling_difference(const Sampling *a, const Sampling *b);

/* `number` counts on through all frames. */
lobecl_subframe lcl_subframe_at(const Sampling *sampling, uint64_t number);

/* What the pixel filter makes of one subframe. */
typedef struct Footprint {
    int reach;                                  /* pixels to each side */
    float x[FOOTPRINT_TAPS], y[FOOTPRINT_TAPS]; /* about the middle one; each sums to 1 */
    double total;                               /* of the filter's values before that scaling */
} Footprint;

Footprint lcl_footprint(const Sampling *sampling, uint32_t index);

#endif
