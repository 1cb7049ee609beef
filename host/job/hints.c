#include "job/hints.h"

#include "io/passes/lights.h"
#include "job/options.h"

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
static bool depth_matters(const lobecl_job *job)
{
    const char *filter = lobecl_job_filter_name(job);
    return filter && strcmp(filter, "auto") != 0;
}

/* Takes the text. */
static void say(const lobecl_frame *frame, GString *text)
{
    lcl_log(&frame->log, LOBECL_LOG_INFO, "%s", text->str);
    g_string_free(text, true);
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

void lcl_hint_guides(const lobecl_job *job, const lobecl_frame *frame)
{
    static const char *const ROLES[GUIDE_COUNT] = {"albedo", "normal", "depth"};
    const Pass *passes = frame->passes;
    const bool wanted[GUIDE_COUNT] = {!passes[ROLE_ALBEDO].input, !passes[ROLE_NORMAL].input,
                                      depth_matters(job) && !passes[ROLE_DEPTH].input &&
                                          !passes[ROLE_POSITION].input};
    if (!wanted[ALBEDO] && !wanted[NORMAL] && !wanted[DEPTH])
        return;
    GString *text = g_string_new("for more guides, give");
    for (int guide = 0; guide < GUIDE_COUNT; guide++)
        if (wanted[guide])
            g_string_append_printf(text, " --%s", ROLES[guide]);
    for (const struct Setting *row = SETTINGS; row < SETTINGS + COUNT_OF(SETTINGS); row++)
        if (g_strcmp0(row->renderer, frame->info.renderer) == 0)
            append_setting(row, wanted, text);
    say(frame, text);
}

void lcl_hint_view_layer(const lobecl_frame *frame)
{
    if (!frame->info.view_layer || frame->view_layer_count < 2)
        return;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s: using view layer '%s' (of ", frame->inputs->file->source.name,
                    frame->info.view_layer);
    for (size_t i = 0; i < frame->view_layer_count; i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "", frame->view_layers[i]);
    say(frame, g_string_append_c(text, ')'));
}

static const char *without_view_layer(const lobecl_frame *frame, const char *name)
{
    const char *prefix = frame->info.view_layer;
    const bool has_it = prefix && g_str_has_prefix(name, prefix) && name[strlen(prefix)] == '.';
    return has_it ? name + strlen(prefix) + 1 : name;
}

void lcl_hint_passes(const lobecl_frame *frame)
{
    static const char *const GUIDES[] = {"albedo",    "normal", "depth", "position",
                                         "roughness", "motion", NULL};
    const lobecl_pass_info *color = lobecl_frame_pass_at(frame, 0), *pass;
    const char *renderer = frame->info.renderer;
    for (size_t i = 0; i < frame->light_count; i++)
        if (lcl_pass_is_shadow_catcher(&frame->lights[i]->product))
            lcl_log(&frame->log, LOBECL_LOG_INFO, "%s is filtered by itself",
                    frame->lights[i]->info.layer);
    if (!lobecl_frame_pass_at(frame, 1))
        return;
    GString *text = g_string_new(NULL), *others = g_string_new(NULL);
    g_string_printf(text, "%s%spasses: color = %s", renderer ? renderer : "", renderer ? " " : "",
                    color->source);
    for (size_t i = 1; (pass = lobecl_frame_pass_at(frame, i)); i++) {
        /* The formulas of the light's parts would fill lines, but no other file goes unnamed. */
        if (g_strv_contains(GUIDES, pass->role) || strcmp(pass->path, color->path) != 0)
            g_string_append_printf(text, ", %s = %s", pass->role,
                                   without_view_layer(frame, pass->source));
        else
            g_string_append_printf(others, "%s%s", others->len ? ", " : "; also ", pass->role);
    }
    say(frame, g_string_append(text, others->str));
    g_string_free(others, true);
}

typedef struct LayerList {
    const lobecl_frame *frame;
    GString *text;
    int count;
} LayerList;

static void list_layer(void *user, const char *layer)
{
    LayerList *list = user;
    g_string_append_printf(list->text, "%s%s", list->count++ ? ", " : "",
                           without_view_layer(list->frame, layer));
}

void lcl_hint_lights(const lobecl_frame *frame)
{
    if (!frame->light_count) {
        lcl_log(&frame->log, LOBECL_LOG_WARNING,
                "no layer of light is recognised beside %s: name them in --layers",
                frame->passes[ROLE_COLOR].source);
        return;
    }
    LayerList list = {frame, g_string_new("layers: "), 0};
    for (size_t i = 0; i < frame->light_count; i++)
        list_layer(&list, frame->lights[i]->info.layer);
    say(frame, list.text);
}

void lcl_hint_copied_lights(const lobecl_frame *frame)
{
    LayerList list = {frame, g_string_new("without --layers all, these keep their noise: "), 0};
    lcl_frame_visit_light_layers(frame, list_layer, &list);
    if (list.count)
        say(frame, list.text);
    else
        g_string_free(list.text, true);
}

static bool is_used(lobecl_frame *const *frames, size_t count, int layer)
{
    const Pass *pass;
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; (pass = lcl_frame_pass(frames[i], k)); k++)
            for (int t = 0; pass->input == frames[i]->inputs && t < pass->formula.term_count; t++)
                if (pass->formula.terms[t].layer.layer == layer)
                    return true;
    return false;
}

