/* Running one file, with every stage on the caller's thread. */
#ifndef LOBECL_JOB_SINGLE_H
#define LOBECL_JOB_SINGLE_H

#include "job/frame_job.h"

lobecl_status lcl_single_run(lobecl_job *job, const FrameStages *stages, const char *input,
                             const char *output);

#endif
