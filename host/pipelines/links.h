/* Finds how the pixels of each stored frame lead into the frame before it: by the renderer's
 * vectors, by positions, or by motion that is estimated from the two frames. A link depends on
 * those two alone, so that a farm's chunks agree. */
#ifndef LOBECL_PIPELINES_LINKS_H
#define LOBECL_PIPELINES_LINKS_H

#include "methods/temporal/neighbours.h"
#include "pipelines/filtering.h"

/* Fills in the links that are unknown within `radius` of a frame. */
lobecl_status lcl_links_find(const Filtering *filtering, FrameWindow *window, int64_t number,
                             int radius);

#endif
