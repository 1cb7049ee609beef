/* The insides of an upsampler. */
#ifndef LOBECL_API_UPSAMPLER_H
#define LOBECL_API_UPSAMPLER_H

#include "api/handles.h"

#include <lobecl/lobecl_upsample.h>

/* Host memory that lasts from frame to frame. */
typedef struct Scratch {
    void *bytes;
    size_t size;
} Scratch;

struct lobecl_upsampler {
    lobecl_context *context;
    FilterKind filter; /* FILTER_AUTO leaves the choice to each frame */
    Settings settings;
    lobecl_filter *denoiser;
    Image inputs[ROLE_COUNT], mask;
    Request large; /* the guides, the result and the camera */
    Analysis analysis;
    Scratch small[ROLE_COUNT], unlikeness; /* the denoised colour, and shrunk guides */
    Plan plan;
    Execution execution, shrinking;
    lobecl_upsampler_info info; /* its filter is NULL unless the latest run succeeded */
    bool has_disagreed[ROLE_COUNT], has_dropped_emission, is_reported;
};

#endif
