/* One file on its way to being denoised: it is read, filtered and written. Each of those stages may
 * run on another thread. */
#ifndef LOBECL_JOB_FRAME_JOB_H
#define LOBECL_JOB_FRAME_JOB_H

#include "base/paths.h"
#include "job/beauty.h"
#include "job/choice.h"

/* The names of one frame's files. `weight_map` is empty if there is none. */
typedef struct FramePaths {
    char input[PATH_BYTES], output[PATH_BYTES], weight_map[PATH_BYTES];
} FramePaths;

/* `number` takes the place of # in each name; -1 leaves the names as they are. */
void lcl_frame_paths(const lobecl_job *job, const char *input, const char *output, int number,
                     FramePaths *paths);
/* Whether the option "skip-existing" finds all the frame's outputs there. Otherwise the job's
 * listener is told of them. */
bool lcl_frame_is_skipped(const lobecl_job *job, const FramePaths *paths);

/* The caller fills in the fields down to `resources`, and zeroes the others. */
typedef struct FrameJob {
    lobecl_job *job;
    FramePaths paths;
    int number;                 /* -1 outside a sequence */
    bool is_neighbour;          /* other frames draw on it, but it is not written */
    const BeautyChoice *choice; /* NULL outside a sequence */
    Log log;
    Resources resources;
    Beauty *beauties;
    size_t count;
} FrameJob;

/* Checks the outputs' names, and loads every pixel that will be needed. */
lobecl_status lcl_frame_job_read(FrameJob *own);
/* The pictures that it filters. */
int lcl_frame_job_run_count(const FrameJob *own);
lobecl_status lcl_frame_job_filter(const FrameJob *own, Filters *filters, FilterCall call);
/* Frees the images that writing does not need. */
void lcl_frame_job_drop_inputs(const FrameJob *own);
lobecl_status lcl_frame_job_write(const FrameJob *own);
/* Also after a failure. */
void lcl_frame_job_release(FrameJob *own);

#endif
