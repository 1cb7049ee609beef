/* Setting aside the guides that do not belong to a frame. */
#ifndef LOBECL_PIPELINES_GUIDES_H
#define LOBECL_PIPELINES_GUIDES_H

#include "cl/scratch.h"
#include "methods/common/request.h"

/* What is kept from frame to frame. Starts zeroed. */
typedef struct GuideChecks {
    Changes changes;
    int frames_to_skip;            /* before edges are compared again in spite of no change */
    int frames_to_watch;           /* whose edges are all compared, since a guide was faulty */
    GuideFault faults[ROLE_COUNT]; /* of the latest frame */
} GuideChecks;

/* Finds the faults of the request's guides, and warns of those that are new. `analysis` is of the
 * request. Only small parts of an image on the device are downloaded. */
lobecl_status lcl_guides_check(GuideChecks *checks, const Queue *queue, const Request *request,
                               const Analysis *analysis, const Log *log);
/* Takes the faulty guides out of `inputs`, and gives whether there were any. */
bool lcl_guides_set_aside(const GuideChecks *checks, Image inputs[ROLE_COUNT]);

#endif
