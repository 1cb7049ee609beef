#include "hints.h"

#include "console.h"
#include "render.h"

#include <string.h>

enum { ALBEDO, NORMAL, DEPTH, GUIDE_COUNT };

/* By lobecl_frame_info's name: what to do, and what that renderer calls each guide. One that has
 * no names gives all its guides at once. */
static const struct Setting {
    const char *renderer, *action, *names[GUIDE_COUNT];
} SETTINGS[] = {
    {"Blender", "tick View Layer > Passes > Denoising Data, and save as OpenEXR MultiLayer", {0}},
    {"Arnold", "add the AOV", {"denoise_albedo", "N", "Z"}},
    {"V-Ray", "add the render element", {"Diffuse Filter", "Bump Normals", "Z-Depth"}},
    {"pbrt", "use Film \"gbuffer\"", {0}},
    {"RenderMan", "add the channel", {"albedo", "Nworld", "z"}},
    {"Redshift", "add the AOV", {"Diffuse Filter", "Bump Normals", "Depth"}},
    {"Karma", "add the AOV", {"albedo", "N", "depth"}},
    {"LuxCore", "add the output", {"ALBEDO", "AVG_SHADING_NORMAL", "DEPTH"}},
    {"Corona",
     "add the render element",
     {"CShading_SourceColor", "CGeometry_NormalsShading", "CGeometry_WorldPosition"}},
    {"Unreal", "add the post-process material", {"BaseColor", "WorldNormal", "WorldDepth"}},
    {"Unity", "record the AOV", {"Albedo", "Normal", "Depth"}},
    {"Falcor", "capture the output", {"albedo", "guideNormal", "linearZ"}},
    {"Mitsuba", "give the aov integrator the AOV", {"albedo:albedo", "nn:sh_normal", "dd:depth"}},
};

/* The default filter gains 1.6 dB from albedo and 0.3 from normals, but under 0.05 from depth. */
static bool depth_matters(const Arguments *arguments)
{
    const char *filter = argument(arguments, "filter");
    return filter ? strcmp(filter, "auto") != 0
                  : argument(arguments, "preset") || argument(arguments, "weight-file");
}

static void append_setting(const struct Setting *setting, const bool *wanted, GString *text)
{
    const int count = wanted[ALBEDO] + wanted[NORMAL] + wanted[DEPTH];
    g_string_append_printf(text, "; or in %s, %s%s", setting->renderer, setting->action,
                           setting->names[0] && count > 1 ? "s" : "");
    for (int guide = 0, said = 0; setting->names[0] && guide < GUIDE_COUNT; guide++) {
        if (!wanted[guide])
            continue;
        said++;
        g_string_append_printf(text, "%s %s",
                               said == 1       ? ""
                               : said == count ? " and"
                                               : ",",
                               setting->names[guide]);
    }
}

void hint_at_guides(const Arguments *arguments, const lobecl_frame *frame)
{
    static const char *const ROLES[GUIDE_COUNT] = {"albedo", "normal", "depth"};
    const bool wanted[GUIDE_COUNT] = {!render_source(frame, "albedo"),
                                      !render_source(frame, "normal"),
                                      depth_matters(arguments) && !render_source(frame, "depth") &&
                                          !render_source(frame, "position")};
    if (!wanted[ALBEDO] && !wanted[NORMAL] && !wanted[DEPTH])
        return;
    GString *text = g_string_new("for more guides, give");
    for (int guide = 0; guide < GUIDE_COUNT; guide++)
        if (wanted[guide])
            g_string_append_printf(text, " --%s", ROLES[guide]);
    for (const struct Setting *row = SETTINGS; row < SETTINGS + COUNT_OF(SETTINGS); row++)
        if (g_strcmp0(row->renderer, lobecl_frame_describe(frame)->renderer) == 0)
            append_setting(row, wanted, text);
    hint_say(console_log, LOBECL_LOG_INFO, text);
}

void hint_say(lobecl_log_fn log, int32_t level, GString *text)
{
    for (char *letter = text->str; *letter; letter++)
        if (g_ascii_iscntrl(*letter))
            *letter = ' ';
    if (log)
        log(NULL, level, text->str);
    g_string_free(text, true);
}

static const char *without_view_layer(const lobecl_frame *frame, const char *name)
{
    const char *prefix = lobecl_frame_describe(frame)->view_layer;
    const bool has_it = prefix && g_str_has_prefix(name, prefix) && name[strlen(prefix)] == '.';
    return has_it ? name + strlen(prefix) + 1 : name;
}

