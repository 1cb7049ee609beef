#include "io/passes/results.h"

#include "io/codecs/format.h"
#include "io/codecs/rows.h"
#include "io/passes/denoised.h"
#include "io/passes/load.h"
#include "io/passes/tints.h"
#include "io/passes/write.h"

#include <string.h>

static const Selection *layer_of(const Pass *pass)
{
    return &pass->formula.terms[0].layer;
}

static size_t color_channels(const lobecl_result *result)
{
    const Formula *color = &result->frame->passes[ROLE_COLOR].formula;
    return result->color ? (size_t)lcl_formula_channels(color, ROLE_COLOR) : 0;
}

/* A pixel is the colour, each light, then the tints of those lights that have one. */
static void fill_pixels(const ChannelSet *set, int y, bool keeps_tints, float *row)
{
    const lobecl_result *result = set->context;
    const lobecl_frame *frame = result->frame;
    const size_t width = frame->info.width, channels = color_channels(result);
    if (!frame->light_count) {
        memcpy(row, result->color + (size_t)y * width * channels, width * channels * sizeof *row);
        return;
    }
    const size_t emission = lcl_emission_light(frame);
    for (size_t x = 0; x < width; x++) {
        for (size_t c = 0; c < channels; c++)
            *row++ = result->color[((size_t)y * width + x) * channels + c];
        row = lcl_divide_lights(result, emission, keeps_tints, (int)x, y, row);
    }
}

static void fill_row(const ChannelSet *set, int y, float *row)
{
    fill_pixels(set, y, false, row);
}

/* The pass's three values start at `first` in each pixel of the row. */
static void restore_curve(const ChannelSet *set, const Pass *pass, size_t first, float *row)
{
    if (!pass->heeds_tags)
        return;
    const ColorSpace *space = lcl_pass_space(pass);
    const bool has_alpha = color_channels(set->context) == 4 && layer_of(pass)->alpha != NO_CHANNEL;
    for (int x = 0; x < set->data.width; x++, row += set->count) {
        const float alpha = has_alpha && row[3] > 0 ? row[3] : 1;
        for (int c = 0; c < 3; c++)
            row[first + c] = alpha * lcl_space_encode(space, c, row[first + c] / alpha);
    }
}

/* A copy of the input keeps its tags, so the results get back any curve that those name. */
static void fill_kept_row(const ChannelSet *set, int y, float *row)
{
    const lobecl_result *result = set->context;
    const lobecl_frame *frame = result->frame;
    const size_t channels = color_channels(result);
    fill_pixels(set, y, true, row);
    if (channels)
        restore_curve(set, &frame->passes[ROLE_COLOR], 0, row);
    for (size_t i = 0; i < frame->light_count; i++)
        restore_curve(set, &frame->lights[i]->product, channels + 3 * i, row);
}

/* Three channels under the layer's names. A layer of fewer values leaves some unused. */
static void add_layer(ChannelSet *set, const Input *input, const Selection *layer, bool replaces)
{
    for (int c = 0; c < 3; c++) {
        const int channel = c < layer->count ? layer->values[c] : NO_CHANNEL;
        const char *name = channel == NO_CHANNEL ? NULL : input->file->channels[channel].plain_name;
        const char *own = input->layers.items[layer->layer].plain_name;
        /* A part may give its name to channels that have none of their own. */
        const bool is_bare = name && !strchr(name, '.') && own[0] && strcmp(name, own) != 0;
        lcl_channel_set_add(set, is_bare ? own : NULL, name, replaces ? channel : NO_CHANNEL);
    }
}

static void list_channels(const lobecl_result *result, bool keeps_passes, ChannelSet *set)
{
    const lobecl_frame *frame = result->frame;
    const Selection beauty = lcl_frame_result_layer(frame);
    *set = (ChannelSet){.data = frame->info.windows.data,
                        .fill = keeps_passes ? fill_kept_row : fill_row,
                        .context = result};
    for (int c = 0; c < (int)color_channels(result); c++) {
        const int channel = c == 3             ? beauty.alpha
                            : c < beauty.count ? beauty.values[c]
                                               : NO_CHANNEL;
        lcl_channel_set_add(set, NULL, (char[]){"RGBA"[c], '\0'},
                            keeps_passes ? channel : NO_CHANNEL);
    }
    for (size_t i = 0; i < frame->light_count; i++)
        add_layer(set, frame->inputs, layer_of(&frame->lights[i]->product), keeps_passes);
    for (size_t i = 0; i < frame->light_count; i++)
        if (frame->lights[i]->tint.input)
            add_layer(set, frame->inputs, layer_of(&frame->lights[i]->tint), false);
}

