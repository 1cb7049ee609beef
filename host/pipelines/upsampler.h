/* Upsampling a frame: analyse the guides, complete and denoise the small images, and enlarge. */
#ifndef LOBECL_PIPELINES_UPSAMPLER_H
#define LOBECL_PIPELINES_UPSAMPLER_H

#include "pipelines/denoiser.h"
#include "pipelines/jittered.h"

typedef struct Upsampler {
    Executor executor;
    Denoiser denoiser; /* which holds the camera too */
    FilterKind filter;
    Model *model; /* NULL until it is needed */
    Choice choice;
    Settings settings;
    Image inputs[ROLE_COUNT], mask;
    Request large; /* the guides and the result */
    Progress progress;
    Sampler sampler; /* for the guides */

    /* Scratch images: the denoised colour and the guides that had to be shrunk, by role. */
    Image small[ROLE_COUNT], dissimilarity;
    Image reflected;      /* the noisy colour less its emission, beside the denoised one */
    const Device *device; /* on which those two colours may lie */
    bool has_named_jitter;
    JitteredFrames jittered;

    /* The call in hand. */
    Action action;
    int32_t number;
    bool is_jittered;
    bool subtracts_first; /* the emission, before denoising */
    RunStats stats;       /* of enlarging */
    uint64_t masked_pixels;

    /* What users have been told, so that they hear each thing once. */
    Analysis analysis; /* of the latest guides */
    bool has_disagreed[ROLE_COUNT], has_dropped_emission, is_reported;
} Upsampler;

/* `upsampler` is zeroed. */
void lcl_upsampler_init(Upsampler *upsampler, Backend *backend, FilterKind filter);
void lcl_upsampler_release(Upsampler *upsampler);

static inline bool lcl_upsampler_denoises(const Upsampler *upsampler)
{
    return lcl_choice(&upsampler->settings, OPTION_DENOISE) != DENOISE_OFF;
}

/* False if the filter or one of its constants asks for the hand-set weights. */
bool lcl_upsampler_runs_network(const Upsampler *upsampler);

/* A call is these in turn: the checks, one or more attempts, and then the mask and the warnings. */
lobecl_status lcl_upsampler_begin(Upsampler *upsampler, Action action, int32_t number);
lobecl_status lcl_upsampler_attempt(void *upsampler, bool is_async);
lobecl_status lcl_upsampler_end(Upsampler *upsampler);

#endif
