#include "commands.h"
#include "outputs.h"
#include "paths.h"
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

typedef struct Job {
    const char *image_file, *reference_file, *map_file, *mapped_metric;
    lobecl_frame *image, *reference;
    float *map;
    cJSON *report;
} Job;

/* Near enough in linear light. */
static float ramp_at(float share, int channel)
{
    const float place = fminf(fmaxf(share, 0), 1) * (RAMP_STOPS - 1);
    const int stop = (int)fminf(place, RAMP_STOPS - 2);
    const float low = (float)RAMP[stop][channel], high = (float)RAMP[stop + 1][channel];
    return powf((low + (high - low) * (place - (float)stop)) / 255, 2.2F);
}

/* In place, from the end: there is room for three channels. Squared errors show as their roots. */
static void colour_map(const Job *job, size_t pixels)
{
    const bool is_squared =
        strcmp(job->mapped_metric, "psnr") == 0 || strcmp(job->mapped_metric, "relmse") == 0;
    for (size_t i = pixels; i-- > 0;) {
        const float share = is_squared ? sqrtf(job->map[i]) : fabsf(job->map[i]);
        for (int channel = 0; channel < 3; channel++)
            job->map[3 * i + (size_t)channel] = ramp_at(share, channel);
    }
}

static bool check_map(const Arguments *arguments, Job *job)
{
    if (job->mapped_metric && !job->map_file)
        return REFUSE("--map-metric is for --error-map");
    if (!job->mapped_metric)
        job->mapped_metric = "flip";
    return !job->map_file || (metric_named("map-metric", job->mapped_metric) &&
                              output_is_allowed(arguments, job->image_file, job->map_file) &&
                              output_is_allowed(arguments, job->reference_file, job->map_file));
}

static bool measure(const Arguments *arguments, Job *job)
{
    double exposure = 1;
    Picture image, reference;
    if (!argument_number(arguments, "exposure", 1e-30, 1e30, &exposure) ||
        !check_map(arguments, job) || !picture_open(job->image_file, console_log, &job->image) ||
        !picture_open(job->reference_file, console_log, &job->reference) ||
        !picture_fit(job->reference_file, job->reference, job->image_file, job->image) ||
        !picture_read(job->image, &image) || !picture_read(job->reference, &reference))
        return false;
    const uint32_t channels = job->map_file && path_ends_in(job->map_file, ".png") ? 3 : 1;
    if (job->map_file && !(job->map = calloc(picture_pixels(&image), channels * sizeof(float))))
        return REFUSE("out of memory");
    if (score(&image, &reference, exposure, job->mapped_metric, job->map, job->report) != LOBECL_OK)
        return REFUSE("%s against %s: %s", job->image_file, job->reference_file,
                      lobecl_last_error());
    if (!job->map)
        return true;
    if (channels == 3)
        colour_map(job, picture_pixels(&image));
    const lobecl_layout layout =
        lobecl_packed_layout(image.layout.width, image.layout.height, channels);
    /* False colours are sRGB, whatever the image is. */
    return succeeded(
        lobecl_image_write(job->map_file, job->map, &layout, channels == 3 ? NULL : job->image, 1));
}

static bool run(const Arguments *arguments)
{
    Job job = {.image_file = operand(arguments, 0),
               .reference_file = operand(arguments, 1),
               .map_file = argument(arguments, "error-map"),
               .mapped_metric = argument(arguments, "map-metric"),
               .report = cJSON_CreateObject()};
    bool done = measure(arguments, &job);
    if (done && argument(arguments, "json"))
        done = report_print_json(job.report);
    else if (done)
        for (const cJSON *figure = job.report->child; figure; figure = figure->next)
            printf("%-8s%.6g\n", figure->string, figure->valuedouble);
    lobecl_frame_close(job.image);
    lobecl_frame_close(job.reference);
    free(job.map);
    cJSON_Delete(job.report);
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
