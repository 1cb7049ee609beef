/* Scene in, passes out. */
#ifndef TRACE_RENDERER_H
#define TRACE_RENDERER_H

#include "base/error.h"
#include "render/scene.h"

#include <stdbool.h>

/* They keep the kernels' indices within 32 bits. */
enum { RENDER_MAX_SIDE = 4096, RENDER_MAX_SAMPLES = 1 << 20 };

typedef enum DeviceChoice { DEVICE_BEST, DEVICE_GPU, DEVICE_CPU } DeviceChoice;

typedef struct Renderer Renderer;

typedef struct Shot {
    int width, height;
    int samples;   /* a pixel */
    uint32_t seed; /* shots with different seeds have independent noise */
} Shot;

lobecl_status renderer_create(DeviceChoice choice, Renderer **out);
void renderer_destroy(Renderer *renderer);
const char *renderer_device_name(const Renderer *renderer);

/* Copies the scene to the device. */
lobecl_status renderer_load(Renderer *renderer, const Scene *scene);

/* Changes the loaded scene's camera, lights and settings, which is far cheaper than loading. */
lobecl_status renderer_set_stage(Renderer *renderer, const Stage *stage);

/* They fill PASS_PLANES and REFERENCE_PLANES planes of width x height values, top row first. */
lobecl_status render_passes(Renderer *renderer, Shot shot, float *planes);
lobecl_status render_reference(Renderer *renderer, Shot shot, float *planes);

#endif
