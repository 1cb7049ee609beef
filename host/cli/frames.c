#include "frames.h"

#include "console.h"

#include <string.h>

enum { MOST_FRAMES = 100000, HIGHEST_FRAME = 999999999 };

bool is_sequence(const char *pattern)
{
    char path[PATH_BYTES];
    return lcl_path_of_frame(pattern, 0, path) == path;
}

const char *frame_file(const char *pattern, int number, char path[PATH_BYTES])
{
    if (lcl_path_of_frame(pattern, number, path) != path)
        g_strlcpy(path, pattern, PATH_BYTES);
    return path;
}

bool frame_is_missing(const char *pattern, int number)
{
    char path[PATH_BYTES];
    return number != STILL && is_sequence(pattern) &&
           !lcl_path_has_contents(lcl_layer_path(frame_file(pattern, number, path)).file);
}

static void insert(GArray *numbers, int number)
{
    guint place = numbers->len;
    while (place && FRAME_AT(numbers, place - 1) > number)
        place--;
    if (!place || FRAME_AT(numbers, place - 1) < number)
        g_array_insert_val(numbers, place, number);
}

/* The number may begin at any digit of a name. */
void frames_list(const char *pattern, GArray *numbers)
{
    char *folder = g_path_get_dirname(pattern);
    GDir *listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        for (; *name; name++) {
            const guint64 number = g_ascii_strtoull(name, NULL, 10);
            if (g_ascii_isdigit(*name) && number <= HIGHEST_FRAME &&
                !frame_is_missing(pattern, (int)number))
                insert(numbers, (int)number);
        }
    }
    if (listing)
        g_dir_close(listing);
    g_free(folder);
}

static bool add_range(const char *text, GArray *numbers)
{
    char **parts = g_strsplit_set(text, "-x:", -1);
    int values[3] = {0, -1, 1}; /* the first, the last and the step */
    if (g_regex_match_simple("^[0-9]{1,9}(-[0-9]{1,9}([x:][0-9]{1,9})?)?$", text, 0, 0)) {
        for (size_t i = 0; i < COUNT_OF(values) && parts[i]; i++)
            values[i] = (int)g_ascii_strtoll(parts[i], NULL, 10);
        values[1] = parts[1] ? values[1] : values[0];
    }
    g_strfreev(parts);
    if (values[1] < values[0] || !values[2])
        return REFUSE("frames: expected numbers such as 1-100, 1-100x2 or 1,5,10-20, not '%s'",
                      text);
    for (int number = values[0]; number <= values[1] && numbers->len <= MOST_FRAMES;
         number += values[2])
        insert(numbers, number);
    return numbers->len <= MOST_FRAMES || REFUSE("frames: the limit is %d frames", MOST_FRAMES);
}

bool frames_find(const char *pattern, const char *ranges, GArray *numbers)
{
    if (!is_sequence(pattern)) {
        insert(numbers, STILL);
        return !ranges || REFUSE("--frames is for a sequence, such as shot.####.exr, and %s is "
                                 "none",
                                 pattern);
    }
    if (!ranges) {
        frames_list(pattern, numbers);
        return numbers->len ||
               REFUSE(lcl_path_has_mark(lcl_path_name(pattern))
                          ? "no file matches %s"
                          : "%s has its number in a folder's name, which needs --frames",
                      pattern);
    }
    char **items = g_strsplit(ranges, ",", -1);
    bool done = *items || add_range("", numbers);
    for (char **item = items; done && *item; item++)
        done = add_range(*item, numbers);
    g_strfreev(items);
    return done;
}

bool frames_check_references(const char *pattern, const GArray *numbers)
{
    guint missing = 0;
    for (guint i = 0; i < numbers->len; i++)
        missing += frame_is_missing(pattern, FRAME_AT(numbers, i));
    if (missing == numbers->len)
        return REFUSE("%s has none of the frames", pattern);
    if (missing)
        console_warning("%s lacks %u of the %u frames, so those are not measured", pattern, missing,
                        numbers->len);
    return true;
}
