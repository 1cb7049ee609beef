/* Analysing images wherever they lie. Of an image on the device, only the pixels that a survey
 * reads are brought to the host. */
#ifndef LOBECL_PIPELINES_SAMPLER_H
#define LOBECL_PIPELINES_SAMPLER_H

#include "analysis/survey.h"
#include "cl/scratch.h"
#include "methods/common/request.h"

enum { SURVEYED_ROLES = 8 };

/* Starts zeroed. */
typedef struct Sampler {
    const Device *device;
    Buffer places, samples;
    int width, height;                                 /* that the places are for */
    int32_t points[SURVEY_PATCHES * WINDOW_PIXELS][2]; /* x and y, as `places` holds them */
    float pixels[SURVEY_PATCHES * (WINDOW_PIXELS + (SURVEYED_ROLES - 1) * PATCH_PIXELS)][4];
} Sampler;

/* Copies the images, putting mosaics in the place of those on the device. The mosaics last until
 * the next call. */
lobecl_status lcl_sampler_take(Sampler *sampler, const Queue *queue, const Image images[ROLE_COUNT],
                               Image sampled[ROLE_COUNT]);
/* Analyses the request's inputs. It downloads whole images only if their mosaics do not suffice. */
lobecl_status lcl_sampler_analyse(Sampler *sampler, const Queue *queue, const Request *request,
                                  ViewNeed need, Analysis *analysis);
void lcl_sampler_release(Sampler *sampler, const OpenCl *cl);

#endif
