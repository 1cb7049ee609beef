#include "camera_flags.h"
#include "commands.h"
#include "filtering.h"
#include "outputs.h"
#include "paths.h"
#include "render.h"

#include <lobecl/lobecl_upsample.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const Flag FILE_FLAGS[] = {
    {"guide", 'g', "FILE", "the guides, at the size wanted; its light is not used"},
    {"output", 'o', "FILE", "the picture: .exr, .tif, .pfm or .png"},
    EXPOSURE_FLAG,
    {"reshade-mask", 0, "FILE", "also write 1 where no low-resolution pixel resembles the guides"},
    {"reshaded", 0, "FILE", "the renderer's answers for those pixels, to merge"},
    {0},
};

typedef struct Job {
    const Arguments *arguments;
    const char *low_file, *guide_file, *output, *mask_file, *answers_file;
    double exposure;
    lobecl_context *context;
    lobecl_upsampler *upsampler;
    lobecl_frame *low, *guide, *answers;
    float *color, *mask;
    lobecl_layout color_layout, mask_layout;
} Job;

static bool is_guide(const char *role)
{
    const char *guide;
    for (size_t i = 0; (guide = lobecl_guide_role_at(i)); i++)
        if (strcmp(guide, role) == 0)
            return true;
    return false;
}

static bool is_light(const char *role)
{
    return !is_guide(role);
}

static bool allows_output(const Job *job, const char *path)
{
    return output_is_allowed(job->arguments, job->low_file, path) &&
           output_is_allowed(job->arguments, job->guide_file, path) &&
           (!job->answers_file || output_is_allowed(job->arguments, job->answers_file, path));
}

static bool check_files(Job *job)
{
    if (!job->guide_file)
        return REFUSE("--guide is missing: lobecl upsample %s", UPSAMPLE_COMMAND.usage);
    if (job->mask_file && paths_are_same(job->mask_file, job->output))
        return REFUSE("%s is named as both the output and the mask", job->output);
    if (argument(job->arguments, "reshade-budget") && !job->mask_file && !job->answers_file)
        return REFUSE("--reshade-budget is for --reshade-mask or --reshaded");
    return allows_output(job, job->output) &&
           (!job->mask_file || allows_output(job, job->mask_file)) &&
           output_exposure(job->arguments, job->output, &job->exposure);
}

/* Whether two spans of pixels are the same share of their pictures, to a fifth of a low pixel. */
static bool spans_agree(double start, double size, double whole, double other_start,
                        double other_size, double other_whole)
{
    const double scale = whole / other_whole;
    return fabs(other_start * scale - start) < 0.2 &&
           fabs((other_start + other_size) * scale - start - size) < 0.2;
}

/* Crops of two sizes are rounded apart; whole pictures always line up. */
static bool align_windows(const Job *job)
{
    const lobecl_windows low = lobecl_frame_describe(job->low)->windows,
                         high = lobecl_frame_describe(job->guide)->windows;
    if (spans_agree((double)low.data.x - low.display.x, low.data.width, low.display.width,
                    (double)high.data.x - high.display.x, high.data.width, high.display.width) &&
        spans_agree((double)low.data.y - low.display.y, low.data.height, low.display.height,
                    (double)high.data.y - high.display.y, high.data.height, high.display.height))
        return true;
    console_warning("the data windows of %s and %s do not line up, so the display windows are used",
                    job->low_file, job->guide_file);
    return succeeded(lobecl_frame_set_window(job->low, &low.display)) &&
           succeeded(lobecl_frame_set_window(job->guide, &high.display));
}

static bool bind_passes(const Job *job)
{
    const char *role;
    for (size_t i = 0; (role = lobecl_role_at(i)); i++) {
        const float *data;
        lobecl_layout layout;
        if (!succeeded(lobecl_frame_read(job->low, role, &data, &layout)) ||
            !succeeded(lobecl_upsampler_input(job->upsampler, role, data, &layout)))
            return false;
        if (is_guide(role) &&
            (!succeeded(lobecl_frame_read(job->guide, role, &data, &layout)) ||
             !succeeded(lobecl_upsampler_guide(job->upsampler, role, data, &layout))))
            return false;
    }
    lobecl_camera camera;
    return camera_choose(job->arguments, job->guide, render_source(job->guide, "position"), -1,
                         &camera) &&
           camera_taken(job->arguments, lobecl_upsampler_set_camera(
                                            job->upsampler, camera.struct_size ? &camera : NULL));
}

