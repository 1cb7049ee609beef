#include "frames.h"

#include "outputs.h"
#include "paths.h"

#include <lobecl/lobecl_io.h>
#include <stdlib.h>
#include <string.h>

enum { HIGHEST_FRAME = 999999999, MOST_FRAMES = 1000000 };

bool frames_are_named(const Arguments *arguments)
{
    const char *input = operand(arguments, 0);
    return argument(arguments, "frames") ||
           (path_has_mark(input) && !path_has_contents(place_parse(input).file));
}

bool frame_exists(const char *pattern, int number)
{
    char path[PATH_BYTES];
    path_fill_number(pattern, number, path);
    return number >= 0 && path_has_contents(place_parse(path).file);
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
static bool parse_ranges(const char *text, GArray *numbers)
{
    for (const char *rest = text;; rest++) {
        const long first = read_number(&rest);
        const long last = *rest == '-' ? (rest++, read_number(&rest)) : first;
        const long step = *rest == 'x' || *rest == ':' ? (rest++, read_number(&rest)) : 1;
        if (first < 0 || last < first || step < 1 || (*rest && *rest != ','))
            return REFUSE("frames: expected numbers from 0, such as 1-100, 1-100x2 or 1,5,10-20, "
                          "not '%s'",
                          text);
        if (numbers->len + (last - first) / step >= MOST_FRAMES)
            return REFUSE("frames: %s is past the limit of %d frames", text, MOST_FRAMES);
        for (int number = (int)first; number <= last; number += (int)step)
            g_array_append_val(numbers, number);
        if (!*rest)
            return true;
    }
}

/* Appends the numbers of the files that fit the pattern's name, in no order. */
static void list_numbers(const char *pattern, GArray *numbers)
{
    const char *own_name = path_name(pattern);
    char filled[PATH_BYTES];
    if (!path_fill_number(own_name, 0, filled))
        return;
    size_t start = 0;
    while (filled[start] && filled[start] == own_name[start])
        start++;
    GPtrArray *paths = paths_in_folder_of(pattern);
    for (guint i = 0; i < paths->len; i++) {
        const char *name = path_name(paths->pdata[i]);
        const char *digits = name + MIN(start, strlen(name));
        const int number = (int)CLAMP(g_ascii_strtoll(digits, NULL, 10), G_MININT, HIGHEST_FRAME);
        path_fill_number(own_name, number, filled);
        if (strcmp(filled, name) == 0 || frame_exists(pattern, number))
            g_array_append_val(numbers, number);
    }
    g_ptr_array_unref(paths);
}

static int rising(const void *a, const void *b)
{
    const int left = *(const int *)a, right = *(const int *)b;
    return (left > right) - (left < right);
}

GArray *frames_in_folder(const char *pattern)
{
    GArray *numbers = g_array_new(false, false, sizeof(int));
    list_numbers(pattern, numbers);
    g_array_sort(numbers, rising);
    return numbers;
}

static bool find_files(const char *pattern, GArray *numbers)
{
    if (!path_has_mark(path_name(pattern)))
        return REFUSE("%s has its number in a folder's name, which needs --frames", pattern);
    GArray *found = frames_in_folder(pattern);
    for (guint i = 0; i < found->len; i++) {
        const int number = g_array_index(found, int, i);
        char name[PATH_BYTES];
        path_fill_number(path_name(pattern), number, name);
        if (frame_exists(pattern, number))
            g_array_append_val(numbers, number);
        else
            console_warning("%s %s, and is left out", name,
                            number < 0 ? "has a negative number" : "is empty");
    }
    g_array_unref(found);
    return numbers->len || REFUSE("no file matches %s", pattern);
}

/* Frames of the input count whether or not they are in the range. */
static bool check_output(const char *input, const char *pattern, const GArray *numbers)
{
    const bool shares_folder = path_has_mark(path_name(pattern));
    for (guint i = 0; i < numbers->len; i++) {
        char output[PATH_BYTES];
        path_fill_number(pattern, g_array_index(numbers, int, i), output);
        if (path_is_frame_of(input, output))
            return REFUSE("%s is a frame of the input: choose another name for the output", output);
        if (i == 0 && shares_folder &&
            !(output_prepare(output) && succeeded(lobecl_image_check_path(output))))
            return false;
    }
    return true;
}

static void warn_of_gaps(const GArray *numbers)
{
    const int *at = (const int *)numbers->data, last = at[numbers->len - 1];
    const int missing = last - at[0] + 1 - (int)numbers->len;
    int first_missing = at[0];
    while (missing && at[first_missing - at[0]] == first_missing)
        first_missing++;
    if (missing)
        console_warning("%d of the frames from %d to %d have no input; the first is %d", missing,
                        at[0], last, first_missing);
}

bool frames_list(const Arguments *arguments, GArray *numbers)
{
    const char *ranges = argument(arguments, "frames");
    const char *const names[] = {operand(arguments, 0), argument(arguments, "output"),
                                 argument(arguments, "weight-map")};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i] && !path_has_mark(names[i]))
            return REFUSE("%s needs a # where the frame's number goes, as in shot.####.exr",
                          names[i]);
    if (!(ranges ? parse_ranges(ranges, numbers) : find_files(names[0], numbers)))
        return false;
    g_array_sort(numbers, rising);
    guint kept = 1;
    for (guint i = 1; i < numbers->len; i++)
        if (g_array_index(numbers, int, i) != g_array_index(numbers, int, kept - 1))
            g_array_index(numbers, int, kept++) = g_array_index(numbers, int, i);
    g_array_set_size(numbers, kept);
    if (!ranges)
        warn_of_gaps(numbers);
    for (size_t i = 1; i < COUNT_OF(names); i++)
        if (names[i] && !check_output(names[0], names[i], numbers))
            return false;
    return true;
}
