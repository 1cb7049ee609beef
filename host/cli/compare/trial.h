/* Running variants on one scene. */
#ifndef LOBECL_CLI_TRIAL_H
#define LOBECL_CLI_TRIAL_H

#include "comparison.h"

/* Starts zeroed, and is released also after a failure. */
typedef struct Trial {
    Comparison *comparison;
    const Scene *scene;
    lobecl_frame *frame, *reference_frame;
    FloatImage input, reference; /* the second has no data if there is none */
    lobecl_camera camera;        /* struct_size is 0 if there is none */
    lobecl_filter *filter;       /* of the latest variant */
    FloatImage result;
    float *pixels;           /* the result's */
    float *weights, *errors; /* one channel each */
} Trial;

/* A lobecl_log_fn that says each thing once. */
void trial_log(void *user, int32_t level, const char *message);

bool trial_begin(Comparison *comparison, const Scene *scene, Trial *trial);
void trial_end(Trial *trial);

/* Leaves the result, and the weights if they are wanted, and adds the times to the row. If the
 * scene lacks what the filter needs, the row gets a note and `filter` is NULL. */
bool trial_run(Trial *trial, const Preset *preset, bool wants_weights, cJSON *row);
/* Adds the metrics to the row, and leaves FLIP's errors. False without a reference, or with a note
 * in the row for a picture that cannot be measured. */
bool trial_score(const Trial *trial, const FloatImage *picture, cJSON *row);

#endif
