/* The frames of a sequence, whose files have a number in place of a pattern's #. */
#ifndef LOBECL_JOB_SEQUENCE_H
#define LOBECL_JOB_SEQUENCE_H

#include "job/state.h"

/* Whether the frame's file is there and not empty, as a render farm's placeholder is. */
bool lcl_frame_exists(const char *pattern, int number);

/* Appends ints in rising order: those of the option "frames", or else those of the input's files.
 * Refuses outputs that would overwrite frames of the input. */
lobecl_status lcl_sequence_numbers(const lobecl_job *job, const char *input, const char *output,
                                   GArray *numbers);

/* The view layer that every frame must give, for g_free; NULL if there is none to hold them to.
 * Left to itself, a frame that lacked it would give another. */
char *lcl_sequence_view_layer(const lobecl_job *job, const char *input, const GArray *numbers);

#endif
