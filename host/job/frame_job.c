#include "job/frame_job.h"

#include "io/passes/denoised.h"
#include "io/passes/lights.h"
#include "io/passes/load.h"
#include "io/passes/results.h"
#include "io/passes/write.h"
#include "job/hidden.h"
#include "job/hints.h"
#include "job/mix.h"
#include "job/open.h"
#include "job/options.h"
#include "job/outputs.h"
#include "job/view_transform.h"

#include <math.h>
#include <string.h>

static void name_file(const char *pattern, int number, char path[PATH_BYTES])
{
    if (pattern && number >= 0)
        lcl_path_fill_number(pattern, number, path);
    else
        g_strlcpy(path, pattern ? pattern : "", PATH_BYTES);
}

void lcl_frame_paths(const lobecl_job *job, const char *input, const char *output, int number,
                     FramePaths *paths)
{
    name_file(input, number, paths->input);
    name_file(output, number, paths->output);
    const char *map = lcl_option(job, "weight-map");
    name_file(map ? map : lcl_option(job, "reshade-mask"), number, paths->map);
}

bool lcl_frame_is_skipped(const lobecl_job *job, const FramePaths *paths)
{
    if (lcl_option(job, "skip-existing") && lcl_path_has_contents(paths->output) &&
        (!paths->map[0] || lcl_path_has_contents(paths->map)))
        return true;
    lcl_output_announce(job, paths->output);
    if (paths->map[0])
        lcl_output_announce(job, paths->map);
    return false;
}

static lobecl_status check_outputs(const lobecl_job *job, const FramePaths *paths)
{
    const char *input = paths->input;
    TRY(lcl_output_check(job, paths->output, &input, 1));
    if (!lcl_option(job, "weight-map"))
        return LOBECL_OK;
    TRY(lcl_output_check(job, paths->map, &input, 1));
    if (lcl_paths_are_same(paths->map, paths->output))
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s is named as both the output and the weight map",
                    paths->output);
    return LOBECL_OK;
}

static lobecl_status add_beauty(FrameJob *own, OpenOptions options)
{
    options.setup.origin = own->count ? own->beauties->frame : NULL;
    lobecl_frame *frame = NULL;
    const lobecl_status status = lcl_job_open(own->job, own->paths.input, &options, &frame);
    /* FILE:LAYER may name a colour that only one eye has. */
    if (status != LOBECL_OK || (options.eye && g_strcmp0(options.eye, frame->info.eye) != 0)) {
        lobecl_frame_close(frame);
        return status;
    }
    const char *view_layer = options.color ? options.color : frame->info.view_layer;
    const char *eye = frame->info.eye;
    own->beauties = g_renew(Beauty, own->beauties, own->count + 1);
    own->beauties[own->count++] = (Beauty){
        .frame = frame,
        .name = g_strconcat(view_layer ? view_layer : "", view_layer && eye ? "." : "", eye, NULL)};
    if (own->count == 1)
        TRY(lcl_choice_check(own->choice, frame));
    TRY(lobecl_frame_check_color(frame));
    if (own->is_neighbour)
        return LOBECL_OK;
    /* Passes that were found, or that have # in their names, are known only now. */
    TRY(lcl_output_check_passes(frame, own->number, own->paths.output));
    return lcl_output_check_passes(frame, own->number, own->paths.map);
}

static lobecl_status add_every_eye(FrameJob *own, OpenOptions options)
{
    TRY(add_beauty(own, options));
    const lobecl_frame *first = own->beauties[own->count - 1].frame;
    if (!first->info.eye || !options.opens_every_eye)
        return LOBECL_OK;
    for (size_t i = 0; (options.eye = lobecl_frame_eye_at(first, i)); i++)
        if (strcmp(options.eye, first->info.eye) != 0)
            TRY(add_beauty(own, options));
    return LOBECL_OK;
}

/* Some files have a part for each render, with the same names for the channels of each. */
static lobecl_status add_other_parts(FrameJob *own, OpenOptions options)
{
    const lobecl_frame *first = own->beauties->frame;
    const FileLayers *layers = &first->inputs->layers;
    const Recognition *found = &first->inputs->found;
    for (int i = 0; i < layers->count; i++) {
        options.color = layers->items[i].plain_name;
        if (layers->items[i].part != first->color_part && layers->items[i].whole.count &&
            !lcl_frame_view_layer(first, lcl_span(options.color)) &&
            lcl_layer_has_own_guides(layers, found, i) && lcl_layer_holds_picture(layers, found, i))
            TRY(add_every_eye(own, options));
    }
    return LOBECL_OK;
}

