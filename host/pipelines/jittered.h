/* The small frames that an upsampler keeps of a jittered animation. Each is denoised alone, since
 * averaging them would lose where their samples lie. They stay in the host's memory. */
#ifndef LOBECL_PIPELINES_JITTERED_H
#define LOBECL_PIPELINES_JITTERED_H

#include "methods/upsample/planner.h"
#include "pipelines/denoiser.h"

/* What denoising found out about a frame. */
typedef struct Findings {
    double exposure;
    GuideFault faults[ROLE_COUNT];
    Energy energy;
    lobecl_run_info info;
} Findings;

typedef struct JitterVerdict {
    int32_t number; /* of the frame */
    int width, height;
    bool is_measured, is_clear;
    bool is_waiting; /* remembered, and not yet run */
    bool is_stored;  /* since it was measured */
    Jitter jitter;
    Findings findings; /* if it is stored */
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
/* Keeps a frame that has been measured, and whose colour `denoiser` has just denoised. */
lobecl_status lcl_jittered_store(JitteredFrames *frames, const Queue *queue, int32_t number,
                                 const Denoiser *denoiser, bool lacks_emission);
/* A remembered frame is run with the same inputs, so the first such run need not measure or denoise
 * it again. The second function ends the waiting, and gives whether the frame waited. */
void lcl_jittered_wait(JitteredFrames *frames, int32_t number);
bool lcl_jittered_take(JitteredFrames *frames, int32_t number, const Image *color);
/* Leaves `denoiser` as if it had just denoised that frame. False if the frame is not stored. */
bool lcl_jittered_recall(const JitteredFrames *frames, int32_t number, Denoiser *denoiser);
/* Lists a stored frame, and the jittered ones of its size and kind of light that adjoin it without
 * a gap. */
void lcl_jittered_list(const JitteredFrames *frames, int32_t number, int radius,
                       Enlargement *enlargement);
void lcl_jittered_release(JitteredFrames *frames, const OpenCl *cl);

#endif
