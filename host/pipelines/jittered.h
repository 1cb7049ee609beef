/* The small frames that an upsampler keeps of a jittered animation. Each is denoised alone, since
 * averaging them would lose where their samples lie. They stay in the host's memory. */
#ifndef LOBECL_PIPELINES_JITTERED_H
#define LOBECL_PIPELINES_JITTERED_H

#include "cl/scratch.h"
#include "methods/upsample/planner.h"

typedef struct JitterVerdict {
    int32_t number; /* of the frame */
    bool is_clear;
} JitterVerdict;

/* Starts zeroed. */
typedef struct JitteredFrames {
    /* The frame that was measured last, or one beside it, is clearly jittered. A pattern of offsets
     * may hold a 0. */
    bool is_active;
    JitterVerdict verdicts[MAX_JITTERED_FRAMES];
    Jitter latest;
    JitteredFrame at[MAX_JITTERED_FRAMES];
} JitteredFrames;

/* Finds the latest jitter from the albedo and normals that both sizes have. */
lobecl_status lcl_jittered_measure(JitteredFrames *frames, const Queue *queue, int32_t number,
                                   const Image small[ROLE_COUNT], const Image large[ROLE_COUNT]);
/* Keeps the frame that was measured last. Its colour has been denoised since. */
lobecl_status lcl_jittered_store(JitteredFrames *frames, const Queue *queue, int32_t number,
                                 const Image small[ROLE_COUNT]);
/* Lists a stored frame, and those of its size that adjoin it without a gap. */
void lcl_jittered_list(const JitteredFrames *frames, int32_t number, int radius,
                       Enlargement *enlargement);
void lcl_jittered_release(JitteredFrames *frames, const OpenCl *cl);

/* Lists points of `image`, as lcl_agreement_points does. */
typedef int (*PointLister)(const Image *small, const Image *image, int32_t **points);
/* Gathers those of both images. The caller releases `rows`, which start zeroed. */
lobecl_status lcl_gather_both(const Queue *queue, PointLister list, const Image *small,
                              const Image *large, Image rows[2]);

#endif