static lobecl_status open_beauties(FrameJob *own)
{
    const bool keeps_passes = lcl_option(own->job, "keep-passes");
    const char *view_layer = lcl_choice_view_layer(own->job, own->choice, own->number);
    OpenOptions options = {.setup = {own->log, own->resources, NULL},
                           .number = own->number,
                           .view_layer = view_layer,
                           .opens_every_view_layer = keeps_passes && !view_layer &&
                                                     !lcl_layer_path(own->paths.input).layer,
                           .opens_every_eye = lcl_path_ends_in(own->paths.output, ".exr"),
                           .keeps_motion = lcl_option(own->job, "temporal"),
                           .finds_passes = true};
    /* Frames draw on each other only if their passes have the same sample types. */
    options.setup.resources.allows_half = !options.keeps_motion;
    TRY(add_every_eye(own, options));
    const lobecl_frame *first = own->beauties->frame;
    if (keeps_passes && strcmp(first->info.format, "OpenEXR") != 0)
        return FAIL(LOBECL_ERROR_ARGUMENT, "--keep-passes needs an OpenEXR input, but %s is %s",
                    own->paths.input, first->info.format);
    if (!options.opens_every_view_layer)
        return LOBECL_OK;
    /* Files beside the input cannot be the passes of every view layer. */
    options.finds_passes = false;
    TRY(add_other_parts(own, options));
    if (!first->info.view_layer)
        return LOBECL_OK;
    for (size_t i = 0; (options.view_layer = lobecl_frame_view_layer_at(first, i)); i++) {
        if (strcmp(options.view_layer, first->info.view_layer) == 0)
            continue;
        /* Blender saves its compositor's finished picture as if it were a view layer. */
        if (strcmp(options.view_layer, "Composite") == 0)
            lcl_log(&own->log, LOBECL_LOG_WARNING,
                    "the Composite layer stays noisy, as it has no guides: composite again from "
                    "the result's view layers");
        else
            TRY(add_every_eye(own, options));
    }
    return LOBECL_OK;
}

/* Whether an option asks for what the renderer's own denoiser does not give. */
static bool wants_own_result(const lobecl_job *job)
{
    return lobecl_job_filter_name(job) || lcl_filter_option(job, "model") ||
           lcl_option(job, "layers") || lcl_option(job, "temporal") ||
           lcl_option(job, "weight-map") || lcl_mix_share(job) > 0;
}

/* Unless the user asks, Blender's own result is not overwritten. */
static lobecl_status spare_denoised(const lobecl_job *job, Beauty *beauty)
{
    lobecl_frame *frame = beauty->frame;
    const char *layer = NULL;
    if (lcl_option(job, "keep-passes"))
        TRY(lobecl_frame_find_denoised(frame, &layer));
    beauty->is_denoised = layer && !wants_own_result(job);
    if (beauty->is_denoised)
        lcl_log(&frame->log, LOBECL_LOG_WARNING,
                "%s is already denoised, and is kept: give --filter auto to replace it", layer);
    else if (layer)
        lcl_log(&frame->log, LOBECL_LOG_INFO,
                "%s is already denoised, and is replaced by the result from Noisy Image", layer);
    return LOBECL_OK;
}

static lobecl_status load_frames(const FrameJob *own, lobecl_frame *const *frames)
{
    const bool keeps_passes = lcl_option(own->job, "keep-passes");
    TRY(lcl_choose_lights(own->job, frames, own->count));
    for (size_t i = 0; i < own->count; i++) {
        if (lcl_layers_include_light(own->job))
            lcl_hint_lights(frames[i]);
        if (keeps_passes && !lcl_layer_path(own->paths.input).layer)
            lcl_frame_add_noisy_shadow_catcher(frames[i]);
        if (keeps_passes && !own->is_neighbour)
            TRY(lcl_frame_hold_result_parts(frames[i]));
    }
    if (keeps_passes && !lcl_option(own->job, "view-layer") &&
        !lcl_layer_path(own->paths.input).layer)
        lcl_hint_copied_pictures(frames, own->count);
    lcl_hidden_request(frames[0], own->paths.output);
    return lcl_frames_load(frames, own->count);
}

static lobecl_status read_frame(FrameJob *own)
{
    const lobecl_job *job = own->job;
    if (!own->is_neighbour)
        TRY(check_outputs(job, &own->paths));
    TRY(open_beauties(own));
    lobecl_frame **frames = g_new(lobecl_frame *, own->count);
    for (size_t i = 0; i < own->count; i++)
        frames[i] = own->beauties[i].frame;
    const lobecl_status status = load_frames(own, frames);
    g_free(frames);
    TRY(status);
    for (Beauty *beauty = own->beauties; beauty < own->beauties + own->count; beauty++) {
        TRY(spare_denoised(job, beauty));
        TRY(lcl_hidden_prepare(beauty));
        TRY(lcl_beauty_prepare(job, own->number, beauty == own->beauties && own->paths.map[0],
                               beauty));
        if (lcl_beauty_run_count(beauty))
            lcl_hint_passes(beauty->frame);
    }
    if (lcl_option(job, "keep-passes") && !lcl_layers_include_light(job))
        lcl_hint_copied_lights(own->beauties->frame);
    lcl_hint_encodings(job, own->beauties->frame);
    return LOBECL_OK;
}

