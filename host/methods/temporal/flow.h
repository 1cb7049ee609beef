/* The graph that estimates the motion between two frames from their pictures and guides. */
#ifndef LOBECL_METHODS_TEMPORAL_FLOW_H
#define LOBECL_METHODS_TEMPORAL_FLOW_H

#include "graph/graph.h"
#include "methods/temporal/frame.h"

typedef struct FramePair {
    const StoredFrame *earlier, *later;
} FramePair;

/* Fills the estimated vectors of the later frame's link. */
lobecl_status lcl_plan_flow(const void *frame_pair, Graph *graph);

#endif
