/* The files that a job writes: checking their names so that no input is lost, and making their
 * folders. */
#ifndef LOBECL_JOB_OUTPUTS_H
#define LOBECL_JOB_OUTPUTS_H

#include "io/codecs/output.h"
#include "job/state.h"

/* Tells the job's listener. Only the thread that called the library may do so. */
void lcl_output_announce(const lobecl_job *job, const char *path);

/* Refuses a path that cannot be written. It makes no folder. */
lobecl_status lcl_output_check_path(const char *path);
/* The same, and refuses one of `inputs`, which may be NULL, or a pass that the options name. */
lobecl_status lcl_output_check(const lobecl_job *job, const char *path, const char *const *inputs,
                               size_t count);
/* Refuses a path that one of the frame's passes is read from. Unless `number` is -1, it also
 * refuses that pass's file of any other frame. */
lobecl_status lcl_output_check_passes(const lobecl_frame *frame, long long number,
                                      const char *path);
lobecl_status lcl_output_refuse_input(const char *path);

/* For the main output: refuses options that its format cannot honour, or warns of them once, and
 * opens its view transform. Only the thread that called the library may do so. */
lobecl_status lcl_output_check_format(lobecl_job *job, const char *path);
/* The exposure, which only a picture to look at takes. */
double lcl_output_gain(const lobecl_job *job, const char *path);
Storage lcl_output_storage(const lobecl_job *job);

/* Call it just before writing the file, so that a run which fails sooner leaves nothing behind. */
lobecl_status lcl_output_make_folders(lobecl_job *job, const char *path);
/* Ends a run. Folders that it made and left empty are removed. Gives `status`. */
lobecl_status lcl_job_end_run(lobecl_job *job, lobecl_status status);

#endif
