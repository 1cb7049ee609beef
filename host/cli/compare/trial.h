/* Running variants on one scene. Each variant goes through all of the scene's frames before the
 * next begins, so memory holds only one frame and one filter. */
#ifndef LOBECL_CLI_TRIAL_H
#define LOBECL_CLI_TRIAL_H

#include "runner.h"

/* Is ended also after a failure. */
typedef struct Trial {
    Comparison *comparison;
    const Scene *scene;
    guint index; /* of the present frame, among the scene's */
    Render render;
    lobecl_frame *reference_frame;
    FloatImage reference; /* has no data if the frame has none */
    Runner runner;        /* of the present variant */
    int next_neighbour;   /* the lowest number that its filter has yet to remember */
    FloatImage result;
    float *pixels;  /* the result's */
    float *weights; /* one channel, as is the scorer's map of FLIP's errors */
    bool has_weights;
    Scorer scorer;
} Trial;

/* Begins at the first frame. */
bool trial_begin(Comparison *comparison, const Scene *scene, MetricSet metrics, Trial *trial);
void trial_end(Trial *trial);
bool trial_seek(Trial *trial, guint index);

/* The noisy picture. If it is to be upsampled, it is enlarged into the trial's result. */
bool trial_input(const Trial *trial, FloatImage *picture);

/* Where the present frame's figures go: the row itself, or in a sequence, a new item of it. */
cJSON *trial_figures(const Trial *trial, cJSON *row);
/* Adds the metrics to the figures, and leaves FLIP's errors. False without a reference, or with a
 * note in the row for a picture that cannot be measured. */
bool trial_score(Trial *trial, const FloatImage *picture, cJSON *row, cJSON *figures);
/* Once all frames are scored, gives the row their means, unless it has a note. */
void trial_finish_row(cJSON *row);

/* Is called for each frame, while the trial holds its result. */
typedef bool (*ShowResult)(Trial *trial, const Variant *variant, bool is_scored, void *user);

/* Runs the variant with this preset on every frame, and fills in the row. If the scene lacks what
 * the filter needs, the row gets a note. `show` may be NULL. */
bool trial_run(Trial *trial, const Variant *variant, const Preset *preset, cJSON *row,
               ShowResult show, void *user);

#endif
