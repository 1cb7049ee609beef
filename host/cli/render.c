#include "render.h"

#include "camera_file.h"
#include "paths.h"

#include <stdio.h>
#include <string.h>

/* Named after their roles. The albedo comes before the parts' albedos, which assigning it drops. */
const Flag PASS_FLAGS[] = {
    {"albedo", 0, "PASS", "surface colour, 0 to 1"},
    {"normal", 0, "PASS", "shading normals, in any space"},
    {"followed-normal", 0, "PASS", "second normals, of what is seen in mirrors and through glass"},
    {"depth", 0, "PASS", "distance from the camera, in any unit"},
    {"position", 0, "PASS", "positions, which give the view and stand in for depth"},
    {"roughness", 0, "PASS", "0 to 1; GGX alpha is its square"},
    {"variance", 0, "PASS", "variance of each pixel's mean"},
    {"diffuse", 0, "PASS", "the diffuse part of the colour; the rest is specular"},
    {"diffuse-albedo", 0, "PASS", "albedo of the diffuse part"},
    {"specular-albedo", 0, "PASS", "albedo of the specular part"},
    {"emission", 0, "PASS", "lights and background; all filters but auto leave them alone"},
    {"motion", 0, "PASS",
     "pixels from here to the previous frame, then to the next; for sequences"},
    {0},
};

const Flag ENCODING_FLAGS[] = {
    {"input-curve", 0, "ROLE=CURVE,...",
     "whether a pass is stored as srgb or linear, such as albedo=linear (default: srgb for colour "
     "and albedo in integer files)"},
    {0},
};

const Flag VIEW_FLAGS[] = {
    {"camera", 0, "FILE", "a JSON file with fov_x_deg and camera_to_world"},
    {"fov", 0, "DEGREES", "horizontal field of view"},
    {0},
};

const char *render_source(const lobecl_frame *frame, const char *role)
{
    const lobecl_pass_info *pass;
    for (size_t i = 0; (pass = lobecl_frame_pass_at(frame, i)); i++)
        if (strcmp(pass->role, role) == 0)
            return pass->source;
    return NULL;
}

static bool assign(lobecl_frame *frame, const char *role, const char *text)
{
    if (strcmp(text, "none") == 0)
        return succeeded(lobecl_frame_assign(frame, role, NULL, NULL));
    const Place place = place_parse(text);
    if (!place.file[0] && !place.layer)
        return REFUSE("%s: expected FILE, FILE:LAYER, :LAYER or none", role);
    return succeeded(
        lobecl_frame_assign(frame, role, place.file[0] ? place.file : NULL, place.layer));
}

static bool set_curves(lobecl_frame *frame, RoleTest takes, const char *list)
{
    for (const char *rest = list; rest;) {
        const int length = (int)strcspn(rest, ",");
        char role[64];
        snprintf(role, sizeof role, "%.*s", length, rest);
        char *equals = strchr(role, '=');
        if (!equals)
            return REFUSE("input-curve: expected ROLE=srgb or ROLE=linear, not '%s'", role);
        *equals = '\0';
        if ((!takes || takes(role)) && lobecl_frame_set_curve(frame, role, equals + 1) != LOBECL_OK)
            return REFUSE("input-curve: %s", lobecl_last_error());
        rest = rest[length] ? rest + length + 1 : NULL;
    }
    return true;
}

static bool open_with_flags(const Arguments *arguments, const char *main_file, lobecl_log_fn log,
                            RoleTest takes, long long number, bool wants_motion,
                            lobecl_frame **frame)
{
    const Place place = place_parse(main_file);
    if (!place.file[0])
        return REFUSE("expected FILE or FILE:LAYER, not '%s'", main_file);
    if (!succeeded(lobecl_frame_open(place.file, log, NULL, frame)))
        return false;
    if (place.layer && !succeeded(lobecl_frame_assign(*frame, "color", NULL, place.layer)))
        return false;
    for (const Flag *flag = PASS_FLAGS; flag->name; flag++) {
        const char *text = argument(arguments, flag->name);
        char filled[PATH_BYTES];
        if (!wants_motion && strcmp(flag->name, "motion") == 0) {
            lobecl_frame_assign(*frame, flag->name, NULL, NULL);
            continue;
        }
        if (text && number >= 0 && !path_has_contents(place_parse(text).file) &&
            path_fill_number(text, number, filled))
            text = filled;
        if (text && (!takes || takes(flag->name)) && !assign(*frame, flag->name, text))
            return false;
    }
    return set_curves(*frame, takes, argument(arguments, "input-curve"));
}

