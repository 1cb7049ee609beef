/* Brings the few pixels that a survey reads of images on the device to the host. */
#ifndef LOBECL_ENGINE_SAMPLER_H
#define LOBECL_ENGINE_SAMPLER_H

#include "analysis/survey.h"
#include "cl/buffer.h"

/* Starts zeroed. */
typedef struct Sampler {
    const Device *device;
    Buffer places, samples;
    int width, height; /* that the places are for */
    float pixels[ROLE_COUNT][SURVEY_PATCHES * 4 * 4];
} Sampler;

/* Copies the images, putting mosaics in the place of those on the device. They last until the next
 * call. */
lobecl_status lcl_sampler_take(Sampler *sampler, Runtime *runtime, const Image images[ROLE_COUNT],
                               Image sampled[ROLE_COUNT]);
void lcl_sampler_release(Sampler *sampler, const Runtime *runtime);

#endif
