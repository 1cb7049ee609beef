#include "job/upsample_frame.h"

#include "base/paths.h"
#include "io/passes/write.h"
#include "job/device.h"
#include "job/frame_job.h"
#include "job/open.h"
#include "job/options.h"
#include "job/outputs.h"
#include "job/view_transform.h"

#include <math.h>
#include <string.h>

typedef struct Upsampling {
    lobecl_job *job;
    UpsampleRun *shared;
    int number;
    const char *low_file, *guide_file, *answers_file, *output, *mask_file;
    lobecl_upsampler *upsampler;
    lobecl_frame *low, *guide, *answers;
    Image color, mask;
} Upsampling;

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

static lobecl_status check_files(const Upsampling *own)
{
    lobecl_job *job = own->job;
    if (own->mask_file && lcl_paths_are_same(own->mask_file, own->output))
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s is named as both the output and the mask",
                    own->output);
    const char *const inputs[] = {own->low_file, own->guide_file, own->answers_file};
    TRY(lobecl_job_check_output(job, own->output, inputs, COUNT_OF(inputs)));
    if (!own->mask_file)
        return LOBECL_OK;
    lcl_output_announce(job, own->mask_file);
    return lcl_output_check(job, own->mask_file, inputs, COUNT_OF(inputs));
}

