/* One file on its way through a job: it is read, filtered and written. Each of those stages may run
 * on another thread. */
#ifndef LOBECL_JOB_FRAME_JOB_H
#define LOBECL_JOB_FRAME_JOB_H

#include "base/paths.h"
#include "job/beauty.h"
#include "job/choice.h"

/* The names of one frame's files. `map` is the weight map or the re-shading mask, or else empty. */
typedef struct FramePaths {
    char input[PATH_BYTES], output[PATH_BYTES], map[PATH_BYTES];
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
    const BeautyChoice *choice; /* NULL unless a sequence is denoised */
    Log log;
    Resources resources;
    Beauty *beauties; /* when denoising */
    size_t count;
    struct Upsampling *upsampling; /* when upsampling */
} FrameJob;

/* What a run does to each of its frames. */
typedef struct FrameStages {
    /* Makes a device's first filter or its upsampler, which checks the options. */
    lobecl_status (*begin)(Filters *filters);
    /* Checks the outputs' names, and loads every pixel that will be needed. */
    lobecl_status (*read)(FrameJob *own);
    lobecl_status (*filter)(const FrameJob *own, Filters *filters, FilterCall call);
    /* Frees the images that writing does not need. */
    void (*drop_inputs)(const FrameJob *own);
    lobecl_status (*write)(const FrameJob *own);
    /* Also after a failure. */
    void (*release)(FrameJob *own);
    bool frames_decide_apart; /* so that a batch tells of more than its first frame's decisions */
} FrameStages;

extern const FrameStages lcl_denoising_stages, lcl_upsampling_stages;

/* The pictures that it denoises. */
int lcl_frame_job_run_count(const FrameJob *own);

#endif
