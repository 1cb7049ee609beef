/* The graphs of an upsampler. */
#ifndef LOBECL_METHODS_UPSAMPLE_PLANNER_H
#define LOBECL_METHODS_UPSAMPLE_PLANNER_H

#include "graph/graph.h"
#include "methods/common/request.h"
#include "methods/upsample/jitter.h"
#include "net/model.h"

/* A small frame of an animation whose samples shift from frame to frame. */
typedef struct JitteredFrame {
    int64_t number;
    Jitter jitter;
    Image light, albedo, normal; /* the light is denoised; absent if there is no frame */
    bool lacks_emission;
} JitteredFrame;

enum { MAX_JITTERED_FRAMES = 9 }; /* a frame, and the largest temporal radius each way */

typedef struct Enlargement {
    /* The guides and the result. Its weight map gets each pixel's dissimilarity from the small
     * pixels around it, and its filter chooses the weight. */
    const Request *large;
    const Analysis *analysis; /* of the guides, with the small colour's exposure */
    const Image *small;       /* by role; a guide that is absent here is not used */
    /* NULL for the hand-set weights. The network compares lobes if the filter is `lobe`. */
    const Model *model;
    const Implementation *implementation; /* which the model is prepared for */
    /* If the frames are jittered: the one in hand, and then its neighbours. Only for the network.
     */
    const JitteredFrame *frames[MAX_JITTERED_FRAMES];
    int frame_count;
    bool lacks_emission; /* the small colour and the frames' light have had it subtracted */
    const Image *noisy;  /* the small colour before denoising, to put back lost texture; or NULL */
} Enlargement;

/* Whether the role's large image is read. */
bool lcl_enlarging_uses(const Enlargement *enlargement, Role role);
lobecl_status lcl_plan_enlargement(const void *enlargement, Graph *graph);

/* Makes a small guide from a large one. Its tiles are those of the small image. */
typedef struct Shrinking {
    Role role;
    const Image *large, *small;
} Shrinking;

lobecl_status lcl_plan_shrinking(const void *shrinking, Graph *graph);

/* Takes the emission out of a small colour of 3 or 4 channels. The result has as many floats. */
typedef struct Subtraction {
    const Image *color, *emission, *result;
} Subtraction;

lobecl_status lcl_plan_subtraction(const void *subtraction, Graph *graph);

#endif