/* As a whole picture is called, or an eye in a file that does not declare its eyes. */
static bool has_name_of_beauty(const lobecl_frame *frame, const FileLayer *layer)
{
    return !lcl_frame_view_layer(frame, layer_prefix(layer)) &&
           lcl_name_in(layer_own_name(layer),
                       "|RGBA|RGB|beauty|image|left|right|RGBA left|RGBA right");
}

void lcl_hint_copied_pictures(lobecl_frame *const *frames, size_t count)
{
    const lobecl_frame *first = frames[0];
    const Recognition *found = &first->inputs->found;
    FileLayers layers = first->inputs->layers;
    GString *text = g_string_new(NULL);
    bool has_beauty = false;
    for (int i = 0; i < layers.count; i++) {
        const FileLayer *layer = &layers.items[i];
        const bool is_beauty = has_name_of_beauty(first, layer);
        layers.eye = layer->eye;
        if (layer->whole.count < 3 || g_ascii_toupper(layer->channels[0]) != 'R' ||
            (!is_beauty && lcl_layer_kind_is_known(found->renderer, layer_own_name(layer))) ||
            !lcl_layer_holds_picture(&layers, found, i) || is_used(frames, count, i))
            continue;
        has_beauty |= is_beauty;
        g_string_append_printf(text, "%s%s", text->len ? ", " : "",
                               layer->name[0] ? layer->name : layer->channels);
    }
    if (text->len)
        lcl_log(&first->log, has_beauty ? LOBECL_LOG_WARNING : LOBECL_LOG_INFO,
                "these are copied with any noise that they have: %s (FILE:LAYER filters one)",
                text->str);
    g_string_free(text, true);
}

static bool is_settled(const lobecl_job *job, const char *key, const char *role)
{
    return lcl_option(job, key) && strstr(lcl_option(job, key), role);
}

/* As those of depth buffers and remapped passes are, and those of few scenes. */
static bool depths_are_fractions(const Image *depths)
{
    const float background = 65504;
    bool has_surface = false;
    for (int y = 0; y < depths->height; y++) {
        for (int x = 0; x < depths->width; x++) {
            const float depth = lcl_image_sample(depths, x, y, 0);
            if (depth < -1 || (depth > 1 && depth < background))
                return false;
            has_surface |= depth > 0 && depth < 1;
        }
    }
    return has_surface;
}

void lcl_hint_encodings(const lobecl_job *job, const lobecl_frame *frame)
{
    const Pass *albedo = &frame->passes[ROLE_ALBEDO], *depth = &frame->passes[ROLE_DEPTH];
    if (albedo->formula.srgb && !is_settled(job, "input-curve", "albedo="))
        lcl_log(&frame->log, LOBECL_LOG_INFO,
                "the albedo is taken to be sRGB; if it is not, give --input-curve albedo=linear");
    if (!depth->input || !depth_matters(job))
        return;
    if (depth->formula.encoding == RAY_LENGTH && !lobecl_frame_camera(frame))
        lcl_log(&frame->log, LOBECL_LOG_INFO,
                "the depth holds ray lengths, in which planes look curved: give --fov or --camera");
    if (depth->formula.encoding == AS_IS && !is_settled(job, "input-encoding", "depth=") &&
        depths_are_fractions(&depth->image))
        lcl_log(&frame->log, LOBECL_LOG_INFO,
                "the depth lies within 0 to 1; if it is no distance, give --input-encoding "
                "depth=inverted, ndc or reversed-ndc");
}
