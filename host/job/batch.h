/* Denoising many frames, on one device or several. */
#ifndef LOBECL_JOB_BATCH_H
#define LOBECL_JOB_BATCH_H

#include "job/pipeline.h"

/* `tasks` are those of a sequence, in rising order, or of unrelated files. Those that the option
 * "skip-existing" leaves alone are removed. `choice` is NULL for unrelated files. */
lobecl_status lcl_batch_run(lobecl_job *job, GArray *tasks, const BeautyChoice *choice);

#endif
