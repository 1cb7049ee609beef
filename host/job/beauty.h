/* A beauty is one noisy picture with guides of its own: one view layer of one eye. A file may hold
 * several, and each is filtered by itself. */
#ifndef LOBECL_JOB_BEAUTY_H
#define LOBECL_JOB_BEAUTY_H

#include "io/passes/frame.h"
#include "job/filters.h"

typedef struct Beauty {
    lobecl_frame *frame;
    char *name;           /* its view layer and eye, or "" */
    bool is_denoised;     /* by the renderer, so that its colour is not filtered */
    lobecl_camera camera; /* struct_size is 0 if there is none */
    Image result;         /* in floats; without data if the file's own colour is to be kept */
    Image weights;        /* without data unless they are wanted */
    Image white;          /* the albedo of a Shadow Catcher pass; without data if there is none */
    Image *light_results; /* one for each of the frame's lights */
    /* The colour under an alpha of 0; see hidden.h. It is a filtered picture, one colour, or none.
     */
    Image hidden;
    bool hides_one_color;
    float hidden_color[3];
} Beauty;

/* Whether the option "layers" asks for more than alpha. */
bool lcl_layers_include_light(const lobecl_job *job);
/* Adds the layers that this option names to each frame that has them. */
lobecl_status lcl_choose_lights(const lobecl_job *job, lobecl_frame *const *frames, size_t count);

/* Allocates the results of a beauty whose passes are loaded. `number` is for the camera's file. */
lobecl_status lcl_beauty_prepare(const lobecl_job *job, int number, bool wants_weights,
                                 Beauty *beauty);
/* How many times lcl_beauty_filter calls a filter. */
int lcl_beauty_run_count(const Beauty *beauty);
lobecl_status lcl_beauty_filter(const Beauty *beauty, Filters *filters, FilterCall call,
                                int number);
/* Frees the images that writing does not need. */
void lcl_beauty_drop_inputs(Beauty *beauty);
/* Closes its frame too. */
void lcl_beauty_release(Beauty *beauty);

#endif
