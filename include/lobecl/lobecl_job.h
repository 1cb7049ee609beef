/* Denoising and upsampling from files to files, exactly as the lobecl command does. The conventions
 * of lobecl.h hold here, and docs/jobs.md has an example.
 *
 * A job holds options, and runs any number of times. One thread at a time may use it. It starts
 * threads of its own while it runs, but calls every callback on the thread that called it. */
#ifndef LOBECL_JOB_H
#define LOBECL_JOB_H

#include "lobecl_io.h"
#include "lobecl_upsample.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lobecl_job lobecl_job;

/* A further level of messages, which only jobs give: one of several frames has failed, and the job
 * goes on with the others. */
enum { LOBECL_LOG_ERROR = -1 };

/* `log` may be NULL. No device is opened until one is needed. */
LOBECL_API lobecl_status lobecl_job_create(lobecl_log_fn log, void *user, lobecl_job **out);
/* NULL is allowed. */
LOBECL_API void lobecl_job_destroy(lobecl_job *job);

/* ---- Options ---- */

typedef struct lobecl_job_option_info {
    const char *key;
    const char *value_name; /* for people, such as "FILE"; NULL for a switch */
    const char *help;
} lobecl_job_option_info;

/* The options of jobs themselves; NULL past the last. */
LOBECL_API const lobecl_job_option_info *lobecl_job_option_at(size_t index);

/* The key is one of the command's flags without its hyphens: an option of jobs, of filters or of
 * upsamplers. A switch takes "on" or "off". A preset is read at once. The values of the filter's
 * options are checked when the job runs, and they override a preset's. */
LOBECL_API lobecl_status lobecl_job_set(lobecl_job *job, const char *key, const char *value);
/* Takes back every option. The job keeps its callbacks and its open devices. NULL is allowed. */
LOBECL_API void lobecl_job_reset(lobecl_job *job);

/* ---- Running ---- */

/* Each input is FILE or FILE:LAYER. One input may be a sequence, such as "shot.####.exr", and the
 * output then has a # too. With several inputs, the output is a folder; so is one that ends in a
 * slash. Missing folders are made, no input is ever overwritten, and each file appears whole or not
 * at all. If some of several frames fail, the others are still written, and the call then fails. */
LOBECL_API lobecl_status lobecl_job_denoise(lobecl_job *job, const char *const *inputs,
                                            size_t count, const char *output);
/* Takes a small render, or a sequence of them, to the size of the file that the option "guide"
 * names. */
LOBECL_API lobecl_status lobecl_job_upsample(lobecl_job *job, const char *input,
                                             const char *output);

/* The function is called as a run of the job goes on, and may cancel it; frames that were written
 * by then stay. NULL removes it. */
LOBECL_API lobecl_status lobecl_job_set_progress(lobecl_job *job, lobecl_progress_fn function,
                                                 void *user);

/* The function is told of each file that a run may write, before the work starts. A program can use
 * that to remove unfinished files if a signal ends it. NULL removes the function. */
typedef void (*lobecl_output_fn)(void *user, const char *path);
LOBECL_API lobecl_status lobecl_job_set_output_listener(lobecl_job *job, lobecl_output_fn function,
                                                        void *user);

typedef struct lobecl_job_info {
    uint32_t is_batch; /* 1 for a sequence or several files, whose frames fail one by one */
    uint32_t skipped;  /* frames that "skip-existing" left alone */
    uint32_t frames;   /* all others */
    uint32_t written, failed;
    /* Sums over the frames. In a batch the stages overlap, so they add up to more than the total.
     * Filtering includes the kernels. */
    double read_ms, filter_ms, kernel_ms, write_ms, total_ms;
} lobecl_job_info;

/* Of the latest lobecl_job_denoise, or within a callback, of the present one so far. Upsampling a
 * sequence fills in the counts. */
LOBECL_API const lobecl_job_info *lobecl_job_describe(const lobecl_job *job);

/* ---- The steps of a job, for programs that put them together in another way ---- */

/* Also seeks passes in neighbouring files, keeps motion vectors, reads every pass, and logs any
 * doubt about their encodings. */
enum { LOBECL_OPEN_INSPECT = 1 };

/* Opens FILE or FILE:LAYER with the view layer, passes, curves and encodings that the options name.
 * `number` takes the place of # in the names of the passes' files, unless it is -1. The frame's
 * messages go to `log`, which may be NULL. A NULL `job` stands for one without options. */
LOBECL_API lobecl_status lobecl_job_open(lobecl_job *job, const char *input, int64_t number,
                                         uint32_t flags, lobecl_log_fn log, void *user,
                                         lobecl_frame **out);

/* The camera that the options give, or else that of `frame` unless it has a position pass. `frame`
 * may be NULL. The camera's struct_size is 0 if there is none. */
LOBECL_API lobecl_status lobecl_job_camera(const lobecl_job *job, const lobecl_frame *frame,
                                           lobecl_camera *out);

/* The filter that the options choose; NULL for the default. */
LOBECL_API const char *lobecl_job_filter_name(const lobecl_job *job);
/* The key of each option that the filter is given, the preset's included; NULL past the last. */
LOBECL_API const char *lobecl_job_filter_option_at(const lobecl_job *job, size_t index,
                                                   const char **value);
/* With those options set. */
LOBECL_API lobecl_status lobecl_job_create_filter(const lobecl_job *job, lobecl_context *context,
                                                  lobecl_filter **out);
LOBECL_API lobecl_status lobecl_job_create_upsampler(const lobecl_job *job, lobecl_context *context,
                                                     lobecl_upsampler **out);

/* Refuses a path that cannot be written as the options ask, or that is one of `inputs` or the file
 * of a pass that the options name. */
LOBECL_API lobecl_status lobecl_job_check_output(lobecl_job *job, const char *path,
                                                 const char *const *inputs, size_t count);
/* Blends the share of `noisy` that the option "mix" gives into `clean`, its filtered copy. Alpha is
 * blended if both have it. Where `noisy` is NaN or infinite, `clean` stays. */
LOBECL_API lobecl_status lobecl_job_mix(const lobecl_job *job, const void *noisy,
                                        const lobecl_layout *noisy_layout, void *clean,
                                        const lobecl_layout *clean_layout);
/* Takes `count` linear RGB pixels to a display's values, in place and unclipped, with the options'
 * exposure and view transform. Without those options, the view is the default one of $OCIO. `like`
 * is the frame that gives the pixels' colour space, or NULL. A count of 0 only checks the options.
 */
LOBECL_API lobecl_status lobecl_job_apply_view_transform(lobecl_job *job, const lobecl_frame *like,
                                                         float *rgb, size_t count);
/* As lobecl_passes_write, with the options' exposure, view transform, sample type and compression.
 * Missing folders are made. */
LOBECL_API lobecl_status lobecl_job_write(lobecl_job *job, const char *path,
                                          const lobecl_pass_image *passes, size_t count,
                                          const lobecl_frame *like, const lobecl_windows *windows);

#ifdef __cplusplus
}
#endif
#endif
