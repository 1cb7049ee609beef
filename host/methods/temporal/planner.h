/* The graphs that describe a stored frame, and that merge its neighbours into it. */
#ifndef LOBECL_METHODS_TEMPORAL_PLANNER_H
#define LOBECL_METHODS_TEMPORAL_PLANNER_H

#include "graph/graph.h"
#include "methods/temporal/neighbours.h"

uint64_t lcl_descriptors_bytes(int width, int height);
/* The most working memory that merging a whole frame on the device takes. */
uint64_t lcl_merging_bytes(int width, int height, int neighbour_count);

/* Fills the descriptors of a StoredFrame that has a buffer for them. */
lobecl_status lcl_plan_descriptors(const void *stored_frame, Graph *graph);

/* Whether a stored frame's image of this index is averaged. The others stay the frame's own. */
bool lcl_is_merged(size_t index);

typedef struct Merging {
    const StoredFrame *frame;
    Neighbours neighbours;
    const Image *results; /* as the frame's images are indexed; absent for those not merged */
    int largest_motion;   /* from lcl_largest_motion, if the graph may be tiled */
} Merging;

lobecl_status lcl_plan_merging(const void *merging, Graph *graph);

#endif
