#include "outputs.h"

#include "interruption.h"
#include "paths.h"
#include "render.h"

#include <errno.h>

bool output_refuse_input(const char *path)
{
    return REFUSE("%s is an input, and writing there would lose it: choose another name", path);
}

bool output_spares(const lobecl_frame *frame, long long number, const char *path)
{
    const lobecl_pass_info *pass;
    for (size_t i = 0; path[0] && (pass = lobecl_frame_pass_at(frame, i)); i++) {
        char pattern[PATH_BYTES];
        if (paths_are_same(pass->path, path) ||
            (path_has_contents(path) && path_mark_number(pass->path, number, pattern) &&
             path_is_frame_of(pattern, path)))
            return output_refuse_input(path);
    }
    return true;
}

bool output_prepare(const char *path)
{
    char *folder = g_path_get_dirname(path);
    const int cause = g_mkdir_with_parents(folder, 0777) == 0 ? 0 : errno;
    g_free(folder);
    if (cause)
        return REFUSE("%s: cannot write: %s", path, g_strerror(cause));
    interruption_watch(path);
    return true;
}

bool output_is_allowed(const Arguments *arguments, const char *main_file, const char *path)
{
    bool is_input = paths_are_same(place_parse(main_file).file, path);
    for (const Flag *flag = PASS_FLAGS; flag->name; flag++) {
        const char *text = argument(arguments, flag->name);
        is_input |= text && paths_are_same(place_parse(text).file, path);
    }
    if (is_input && path[0])
        return output_refuse_input(path);
    return output_prepare(path) && succeeded(lobecl_image_check_path(path));
}

bool output_exposure(const Arguments *arguments, const char *output, double *gain)
{
    *gain = 1;
    if (!argument_number(arguments, "exposure", 1e-30, 1e30, gain))
        return false;
    if (*gain != 1 && !path_ends_in(output, ".png")) {
        console_warning("--exposure is for .png only: %s keeps the input's levels", output);
        *gain = 1;
    }
    return true;
}