static bool bind_outputs(Job *job)
{
    const lobecl_frame_info *size = lobecl_frame_describe(job->guide);
    const float *low;
    lobecl_layout layout;
    if (!succeeded(lobecl_frame_read(job->low, "color", &low, &layout)))
        return false;
    const bool needs_mask = job->mask_file || job->answers_file;
    const size_t pixels = (size_t)size->width * size->height;
    job->color_layout = lobecl_packed_layout(size->width, size->height, layout.channels);
    job->mask_layout = lobecl_packed_layout(size->width, size->height, 1);
    job->color = calloc(pixels, layout.channels * sizeof(float));
    job->mask = needs_mask ? calloc(pixels, sizeof(float)) : NULL;
    if (!job->color || (needs_mask && !job->mask))
        return REFUSE("out of memory");
    return succeeded(
               lobecl_upsampler_output(job->upsampler, "color", job->color, &job->color_layout)) &&
           succeeded(lobecl_upsampler_output(job->upsampler, "reshade-mask", job->mask,
                                             &job->mask_layout));
}

static bool merge_answers(Job *job)
{
    if (!render_open(NULL, job->answers_file, console_log, &job->answers))
        return false;
    const lobecl_windows own = lobecl_frame_describe(job->answers)->windows;
    lobecl_windows guide = lobecl_frame_describe(job->guide)->windows;
    const float *data;
    lobecl_layout layout;
    uint64_t merged;
    /* A renderer may crop its answers to the pixels that were asked for. */
    if (memcmp(&own.display, &guide.display, sizeof own.display) == 0 &&
        !succeeded(lobecl_frame_set_window(job->answers, &guide.data)))
        return false;
    if (!succeeded(lobecl_frame_read(job->answers, "color", &data, &layout)))
        return false;
    if (lobecl_upsampler_take_answers(job->upsampler, data, &layout, &merged) != LOBECL_OK)
        return REFUSE("%s: %s", job->answers_file, lobecl_last_error());
    console_info("%llu pixels are taken from %s", (unsigned long long)merged, job->answers_file);
    return true;
}

static bool upsample(Job *job)
{
    const Arguments *arguments = job->arguments;
    const Opening light = {.log = console_log, .takes = is_light, .number = -1};
    const Opening guides = {.log = console_log, .takes = is_guide, .number = -1};
    if (!check_files(job) || !render_open_as(arguments, job->low_file, &light, &job->low) ||
        !succeeded(lobecl_frame_check_color(job->low)) ||
        !render_open_as(arguments, job->guide_file, &guides, &job->guide) || !align_windows(job) ||
        !filtering_context(arguments, &job->context) ||
        !filtering_upsampler(arguments, job->context, &job->upsampler) || !bind_passes(job) ||
        !bind_outputs(job) || !succeeded(lobecl_upsampler_run(job->upsampler)))
        return false;
    const lobecl_upsampler_info *info = lobecl_upsampler_last_run(job->upsampler);
    if (!argument(arguments, "filter"))
        console_info("upsampled with the %s filter", info->filter);
    if (job->mask_file)
        console_info("%s marks %llu pixels", job->mask_file,
                     (unsigned long long)info->masked_pixels);
    const lobecl_image_file files[] = {
        {job->output, job->color, &job->color_layout, job->guide, job->exposure},
        {job->mask_file, job->mask, &job->mask_layout, job->guide, 1}};
    return (!job->answers_file || merge_answers(job)) &&
           succeeded(lobecl_frame_set_color_source(job->guide, job->low)) &&
           succeeded(lobecl_image_write_all(files, job->mask_file ? 2 : 1));
}

static bool run(const Arguments *arguments)
{
    Job job = {.arguments = arguments,
               .low_file = operand(arguments, 0),
               .guide_file = argument(arguments, "guide"),
               .output = argument(arguments, "output"),
               .mask_file = argument(arguments, "reshade-mask"),
               .answers_file = argument(arguments, "reshaded")};
    const bool done = upsample(&job);
    lobecl_upsampler_destroy(job.upsampler);
    lobecl_context_destroy(job.context);
    lobecl_frame_close(job.low);
    lobecl_frame_close(job.guide);
    lobecl_frame_close(job.answers);
    free(job.color);
    free(job.mask);
    return done;
}

const Command UPSAMPLE_COMMAND = {
    .name = "upsample",
    .usage = "FILE[:LAYER] --guide FILE -o FILE",
    .summary = "denoise light of a low resolution, and take it to that of its guides",
    .fewest_operands = 1,
    .most_operands = 1,
    .required_flag = "output",
    .groups =
        {{"Files:", FILE_FLAGS},
         {"Filter (lobe where there are roughness and a view, else distribution; or geometry):",
          FILTER_FLAGS},
         {"Passes. Albedo, normal, depth, position, roughness and emission are the guide's:",
          PASS_FLAGS},
         {"Encodings:", ENCODING_FLAGS},
         {"View, for the lobe filter:", VIEW_FLAGS},
         {"Options:", UPSAMPLER_OPTIONS}},
    .run = run,
};
