/* What is stored of one frame, for its neighbours to draw on. */
#ifndef LOBECL_METHODS_TEMPORAL_FRAME_H
#define LOBECL_METHODS_TEMPORAL_FRAME_H

#include "methods/temporal/summary.h"

#include <lib/motion.h>

/* How pixels are followed between a frame and the one before it. */
typedef enum LinkKind {
    LINK_UNKNOWN,
    LINK_OTHER_PASSES, /* these three keep the frames apart */
    LINK_SHARED_NOISE,
    LINK_CUT,
    LINK_STILL,
    LINK_PROJECTED, /* by positions */
    LINK_GIVEN,     /* by the motion pass as it is */
    LINK_RESCALED,  /* by that pass in other units */
    LINK_ESTIMATED
} LinkKind;

#define PIXEL_UNITS ((MotionUnits){{1, 1}, 0})

typedef struct Link {
    LinkKind kind;
    MotionUnits units;
    Image estimated; /* vectors to the earlier frame, which lie where the frame does */
} Link;

typedef struct StoredFrame {
    int64_t number;
    uint64_t tag;
    bool is_waiting;       /* it was remembered ahead of its own run */
    double remembering_ms; /* of the kernels that ran then */
    Analysis analysis;
    FrameSummary summary;
    Link link;
    Image prefiltered; /* its light without most of the noise */
    size_t image_count;
    Image images[]; /* packed copies of its inputs by role, and then of its layers */
} StoredFrame;

#endif
