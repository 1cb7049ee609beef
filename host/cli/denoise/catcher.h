/* Blender's Shadow Catcher pass, by which a compositor multiplies the footage. The colour is black
 * where it has its shadow, so it is filtered as a picture of its own. */
#ifndef LOBECL_CLI_CATCHER_H
#define LOBECL_CLI_CATCHER_H

#include <lobecl/lobecl_io.h>

#include <stdbool.h>

#define CATCHER_LAYER "Shadow Catcher"

/* Whether the frame's view layer has that pass, and Blender has not denoised it. */
bool catcher_is_noisy(const lobecl_frame *frame);
bool catcher_is_color(const lobecl_frame *frame);

/* The pass is a ratio of two renders, in which the surfaces' colours cancel, so its albedo is
 * white. This gives one channel of that for free(), or NULL if memory runs out. */
float *catcher_albedo(const lobecl_layout *color);

#endif