static lobecl_status check_kept(const lobecl_frame *frame, const lobecl_frame *first)
{
    const ImageFile *file = frame->inputs->file, *kept = first->inputs->file;
    if (file->format->write != lcl_exr_write || frame->passes[ROLE_COLOR].input != frame->inputs)
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "%s: passes can be kept only from an OpenEXR file that holds the colour",
                    file->source.name);
    if (file->source.size != kept->source.size || file->channel_count != kept->channel_count)
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s and %s are not one file", file->source.name,
                    kept->source.name);
    const Selection beauty = lcl_frame_result_layer(frame);
    if (!beauty.count || lcl_layer_holds_integers(&frame->inputs->layers.items[beauty.layer]))
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s: the colour's channels cannot hold a result",
                    file->source.name);
    return LOBECL_OK;
}

lobecl_status lcl_frame_hold_result_parts(lobecl_frame *frame)
{
    TRY(check_kept(frame, frame));
    const Input *input = frame->inputs;
    for (size_t i = 0; i <= frame->light_count; i++) {
        const int layer = i ? layer_of(&frame->lights[i - 1]->product)->layer
                            : lcl_frame_result_layer(frame).layer;
        TRY(lcl_part_hold(input->file, input->layers.items[layer].part, NULL,
                          frame->resources.threads));
    }
    return LOBECL_OK;
}

static lobecl_status describe_result(const lobecl_result *result, const lobecl_frame *first,
                                     bool keeps_passes, ChannelSet *set)
{
    lobecl_frame *frame = result->frame;
    for (size_t i = 0; i < frame->light_count; i++)
        TRY(lcl_pass_load(frame, &frame->lights[i]->tint));
    if (keeps_passes)
        TRY(check_kept(frame, first));
    list_channels(result, keeps_passes, set);
    return LOBECL_OK;
}

lobecl_status lcl_results_write(const char *path, const lobecl_result *results, size_t count,
                                bool keeps_passes, Storage storage, const lobecl_image_file *others,
                                size_t other_count)
{
    const lobecl_frame *first = results->frame;
    ChannelSet *sets = g_new0(ChannelSet, count);
    lobecl_status status = LOBECL_OK;
    for (size_t i = 0; i < count && status == LOBECL_OK; i++) {
        status = describe_result(&results[i], first, keeps_passes, &sets[i]);
        sets[i].eye = !keeps_passes && count > 1 ? results[i].frame->info.eye : NULL;
        /* A caller may have opened each eye from another file. */
        const lobecl_frame *own = results[i].frame;
        const bool shares_file =
            !strcmp(own->color_file->source.name, first->color_file->source.name) &&
            own->color_part < first->color_file->part_count;
        sets[i].like_part = shares_file ? own->color_part : first->color_part;
    }
    const WriteOptions options = {.sets = sets,
                                  .set_count = count,
                                  .kept = keeps_passes ? first->inputs->file : NULL,
                                  .storage = storage};
    if (status == LOBECL_OK)
        status = lcl_write_files(&(lobecl_image_file){.path = path, .like = first, .gain = 1},
                                 &options, others, other_count);
    for (size_t i = 0; i < count; i++)
        lcl_channel_set_free(&sets[i]);
    g_free(sets);
    return status;
}

static lobecl_status check_result(const lobecl_result *result)
{
    const lobecl_frame *frame = result->frame;
    if (!frame || !result->color || !frame->passes[ROLE_COLOR].input)
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "lobecl_results_write: a frame or its colour is missing");
    for (size_t i = 0; i < frame->light_count; i++)
        if (!result->lights || !result->lights[i])
            return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_results_write: light %zu is NULL", i);
    return LOBECL_OK;
}

static bool are_different_eyes(const lobecl_result *results, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!results[i].frame || !results[i].frame->info.eye)
            return false;
        for (size_t j = 0; j < i; j++)
            if (strcmp(results[i].frame->info.eye, results[j].frame->info.eye) == 0)
                return false;
    }
    return true;
}

lobecl_status lobecl_results_write(const char *path, const lobecl_result *results, size_t count,
                                   uint32_t flags, const lobecl_image_file *others,
                                   size_t other_count)
{
    if (!results || !count || !results->frame || (other_count && !others))
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_results_write: results or others is missing");
    if (flags & ~(uint32_t)LOBECL_KEEP_PASSES)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_results_write: unknown flags %#x", flags);
    if (count > 1 && !flags && !are_different_eyes(results, count))
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "several results need LOBECL_KEEP_PASSES, unless each is of another eye");
    for (size_t i = 0; i < count; i++)
        TRY(check_result(&results[i]));
    return lcl_results_write(path, results, count, flags, (Storage){0}, others, other_count);
}
