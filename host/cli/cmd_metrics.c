#include "base/paths.h"
#include "commands.h"
#include "frames.h"
#include "report.h"
#include "scoring.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const Flag METRICS_FLAGS[] = {
    {"exposure", 0, "GAIN", "multiplies the light of both (default: 1)"},
    {"metrics", 0, "NAME,...", "those to compute (default: all)"},
    {"frames", 0, "RANGE,...", "such as 1-100, for # in the names (default: all there are)"},
    {"json", 0, NULL, "print the figures as JSON"},
    {"error-map", 0, "FILE", "also write each pixel's error; a .png gets it in false colour"},
    {"map-metric", 0, "NAME", "the metric of that map (default: flip)"},
    {0},
};

typedef struct Measuring {
    const Arguments *arguments;
    const char *image_file, *reference_file, *map_file; /* in a sequence, their patterns */
    Scorer scorer;
    lobecl_frame *image, *reference;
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
static void colour_map(const char *metric, float *map, size_t pixels)
{
    const bool is_squared = strcmp(metric, "psnr") == 0 || strcmp(metric, "relmse") == 0;
    for (size_t i = pixels; i-- > 0;) {
        const float share = is_squared ? sqrtf(map[i]) : fabsf(map[i]);
        for (int channel = 0; channel < 3; channel++)
            map[3 * i + (size_t)channel] = ramp_at(share, channel);
    }
}

static bool choose_map(Measuring *own)
{
    const char *name = argument(own->arguments, "map-metric");
    own->scorer.mapped_metric = name ? name : "flip";
    if (!own->map_file)
        return !name || REFUSE("--map-metric is for --error-map");
    if (is_sequence(own->image_file) && !lcl_path_has_mark(own->map_file))
        return REFUSE("%s needs a # where the frame's number goes", own->map_file);
    if (g_strcmp0(name, "flicker") == 0)
        return REFUSE("map-metric: flicker has no map");
    own->scorer.metrics |= metric_bit(own->scorer.mapped_metric);
    return metric_named("map-metric", own->scorer.mapped_metric);
}

/* Of one frame. */
typedef struct Files {
    char image[PATH_BYTES], reference[PATH_BYTES], map[PATH_BYTES];
} Files;

static Files files_of(const Measuring *own, int number)
{
    Files files = {.map = ""};
    frame_file(own->image_file, number, files.image);
    frame_file(own->reference_file, number, files.reference);
    if (own->map_file)
        frame_file(own->map_file, number, files.map);
    return files;
}

static bool check_map(const Measuring *own, int number)
{
    const Files files = files_of(own, number);
    const char *const inputs[] = {files.image, files.reference};
    if (number != STILL && (lcl_path_is_frame_of(own->image_file, files.map) ||
                            lcl_path_is_frame_of(own->reference_file, files.map)))
        return REFUSE("%s is an input: choose another name for the map", files.map);
    return succeeded(lobecl_job_check_output(arguments_job(own->arguments), files.map, inputs, 2));
}

static bool measure(Measuring *own, int number)
{
    const Files files = files_of(own, number);
    Scorer *scorer = &own->scorer;
    FloatImage image, reference;
    if (!image_open(files.image, console_log, &own->image) ||
        !image_open(files.reference, console_log, &own->reference) ||
        !image_fit(files.reference, own->reference, files.image, own->image) ||
        !image_read(own->image, &image) || !image_read(own->reference, &reference))
        return false;
    const uint32_t channels = lcl_path_ends_in(files.map, ".png") ? 3 : 1;
    if (own->map_file && !(scorer->map = calloc(image_pixels(&image), channels * sizeof(float))))
        return REFUSE("out of memory");
    if ((number == STILL ? score(scorer, &image, &reference, own->report)
                         : score_frame(scorer, &image, &reference,
                                       report_add_frame(own->report, number))) != LOBECL_OK)
        return REFUSE("%s against %s: %s", files.image, files.reference, lobecl_last_error());
    if (!scorer->map)
        return true;
    if (channels == 3)
        colour_map(scorer->mapped_metric, scorer->map, image_pixels(&image));
    const lobecl_layout layout =
        lobecl_packed_layout(image.layout.width, image.layout.height, channels);
    /* False colours are sRGB, whatever the image is. */
    return succeeded(lobecl_job_write(arguments_job(own->arguments), files.map,
                                      &(lobecl_pass_image){"color", scorer->map, &layout}, 1,
                                      channels == 3 ? NULL : own->image, NULL));
}

static bool measure_frames(Measuring *own, const GArray *numbers)
{
    bool done = frames_check_references(own->reference_file, numbers);
    for (guint i = 0; done && own->map_file && i < numbers->len; i++)
        done = check_map(own, FRAME_AT(numbers, i));
    for (guint i = 0; done && i < numbers->len; i++) {
        if (frame_is_missing(own->reference_file, FRAME_AT(numbers, i)))
            scorer_forget(&own->scorer);
        else
            done = measure(own, FRAME_AT(numbers, i));
        g_clear_pointer(&own->image, lobecl_frame_close);
        g_clear_pointer(&own->reference, lobecl_frame_close);
        g_clear_pointer(&own->scorer.map, free);
    }
    scorer_forget(&own->scorer);
    report_average_frames(own->report);
    return done;
}

static bool run(const Arguments *arguments)
{
    Measuring own = {.arguments = arguments,
                     .image_file = operand(arguments, 0),
                     .reference_file = operand(arguments, 1),
                     .map_file = argument(arguments, "error-map"),
                     .scorer.exposure = 1,
                     .report = cJSON_CreateObject()};
    GArray *numbers = g_array_new(false, false, sizeof(int));
    bool done = argument_number(arguments, "exposure", 1e-30, 1e30, &own.scorer.exposure) &&
                metrics_choose(arguments, &own.scorer.metrics) && choose_map(&own) &&
                frames_find(own.image_file, argument(arguments, "frames"), numbers) &&
                measure_frames(&own, numbers);
    if (done && own.scorer.metrics == metric_bit("flicker") &&
        !cJSON_HasObjectItem(own.report, "flicker"))
        done = REFUSE("flicker needs two frames in a row, such as those of shot.####.exr");
    if (done && argument(arguments, "json"))
        done = report_print_json(own.report);
    else if (done)
        for (const cJSON *figure = own.report->child; figure; figure = figure->next)
            if (cJSON_IsNumber(figure))
                printf("%-8s%.6g\n", figure->string, figure->valuedouble);
    g_array_unref(numbers);
    cJSON_Delete(own.report);
    return done;
}

const Command METRICS_COMMAND = {
    .name = "metrics",
    .usage = "IMAGE[:LAYER] REFERENCE[:LAYER]",
    .summary =
        "measure a picture or a sequence against a reference, by PSNR, FLIP, flicker and more",
    .fewest_operands = 2,
    .most_operands = 2,
    .groups = {{"Measuring:", METRICS_FLAGS}},
    .run = run,
};
