#include "commands.h"
#include "filtering.h"
#include "hints.h"
#include "paths.h"
#include "render.h"

#include <math.h>
#include <stdlib.h>

static const Flag OUTPUT_FLAGS[] = {
    {"output", 'o', "FILE", "the clean picture: .exr, .tif, .pfm or .png"},
    {"exposure", 0, "GAIN", "multiplies the light in a .png (default: 1)"},
    {"weight-map", 0, "FILE", "also write each pixel's total weight"},
    {0},
};

typedef struct Job {
    const char *input, *output, *weight_map;
    double exposure;
    lobecl_context *context;
    lobecl_filter *filter;
    lobecl_frame *frame;
    const float *noisy;
    float *clean, *weights;
    lobecl_layout layout, weights_layout;
} Job;

static size_t pixel_count(const Job *job)
{
    return (size_t)job->layout.width * job->layout.height;
}

static bool check_outputs(const Arguments *arguments, Job *job)
{
    if (!render_allows_output(arguments, job->input, job->output) ||
        (job->weight_map && !render_allows_output(arguments, job->input, job->weight_map)) ||
        !render_exposure(arguments, job->output, &job->exposure))
        return false;
    if (job->weight_map && paths_are_same(job->weight_map, job->output))
        return REFUSE("%s is named as both the output and the weight map", job->output);
    return true;
}

static bool bind_outputs(Job *job)
{
    if (!succeeded(lobecl_frame_read(job->frame, "color", &job->noisy, &job->layout)))
        return false;
    job->layout = lobecl_packed_layout(job->layout.width, job->layout.height, job->layout.channels);
    job->weights_layout = lobecl_packed_layout(job->layout.width, job->layout.height, 1);
    job->clean = calloc(pixel_count(job), job->layout.channels * sizeof(float));
    job->weights = job->weight_map ? calloc(pixel_count(job), sizeof(float)) : NULL;
    if (!job->clean || (job->weight_map && !job->weights))
        return REFUSE("out of memory");
    return succeeded(lobecl_filter_output(job->filter, "color", job->clean, &job->layout)) &&
           succeeded(
               lobecl_filter_output(job->filter, "weight", job->weights, &job->weights_layout));
}

static void report_energy(const Job *job)
{
    double before = 0, after = 0;
    for (size_t pixel = 0; pixel < pixel_count(job); pixel++) {
        const float *noisy = job->noisy + pixel * job->layout.channels;
        const float *clean = job->clean + pixel * job->layout.channels;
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
static double weight_gain(const Job *job)
{
    if (!job->weight_map || !path_ends_in(job->weight_map, ".png"))
        return 1;
    float largest = 1;
    for (size_t i = 0; i < pixel_count(job); i++)
        largest = fmaxf(largest, job->weights[i]);
    return 1 / largest;
}

static bool write_outputs(const Job *job)
{
    const lobecl_image_file files[] = {
        {job->output, job->clean, &job->layout, job->frame, job->exposure},
        {job->weight_map, job->weights, &job->weights_layout, job->frame, weight_gain(job)},
    };
    return succeeded(lobecl_image_write_all(files, job->weight_map ? 2 : 1));
}

static bool denoise(const Arguments *arguments, Job *job)
{
    if (!check_outputs(arguments, job) ||
        !render_open(arguments, job->input, console_log, &job->frame) ||
        !filtering_context(arguments, &job->context) ||
        !filtering_filter(arguments, job->context, &job->filter) ||
        !render_bind(arguments, job->frame, job->filter) || !bind_outputs(job) ||
        !succeeded(lobecl_filter_run(job->filter)))
        return false;
    hint_at_guides(job->frame);
    report_energy(job);
    return write_outputs(job);
}

static bool run(const Arguments *arguments)
{
    Job job = {.input = operand(arguments, 0),
               .output = argument(arguments, "output"),
               .weight_map = argument(arguments, "weight-map"),
               .exposure = 1};
    const bool done = denoise(arguments, &job);
    lobecl_filter_destroy(job.filter);
    lobecl_context_destroy(job.context);
    lobecl_frame_close(job.frame);
    free(job.clean);
    free(job.weights);
    return done;
}

const Command DENOISE_COMMAND = {
    .name = "denoise",
    .usage = "FILE[:LAYER] -o FILE",
    .summary = "remove the noise from a render",
    .fewest_operands = 1,
    .most_operands = 1,
    .required_flag = "output",
    .groups = {{"Output:", OUTPUT_FLAGS},
               {"Filter:", FILTER_FLAGS},
               {"Passes, found in the file unless given as FILE, FILE:LAYER, :LAYER or none:",
                PASS_FLAGS},
               {"Encodings:", ENCODING_FLAGS},
               {"View, for the lobe filter:", VIEW_FLAGS},
               {"Filter options:", FILTER_OPTIONS}},
    .run = run,
};
