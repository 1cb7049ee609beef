#include "shot.h"

#include "catcher.h"
#include "hints.h"
#include "outputs.h"
#include "paths.h"
#include "render.h"
#include "view.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const Flag SHOT_FLAGS[] = {
    {"output", 'o', "FILE", "the clean picture: .exr, .tif, .pfm or .png"},
    EXPOSURE_FLAG,
    {"weight-map", 0, "FILE", "also write each pixel's total weight"},
    {"layers", 0, "all|NAME,...",
     "also filter these layers of light, and alpha, with the colour's weights"},
    {"keep-passes", 0, NULL, "write a copy of the input, with the results under their own names"},
    VIEW_LAYER_FLAG,
    {0},
};

struct Shot {
    const Arguments *arguments;
    char input[PATH_BYTES], output[PATH_BYTES], weight_map[PATH_BYTES];
    double exposure;
    char *bytes; /* of the main file, if writing will copy from it */
    size_t size;
    View *views;
    size_t view_count;
    float *weights; /* of the first view */
    lobecl_layout weights_layout;
};

static size_t pixel_count(const Shot *shot)
{
    return (size_t)shot->weights_layout.width * shot->weights_layout.height;
}

static void name_file(const char *pattern, long long number, char path[PATH_BYTES])
{
    if (pattern && number >= 0)
        path_fill_number(pattern, number, path);
    else
        snprintf(path, PATH_BYTES, "%s", pattern ? pattern : "");
}

bool shot_is_skipped(const Arguments *arguments, long long number)
{
    char output[PATH_BYTES], weight_map[PATH_BYTES];
    name_file(argument(arguments, "output"), number, output);
    name_file(argument(arguments, "weight-map"), number, weight_map);
    return argument(arguments, "skip-existing") && path_has_contents(output) &&
           (!weight_map[0] || path_has_contents(weight_map));
}

static bool check_outputs(Shot *shot)
{
    const Arguments *arguments = shot->arguments;
    const bool has_map = argument(arguments, "weight-map");
    if (!output_is_allowed(arguments, shot->input, shot->output) ||
        (has_map && !output_is_allowed(arguments, shot->input, shot->weight_map)) ||
        !output_exposure(arguments, shot->output, &shot->exposure))
        return false;
    if (has_map && paths_are_same(shot->weight_map, shot->output))
        return REFUSE("%s is named as both the output and the weight map", shot->output);
    const char *flag = argument(arguments, "keep-passes") ? "keep-passes"
                       : layers_include_light(arguments)  ? "layers"
                                                          : NULL;
    if (flag && !path_ends_in(shot->output, ".exr"))
        return REFUSE("--%s needs an .exr to hold the layers, not %s", flag, shot->output);
    return true;
}

/* Found passes, and those with # in their names, are known only once the frame is open. */
static bool spares_passes(const Shot *shot, const lobecl_frame *frame, long long number)
{
    return output_spares(frame, number, shot->output) &&
           output_spares(frame, number, shot->weight_map);
}

/* Leaves `bytes` NULL if the file cannot be read: opening it then says why. */
static void hold_input(Shot *shot)
{
    gsize size = 0;
    g_file_get_contents(place_parse(shot->input).file, &shot->bytes, &size, NULL);
    shot->size = size;
}

static bool add_view(Shot *shot, const Opening *opening)
{
    shot->views = g_renew(View, shot->views, shot->view_count + 1);
    View *view = &shot->views[shot->view_count++];
    *view = (View){0};
    if (!render_open_as(shot->arguments, shot->input, opening, &view->frame))
        return false;
    const lobecl_frame_info *info = lobecl_frame_describe(view->frame);
    view->name = g_strconcat(info->view_layer ? info->view_layer : "",
                             info->view_layer && info->eye ? "." : "", info->eye, NULL);
    /* FILE:LAYER may name a colour that only one eye has. */
    if (opening->eye && g_strcmp0(opening->eye, info->eye) != 0) {
        view_release(&shot->views[--shot->view_count]);
        return true;
    }
    return succeeded(lobecl_frame_check_color(view->frame)) &&
           spares_passes(shot, view->frame, opening->number);
}

/* Adds the other eyes of the view that was added last. */
static bool add_other_eyes(Shot *shot, Opening opening)
{
    const lobecl_frame *first = shot->views[shot->view_count - 1].frame;
    const char *own = lobecl_frame_describe(first)->eye;
    if (!own || !opening.opens_every_eye)
        return true;
    for (size_t i = 0; (opening.eye = lobecl_frame_eye_at(first, i)); i++)
        if (strcmp(opening.eye, own) != 0 && !add_view(shot, &opening))
            return false;
    return true;
}

