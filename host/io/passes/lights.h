/* Choosing the layers that are filtered along with the colour. */
#ifndef LOBECL_IO_LIGHTS_H
#define LOBECL_IO_LIGHTS_H

#include "io/passes/frame.h"

/* Visits each layer that is recognised as light, but is not among the frame's lights. */
void lcl_frame_visit_light_layers(const lobecl_frame *frame,
                                  void (*visit)(void *user, const char *layer), void *user);

/* Blender's Shadow Catcher pass is what a compositor multiplies the footage by. The colour is black
 * where that pass has its shadow, so the colour's weights are of no use for filtering it. */
bool lcl_pass_is_shadow_catcher(const Pass *pass);
/* Adds that pass of the colour's view layer to the lights, unless Blender has denoised it. */
void lcl_frame_add_noisy_shadow_catcher(lobecl_frame *frame);

/* Whether passes.def says that a layer of this name holds light, or that it holds data. */
bool lcl_layer_kind_is_known(Renderer renderer, Span name);

#endif
