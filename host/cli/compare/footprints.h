/* A pixel's footprint is the weight that it has in the sums of the pixels around it. It is found by
 * filtering, with the colour's weights, a light layer in which that pixel alone is lit. */
#ifndef LOBECL_CLI_FOOTPRINTS_H
#define LOBECL_CLI_FOOTPRINTS_H

#include "trial.h"

enum { FOOTPRINT_REACH = 24, FOOTPRINT_SIDE = 2 * FOOTPRINT_REACH + 1 };

typedef struct Points {
    Point at[MAX_POINTS];
    int count;
} Points;

/* The user's, or some that lie near edges. Upsamplers have no footprints. */
bool footprints_choose(const Trial *trial, Points *points);
/* Of the trial's filter, one below the other. The trial's result is overwritten. */
bool footprints_add(const Trial *trial, const Points *points, cJSON *entry);

#endif