static bool add_other_view_layers(Shot *shot, Opening opening)
{
    const lobecl_frame *first = shot->views->frame;
    const char *own = lobecl_frame_describe(first)->view_layer;
    /* Files beside the input cannot be the passes of every view layer. */
    opening.finds_passes = false;
    for (size_t i = 0; own && (opening.view_layer = lobecl_frame_view_layer_at(first, i)); i++) {
        if (strcmp(opening.view_layer, own) == 0)
            continue;
        /* Blender saves its compositor's finished picture as if it were a view layer. */
        if (strcmp(opening.view_layer, "Composite") == 0)
            hint_say(opening.log, LOBECL_LOG_WARNING,
                     g_string_new("the Composite layer stays noisy, as it has no guides: "
                                  "composite again from the result's view layers"));
        else if (!add_view(shot, &opening) || !add_other_eyes(shot, opening))
            return false;
    }
    return true;
}

static bool open_views(Shot *shot, long long number, lobecl_log_fn log)
{
    const Arguments *arguments = shot->arguments;
    const bool keeps_passes = argument(arguments, "keep-passes");
    if (keeps_passes)
        hold_input(shot);
    Opening opening = {.log = log,
                       .number = number,
                       .view_layer = argument(arguments, "view-layer"),
                       .opens_every_eye = path_ends_in(shot->output, ".exr"),
                       .finds_passes = true,
                       .bytes = shot->bytes,
                       .size = shot->size};
    opening.opens_every_view_layer =
        keeps_passes && !opening.view_layer && !place_parse(shot->input).layer;
    if (!add_view(shot, &opening))
        return false;
    const lobecl_frame_info *info = lobecl_frame_describe(shot->views->frame);
    if (keeps_passes && strcmp(info->format, "OpenEXR") != 0)
        return REFUSE("--keep-passes needs an OpenEXR input, but %s is %s", shot->input,
                      info->format);
    return add_other_eyes(shot, opening) &&
           (!opening.opens_every_view_layer || add_other_view_layers(shot, opening));
}

/* Whether a flag asks for what the renderer's own denoiser does not give. */
static bool wants_own_result(const Arguments *arguments)
{
    static const char *const FLAGS[] = {"filter", "preset",   "model",     "weight-file",
                                        "layers", "temporal", "weight-map"};
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++)
        if (argument(arguments, FLAGS[i]))
            return true;
    return false;
}

/* Blender denoises with a much larger network, so its result is not overwritten unasked. */
static bool spare_denoised(const Arguments *arguments, View *view, lobecl_log_fn log)
{
    const char *layer = NULL;
    if (argument(arguments, "keep-passes") &&
        !succeeded(lobecl_frame_find_denoised(view->frame, &layer)))
        return false;
    if (!layer)
        return true;
    view->is_finished = !wants_own_result(arguments);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s is already denoised, and is %s", layer,
                    view->is_finished ? "kept: give --filter auto to replace it"
                                      : "replaced by the result from Noisy Image");
    hint_say(log, view->is_finished ? LOBECL_LOG_WARNING : LOBECL_LOG_INFO, text);
    return !view->is_finished || succeeded(lobecl_frame_assign(view->frame, "color", NULL, layer));
}

/* Adds a view for the Shadow Catcher pass of each view that has a noisy one. */
static bool add_catchers(Shot *shot, long long number, lobecl_log_fn log)
{
    if (!shot->bytes || place_parse(shot->input).layer)
        return true;
    for (size_t i = 0, count = shot->view_count; i < count; i++) {
        if (!catcher_is_noisy(shot->views[i].frame))
            continue;
        const lobecl_frame_info *info = lobecl_frame_describe(shot->views[i].frame);
        const Opening opening = {.number = number,
                                 .view_layer = info->view_layer,
                                 .eye = info->eye,
                                 .opens_every_view_layer = true,
                                 .opens_every_eye = true,
                                 .bytes = shot->bytes,
                                 .size = shot->size};
        if (!add_view(shot, &opening))
            return false;
        View *view = &shot->views[shot->view_count - 1];
        g_free(view->name);
        view->name = g_strconcat(shot->views[i].name, "." CATCHER_LAYER, NULL);
        /* A new colour drops the old one's recognised parts, but not those that flags gave. */
        if (!succeeded(lobecl_frame_assign(view->frame, "color", NULL, CATCHER_LAYER)) ||
            !succeeded(lobecl_frame_assign(view->frame, "diffuse", NULL, NULL)) ||
            !succeeded(lobecl_frame_assign(view->frame, "emission", NULL, NULL)) ||
            !succeeded(lobecl_frame_assign(view->frame, "variance", NULL, NULL)) ||
            !view_read(shot->arguments, number, view))
            return false;
        GString *text = g_string_new(view->name);
        hint_say(log, LOBECL_LOG_INFO, g_string_append(text, " is filtered by itself"));
    }
    return true;
}

