/* Brings the few pixels that a survey reads of images on the device to the host. */
#ifndef LOBECL_ENGINE_SAMPLER_H
#define LOBECL_ENGINE_SAMPLER_H

#include "analysis/survey.h"
#include "cl/buffer.h"

enum { SURVEYED_ROLES = 7 };

/* Starts zeroed. */
typedef struct Sampler {
    const Device *device;
    Buffer places, samples;
    int width, height;                                /* that the places are for */
    int32_t spots[SURVEY_PATCHES * WINDOW_PIXELS][2]; /* x and y, as `places` holds them */
    float pixels[SURVEY_PATCHES * (WINDOW_PIXELS + (SURVEYED_ROLES - 1) * PATCH_PIXELS)][4];
} Sampler;

/* Copies the images, putting mosaics in the place of those on the device. They last until the next
 * call. */
lobecl_status lcl_sampler_take(Sampler *sampler, Runtime *runtime, const Image images[ROLE_COUNT],
                               Image sampled[ROLE_COUNT]);
/* The image itself, or if it is on the device a copy in `memory`, which is treated as below. */
lobecl_status lcl_image_on_host(Runtime *runtime, const Image *image, Image *copy, void **memory);
/* Puts whole copies in the mosaics' place. The caller zeroes `memory` before, and frees each after,
 * even if this fails. */
lobecl_status lcl_sampler_take_whole(Runtime *runtime, const Image images[ROLE_COUNT],
                                     Image sampled[ROLE_COUNT], void *memory[ROLE_COUNT]);
void lcl_sampler_release(Sampler *sampler, const Runtime *runtime);

#endif
