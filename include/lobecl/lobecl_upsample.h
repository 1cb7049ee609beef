/* Taking light shaded at a low resolution to that of its guides, denoising it on the way.
 * The conventions of lobecl.h hold here. docs/upsampling.md has the method. */
#ifndef LOBECL_UPSAMPLE_H
#define LOBECL_UPSAMPLE_H

#include "lobecl.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { LOBECL_MAX_FACTOR = 8 };

typedef struct lobecl_upsampler lobecl_upsampler;

/* `filter` is "lobe", "distribution" or "geometry". NULL or "auto" is "lobe" for guides that have
 * normals, roughness and a view, and else "distribution"; or "custom" once "weight-file" is set. */
LOBECL_API lobecl_status lobecl_upsampler_create(lobecl_context *context, const char *filter,
                                                 lobecl_upsampler **out);
/* Destroy it before its context. NULL is allowed. */
LOBECL_API void lobecl_upsampler_destroy(lobecl_upsampler *upsampler);

/* These six are as their namesakes for a filter. The inputs are the small images. */
LOBECL_API const lobecl_option_info *lobecl_upsampler_option_at(size_t index);
LOBECL_API const lobecl_option_info *
lobecl_upsampler_parameter_at(const lobecl_upsampler *upsampler, size_t index);
LOBECL_API lobecl_status lobecl_upsampler_set(lobecl_upsampler *upsampler, const char *key,
                                              const char *value);
LOBECL_API lobecl_status lobecl_upsampler_set_number(lobecl_upsampler *upsampler, const char *key,
                                                     double value);
LOBECL_API lobecl_status lobecl_upsampler_set_camera(lobecl_upsampler *upsampler,
                                                     const lobecl_camera *camera);
LOBECL_API lobecl_status lobecl_upsampler_input(lobecl_upsampler *upsampler, const char *role,
                                                const void *data, const lobecl_layout *layout);

/* The roles that can guide: "albedo", "normal", "depth", "position", "roughness" and "emission".
 * NULL past the last. */
LOBECL_API const char *lobecl_guide_role_at(size_t index);
/* Binds a guide of the output's size. */
LOBECL_API lobecl_status lobecl_upsampler_guide(lobecl_upsampler *upsampler, const char *role,
                                                const void *data, const lobecl_layout *layout);
/* "color", and optionally "reshade-mask": one channel, 1 where no small pixel resembles the large
 * one, and else 0. */
LOBECL_API lobecl_status lobecl_upsampler_output(lobecl_upsampler *upsampler, const char *role,
                                                 void *data, const lobecl_layout *layout);

LOBECL_API lobecl_status lobecl_upsampler_run(lobecl_upsampler *upsampler);

/* As their namesakes for a filter. The small frames draw on each other, by their own "motion" or
 * "position", and must be denoised. To remember, the guides and the output must be bound too. */
LOBECL_API lobecl_status lobecl_upsampler_run_frame(lobecl_upsampler *upsampler, int32_t number);
LOBECL_API lobecl_status lobecl_upsampler_remember(lobecl_upsampler *upsampler, int32_t number);
LOBECL_API void lobecl_upsampler_forget(lobecl_upsampler *upsampler);

/* After a run with both outputs: puts the renderer's answers for the masked pixels into the colour.
 * NaN is no answer. An image that is 0 or NaN at all but as many pixels as the budget allows gives
 * just those, masked or not. `merged`, which may be NULL, gets the count taken. */
LOBECL_API lobecl_status lobecl_upsampler_take_answers(lobecl_upsampler *upsampler,
                                                       const void *data,
                                                       const lobecl_layout *layout,
                                                       uint64_t *merged);

typedef struct lobecl_upsampler_info {
    const char *filter;               /* that was used */
    const lobecl_run_info *enlarging; /* without the denoising */
    const lobecl_run_info *denoising; /* NULL if it is off */
    uint64_t masked_pixels;
} lobecl_upsampler_info;

/* Describe the latest run until the next; NULL before one, or past the last step of enlarging. */
LOBECL_API const lobecl_upsampler_info *
lobecl_upsampler_last_run(const lobecl_upsampler *upsampler);
LOBECL_API const lobecl_step_info *lobecl_upsampler_step_at(const lobecl_upsampler *upsampler,
                                                            size_t index);

#ifdef __cplusplus
}
#endif
#endif
