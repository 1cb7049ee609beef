/* The frames of a sequence, whose files have a number in place of a pattern's #. */
#ifndef LOBECL_JOB_SEQUENCE_H
#define LOBECL_JOB_SEQUENCE_H

#include "base/frames.h"
#include "job/choice.h"

bool lcl_is_sequence(const lobecl_job *job, const char *input);
/* 0 without the option "temporal". A filter or an upsampler must have checked the options. */
int lcl_temporal_radius(const lobecl_job *job);

/* Appends ints in rising order: those of the option "frames", or else those of the input's files.
 * Refuses outputs that would overwrite frames of the input. */
lobecl_status lcl_sequence_numbers(const lobecl_job *job, const char *input, const char *output,
                                   GArray *numbers);

/* For lcl_choice_release. */
BeautyChoice lcl_sequence_beauty(const lobecl_job *job, const char *input, const GArray *numbers);

#endif
