#include "job/sequence.h"

#include "base/paths.h"
#include "job/options.h"
#include "job/outputs.h"

#include <stdlib.h>
#include <string.h>

enum { HIGHEST_FRAME = 999999999, MOST_FRAMES = 1000000 };

bool lcl_frame_exists(const char *pattern, int number)
{
    char path[PATH_BYTES];
    lcl_path_fill_number(pattern, number, path);
    return number >= 0 && lcl_path_has_contents(lcl_layer_path(path).file);
}

static long read_number(const char **text)
{
    char *end;
    const long number = g_ascii_isdigit(**text) ? strtol(*text, &end, 10) : -1;
    if (number >= 0)
        *text = end;
    return number <= HIGHEST_FRAME ? number : -1;
}

/* N, FIRST-LAST or FIRST-LASTxSTEP, with commas between them. */
static lobecl_status parse_ranges(const char *text, GArray *numbers)
{
    for (const char *rest = text;; rest++) {
        const long first = read_number(&rest);
        const long last = *rest == '-' ? (rest++, read_number(&rest)) : first;
        const long step = *rest == 'x' || *rest == ':' ? (rest++, read_number(&rest)) : 1;
        if (first < 0 || last < first || step < 1 || (*rest && *rest != ','))
            return FAIL(LOBECL_ERROR_ARGUMENT,
                        "frames: expected numbers from 0, such as 1-100, 1-100x2 or 1,5,10-20, "
                        "not '%s'",
                        text);
        if (numbers->len + (last - first) / step >= MOST_FRAMES)
            return FAIL(LOBECL_ERROR_ARGUMENT, "frames: %s is past the limit of %d frames", text,
                        MOST_FRAMES);
        for (int number = (int)first; number <= last; number += (int)step)
            g_array_append_val(numbers, number);
        if (!*rest)
            return LOBECL_OK;
    }
}

/* Appends the numbers of the files that fit the pattern's name, in no order. */
static void list_numbers(const char *pattern, GArray *numbers)
{
    const char *own_name = lcl_path_name(pattern);
    char filled[PATH_BYTES];
    if (!lcl_path_fill_number(own_name, 0, filled))
        return;
    size_t start = 0;
    while (filled[start] && filled[start] == own_name[start])
        start++;
    GPtrArray *paths = lcl_paths_in_folder_of(pattern);
    for (guint i = 0; i < paths->len; i++) {
        const char *name = lcl_path_name(paths->pdata[i]);
        const char *digits = name + MIN(start, strlen(name));
        const int number = (int)CLAMP(g_ascii_strtoll(digits, NULL, 10), G_MININT, HIGHEST_FRAME);
        lcl_path_fill_number(own_name, number, filled);
        if (strcmp(filled, name) == 0 || lcl_frame_exists(pattern, number))
            g_array_append_val(numbers, number);
    }
    g_ptr_array_unref(paths);
}

static int rising(const void *a, const void *b)
{
    const int left = *(const int *)a, right = *(const int *)b;
    return (left > right) - (left < right);
}

static void sort_without_repeats(GArray *numbers)
{
    g_array_sort(numbers, rising);
    guint kept = MIN(numbers->len, 1);
    for (guint i = 1; i < numbers->len; i++)
        if (g_array_index(numbers, int, i) != g_array_index(numbers, int, kept - 1))
            g_array_index(numbers, int, kept++) = g_array_index(numbers, int, i);
    g_array_set_size(numbers, kept);
}

/* In rising order, empty files included. */
static GArray *numbers_in_folder(const char *pattern)
{
    GArray *numbers = g_array_new(false, false, sizeof(int));
    list_numbers(pattern, numbers);
    sort_without_repeats(numbers);
    return numbers;
}

static lobecl_status find_files(const lobecl_job *job, const char *pattern, GArray *numbers)
{
    if (!lcl_path_has_mark(lcl_path_name(pattern)))
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "%s has its number in a folder's name, which needs --frames", pattern);
    GArray *found = numbers_in_folder(pattern);
    for (guint i = 0; i < found->len; i++) {
        const int number = g_array_index(found, int, i);
        char name[PATH_BYTES];
        lcl_path_fill_number(lcl_path_name(pattern), number, name);
        if (lcl_frame_exists(pattern, number))
            g_array_append_val(numbers, number);
        else
            lcl_log(&job->log, LOBECL_LOG_WARNING, "%s %s, and is left out", name,
                    number < 0 ? "has a negative number" : "is empty");
    }
    g_array_unref(found);
    return numbers->len ? LOBECL_OK : FAIL(LOBECL_ERROR_FILE, "no file matches %s", pattern);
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
    TRY(ranges ? parse_ranges(ranges, numbers) : find_files(job, input, numbers));
    sort_without_repeats(numbers);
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
    GArray *in_folder = numbers_in_folder(input);
    const BeautyChoice choice = lcl_choose_beauty(job, input, in_folder, numbers);
    g_array_unref(in_folder);
    return choice;
}
