#include "base/paths.h"
#include "commands.h"
#include "report.h"
#include "scoring.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const Flag METRICS_FLAGS[] = {
    {"exposure", 0, "GAIN", "multiplies the light of both (default: 1)"},
    {"json", 0, NULL, "print the figures as JSON"},
    {"error-map", 0, "FILE", "also write each pixel's error; a .png gets it in false colour"},
    {"map-metric", 0, "NAME", "the metric of that map (default: flip)"},
    {0},
};

typedef struct Measuring {
    const char *image_file, *reference_file, *map_file, *mapped_metric;
    lobecl_frame *image, *reference;
    float *map;
    cJSON *report;
} Measuring;

/* Near enough in linear light. */
static float ramp_at(float share, int channel)
{
    const float place = fminf(fmaxf(share, 0), 1) * (RAMP_STOPS - 1);
    const int stop = (int)fminf(place, RAMP_STOPS - 2);
    const float low = (float)RAMP[stop][channel], high = (float)RAMP[stop + 1][channel];
    return powf((low + (high - low) * (place - (float)stop)) / 255, 2.2F);
}

/* In place, from the end: there is room for three channels. Squared errors show as their roots. */
static void colour_map(const Measuring *own, size_t pixels)
{
    const bool is_squared =
        strcmp(own->mapped_metric, "psnr") == 0 || strcmp(own->mapped_metric, "relmse") == 0;
    for (size_t i = pixels; i-- > 0;) {
        const float share = is_squared ? sqrtf(own->map[i]) : fabsf(own->map[i]);
        for (int channel = 0; channel < 3; channel++)
            own->map[3 * i + (size_t)channel] = ramp_at(share, channel);
    }
}

static bool check_map(const Arguments *arguments, Measuring *own)
{
    if (own->mapped_metric && !own->map_file)
        return REFUSE("--map-metric is for --error-map");
    if (!own->mapped_metric)
        own->mapped_metric = "flip";
    const char *const inputs[] = {own->image_file, own->reference_file};
    return !own->map_file ||
           (metric_named("map-metric", own->mapped_metric) &&
            succeeded(lobecl_job_check_output(arguments_job(arguments), own->map_file, inputs, 2)));
}

static bool measure(const Arguments *arguments, Measuring *own)
{
    double exposure = 1;
    FloatImage image, reference;
    if (!argument_number(arguments, "exposure", 1e-30, 1e30, &exposure) ||
        !check_map(arguments, own) || !image_open(own->image_file, console_log, &own->image) ||
        !image_open(own->reference_file, console_log, &own->reference) ||
        !image_fit(own->reference_file, own->reference, own->image_file, own->image) ||
        !image_read(own->image, &image) || !image_read(own->reference, &reference))
        return false;
    const uint32_t channels = own->map_file && lcl_path_ends_in(own->map_file, ".png") ? 3 : 1;
    if (own->map_file && !(own->map = calloc(image_pixels(&image), channels * sizeof(float))))
        return REFUSE("out of memory");
    if (score(&image, &reference, exposure, own->mapped_metric, own->map, own->report) != LOBECL_OK)
        return REFUSE("%s against %s: %s", own->image_file, own->reference_file,
                      lobecl_last_error());
    if (!own->map)
        return true;
    if (channels == 3)
        colour_map(own, image_pixels(&image));
    const lobecl_layout layout =
        lobecl_packed_layout(image.layout.width, image.layout.height, channels);
    /* False colours are sRGB, whatever the image is. */
    return succeeded(lobecl_job_write(arguments_job(arguments), own->map_file,
                                      &(lobecl_pass_image){"color", own->map, &layout}, 1,
                                      channels == 3 ? NULL : own->image, NULL));
}

static bool run(const Arguments *arguments)
{
    Measuring own = {.image_file = operand(arguments, 0),
                     .reference_file = operand(arguments, 1),
                     .map_file = argument(arguments, "error-map"),
                     .mapped_metric = argument(arguments, "map-metric"),
                     .report = cJSON_CreateObject()};
    bool done = measure(arguments, &own);
    if (done && argument(arguments, "json"))
        done = report_print_json(own.report);
    else if (done)
        for (const cJSON *figure = own.report->child; figure; figure = figure->next)
            printf("%-8s%.6g\n", figure->string, figure->valuedouble);
    lobecl_frame_close(own.image);
    lobecl_frame_close(own.reference);
    free(own.map);
    cJSON_Delete(own.report);
    return done;
}

const Command METRICS_COMMAND = {
    .name = "metrics",
    .usage = "IMAGE[:LAYER] REFERENCE[:LAYER]",
    .summary = "measure a picture against a reference: psnr, ssim, relmse, flip and energy",
    .fewest_operands = 2,
    .most_operands = 2,
    .groups = {{"Measuring:", METRICS_FLAGS}},
    .run = run,
};
