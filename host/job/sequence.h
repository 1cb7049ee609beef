/* The frames of a sequence, whose files have a number in place of a pattern's #. */
#ifndef LOBECL_JOB_SEQUENCE_H
#define LOBECL_JOB_SEQUENCE_H

#include "job/choice.h"

/* Whether the frame's file is there and not empty, as a render farm's placeholder is. */
bool lcl_frame_exists(const char *pattern, int number);

/* Appends ints in rising order: those of the option "frames", or else those of the input's files.
 * Refuses outputs that would overwrite frames of the input. */
lobecl_status lcl_sequence_numbers(const lobecl_job *job, const char *input, const char *output,
                                   GArray *numbers);

/* For lcl_choice_release. */
BeautyChoice lcl_sequence_beauty(const lobecl_job *job, const char *input, const GArray *numbers);

#endif
