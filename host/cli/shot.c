#include "shot.h"

#include "hints.h"
#include "paths.h"
#include "render.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

const Flag SHOT_FLAGS[] = {
    {"output", 'o', "FILE", "the clean picture: .exr, .tif, .pfm or .png"},
    {"exposure", 0, "GAIN", "multiplies the light in a .png (default: 1)"},
    {"weight-map", 0, "FILE", "also write each pixel's total weight"},
    {0},
};

struct Shot {
    const Arguments *arguments;
    char input[PATH_BYTES], output[PATH_BYTES], weight_map[PATH_BYTES];
    double exposure;
    lobecl_frame *frame;
    const float *noisy;
    float *clean, *weights;
    lobecl_layout layout, weights_layout;
};

static size_t pixel_count(const Shot *shot)
{
    return (size_t)shot->layout.width * shot->layout.height;
}

static void name_file(const char *pattern, long long number, char path[PATH_BYTES])
{
    if (pattern && number >= 0)
        path_fill_number(pattern, number, path);
    else
        snprintf(path, PATH_BYTES, "%s", pattern ? pattern : "");
}

static bool check_outputs(Shot *shot)
{
    const Arguments *arguments = shot->arguments;
    const bool has_map = argument(arguments, "weight-map");
    if (!render_allows_output(arguments, shot->input, shot->output) ||
        (has_map && !render_allows_output(arguments, shot->input, shot->weight_map)) ||
        !render_exposure(arguments, shot->output, &shot->exposure))
        return false;
    if (has_map && paths_are_same(shot->weight_map, shot->output))
        return REFUSE("%s is named as both the output and the weight map", shot->output);
    return true;
}

static bool make_outputs(Shot *shot)
{
    const bool has_map = argument(shot->arguments, "weight-map");
    if (!succeeded(lobecl_frame_read(shot->frame, "color", &shot->noisy, &shot->layout)))
        return false;
    shot->layout =
        lobecl_packed_layout(shot->layout.width, shot->layout.height, shot->layout.channels);
    shot->weights_layout = lobecl_packed_layout(shot->layout.width, shot->layout.height, 1);
    shot->clean = calloc(pixel_count(shot), shot->layout.channels * sizeof(float));
    shot->weights = has_map ? calloc(pixel_count(shot), sizeof(float)) : NULL;
    return (shot->clean && (!has_map || shot->weights)) || REFUSE("out of memory");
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
    return check_outputs(shot) &&
           render_open_numbered(arguments, shot->input, log, number, &shot->frame) &&
           render_read(shot->frame) && make_outputs(shot);
}

void shot_free(Shot *shot)
{
    if (!shot)
        return;
    lobecl_frame_close(shot->frame);
    free(shot->clean);
    free(shot->weights);
    free(shot);
}

size_t shot_view_count(const Shot *shot)
{
    return shot->frame != NULL;
}

bool shot_bind(const Shot *shot, size_t view, lobecl_filter *filter)
{
    (void)view;
    return render_bind(shot->arguments, shot->frame, filter) &&
           succeeded(lobecl_filter_output(filter, "color", shot->clean, &shot->layout)) &&
           succeeded(lobecl_filter_output(filter, "weight", shot->weights, &shot->weights_layout));
}

static void report_energy(const Shot *shot)
{
    double before = 0, after = 0;
    for (size_t pixel = 0; pixel < pixel_count(shot); pixel++) {
        const float *noisy = shot->noisy + pixel * shot->layout.channels;
        const float *clean = shot->clean + pixel * shot->layout.channels;
        const double grey = (double)noisy[0] + noisy[1] + noisy[2];
        if (isfinite(grey)) {
            before += fabs(grey);
            after += fabs((double)clean[0] + clean[1] + clean[2]);
        }
    }
    if (fabs(after - before) > 0.03 * before)
        console_warning("the result has %.0f%% %s light than the input%s",
                        100 * fabs(after / before - 1), after < before ? "less" : "more",
                        after < before ? ": fireflies and pinpoint highlights were dimmed" : "");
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

bool shot_write(const Shot *shot)
{
    hint_at_guides(shot->frame);
    report_energy(shot);
    const lobecl_image_file files[] = {
        {shot->output, shot->clean, &shot->layout, shot->frame, shot->exposure},
        {shot->weight_map, shot->weights, &shot->weights_layout, shot->frame, weight_gain(shot)},
    };
    return succeeded(lobecl_image_write_all(files, shot->weights ? 2 : 1));
}
