#include "base/frames.h"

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
static char *parse_ranges(const char *text, GArray *numbers)
{
    for (const char *rest = text;; rest++) {
        const long first = read_number(&rest);
        const long last = *rest == '-' ? (rest++, read_number(&rest)) : first;
        const long step = *rest == 'x' || *rest == ':' ? (rest++, read_number(&rest)) : 1;
        if (first < 0 || last < first || step < 1 || (*rest && *rest != ','))
            return g_strdup_printf(
                "frames: expected numbers from 0, such as 1-100, 1-100x2 or 1,5,10-20, "
                "not '%s'",
                text);
        if (numbers->len + (last - first) / step >= MOST_FRAMES)
            return g_strdup_printf("frames: %s is past the limit of %d frames", text, MOST_FRAMES);
        for (int number = (int)first; number <= last; number += (int)step)
            g_array_append_val(numbers, number);
        if (!*rest)
            return NULL;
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

GArray *lcl_frames_in_folder(const char *pattern)
{
    GArray *numbers = g_array_new(false, false, sizeof(int));
    list_numbers(pattern, numbers);
    sort_without_repeats(numbers);
    return numbers;
}

char *lcl_frames_find(const char *pattern, const char *ranges, GArray *numbers, GArray *left_out)
{
    if (ranges) {
        char *problem = parse_ranges(ranges, numbers);
        sort_without_repeats(numbers);
        return problem;
    }
    if (!lcl_path_has_mark(lcl_path_name(pattern)))
        return g_strdup_printf("%s has its number in a folder's name, which needs --frames",
                               pattern);
    GArray *found = lcl_frames_in_folder(pattern);
    for (guint i = 0; i < found->len; i++) {
        const int number = g_array_index(found, int, i);
        if (lcl_frame_exists(pattern, number))
            g_array_append_val(numbers, number);
        else if (left_out)
            g_array_append_val(left_out, number);
    }
    g_array_unref(found);
    return numbers->len ? NULL : g_strdup_printf("no file matches %s", pattern);
}
