/* What the host passes to the accumulator's kernels. */
#ifndef LOBECL_KERNELS_METHODS_SUBFRAMES_PARAMS_H
#define LOBECL_KERNELS_METHODS_SUBFRAMES_PARAMS_H

#include "lib/params.h"

/* An accumulator's planes hold samples, with channels interleaved. */
enum { SUM_MEAN, SUM_TALLY, SUM_CUBES, SUM_PLANES };

/* Values of the TALLY define, which says what SUM_TALLY holds. */
#define TALLY_NONE 0
#define TALLY_SPREAD 1 /* the weighted sum of squared departures from the mean */
#define TALLY_WEIGHT 2 /* of the subframes that met a surface */
/* The samples are the square roots of the image's. SUM_TALLY is as for TALLY_SPREAD, and SUM_CUBES
 * is the same for cubed departures. */
#define TALLY_MOMENTS 3

/* Of the widest pixel filter. */
enum { FOOTPRINT_REACH = 2, FOOTPRINT_TAPS = 2 * FOOTPRINT_REACH + 1 };

typedef struct AccumulateParams {
    Format image;
    int pixels_across;
    int counted[4]; /* as in PackParams */
    int is_first, has_other_tally;
    float x_weights[FOOTPRINT_TAPS], y_weights[FOOTPRINT_TAPS]; /* each sums to 1 */
    float share;                                                /* the image's, in the new mean */
    float spread_weight; /* its share times the weight that came before */
    float weight;        /* the shutter's */
} AccumulateParams;

typedef struct ResolveParams {
    Grid sums;
    Format result;
    int channels, plane; /* of the sums */
    float scale, offset;
} ResolveParams;

#endif
