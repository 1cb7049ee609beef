/* Hands a frame's earlier neighbours to a filter that accumulates them by itself, as SVGF does. */
#ifndef LOBECL_PIPELINES_EARLIER_H
#define LOBECL_PIPELINES_EARLIER_H

#include "methods/common/earlier.h"
#include "methods/temporal/neighbours.h"
#include "pipelines/filtering.h"

/* False where the neighbours are to be merged before the filter runs. */
bool lcl_takes_earlier_frames(const Request *request);

/* Points the request at a new `*frames`, and frees the old one. The caller frees the last. */
lobecl_status lcl_give_earlier_frames(Filtering *filtering, const StoredFrame *frame,
                                      const Neighbours *neighbours, EarlierFrames **frames);

#endif
