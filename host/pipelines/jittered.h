/* The small frames that an upsampler keeps of a jittered animation. Each is denoised alone, since
 * averaging them would lose where their samples lie. They stay in the host's memory. */
#ifndef LOBECL_PIPELINES_JITTERED_H
#define LOBECL_PIPELINES_JITTERED_H

#include "cl/scratch.h"
#include "methods/upsample/planner.h"

typedef struct JitterVerdict {
    int32_t number; /* of the frame */
    bool is_measured, is_clear;
    Jitter jitter;
} JitterVerdict;

/* Starts zeroed. */
typedef struct JitteredFrames {
    JitterVerdict verdicts[MAX_JITTERED_FRAMES];
    JitteredFrame at[MAX_JITTERED_FRAMES];
} JitteredFrames;

/* Finds a frame's jitter from the albedo and normals that both sizes have. */
lobecl_status lcl_jittered_measure(JitteredFrames *frames, const Queue *queue, int32_t number,
                                   const Image small[ROLE_COUNT], const Image large[ROLE_COUNT]);
/* False for a frame that has not been measured. */
bool lcl_jitter_is_clear(const JitteredFrames *frames, int64_t number);
/* A pattern of offsets may hold a 0, so a frame also counts if all measured frames beside it are
 * clearly jittered. */
bool lcl_frame_is_jittered(const JitteredFrames *frames, int32_t number);
/* Keeps a frame that has been measured, and whose colour has been denoised since. */
lobecl_status lcl_jittered_store(JitteredFrames *frames, const Queue *queue, int32_t number,
                                 const Image small[ROLE_COUNT]);
/* Lists a stored frame, and the jittered ones of its size that adjoin it without a gap. */
void lcl_jittered_list(const JitteredFrames *frames, int32_t number, int radius,
                       Enlargement *enlargement);
void lcl_jittered_release(JitteredFrames *frames, const OpenCl *cl);

#endif
