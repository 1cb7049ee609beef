/* The frames before the one being filtered, for a filter that accumulates them by itself. */
#ifndef LOBECL_METHODS_COMMON_EARLIER_H
#define LOBECL_METHODS_COMMON_EARLIER_H

#include "methods/common/request.h"

#include <lib/motion.h>

enum { MAX_EARLIER_FRAMES = 4 };

/* How the pixels of a frame are found in the frame before it. Without either image they stay. */
typedef struct BackwardMotion {
    const Image *vectors, *position;
    Motion motion;
} BackwardMotion;

typedef struct EarlierFrame {
    Request request; /* only its settings and its inputs count */
    Analysis analysis;
    BackwardMotion from_next; /* for the pixels of the frame after it */
} EarlierFrame;

typedef struct EarlierFrames {
    int count;
    EarlierFrame at[MAX_EARLIER_FRAMES]; /* the oldest first */
    int largest_motion;                  /* in pixels, over all of them */
    LightLayer layers[];                 /* that their requests point into */
} EarlierFrames;

#endif
