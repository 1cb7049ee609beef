/* The graphs that prefilter a stored frame, and that merge its neighbours into it. */
#ifndef LOBECL_METHODS_TEMPORAL_PLANNER_H
#define LOBECL_METHODS_TEMPORAL_PLANNER_H

#include "graph/graph.h"
#include "methods/temporal/neighbours.h"
#include "net/model.h"

/* The most working memory that merging a whole frame on the device takes. */
uint64_t lcl_merging_bytes(int width, int height, int neighbour_count);
/* Of that, the largest buffer. */
uint64_t lcl_largest_merging_buffer(int width, int height);

/* Fills the prefiltered image of a StoredFrame. */
lobecl_status lcl_plan_prefilter(const void *stored_frame, Graph *graph);

/* Whether a stored frame's image of this index is averaged. The others stay the frame's own. */
bool lcl_is_merged(size_t index);

typedef struct Merging {
    const StoredFrame *frame;
    Neighbours neighbours;
    const Image *results; /* as the frame's images are indexed; absent for those not merged */
    int largest_motion;   /* from lcl_largest_motion, if the graph may be tiled */
    const Model *model;   /* that weighs the frames, prepared for the implementation */
    const Implementation *implementation;
} Merging;

lobecl_status lcl_plan_merging(const void *merging, Graph *graph);

#endif
