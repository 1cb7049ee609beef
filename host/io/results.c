/* Writing a filtered colour with its lights, alone or among the input's other passes. */
#include "io/frame.h"
#include "io/write.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Dividing by a fainter colour, or to a larger quotient, could pass the range of a half. */
static const float FAINTEST_TINT = 1e-4F, LARGEST_QUOTIENT = 3e4F;

static const Selection *layer_of(const Pass *pass)
{
    return &pass->recipe.terms[0].layer;
}

static size_t color_channels(const lobecl_frame *frame)
{
    return (size_t)lcl_recipe_channels(&frame->passes[ROLE_COLOR].recipe, ROLE_COLOR);
}

/* The light that no colour multiplies, and that is part of the sum; SIZE_MAX if there is none. */
static size_t emission_light(const lobecl_frame *frame)
{
    const Recipe *emission = &frame->inputs->found.recipes[ROLE_EMISSION];
    for (int term = 0; term < emission->term_count; term++)
        for (size_t i = 0; i < frame->light_count; i++)
            if (layer_of(&frame->lights[i]->product)->layer == emission->terms[term].layer.layer)
                return i;
    return SIZE_MAX;
}

/* Takes the colours out of one sample of each light; `out` has three floats for each. Filtering
 * brings light to pixels where its colour is black. That goes to the light of the brightest colour
 * there, or else to the emission, so that the sum stands. */
static void divide_lights(const lobecl_result *result, size_t sample, size_t emission, float *out)
{
    const lobecl_frame *frame = result->frame;
    size_t heir = emission;
    float stray = 0, heir_tint = 0;
    for (size_t i = 0; i < frame->light_count; i++) {
        const float *tints = frame->lights[i]->tint.pixels;
        const float light = result->lights[i][sample], tint = tints ? tints[sample] : 1;
        const bool fits =
            !tints || (tint >= FAINTEST_TINT && fabsf(light) <= LARGEST_QUOTIENT * tint);
        out[3 * i] = fits ? light / tint : 0;
        stray += fits ? 0 : light;
        if (tints && fits && tint > heir_tint) {
            heir = i;
            heir_tint = tint;
        }
    }
    if (emission != SIZE_MAX && !(fabsf(stray) < LARGEST_QUOTIENT * heir_tint))
        out[3 * emission] += stray;
    else if (heir_tint > 0)
        out[3 * heir] += stray / heir_tint;
}

/* A pixel is the colour, each light, then the tints of those lights that have one. */
static void fill_row(const Overlay *overlay, int y, float *row)
{
    const lobecl_result *result = overlay->context;
    const lobecl_frame *frame = result->frame;
    const size_t width = frame->info.width, channels = color_channels(frame);
    const size_t emission = emission_light(frame);
    for (size_t pixel = (size_t)y * width; pixel < ((size_t)y + 1) * width; pixel++) {
        memcpy(row, result->color + pixel * channels, channels * sizeof *row);
        row += channels;
        for (size_t c = 0; frame->light_count && c < 3; c++)
            divide_lights(result, 3 * pixel + c, emission, row + c);
        row += 3 * frame->light_count;
        for (size_t i = 0; i < frame->light_count; i++) {
            if (frame->lights[i]->tint.pixels) {
                memcpy(row, frame->lights[i]->tint.pixels + 3 * pixel, 3 * sizeof *row);
                row += 3;
            }
        }
    }
}

/* Three columns under the layer's names. A layer of fewer values leaves some unused. */
static lobecl_status add_layer(Overlay *overlay, const Input *input, const Selection *layer,
                               bool replaces)
{
    for (int c = 0; c < 3; c++) {
        const int channel = c < layer->count ? layer->values[c] : NO_CHANNEL;
        const char *name =
            channel == NO_CHANNEL ? NULL : input->picture.channels[channel].plain_name;
        const char *own = input->layers.items[layer->layer].plain_name;
        /* A part may give its name to channels that have none of their own. */
        const bool is_bare = name && !strchr(name, '.') && own[0] && strcmp(name, own) != 0;
        TRY(lcl_overlay_add(overlay, is_bare ? own : NULL, name, replaces ? channel : NO_CHANNEL));
    }
    return LOBECL_OK;
}