bool render_open(const Arguments *arguments, const char *main_file, lobecl_log_fn log,
                 lobecl_frame **frame)
{
    return open_with_flags(arguments, main_file, log, NULL, -1, argument(arguments, "temporal"),
                           frame);
}

bool render_open_whole(const Arguments *arguments, const char *main_file, lobecl_log_fn log,
                       lobecl_frame **frame)
{
    return open_with_flags(arguments, main_file, log, NULL, -1, true, frame);
}

bool render_open_part(const Arguments *arguments, const char *main_file, lobecl_log_fn log,
                      RoleTest takes, lobecl_frame **frame)
{
    return open_with_flags(arguments, main_file, log, takes, -1, argument(arguments, "temporal"),
                           frame);
}

bool render_open_numbered(const Arguments *arguments, const char *main_file, lobecl_log_fn log,
                          long long number, lobecl_frame **frame)
{
    return open_with_flags(arguments, main_file, log, NULL, number, argument(arguments, "temporal"),
                           frame);
}

bool render_read(lobecl_frame *frame)
{
    const lobecl_pass_info *pass;
    for (size_t i = 0; (pass = lobecl_frame_pass_at(frame, i)); i++) {
        const float *data;
        lobecl_layout layout;
        if (!succeeded(lobecl_frame_read(frame, pass->role, &data, &layout)))
            return false;
    }
    return true;
}

/* The user's word comes first; then the position pass, which cannot disagree with the picture. */
bool render_camera(const Arguments *arguments, const lobecl_frame *frame, bool has_position,
                   lobecl_camera *camera)
{
    const char *path = argument(arguments, "camera");
    if (!path && !argument(arguments, "fov")) {
        const lobecl_camera *header = has_position ? NULL : lobecl_frame_camera(frame);
        *camera = header ? *header : (lobecl_camera){0};
        return true;
    }
    *camera = (lobecl_camera){.struct_size = sizeof *camera};
    if (path && !camera_read(path, camera))
        return false;
    if (argument(arguments, "fov"))
        camera->fov_y = 0;
    return argument_number(arguments, "fov", 0.01, 179, &camera->fov_x);
}

bool render_camera_taken(const Arguments *arguments, lobecl_status status)
{
    const char *path = argument(arguments, "camera");
    return status == LOBECL_OK || REFUSE("%s: %s", path ? path : "the view", lobecl_last_error());
}

bool render_bind_view(const Arguments *arguments, const lobecl_frame *frame, bool has_position,
                      lobecl_filter *filter)
{
    lobecl_camera camera;
    return render_camera(arguments, frame, has_position, &camera) &&
           render_camera_taken(
               arguments, lobecl_filter_set_camera(filter, camera.struct_size ? &camera : NULL));
}

bool render_bind(const Arguments *arguments, lobecl_frame *frame, lobecl_filter *filter)
{
    const char *role;
    for (size_t i = 0; (role = lobecl_role_at(i)); i++) {
        const float *data;
        lobecl_layout layout;
        if (!succeeded(lobecl_frame_read(frame, role, &data, &layout)) ||
            !succeeded(lobecl_filter_input(filter, role, data, &layout)))
            return false;
    }
    return render_bind_view(arguments, frame, render_source(frame, "position"), filter);
}

bool render_allows_output(const Arguments *arguments, const char *main_file, const char *path)
{
    bool is_input = paths_are_same(place_parse(main_file).file, path);
    for (const Flag *flag = PASS_FLAGS; flag->name; flag++) {
        const char *text = argument(arguments, flag->name);
        is_input |= text && paths_are_same(place_parse(text).file, path);
    }
    if (is_input && path[0])
        return REFUSE("%s is an input, and writing there would lose it: choose another name", path);
    return succeeded(lobecl_image_check_path(path));
}

bool render_exposure(const Arguments *arguments, const char *output, double *gain)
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