void hint_at_passes(const lobecl_frame *frame, lobecl_log_fn log)
{
    static const char *const GUIDES[] = {"albedo",    "normal", "depth", "position",
                                         "roughness", "motion", NULL};
    const lobecl_pass_info *color = lobecl_frame_pass_at(frame, 0), *pass;
    const lobecl_frame_info *info = lobecl_frame_describe(frame);
    if (!lobecl_frame_pass_at(frame, 1))
        return;
    GString *text = g_string_new(NULL), *others = g_string_new(NULL);
    g_string_printf(text, "%s%spasses: color = %s", info->renderer ? info->renderer : "",
                    info->renderer ? " " : "", color->source);
    for (size_t i = 1; (pass = lobecl_frame_pass_at(frame, i)); i++) {
        /* The formulas of the light's parts would fill lines, but no other file goes unnamed. */
        if (g_strv_contains(GUIDES, pass->role) || strcmp(pass->path, color->path) != 0)
            g_string_append_printf(text, ", %s = %s", pass->role,
                                   without_view_layer(frame, pass->source));
        else
            g_string_append_printf(others, "%s%s", others->len ? ", " : "; also ", pass->role);
    }
    hint_say(log, LOBECL_LOG_INFO, g_string_append(text, others->str));
    g_string_free(others, true);
}

static GString *list_lights(const char *title, const lobecl_frame *frame)
{
    GString *text = g_string_new(title);
    const lobecl_light_info *light;
    for (size_t i = 0; (light = lobecl_frame_light_at(frame, i)); i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "",
                               without_view_layer(frame, light->layer));
    return text;
}

void hint_at_lights(const lobecl_frame *frame, lobecl_log_fn log)
{
    if (!lobecl_frame_light_at(frame, 0)) {
        GString *text = g_string_new(NULL);
        g_string_printf(text, "no layer of light is recognised beside %s: name them in --layers",
                        render_source(frame, "color"));
        hint_say(log, LOBECL_LOG_WARNING, text);
        return;
    }
    hint_say(log, LOBECL_LOG_INFO, list_lights("layers: ", frame));
}

void hint_at_copied_lights(const void *bytes, size_t size, lobecl_log_fn log)
{
    /* A frame of its own, since lights that are added to one are also written. */
    lobecl_frame *frame;
    if (lobecl_frame_open_memory("", bytes, size, NULL, NULL, &frame) == LOBECL_OK &&
        lobecl_frame_add_light(frame, NULL) == LOBECL_OK && lobecl_frame_light_at(frame, 0))
        hint_say(log, LOBECL_LOG_INFO,
                 list_lights("without --layers all, these keep their noise: ", frame));
    lobecl_frame_close(frame);
}

static bool is_settled(const Arguments *arguments, const char *flag, const char *role)
{
    return argument(arguments, flag) && strstr(argument(arguments, flag), role);
}

/* As those of depth buffers and remapped passes do, and those of few scenes. */
static bool depths_are_fractions(lobecl_frame *frame)
{
    const float *depths;
    lobecl_layout layout;
    if (lobecl_frame_read(frame, "depth", &depths, &layout) != LOBECL_OK)
        return false;
    const float background = 65504;
    bool has_surface = false;
    for (size_t i = 0; i < (size_t)layout.width * layout.height; i++) {
        if (depths[i] < -1 || (depths[i] > 1 && depths[i] < background))
            return false;
        has_surface |= depths[i] > 0 && depths[i] < 1;
    }
    return has_surface;
}

static void ask(lobecl_log_fn log, const char *question)
{
    hint_say(log, LOBECL_LOG_INFO, g_string_new(question));
}

void hint_at_encodings(const Arguments *arguments, lobecl_frame *frame, lobecl_log_fn log)
{
    const lobecl_pass_info *albedo = render_pass(frame, "albedo");
    const lobecl_pass_info *depth = depth_matters(arguments) ? render_pass(frame, "depth") : NULL;
    if (albedo && strcmp(albedo->curve, "srgb") == 0 &&
        !is_settled(arguments, "input-curve", "albedo="))
        ask(log, "the albedo is taken to be sRGB; if it is not, give --input-curve albedo=linear");
    if (depth && strcmp(depth->encoding, "ray") == 0 && !lobecl_frame_camera(frame))
        ask(log,
            "the depth holds ray lengths, in which planes look curved: give --fov or --camera");
    if (depth && strcmp(depth->encoding, "planar") == 0 &&
        !is_settled(arguments, "input-encoding", "depth=") && depths_are_fractions(frame))
        ask(log, "the depth lies within 0 to 1; if it is no distance, give --input-encoding "
                 "depth=inverted, ndc or reversed-ndc");
}
