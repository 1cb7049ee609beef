/* What is stored of one frame, for its neighbours to draw on. */
#ifndef LOBECL_METHODS_TEMPORAL_FRAME_H
#define LOBECL_METHODS_TEMPORAL_FRAME_H

#include "methods/temporal/summary.h"

typedef struct StoredFrame {
    int64_t number;
    uint64_t tag;
    bool is_waiting; /* it was remembered ahead of its own run */
    Analysis analysis;
    bool has_lobes;
    FrameSummary summary;
    Image denoised; /* by itself, without its neighbours */
    /* A device buffer with the planes that describe its denoised light and its surfaces. NULL for a
     * frame on the host, whose descriptors are computed again for each tile. */
    void *descriptors;
    size_t image_count;
    Image images[]; /* packed copies of its inputs by role, and then of its layers */
} StoredFrame;

#endif