static lobecl_status lay_out(const lobecl_result *result, bool keeps_passes, Overlay *overlay)
{
    const lobecl_frame *frame = result->frame;
    const Selection beauty = lcl_frame_beauty(frame);
    *overlay = (Overlay){.data = frame->info.windows.data, .fill = fill_row, .context = result};
    static const char *const RGBA[] = {"R", "G", "B", "A"};
    for (int c = 0; c < (color_channels(frame) == 4 ? 4 : 3); c++) {
        const int channel = c == 3             ? beauty.alpha
                            : c < beauty.count ? beauty.values[c]
                                               : NO_CHANNEL;
        TRY(lcl_overlay_add(overlay, NULL, RGBA[c], keeps_passes ? channel : NO_CHANNEL));
    }
    for (size_t i = 0; i < frame->light_count; i++)
        TRY(add_layer(overlay, frame->inputs, layer_of(&frame->lights[i]->product), keeps_passes));
    for (size_t i = 0; i < frame->light_count; i++)
        if (frame->lights[i]->tint.input)
            TRY(add_layer(overlay, frame->inputs, layer_of(&frame->lights[i]->tint), false));
    return LOBECL_OK;
}

static lobecl_status check_kept(const lobecl_frame *frame, const lobecl_frame *first)
{
    const Picture *picture = &frame->inputs->picture, *kept = &first->inputs->picture;
    if (picture->format->write != lcl_exr_write || frame->passes[ROLE_COLOR].input != frame->inputs)
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "%s: passes can be kept only from an OpenEXR file that holds the colour",
                    picture->source.name);
    if (picture->source.size != kept->source.size || picture->channel_count != kept->channel_count)
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s and %s are not one file", picture->source.name,
                    kept->source.name);
    const Selection beauty = lcl_frame_beauty(frame);
    if (!beauty.count || lcl_layer_holds_integers(&frame->inputs->layers.items[beauty.layer]))
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s: the colour's channels cannot hold a result",
                    picture->source.name);
    return LOBECL_OK;
}

static lobecl_status check_result(const lobecl_result *result)
{
    lobecl_frame *frame = result->frame;
    if (!frame || !result->color || !frame->passes[ROLE_COLOR].input)
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "lobecl_results_write: a frame or its colour is missing");
    for (size_t i = 0; i < frame->light_count; i++) {
        const float *data;
        lobecl_layout layout;
        if (!result->lights || !result->lights[i])
            return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_results_write: light %zu is NULL", i);
        TRY(lcl_pass_read(frame, &frame->lights[i]->tint, &data, &layout));
    }
    return LOBECL_OK;
}

static lobecl_status write_results(const char *path, const lobecl_result *results, Extras *extras,
                                   Overlay *overlays, const lobecl_image_file *others,
                                   size_t other_count)
{
    for (size_t i = 0; i < extras->overlay_count; i++) {
        TRY(check_result(&results[i]));
        if (extras->kept)
            TRY(check_kept(results[i].frame, results->frame));
        TRY(lay_out(&results[i], extras->kept, &overlays[i]));
        if (!extras->kept && extras->overlay_count > 1)
            overlays[i].eye = results[i].frame->info.eye;
    }
    const lobecl_frame *frame = results->frame;
    const lobecl_layout layout = lobecl_packed_layout(frame->info.width, frame->info.height,
                                                      (uint32_t)color_channels(frame));
    return lcl_write_files(&(lobecl_image_file){path, results->color, &layout, frame, 1}, extras,
                           others, other_count);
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
    Overlay *overlays = calloc(count, sizeof *overlays);
    if (!overlays)
        return FAIL_MEMORY();
    Picture *picture = &results->frame->inputs->picture;
    Extras extras = {.overlays = overlays, .overlay_count = count, .kept = flags ? picture : NULL};
    const lobecl_status status =
        write_results(path, results, &extras, overlays, others, other_count);
    for (size_t i = 0; i < count; i++)
        lcl_overlay_free(&overlays[i]);
    free(overlays);
    return status;
}
