/* One picture with guides of its own, such as a view layer or an eye, and the room for its results.
 */
#ifndef LOBECL_CLI_VIEW_H
#define LOBECL_CLI_VIEW_H

#include "arguments.h"

#include <lobecl/lobecl_io.h>

typedef struct View {
    lobecl_frame *frame;
    char *name;           /* its view layer and eye, or "" */
    bool is_finished;     /* the renderer has denoised it, so `clean` is a mere copy */
    lobecl_camera camera; /* struct_size is 0 if there is none */
    const float *noisy;
    float *clean;
    lobecl_layout layout;
    float **lights; /* the results of the frame's lights */
    size_t light_count;
    float *white; /* the albedo of a Shadow Catcher pass; NULL for any other colour */
} View;

/* Whether --layers asks for more than alpha. */
bool layers_include_light(const Arguments *arguments);

/* Adds the layers that --layers names to each view that has them. */
bool views_choose_lights(const Arguments *arguments, const View *views, size_t count);

/* Reads all that view_bind gives, and allocates the results. `number` is for the camera's file. */
bool view_read(const Arguments *arguments, long long number, View *view);
bool view_bind(const Arguments *arguments, const View *view, lobecl_filter *filter);
/* Closes its frame too. */
void view_release(View *view);

#endif
