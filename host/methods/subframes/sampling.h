/* Where and when each subframe samples, and what it weighs. */
#ifndef LOBECL_METHODS_SUBFRAMES_SAMPLING_H
#define LOBECL_METHODS_SUBFRAMES_SAMPLING_H

#include "base/error.h"

#include <lobecl/lobecl_subframes.h>
#include <methods/subframes/params.h>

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

typedef struct ShutterPoint {
    double time, weight;
} ShutterPoint;

typedef struct Sampling {
    uint32_t strata, count, pattern, order, pixel_filter;
    ShutterPoint *shutter; /* one for each subframe; the owner frees it */
} Sampling;

/* Sets `shutter` to NULL if it fails. */
lobecl_status lcl_sampling_make(const lobecl_sampling *given, Sampling *sampling);
/* Converts it back. The result points into `sampling`. */
lobecl_sampling lcl_sampling_public(const Sampling *sampling);
/* The name of a setting in which they differ, or NULL. */
const char *lcl_sampling_difference(const Sampling *a, const Sampling *b);

/* `number` counts on through all frames. */
lobecl_subframe lcl_subframe_at(const Sampling *sampling, uint64_t number);

/* The pixel filter's weights for one subframe. */
typedef struct Footprint {
    int reach;                                  /* pixels to each side */
    float x[FOOTPRINT_TAPS], y[FOOTPRINT_TAPS]; /* about the middle one; each sums to 1 */
    double total;                               /* of the filter's values before that scaling */
} Footprint;

Footprint lcl_footprint(const Sampling *sampling, uint32_t index);

#endif