int lcl_frame_job_run_count(const FrameJob *own)
{
    int count = 0;
    for (size_t i = 0; i < own->count; i++)
        count += lcl_beauty_run_count(&own->beauties[i]);
    return count;
}

static lobecl_status filter_frame(const FrameJob *own, Filters *filters, FilterCall call)
{
    lcl_filters_expect(filters, lcl_frame_job_run_count(own));
    for (size_t i = 0; i < own->count; i++)
        TRY(lcl_beauty_filter(&own->beauties[i], filters, call, own->number));
    return LOBECL_OK;
}

static void drop_inputs(const FrameJob *own)
{
    /* Mixing is left to the writer, so that no device waits for it. */
    if (lcl_mix_share(own->job) > 0)
        return;
    for (size_t i = 0; i < own->count; i++)
        lcl_beauty_drop_inputs(&own->beauties[i]);
}

/* A picture to look at is scaled to its largest weight; a file of floats holds the sums. */
static double weight_gain(const Image *weights, const char *path)
{
    if (!weights->data || !lcl_path_ends_in(path, ".png"))
        return 1;
    float largest = 1;
    for (size_t i = 0; i < (size_t)weights->width * (size_t)weights->height; i++)
        largest = fmaxf(largest, ((const float *)weights->data)[i]);
    return 1 / largest;
}

static lobecl_status write_with_layers(const FrameJob *own, Storage storage,
                                       const lobecl_image_file *map)
{
    lobecl_result *results = g_new(lobecl_result, own->count);
    for (size_t i = 0; i < own->count; i++) {
        const Beauty *beauty = &own->beauties[i];
        const float **lights = g_new(const float *, beauty->frame->light_count);
        for (size_t k = 0; k < beauty->frame->light_count; k++)
            lights[k] = (const float *)beauty->light_results[k].data;
        results[i] = (lobecl_result){beauty->frame, (const float *)beauty->result.data, lights};
    }
    const lobecl_status status =
        lcl_results_write(own->paths.output, results, own->count,
                          lcl_option(own->job, "keep-passes"), storage, map, map->data != NULL);
    for (size_t i = 0; i < own->count; i++)
        g_free((void *)results[i].lights);
    g_free(results);
    return status;
}

static lobecl_status write_frame(const FrameJob *own)
{
    const Beauty *first = own->beauties;
    const FramePaths *paths = &own->paths;
    if (!first->is_denoised && !lcl_pass_is_shadow_catcher(&first->frame->passes[ROLE_COLOR]))
        lcl_hint_guides(own->job, first->frame);
    TRY(lcl_output_make_folders(own->job, paths->output));
    if (first->weights.data)
        TRY(lcl_output_make_folders(own->job, paths->map));
    for (size_t i = 0; i < own->count; i++)
        lcl_mix_beauty(own->job, &own->beauties[i]);
    lcl_hidden_restore(first);
    Storage storage = lcl_output_storage(own->job);
    storage.threads = own->resources.threads;
    const lobecl_layout layout = lcl_image_layout(&first->result);
    const lobecl_layout map_layout = lcl_image_layout(&first->weights);
    const lobecl_image_file map = {paths->map, first->weights.data, &map_layout, first->frame,
                                   weight_gain(&first->weights, paths->map)};
    if (first->frame->light_count || own->count > 1 || lcl_option(own->job, "keep-passes"))
        return write_with_layers(own, storage, &map);
    const lobecl_image_file picture = {paths->output, first->result.data, &layout, first->frame,
                                       lcl_output_gain(own->job, paths->output)};
    const WriteOptions options = {.storage = storage, .view = lcl_view_of(own->job, paths->output)};
    return lcl_write_files(&picture, &options, &map, map.data != NULL);
}

static void release_frame(FrameJob *own)
{
    /* The first frame has the files that the others share, so it goes last. */
    while (own->count > 0)
        lcl_beauty_release(&own->beauties[--own->count]);
    g_clear_pointer(&own->beauties, g_free);
}

static lobecl_status make_first_filter(Filters *filters)
{
    lobecl_filter *first;
    return lcl_filters_get(filters, "", &first);
}

const FrameStages lcl_denoising_stages = {.begin = make_first_filter,
                                          .read = read_frame,
                                          .filter = filter_frame,
                                          .drop_inputs = drop_inputs,
                                          .write = write_frame,
                                          .release = release_frame};
