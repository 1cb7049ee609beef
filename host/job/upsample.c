/* lobecl_job_upsample: one file, or a sequence frame by frame. */
#include "base/paths.h"
#include "job/options.h"
#include "job/outputs.h"
#include "job/sequence.h"
#include "job/upsample_frame.h"

static lobecl_status check_options(const lobecl_job *job, const char *input)
{
    TRY(lcl_options_check(job, RUN_UPSAMPLE));
    if (!lcl_option(job, "guide"))
        return FAIL(LOBECL_ERROR_ARGUMENT, "--guide is missing: name the file of large guides");
    if (lcl_json_text(job->filter_options, "reshade-budget") && !lcl_option(job, "reshade-mask") &&
        !lcl_option(job, "reshaded"))
        return FAIL(LOBECL_ERROR_ARGUMENT, "--reshade-budget is for --reshade-mask or --reshaded");
    if (lcl_option(job, "temporal") && !lcl_is_sequence(job, input))
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "--temporal needs numbered frames, as in shot.####.exr --frames 1-100");
    if (lcl_option(job, "temporal") && g_strcmp0(lcl_filter_option(job, "denoise"), "off") == 0)
        return FAIL(LOBECL_ERROR_ARGUMENT, "--temporal cannot be used with --denoise off");
    return LOBECL_OK;
}

/* No frame's output may be any frame's input. `pattern` may be NULL. */
static lobecl_status spare_inputs(const UpsampleRun *run, const char *pattern,
                                  const GArray *numbers)
{
    const char *const inputs[] = {run->input, lcl_option(run->job, "guide"),
                                  lcl_option(run->job, "reshaded")};
    for (guint i = 0; pattern && i < numbers->len; i++) {
        char path[PATH_BYTES];
        if (!lcl_path_fill_number(pattern, g_array_index(numbers, int, i), path))
            return FAIL(LOBECL_ERROR_ARGUMENT, "%s needs a # where the frame's number goes",
                        pattern);
        for (size_t k = 0; k < COUNT_OF(inputs); k++)
            if (inputs[k] && lcl_path_is_frame_of(inputs[k], path))
                return lcl_output_refuse_input(path);
    }
    return LOBECL_OK;
}

/* `next` is the first frame that has not been remembered. */
static lobecl_status upsample_among(UpsampleRun *run, int number, gint64 *next)
{
    const int radius = lcl_temporal_radius(run->job);
    if (!radius)
        return lcl_upsample_frame(run, number, CALL_RUN);
    const gint64 last = MIN((gint64)number + radius, G_MAXINT);
    for (*next = MAX(*next, number - radius); *next <= last; ++*next)
        if (lcl_frame_exists(run->input, (int)*next) &&
            lcl_upsample_frame(run, (int)*next, CALL_REMEMBER) != LOBECL_OK && *next != number)
            lcl_log(&run->job->log, LOBECL_LOG_WARNING,
                    "frame %d: %s; the frames beside it go without it", (int)*next,
                    lobecl_last_error());
    return lcl_upsample_frame(run, number, CALL_RUN_FRAME);
}

static bool is_skipped(const UpsampleRun *run, int number)
{
    char output[PATH_BYTES], filled[PATH_BYTES];
    const char *mask = lcl_path_of_frame(lcl_option(run->job, "reshade-mask"), number, filled);
    const bool is_there = lcl_option(run->job, "skip-existing") &&
                          lcl_path_has_contents(lcl_path_of_frame(run->output, number, output)) &&
                          (!mask || lcl_path_has_contents(mask));
    run->job->info.skipped += is_there;
    return is_there;
}

/* A frame that fails is named, and the others are still written. */
static lobecl_status upsample_sequence(UpsampleRun *run, GArray *numbers)
{
    lobecl_job *job = run->job;
    TRY(lcl_sequence_numbers(job, run->input, run->output, numbers));
    TRY(spare_inputs(run, run->output, numbers));
    TRY(spare_inputs(run, lcl_option(job, "reshade-mask"), numbers));
    job->info.is_batch = true;
    TRY(lcl_upsampling_open(run));
    for (guint i = numbers->len; i-- > 0;)
        if (is_skipped(run, g_array_index(numbers, int, i)))
            g_array_remove_index(numbers, i);
    job->info.frames = numbers->len;
    lobecl_status first_failure = LOBECL_OK;
    gint64 next = 0;
    for (guint i = 0; i < numbers->len; i++) {
        if (job->progress && job->progress(job->progress_user, (double)i / numbers->len))
            return FAIL(LOBECL_ERROR_CANCELLED, "cancelled after %u of %u frames", i, numbers->len);
        const int number = g_array_index(numbers, int, i);
        const lobecl_status status = upsample_among(run, number, &next);
        job->info.written += status == LOBECL_OK;
        if (status == LOBECL_OK)
            continue;
        lcl_log(&job->log, LOBECL_LOG_ERROR, "frame %d: %s", number, lobecl_last_error());
        first_failure = job->info.failed++ ? first_failure : status;
    }
    if (job->info.failed)
        return FAIL(first_failure, "%u of %u frames were not written", job->info.failed,
                    numbers->len);
    if (job->progress)
        job->progress(job->progress_user, 1);
    lcl_log(&job->log, LOBECL_LOG_INFO, "frames written: %u; there already: %u", job->info.written,
            job->info.skipped);
    return LOBECL_OK;
}

lobecl_status lobecl_job_upsample(lobecl_job *job, const char *input, const char *output)
{
    if (!job || !input || !output)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_job_upsample: job, input or output is NULL");
    job->info = (lobecl_job_info){0};
    TRY(check_options(job, input));
    UpsampleRun run = {job, input, output, NULL};
    GArray *numbers = g_array_new(false, false, sizeof(int));
    const lobecl_status status = lcl_is_sequence(job, input) ? upsample_sequence(&run, numbers)
                                 : is_skipped(&run, -1)      ? LOBECL_OK
                                                        : lcl_upsample_frame(&run, -1, CALL_RUN);
    g_array_unref(numbers);
    lobecl_upsampler_destroy(run.upsampler);
    return lcl_job_end_run(job, status);
}
