#include "job/sequence.h"

#include "base/paths.h"
#include "job/options.h"
#include "job/outputs.h"

bool lcl_is_sequence(const lobecl_job *job, const char *input)
{
    return lcl_option(job, "frames") ||
           (lcl_path_has_mark(input) && !lcl_path_has_contents(lcl_layer_path(input).file));
}

int lcl_temporal_radius(const lobecl_job *job)
{
    static const char KEY[] = "temporal-radius";
    const char *text = lcl_filter_option(job, KEY);
    if (!lcl_option(job, "temporal"))
        return 0;
    return (int)g_ascii_strtod(text ? text : lcl_filter_option_info(KEY)->default_value, NULL);
}

static lobecl_status find_frames(const lobecl_job *job, const char *pattern, const char *ranges,
                                 GArray *numbers)
{
    GArray *left_out = g_array_new(false, false, sizeof(int));
    char *problem = lcl_frames_find(pattern, ranges, numbers, left_out);
    for (guint i = 0; i < left_out->len; i++) {
        const int number = g_array_index(left_out, int, i);
        char name[PATH_BYTES];
        lcl_path_fill_number(lcl_path_name(pattern), number, name);
        lcl_log(&job->log, LOBECL_LOG_WARNING, "%s %s, and is left out", name,
                number < 0 ? "has a negative number" : "is empty");
    }
    g_array_unref(left_out);
    const bool lacks_files = !ranges && lcl_path_has_mark(lcl_path_name(pattern));
    const lobecl_status status =
        problem ? FAIL(lacks_files ? LOBECL_ERROR_FILE : LOBECL_ERROR_ARGUMENT, "%s", problem)
                : LOBECL_OK;
    g_free(problem);
    return status;
}

/* Frames of the input count whether or not they are in the range. */
static lobecl_status check_output(const lobecl_job *job, const char *input, const char *pattern,
                                  const GArray *numbers)
{
    const bool shares_folder = lcl_path_has_mark(lcl_path_name(pattern));
    for (guint i = 0; i < numbers->len; i++) {
        char output[PATH_BYTES];
        lcl_path_fill_number(pattern, g_array_index(numbers, int, i), output);
        if (lcl_path_is_frame_of(input, output))
            return FAIL(LOBECL_ERROR_ARGUMENT,
                        "%s is a frame of the input: choose another name for the output", output);
        if (i == 0 && shares_folder) {
            lcl_output_announce(job, output);
            TRY(lcl_output_check_path(output));
        }
    }
    return LOBECL_OK;
}

static void warn_of_gaps(const lobecl_job *job, const GArray *numbers)
{
    const int *at = (const int *)numbers->data, last = at[numbers->len - 1];
    const int missing = last - at[0] + 1 - (int)numbers->len;
    int first_missing = at[0];
    while (missing && at[first_missing - at[0]] == first_missing)
        first_missing++;
    if (missing)
        lcl_log(&job->log, LOBECL_LOG_WARNING,
                "%d of the frames from %d to %d have no input; the first is %d", missing, at[0],
                last, first_missing);
}

static void warn_of_lone_frames(const lobecl_job *job, const char *input, const GArray *numbers)
{
    for (guint i = 0; i < numbers->len; i++) {
        const int number = g_array_index(numbers, int, i);
        if (!lcl_frame_exists(input, number - 1) && !lcl_frame_exists(input, number + 1)) {
            lcl_log(&job->log, LOBECL_LOG_WARNING,
                    "frame %d has no frame right beside it to draw on", number);
            return;
        }
    }
}

lobecl_status lcl_sequence_numbers(const lobecl_job *job, const char *input, const char *output,
                                   GArray *numbers)
{
    const char *ranges = lcl_option(job, "frames");
    const char *const names[] = {input, output, lcl_option(job, "weight-map")};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i] && !lcl_path_has_mark(names[i]))
            return FAIL(LOBECL_ERROR_ARGUMENT,
                        "%s needs a # where the frame's number goes, as in shot.####.exr",
                        names[i]);
    TRY(find_frames(job, input, ranges, numbers));
    if (!ranges)
        warn_of_gaps(job, numbers);
    if (lcl_option(job, "temporal"))
        warn_of_lone_frames(job, input, numbers);
    for (size_t i = 1; i < COUNT_OF(names); i++)
        if (names[i])
            TRY(check_output(job, input, names[i], numbers));
    return LOBECL_OK;
}

BeautyChoice lcl_sequence_beauty(const lobecl_job *job, const char *input, const GArray *numbers)
{
    GArray *in_folder = lcl_frames_in_folder(input);
    const BeautyChoice choice = lcl_choose_beauty(job, input, in_folder, numbers);
    g_array_unref(in_folder);
    return choice;
}
