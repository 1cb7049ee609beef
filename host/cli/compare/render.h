/* The files of one frame of a scene. */
#ifndef LOBECL_CLI_RENDER_H
#define LOBECL_CLI_RENDER_H

#include "comparison.h"

/* Is closed also after a failure. */
typedef struct Render {
    const Scene *scene;
    int number;
    lobecl_log_fn log;
    lobecl_frame *noisy;
    lobecl_frame *guide;  /* NULL unless the noisy frame is to be upsampled */
    lobecl_camera camera; /* struct_size is 0 if there is none */
} Render;

/* Reads only the headers. `log` may be NULL. */
bool render_open(const Comparison *comparison, const Scene *scene, int number, lobecl_log_fn log,
                 Render *render);
void render_close(Render *render);

/* The frame whose size the results have. */
static inline const lobecl_frame *render_large(const Render *render)
{
    return render->guide ? render->guide : render->noisy;
}

/* Opens the reference or another tool's picture for this frame, cropped to the results' pixels. The
 * caller closes it, also after a failure. */
bool render_open_picture(const Render *render, const char *pattern, lobecl_frame **frame);

/* Whether an upsampler takes this role from the large frame. */
bool is_guide_role(const char *role);

#endif
