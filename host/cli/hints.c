#include "hints.h"

#include "console.h"
#include "render.h"

#include <stdio.h>
#include <string.h>

/* By lobecl_frame_info's name. Each setting gives albedo, normals and depth. */
static const struct {
    const char *renderer, *setting;
} SETTINGS[] = {
    {"Blender", "tick View Layer > Passes > Denoising Data, and save as OpenEXR MultiLayer"},
    {"Arnold", "add the AOVs denoise_albedo, N and Z"},
    {"V-Ray", "add the render elements Diffuse Filter, Bump Normals and Z-Depth"},
    {"pbrt", "use Film \"gbuffer\""},
    {"RenderMan", "add the channels albedo, Nworld and z"},
    {"Redshift", "add the AOVs Diffuse Filter, Bump Normals and Depth"},
    {"Karma", "add the AOVs albedo, N and depth"},
    {"LuxCore", "add the outputs ALBEDO, AVG_SHADING_NORMAL and DEPTH"},
    {"Unreal", "add Movie Render Queue materials for BaseColor, WorldNormal and WorldDepth"},
    {"Unity", "record the AOVs Albedo, Normal and Depth"},
    {"Falcor", "capture the outputs albedo, guideNormal and linearZ"},
    {"Mitsuba", "use the aov integrator with albedo:albedo,nn:sh_normal,dd:depth"},
};

void hint_at_guides(const lobecl_frame *frame)
{
    char flags[64];
    snprintf(flags, sizeof flags, "%s%s%s", render_source(frame, "albedo") ? "" : " --albedo",
             render_source(frame, "normal") ? "" : " --normal",
             render_source(frame, "depth") || render_source(frame, "position") ? "" : " --depth");
    if (!*flags)
        return;
    const char *renderer = lobecl_frame_describe(frame)->renderer;
    size_t row = 0;
    while (renderer && row < COUNT_OF(SETTINGS) && strcmp(SETTINGS[row].renderer, renderer) != 0)
        row++;
    row = row < COUNT_OF(SETTINGS) ? row : 0;
    char text[256];
    snprintf(text, sizeof text, "for more guides, give%s; or in %s, %s", flags,
             SETTINGS[row].renderer, SETTINGS[row].setting);
    console_log(NULL, LOBECL_LOG_INFO, text);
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

void hint_at_lights(const lobecl_frame *frame, lobecl_log_fn log)
{
    if (!lobecl_frame_light_at(frame, 0)) {
        GString *text = g_string_new(NULL);
        g_string_printf(text, "no layer of light is recognised beside %s: name them in --layers",
                        render_source(frame, "color"));
        hint_say(log, LOBECL_LOG_WARNING, text);
        return;
    }
    GString *text = g_string_new("layers: ");
    const lobecl_light_info *light;
    for (size_t i = 0; (light = lobecl_frame_light_at(frame, i)); i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "",
                               without_view_layer(frame, light->layer));
    hint_say(log, LOBECL_LOG_INFO, text);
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
    const lobecl_pass_info *depth = render_pass(frame, "depth");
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
