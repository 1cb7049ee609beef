#include "frames.h"

#include "console.h"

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
    return number != STILL && is_sequence(pattern) && !lcl_frame_exists(pattern, number);
}

bool frames_find(const char *pattern, const char *ranges, GArray *numbers)
{
    if (!is_sequence(pattern)) {
        g_array_append_vals(numbers, &(const int){STILL}, 1);
        return !ranges || REFUSE("--frames is for a sequence, such as shot.####.exr, and %s is "
                                 "none",
                                 pattern);
    }
    char *problem = lcl_frames_find(pattern, ranges, numbers, NULL);
    const bool is_found = !problem || REFUSE("%s", problem);
    g_free(problem);
    return is_found;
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
