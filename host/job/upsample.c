/* lobecl_job_upsample: one file, or a sequence. */
#include "job/batch.h"
#include "job/options.h"
#include "job/outputs.h"
#include "job/sequence.h"
#include "job/single.h"

static lobecl_status check_options(const lobecl_job *job)
{
    TRY(lcl_options_check(job, RUN_UPSAMPLE));
    if (!lcl_option(job, "guide"))
        return FAIL(LOBECL_ERROR_ARGUMENT, "--guide is missing: name the file of large guides");
    if (lcl_json_text(job->filter_options, "reshade-budget") && !lcl_option(job, "reshade-mask") &&
        !lcl_option(job, "reshaded"))
        return FAIL(LOBECL_ERROR_ARGUMENT, "--reshade-budget is for --reshade-mask or --reshaded");
    if (lcl_option(job, "temporal") && g_strcmp0(lcl_filter_option(job, "denoise"), "off") == 0)
        return FAIL(LOBECL_ERROR_ARGUMENT, "--temporal cannot be used with --denoise off");
    return LOBECL_OK;
}

/* No frame's output may be any frame's input. `pattern` may be NULL. */
static lobecl_status spare_inputs(const lobecl_job *job, const char *input, const char *pattern,
                                  const GArray *numbers)
{
    const char *const inputs[] = {input, lcl_option(job, "guide"), lcl_option(job, "reshaded")};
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

static lobecl_status upsample_sequence(lobecl_job *job, const char *input, const char *output,
                                       GArray *numbers)
{
    TRY(lcl_sequence_numbers(job, input, output, numbers));
    TRY(spare_inputs(job, input, output, numbers));
    TRY(spare_inputs(job, input, lcl_option(job, "reshade-mask"), numbers));
    return lcl_batch_run_sequence(job, &lcl_upsampling_stages, input, output, numbers, NULL);
}

lobecl_status lobecl_job_upsample(lobecl_job *job, const char *input, const char *output)
{
    if (!job || !input || !output)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_job_upsample: job, input or output is NULL");
    job->info = (lobecl_job_info){0};
    TRY(check_options(job));
    TRY(lcl_output_check_format(job, output));
    GArray *numbers = g_array_new(false, false, sizeof(int));
    const lobecl_status status = lcl_is_sequence(job, input)
                                     ? upsample_sequence(job, input, output, numbers)
                                     : lcl_single_run(job, &lcl_upsampling_stages, input, output);
    g_array_unref(numbers);
    return lcl_job_end_run(job, status);
}
