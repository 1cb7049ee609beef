/* The plans that describe a frame, and merge its neighbours into it. */
#ifndef LOBECL_TEMPORAL_MERGING_H
#define LOBECL_TEMPORAL_MERGING_H

#include "engine/plan.h"
#include "temporal/record.h"

typedef struct Neighbour {
    const Record *record;
    int earlier;   /* the neighbour that lies between it and the frame; -1 if they adjoin */
    bool projects; /* by positions, not by motion vectors */
} Neighbour;

typedef struct Neighbours {
    int count;
    Neighbour at[MAX_NEIGHBOURS];
} Neighbours;

uint64_t lcl_sites_bytes(int width, int height);
/* Of the working buffers of lcl_plan_merging. */
uint64_t lcl_merging_bytes(int width, int height, int neighbour_count);
/* Fills the record's sites. */
void lcl_plan_sites(const Record *record, const Held *denoised, Plan *plan);

/* Whether the image of this index in a record is merged; the others stay the frame's own. */
bool lcl_is_merged(size_t index);
/* Finds the neighbours' weights, which stay in the plan's working buffers, and merges the image of
 * this index into `result`. Later images need only the steps from `first_layer_step`. */
void lcl_plan_merging(const Record *record, const Neighbours *neighbours, size_t index,
                      const Held *result, Plan *plan);

#endif
