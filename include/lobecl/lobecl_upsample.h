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

/* `filter` is NULL or "auto" for the network, or names a hand-set weight: "lobe", "distribution" or
 * "geometry". The network compares specular lobes if the guides have normals, roughness and a view,
 * unless the option "lobe-term" is off. With "auto", setting a constant of the hand-set weights
 * chooses "lobe" or "distribution" by the same rule, and "weight-file" chooses "custom". */
LOBECL_API lobecl_status lobecl_upsampler_create(lobecl_context *context, const char *filter,
                                                 lobecl_upsampler **out);
/* Destroy it before its context. NULL is allowed. */
LOBECL_API void lobecl_upsampler_destroy(lobecl_upsampler *upsampler);

/* These work like the lobecl_filter_ functions of the same names. The inputs are the small images.
 */
LOBECL_API const lobecl_option_info *lobecl_upsampler_option_at(size_t index);
LOBECL_API const lobecl_option_info *
lobecl_upsampler_parameter_at(const lobecl_upsampler *upsampler, size_t index);
LOBECL_API lobecl_status lobecl_upsampler_set(lobecl_upsampler *upsampler, const char *key,
                                              const char *value);
LOBECL_API lobecl_status lobecl_upsampler_set_number(lobecl_upsampler *upsampler, const char *key,
                                                     double value);
LOBECL_API lobecl_status lobecl_upsampler_set_camera(lobecl_upsampler *upsampler,
                                                     const lobecl_camera *camera);
LOBECL_API lobecl_status lobecl_upsampler_set_progress(lobecl_upsampler *upsampler,
                                                       lobecl_progress_fn function, void *user);
LOBECL_API lobecl_status lobecl_upsampler_input(lobecl_upsampler *upsampler, const char *role,
                                                const void *data, const lobecl_layout *layout);

/* The roles that can guide: "albedo", "normal", "depth", "position", "roughness" and "emission".
 * NULL past the last. */
LOBECL_API const char *lobecl_guide_role_at(size_t index);
/* Binds a guide of the output's size. */
LOBECL_API lobecl_status lobecl_upsampler_guide(lobecl_upsampler *upsampler, const char *role,
                                                const void *data, const lobecl_layout *layout);
/* Binds the output "color", or the optional "reshade-mask". The mask has one channel, which is 1
 * where no small pixel resembles the large one, and 0 elsewhere. */
LOBECL_API lobecl_status lobecl_upsampler_output(lobecl_upsampler *upsampler, const char *role,
                                                 void *data, const lobecl_layout *layout);

/* Upsamples one frame, and returns when the outputs are written. */
LOBECL_API lobecl_status lobecl_upsampler_run(lobecl_upsampler *upsampler);
/* The same in two halves, like lobecl_filter_start and lobecl_filter_finish. */
LOBECL_API lobecl_status lobecl_upsampler_start(lobecl_upsampler *upsampler);
LOBECL_API lobecl_status lobecl_upsampler_finish(lobecl_upsampler *upsampler);

/* These work like the lobecl_filter_ functions of the same names. The small frames draw on each
 * other by their own "motion" or "position", so the option "denoise" must not be off. Remembering a
 * frame needs the guides and the output to be bound too. The network finds from the albedo and the
 * normals whether the small frames are jittered, and then takes detail from them. */
LOBECL_API lobecl_status lobecl_upsampler_run_frame(lobecl_upsampler *upsampler, int32_t number);
LOBECL_API lobecl_status lobecl_upsampler_remember(lobecl_upsampler *upsampler, int32_t number);
LOBECL_API void lobecl_upsampler_forget(lobecl_upsampler *upsampler);

/* After a run with both outputs, this copies pixels that the renderer has shaded at full size into
 * the colour. Usually it takes the masked pixels, except those that are NaN. But if the image is
 * sparse, with no more pixels that are neither 0 nor NaN than "reshade-budget" allows, it takes
 * exactly those pixels, masked or not. `merged`, which may be NULL, gets the number taken. */
LOBECL_API lobecl_status lobecl_upsampler_take_answers(lobecl_upsampler *upsampler,
                                                       const void *data,
                                                       const lobecl_layout *layout,
                                                       uint64_t *merged);

typedef struct lobecl_upsampler_info {
    const char *filter;               /* "auto", or the weight that was used */
    const lobecl_run_info *enlarging; /* without the denoising */
    const lobecl_run_info *denoising; /* NULL if it is off */
    uint64_t masked_pixels;
} lobecl_upsampler_info;

/* These describe the latest run until the next one. They give NULL before a run has succeeded, and
 * past the last step. The steps are those of enlarging. */
LOBECL_API const lobecl_upsampler_info *
lobecl_upsampler_last_run(const lobecl_upsampler *upsampler);
LOBECL_API const lobecl_step_info *lobecl_upsampler_step_at(const lobecl_upsampler *upsampler,
                                                            size_t index);

#ifdef __cplusplus
}
#endif
#endif