/* `path` may be NULL. */
static lobecl_status check_passes(const Upsampling *own, const char *path)
{
    if (!path)
        return LOBECL_OK;
    TRY(lcl_output_check_passes(own->low, own->number, path));
    return lcl_output_check_passes(own->guide, own->number, path);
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
static lobecl_status align_windows(const Upsampling *own)
{
    const lobecl_windows low = own->low->info.windows, high = own->guide->info.windows;
    if (spans_agree((double)low.data.x - low.display.x, low.data.width, low.display.width,
                    (double)high.data.x - high.display.x, high.data.width, high.display.width) &&
        spans_agree((double)low.data.y - low.display.y, low.data.height, low.display.height,
                    (double)high.data.y - high.display.y, high.data.height, high.display.height))
        return LOBECL_OK;
    lcl_log(&own->job->log, LOBECL_LOG_WARNING,
            "the data windows of %s and %s do not line up, so the display windows are used",
            own->low_file, own->guide_file);
    TRY(lobecl_frame_set_window(own->low, &low.display));
    return lobecl_frame_set_window(own->guide, &high.display);
}

static lobecl_status open_frames(Upsampling *own)
{
    OpenOptions options = {.setup.log = own->job->log,
                           .takes = is_light,
                           .number = own->number,
                           .keeps_motion = lcl_option(own->job, "temporal")};
    TRY(lcl_job_open(own->job, own->low_file, &options, &own->low));
    TRY(lobecl_frame_check_color(own->low));
    options.takes = is_guide;
    options.keeps_motion = false;
    TRY(lcl_job_open(own->job, own->guide_file, &options, &own->guide));
    return align_windows(own);
}

static lobecl_status bind_passes(const Upsampling *own)
{
    const char *role;
    for (size_t i = 0; (role = lobecl_role_at(i)); i++) {
        const float *data;
        lobecl_layout layout;
        TRY(lobecl_frame_read(own->low, role, &data, &layout));
        TRY(lobecl_upsampler_input(own->upsampler, role, data, &layout));
        if (!is_guide(role))
            continue;
        TRY(lobecl_frame_read(own->guide, role, &data, &layout));
        TRY(lobecl_upsampler_guide(own->upsampler, role, data, &layout));
    }
    lobecl_camera camera;
    TRY(lcl_job_camera(own->job, own->guide, own->number, &camera));
    return lcl_camera_error(
        own->job, lobecl_upsampler_set_camera(own->upsampler, camera.struct_size ? &camera : NULL));
}

static lobecl_status bind_output(const Upsampling *own, const char *role, int channels,
                                 Image *image)
{
    TRY(lcl_image_allocate(&(Resources){0}, own->guide->info.windows.data, channels, false, image));
    const lobecl_layout layout = lcl_image_layout(image);
    return lobecl_upsampler_output(own->upsampler, role, image->data, &layout);
}

static lobecl_status merge_answers(Upsampling *own)
{
    const Log *log = &own->job->log;
    TRY(lobecl_job_open(NULL, own->answers_file, -1, 0, log->function, log->user, &own->answers));
    /* A renderer may crop its answers to the pixels that were asked for. */
    const lobecl_windows *wanted = &own->guide->info.windows;
    if (memcmp(&own->answers->info.windows.display, &wanted->display, sizeof(Window)) == 0)
        TRY(lobecl_frame_set_window(own->answers, &wanted->data));
    const float *data;
    lobecl_layout layout;
    uint64_t merged = 0;
    TRY(lobecl_frame_read(own->answers, "color", &data, &layout));
    TRY(lcl_error_about(own->answers_file,
                        lobecl_upsampler_take_answers(own->upsampler, data, &layout, &merged)));
    lcl_log(log, LOBECL_LOG_INFO, "%llu pixels are taken from %s", (unsigned long long)merged,
            own->answers_file);
    return LOBECL_OK;
}

static lobecl_status write_outputs(const Upsampling *own)
{
    const lobecl_layout layouts[] = {lcl_image_layout(&own->color), lcl_image_layout(&own->mask)};
    const lobecl_image_file files[] = {
        {own->output, own->color.data, &layouts[0], own->guide,
         lcl_output_gain(own->job, own->output)},
        {own->mask_file, own->mask.data, &layouts[1], own->guide, 1}};
    TRY(lobecl_frame_set_color_source(own->guide, own->low));
    TRY(lcl_output_make_folders(own->job, own->output));
    if (own->mask_file)
        TRY(lcl_output_make_folders(own->job, own->mask_file));
    const WriteOptions options = {.storage = lcl_output_storage(own->job),
                                  .view = lcl_view_of(own->job, own->output)};
    return lcl_write_files(files, &options, files + 1, own->mask_file != NULL);
}

static lobecl_status upsample(Upsampling *own, FilterCall call)
{
    lobecl_job *job = own->job;
    if (call != CALL_REMEMBER)
        TRY(check_files(own));
    TRY(open_frames(own));
    if (call != CALL_REMEMBER) {
        TRY(check_passes(own, own->output));
        TRY(check_passes(own, own->mask_file));
    }
    TRY(lcl_upsampling_open(own->shared));
    own->upsampler = own->shared->upsampler;
    TRY(bind_passes(own));
    TRY(bind_output(own, "color", own->low->passes[ROLE_COLOR].image.channels, &own->color));
    if (own->mask_file || own->answers_file)
        TRY(bind_output(own, "reshade-mask", 1, &own->mask));
    if (call == CALL_REMEMBER)
        return lobecl_upsampler_remember(own->upsampler, own->number);
    TRY(call == CALL_RUN ? lobecl_upsampler_run(own->upsampler)
                         : lobecl_upsampler_run_frame(own->upsampler, own->number));
    const lobecl_upsampler_info *info = lobecl_upsampler_last_run(own->upsampler);
    if (!lcl_option(job, "filter") && !job->info.written)
        lcl_log(&job->log, LOBECL_LOG_INFO, "upsampled with the %s filter", info->filter);
    if (own->mask_file)
        lcl_log(&job->log, LOBECL_LOG_INFO, "%s marks %llu pixels", own->mask_file,
                (unsigned long long)info->masked_pixels);
    if (own->answers_file)
        TRY(merge_answers(own));
    return write_outputs(own);
}

lobecl_status lcl_upsampling_open(UpsampleRun *run)
{
    if (run->upsampler)
        return LOBECL_OK;
    lobecl_job *job = run->job;
    TRY(lcl_job_open_devices(job, false));
    TRY(lobecl_job_create_upsampler(job, lcl_job_device(job, 0)->context, &run->upsampler));
    return job->info.is_batch
               ? LOBECL_OK
               : lobecl_upsampler_set_progress(run->upsampler, job->progress, job->progress_user);
}

lobecl_status lcl_upsample_frame(UpsampleRun *run, int number, FilterCall call)
{
    lobecl_job *job = run->job;
    FramePaths paths;
    lcl_frame_paths(job, run->input, run->output, number, &paths);
    char guide[PATH_BYTES], answers[PATH_BYTES], mask[PATH_BYTES];
    Upsampling own = {
        .job = job,
        .shared = run,
        .number = number,
        .low_file = paths.input,
        .guide_file = lcl_path_of_frame(lcl_option(job, "guide"), number, guide),
        .answers_file = lcl_path_of_frame(lcl_option(job, "reshaded"), number, answers),
        .output = paths.output,
        .mask_file = lcl_path_of_frame(lcl_option(job, "reshade-mask"), number, mask)};
    const lobecl_status status = upsample(&own, call);
    lobecl_frame_close(own.low);
    lobecl_frame_close(own.guide);
    lobecl_frame_close(own.answers);
    lcl_image_free(&(Resources){0}, &own.color);
    lcl_image_free(&(Resources){0}, &own.mask);
    return status;
}
