/* Whole scenes, ready to render. */
#ifndef TRACE_SCENES_H
#define TRACE_SCENES_H

#include "render/renderer.h"

#include <stdbool.h>

typedef struct Framing {
    float aspect; /* height over width */
    bool large;   /* a frame to take a crop from, rather than a small image */
} Framing;

typedef struct Drawn {
    const char *kind;
    float exposure; /* of the whole view, by its trial render */
} Drawn;

/* Draws scenes from `seed` until one is worth looking at, and leaves it loaded in the renderer. */
lobecl_status load_random_scene(Renderer *renderer, uint32_t seed, Framing framing, Scene *scene,
                                Drawn *drawn);

/* Pixels. The frame is no smaller than the crop. */
typedef struct Crop {
    int width, height, frame_width, frame_height;
} Crop;

/* Narrows the loaded stage's camera to a random part of its view that is neither black nor sky. */
lobecl_status load_random_crop(Renderer *renderer, uint32_t seed, Crop crop, float exposure,
                               Stage *stage);

/* The shipped sample, framed for 16:9 and lit for an exposure of 1. */
void compose_studio(Scene *scene);

/* The multiplier that shows three planes of colour well; 0 if they are mostly black. */
lobecl_status measure_exposure(const float *color, size_t pixels, float *exposure);

#endif