static bool read_views(Shot *shot, long long number, lobecl_log_fn log)
{
    if (!views_choose_lights(shot->arguments, shot->views, shot->view_count))
        return false;
    for (View *view = shot->views; view < shot->views + shot->view_count; view++) {
        if (!spare_denoised(shot->arguments, view, log) ||
            !view_read(shot->arguments, number, view))
            return false;
        if (view->is_finished)
            continue;
        hint_at_passes(view->frame, log);
        if (layers_include_light(shot->arguments))
            hint_at_lights(view->frame, log);
    }
    if (shot->bytes && !layers_include_light(shot->arguments))
        hint_at_copied_lights(shot->bytes, shot->size, log);
    hint_at_encodings(shot->arguments, shot->views->frame, log);
    shot->weights_layout =
        lobecl_packed_layout(shot->views->layout.width, shot->views->layout.height, 1);
    if (!argument(shot->arguments, "weight-map"))
        return true;
    shot->weights = calloc(pixel_count(shot), sizeof(float));
    return shot->weights || REFUSE("out of memory");
}

bool shot_read(const Arguments *arguments, long long number, lobecl_log_fn log, Shot **out)
{
    Shot *shot = *out = calloc(1, sizeof *shot);
    if (!shot)
        return REFUSE("out of memory");
    shot->arguments = arguments;
    name_file(operand(arguments, 0), number, shot->input);
    name_file(argument(arguments, "output"), number, shot->output);
    name_file(argument(arguments, "weight-map"), number, shot->weight_map);
    return check_outputs(shot) && open_views(shot, number, log) && read_views(shot, number, log) &&
           add_catchers(shot, number, log);
}

void shot_free(Shot *shot)
{
    if (!shot)
        return;
    for (size_t i = 0; i < shot->view_count; i++)
        view_release(&shot->views[i]);
    g_free(shot->views);
    g_free(shot->bytes);
    free(shot->weights);
    free(shot);
}

/* Among those that need filtering; NULL past the last. */
static const View *view_to_filter(const Shot *shot, size_t index)
{
    for (const View *view = shot->views; view < shot->views + shot->view_count; view++)
        if (!view->is_finished && index-- == 0)
            return view;
    return NULL;
}

size_t shot_view_count(const Shot *shot)
{
    size_t count = 0;
    while (view_to_filter(shot, count))
        count++;
    return count;
}

const char *shot_view_name(const Shot *shot, size_t view)
{
    return view_to_filter(shot, view)->name;
}

bool shot_bind(const Shot *shot, size_t view, lobecl_filter *filter)
{
    return view_bind(shot->arguments, view_to_filter(shot, view), filter) &&
           succeeded(lobecl_filter_output(filter, "weight", view ? NULL : shot->weights,
                                          &shot->weights_layout));
}

/* A picture to look at is scaled to its largest weight; a file of floats holds the sums. */
static double weight_gain(const Shot *shot)
{
    if (!shot->weights || !path_ends_in(shot->weight_map, ".png"))
        return 1;
    float largest = 1;
    for (size_t i = 0; i < pixel_count(shot); i++)
        largest = fmaxf(largest, shot->weights[i]);
    return 1 / largest;
}

static bool write_with_layers(const Shot *shot, const lobecl_image_file *map)
{
    lobecl_result *results = g_new(lobecl_result, shot->view_count);
    for (size_t i = 0; i < shot->view_count; i++) {
        const View *view = &shot->views[i];
        results[i] = (lobecl_result){view->frame, view->clean, (const float *const *)view->lights};
    }
    const uint32_t flags = argument(shot->arguments, "keep-passes") ? LOBECL_KEEP_PASSES : 0;
    const bool done = succeeded(lobecl_results_write(shot->output, results, shot->view_count, flags,
                                                     map, shot->weights ? 1 : 0));
    g_free(results);
    return done;
}

bool shot_write(const Shot *shot)
{
    const View *first = shot->views;
    if (!first->is_finished && !first->white)
        hint_at_guides(shot->arguments, first->frame);
    const lobecl_image_file files[] = {
        {shot->output, first->clean, &first->layout, first->frame, shot->exposure},
        {shot->weight_map, shot->weights, &shot->weights_layout, first->frame, weight_gain(shot)},
    };
    if (first->light_count || shot->view_count > 1 || argument(shot->arguments, "keep-passes"))
        return write_with_layers(shot, &files[1]);
    return succeeded(lobecl_image_write_all(files, shot->weights ? 2 : 1));
}
