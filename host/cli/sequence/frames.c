#include "frames.h"

#include "paths.h"

#include <stdlib.h>
#include <string.h>

enum { HIGHEST_FRAME = 999999999, MOST_FRAMES = 1000000 };

static bool has_number(const char *pattern)
{
    char path[PATH_BYTES];
    return path_fill_number(pattern, 0, path);
}

bool frames_are_named(const Arguments *arguments)
{
    const char *input = operand(arguments, 0);
    return argument(arguments, "frames") ||
           (has_number(input) && !path_has_contents(place_parse(input).file));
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

/* In the input's folder, whose own name cannot be the numbered one. */
static bool find_files(const char *pattern, GArray *numbers)
{
    char filled[PATH_BYTES];
    path_fill_number(path_name(pattern), 0, filled);
    size_t start = 0;
    while (filled[start] && filled[start] == path_name(pattern)[start])
        start++;
    char *folder = g_path_get_dirname(pattern);
    GDir *listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        const char *digits = name + MIN(start, strlen(name));
        const long found = read_number(&digits);
        const int number = (int)found;
        if (found < 0)
            continue;
        path_fill_number(path_name(pattern), number, filled);
        if (frame_exists(pattern, number))
            g_array_append_val(numbers, number);
        else if (strcmp(filled, name) == 0)
            console_warning("%s is empty, and is left out", name);
    }
    if (listing)
        g_dir_close(listing);
    g_free(folder);
    return numbers->len || REFUSE("no file matches %s", pattern);
}

/* Any run of digits in its name may be the number of an input, in the range or not. */
static bool spares_inputs(const char *pattern, const char *output_pattern, int number)
{
    char output[PATH_BYTES], input[PATH_BYTES];
    path_fill_number(output_pattern, number, output);
    for (const char *start = path_name(output); *start; start++) {
        const char *digits = start;
        const long other = read_number(&digits);
        path_fill_number(pattern, other < 0 ? number : other, input);
        if ((other >= 0 || start == path_name(output)) && paths_are_same(output, input))
            return REFUSE("%s is a frame of the input: choose another name for the output", output);
    }
    return true;
}

static int rising(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

bool frames_list(const Arguments *arguments, GArray *numbers)
{
    const char *ranges = argument(arguments, "frames");
    const char *const names[] = {operand(arguments, 0), argument(arguments, "output"),
                                 argument(arguments, "weight-map")};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i] && !has_number(names[i]))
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
    for (size_t i = 1; i < COUNT_OF(names); i++)
        for (guint k = 0; names[i] && k < kept; k++)
            if (!spares_inputs(names[0], names[i], g_array_index(numbers, int, k)))
                return false;
    return true;
}
