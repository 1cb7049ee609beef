#include "render.h"

#include "camera_flags.h"
#include "hints.h"
#include "paths.h"

#include <glib.h>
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
    {"input-encoding", 0, "ROLE=KIND,...",
     "what a pass holds: depth=planar|ray|inverted|ndc|reversed-ndc, "
     "roughness=perceptual|glossiness|squared, motion=pixels|blender"},
    {0},
};

const lobecl_pass_info *render_pass(const lobecl_frame *frame, const char *role)
{
    const lobecl_pass_info *pass;
    for (size_t i = 0; (pass = lobecl_frame_pass_at(frame, i)); i++)
        if (strcmp(pass->role, role) == 0)
            return pass;
    return NULL;
}

const char *render_source(const lobecl_frame *frame, const char *role)
{
    const lobecl_pass_info *pass = render_pass(frame, role);
    return pass ? pass->source : NULL;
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

static bool wants(const Opening *opening, const char *role)
{
    return (opening->keeps_motion || strcmp(role, "motion") != 0) &&
           (!opening->takes || opening->takes(role));
}

static bool assign_passes(const Arguments *arguments, const Opening *opening, lobecl_frame *frame)
{
    if (!opening->keeps_motion && !assign(frame, "motion", "none"))
        return false;
    for (const Flag *flag = PASS_FLAGS; flag->name; flag++) {
        char filled[PATH_BYTES];
        const char *text = path_of_frame(argument(arguments, flag->name), opening->number, filled);
        if (text && wants(opening, flag->name) && !assign(frame, flag->name, text))
            return false;
    }
    return true;
}

static bool find_passes(const char *main_file, lobecl_frame *frame)
{
    GPtrArray *paths = paths_beside(main_file);
    const lobecl_status status =
        lobecl_frame_find_passes(frame, (const char *const *)paths->pdata, paths->len);
    g_ptr_array_unref(paths);
    return succeeded(status);
}

/* A flag that takes a list of ROLE=VALUE. */
typedef struct RoleSetting {
    const char *flag, *form;
    lobecl_status (*set)(lobecl_frame *frame, const char *role, const char *value);
} RoleSetting;

static const RoleSetting CURVES = {"input-curve", "ROLE=srgb or ROLE=linear",
                                   lobecl_frame_set_curve};
static const RoleSetting ENCODINGS = {"input-encoding", "ROLE=KIND, such as depth=ray",
                                      lobecl_frame_set_encoding};

static bool set_roles(const Arguments *arguments, const RoleSetting *setting,
                      const Opening *opening, lobecl_frame *frame)
{
    for (const char *rest = argument(arguments, setting->flag); rest;) {
        const int length = (int)strcspn(rest, ",");
        char role[64];
        snprintf(role, sizeof role, "%.*s", length, rest);
        char *equals = strchr(role, '=');
        if (!equals)
            return REFUSE("%s: expected %s, not '%s'", setting->flag, setting->form, role);
        *equals = '\0';
        const lobecl_status status =
            wants(opening, role) ? setting->set(frame, role, equals + 1) : LOBECL_OK;
        /* One view layer or eye may lack a pass that another has. */
        const bool is_later =
            opening->eye || (opening->opens_every_view_layer && opening->view_layer);
        if (status != LOBECL_OK && !(status == LOBECL_ERROR_MISSING_INPUT && is_later))
            return REFUSE("%s: %s", setting->flag, lobecl_last_error());
        rest = rest[length] ? rest + length + 1 : NULL;
    }
    return true;
}

/* Ray lengths become planar depth by the angle of view. */
static bool give_camera(const Arguments *arguments, long long number, lobecl_frame *frame)
{
    const lobecl_pass_info *depth = render_pass(frame, "depth");
    lobecl_camera camera;
    if (!depth || strcmp(depth->encoding, "ray") != 0)
        return true;
    return camera_choose(arguments, NULL, false, number, &camera) &&
           (!camera.struct_size ||
            camera_taken(arguments, lobecl_frame_set_camera(frame, &camera)));
}

static void report_view_layer(const char *file, const lobecl_frame *frame, lobecl_log_fn log)
{
    const char *chosen = lobecl_frame_describe(frame)->view_layer, *name;
    if (!log || !chosen || !lobecl_frame_view_layer_at(frame, 1))
        return;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s: using view layer '%s' (of ", file, chosen);
    for (size_t i = 0; (name = lobecl_frame_view_layer_at(frame, i)); i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "", name);
    hint_say(log, LOBECL_LOG_INFO, g_string_append_c(text, ')'));
}

static void report_eye(const char *file, const lobecl_frame *frame, lobecl_log_fn log)
{
    const char *second = lobecl_frame_eye_at(frame, 1);
    if (!second)
        return;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s: only the %s eye is used; FILE:%s takes that eye instead", file,
                    lobecl_frame_describe(frame)->eye, second);
    hint_say(log, LOBECL_LOG_WARNING, text);
}

static bool take_named_color(const char *name, lobecl_frame *frame)
{
    const char *eye;
    for (size_t i = 0; (eye = lobecl_frame_eye_at(frame, i)); i++)
        if (strcmp(eye, name) == 0)
            return succeeded(lobecl_frame_set_eye(frame, eye));
    return succeeded(lobecl_frame_assign(frame, "color", NULL, name));
}

/* Another eye's guide would put its edges in the wrong places. */
static bool drop_other_eyes(const Opening *opening, lobecl_frame *frame)
{
    const char *eye = lobecl_frame_describe(frame)->eye;
    for (const Flag *flag = PASS_FLAGS; g_strcmp0(eye, opening->eye) == 0 && flag->name; flag++) {
        const lobecl_pass_info *pass = render_pass(frame, flag->name);
        if (!pass || g_strcmp0(pass->eye, eye) == 0)
            continue;
        GString *text = g_string_new(NULL);
        g_string_printf(text, "the %s eye goes without %s, since %s is not of that eye", eye,
                        flag->name, pass->source);
        hint_say(opening->log, LOBECL_LOG_WARNING, text);
        if (!assign(frame, flag->name, "none"))
            return false;
    }
    return true;
}

static bool open_color(const Place *place, const Opening *opening, lobecl_frame **frame)
{
    if (!succeeded(opening->bytes
                       ? lobecl_frame_open_memory(place->file, opening->bytes, opening->size,
                                                  opening->log, NULL, frame)
                       : lobecl_frame_open(place->file, opening->log, NULL, frame)))
        return false;
    if (!opening->view_layer && !opening->eye && !place->layer && !opening->opens_every_view_layer)
        report_view_layer(place->file, *frame, opening->log);
    if (!opening->opens_every_eye && !place->layer)
        report_eye(place->file, *frame, opening->log);
    return (!opening->view_layer ||
            succeeded(lobecl_frame_set_view_layer(*frame, opening->view_layer))) &&
           (!opening->eye || succeeded(lobecl_frame_set_eye(*frame, opening->eye))) &&
           (!place->layer || take_named_color(place->layer, *frame));
}

bool render_open_as(const Arguments *arguments, const char *main_file, const Opening *opening,
                    lobecl_frame **frame)
{
    const Place place = place_parse(main_file);
    if (!place.file[0])
        return REFUSE("expected FILE or FILE:LAYER, not '%s'", main_file);
    Opening whole = *opening;
    whole.keeps_motion |= argument(arguments, "temporal") != NULL;
    return open_color(&place, &whole, frame) && assign_passes(arguments, &whole, *frame) &&
           (!whole.finds_passes || find_passes(place.file, *frame)) &&
           (!whole.eye || drop_other_eyes(&whole, *frame)) &&
           set_roles(arguments, &CURVES, &whole, *frame) &&
           set_roles(arguments, &ENCODINGS, &whole, *frame) &&
           give_camera(arguments, whole.number, *frame);
}

bool render_open(const Arguments *arguments, const char *main_file, lobecl_log_fn log,
                 lobecl_frame **frame)
{
    return render_open_as(arguments, main_file, &(Opening){.log = log, .number = -1}, frame);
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

bool render_bind(lobecl_frame *frame, lobecl_filter *filter)
{
    const char *role;
    for (size_t i = 0; (role = lobecl_role_at(i)); i++) {
        const float *data;
        lobecl_layout layout;
        if (!succeeded(lobecl_frame_read(frame, role, &data, &layout)) ||
            !succeeded(lobecl_filter_input(filter, role, data, &layout)))
            return false;
    }
    return true;
}
