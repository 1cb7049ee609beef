/* Whole scenes, ready to render. */
#ifndef TRACE_SCENES_H
#define TRACE_SCENES_H

#include "render/renderer.h"

/* Draws scenes from `seed` until one is worth looking at, and leaves it loaded in the renderer.
 * `aspect` is the image's height over its width. */
lobecl_status load_random_scene(Renderer *renderer, uint32_t seed, float aspect, Scene *scene);

/* The shipped sample, framed for 16:9 and lit for an exposure of 1. */
void compose_studio(Scene *scene);

/* The multiplier that shows three planes of colour well; 0 if they are mostly black. */
lobecl_status measure_exposure(const float *color, size_t pixels, float *exposure);

#endif
