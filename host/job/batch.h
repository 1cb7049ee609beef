/* Running many frames, on one device or several. */
#ifndef LOBECL_JOB_BATCH_H
#define LOBECL_JOB_BATCH_H

#include "job/pipeline.h"

/* `tasks` are those of a sequence, in rising order, or of unrelated files. Those that the option
 * "skip-existing" leaves alone are removed. `choice` is for denoising a sequence, and else NULL. */
lobecl_status lcl_batch_run(lobecl_job *job, const FrameStages *stages, GArray *tasks,
                            const BeautyChoice *choice);
/* The same for the frames that lcl_sequence_numbers has listed. */
lobecl_status lcl_batch_run_sequence(lobecl_job *job, const FrameStages *stages, const char *input,
                                     const char *output, const GArray *numbers,
                                     const BeautyChoice *choice);

#endif
