/* The stages of upsampling one file: a small render and large guides, to a large picture. */
#include "io/passes/write.h"
#include "job/frame_job.h"
#include "job/open.h"
#include "job/options.h"
#include "job/outputs.h"
#include "job/view_transform.h"

#include <math.h>
#include <string.h>

typedef struct Upsampling {
    const char *guide_file, *answers_file; /* the second may be NULL */
    char filled_names[2][PATH_BYTES];
    lobecl_frame *low, *guide, *answers;
    lobecl_camera camera;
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

static lobecl_status check_outputs(const FrameJob *frame)
{
    const FramePaths *paths = &frame->paths;
    const Upsampling *own = frame->upsampling;
    const bool has_mask = lcl_option(frame->job, "reshade-mask");
    if (has_mask && lcl_paths_are_same(paths->map, paths->output))
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s is named as both the output and the mask",
                    paths->output);
    const char *const inputs[] = {paths->input, own->guide_file, own->answers_file};
    TRY(lcl_output_check(frame->job, paths->output, inputs, COUNT_OF(inputs)));
    return has_mask ? lcl_output_check(frame->job, paths->map, inputs, COUNT_OF(inputs))
                    : LOBECL_OK;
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
static lobecl_status align_windows(const FrameJob *frame)
{
    const Upsampling *own = frame->upsampling;
    const lobecl_windows low = own->low->info.windows, high = own->guide->info.windows;
    if (spans_agree((double)low.data.x - low.display.x, low.data.width, low.display.width,
                    (double)high.data.x - high.display.x, high.data.width, high.display.width) &&
        spans_agree((double)low.data.y - low.display.y, low.data.height, low.display.height,
                    (double)high.data.y - high.display.y, high.data.height, high.display.height))
        return LOBECL_OK;
    lcl_log(&frame->log, LOBECL_LOG_WARNING,
            "the data windows of %s and %s do not line up, so the display windows are used",
            frame->paths.input, own->guide_file);
    TRY(lobecl_frame_set_window(own->low, &low.display));
    return lobecl_frame_set_window(own->guide, &high.display);
}

static lobecl_status open_file(const FrameJob *frame, const char *path, bool is_small,
                               lobecl_frame **file)
{
    const OpenOptions options = {.setup = {frame->log, frame->resources, NULL},
                                 .takes = is_small ? is_light : is_guide,
                                 .number = frame->number,
                                 .keeps_motion = is_small && lcl_option(frame->job, "temporal")};
    TRY(lcl_job_open(frame->job, path, &options, file));
    if (frame->is_neighbour)
        return LOBECL_OK;
    TRY(lcl_output_check_passes(*file, frame->number, frame->paths.output));
    return lcl_output_check_passes(*file, frame->number, frame->paths.map);
}

/* Without an upsampler, it only loads them. */
static lobecl_status bind_passes(const Upsampling *own, lobecl_upsampler *upsampler)
{
    const char *role;
    for (size_t i = 0; (role = lobecl_role_at(i)); i++) {
        const float *data;
        lobecl_layout layout;
        TRY(lobecl_frame_read(own->low, role, &data, &layout));
        TRY(upsampler ? lobecl_upsampler_input(upsampler, role, data, &layout) : LOBECL_OK);
        if (!is_guide(role))
            continue;
        TRY(lobecl_frame_read(own->guide, role, &data, &layout));
        TRY(upsampler ? lobecl_upsampler_guide(upsampler, role, data, &layout) : LOBECL_OK);
    }
    return LOBECL_OK;
}

static lobecl_status read_answers(const FrameJob *frame)
{
    Upsampling *own = frame->upsampling;
    const Log *log = &frame->log;
    TRY(lobecl_job_open(NULL, own->answers_file, -1, 0, log->function, log->user, &own->answers));
    /* A renderer may crop its answers to the pixels that were asked for. */
    const lobecl_windows *wanted = &own->guide->info.windows;
    if (memcmp(&own->answers->info.windows.display, &wanted->display, sizeof(Window)) == 0)
        TRY(lobecl_frame_set_window(own->answers, &wanted->data));
    const float *data;
    lobecl_layout layout;
    return lobecl_frame_read(own->answers, "color", &data, &layout);
}

static lobecl_status read_frame(FrameJob *frame)
{
    const lobecl_job *job = frame->job;
    Upsampling *own = frame->upsampling = g_new0(Upsampling, 1);
    own->guide_file =
        lcl_path_of_frame(lcl_option(job, "guide"), frame->number, own->filled_names[0]);
    own->answers_file =
        lcl_path_of_frame(lcl_option(job, "reshaded"), frame->number, own->filled_names[1]);
    if (!frame->is_neighbour)
        TRY(check_outputs(frame));
    TRY(open_file(frame, frame->paths.input, true, &own->low));
    TRY(lobecl_frame_check_color(own->low));
    TRY(open_file(frame, own->guide_file, false, &own->guide));
    TRY(align_windows(frame));
    TRY(bind_passes(own, NULL));
    TRY(lcl_job_camera(job, own->guide, frame->number, &own->camera));
    const Window window = own->guide->info.windows.data;
    const int channels = own->low->passes[ROLE_COLOR].image.channels;
    TRY(lcl_image_allocate(&frame->resources, window, channels, false, &own->color));
    if (frame->paths.map[0] || own->answers_file)
        TRY(lcl_image_allocate(&frame->resources, window, 1, false, &own->mask));
    return own->answers_file && !frame->is_neighbour ? read_answers(frame) : LOBECL_OK;
}

static lobecl_status bind_output(lobecl_upsampler *upsampler, const char *role, const Image *image)
{
    const lobecl_layout layout = lcl_image_layout(image);
    return image->data ? lobecl_upsampler_output(upsampler, role, image->data, &layout) : LOBECL_OK;
}

static lobecl_status merge_answers(const FrameJob *frame, lobecl_upsampler *upsampler)
{
    const Upsampling *own = frame->upsampling;
    const Image *answers = &own->answers->passes[ROLE_COLOR].image;
    const lobecl_layout layout = lcl_image_layout(answers);
    uint64_t merged = 0;
    TRY(lcl_error_about(own->answers_file,
                        lobecl_upsampler_take_answers(upsampler, answers->data, &layout, &merged)));
    lcl_log(&frame->log, LOBECL_LOG_INFO, "%llu pixels are taken from %s",
            (unsigned long long)merged, own->answers_file);
    return LOBECL_OK;
}

static lobecl_status upsample_frame(const FrameJob *frame, Filters *filters, FilterCall call)
{
    const Upsampling *own = frame->upsampling;
    lobecl_upsampler *upsampler = filters->upsampler;
    TRY(bind_passes(own, upsampler));
    TRY(lcl_camera_error(
        frame->job,
        lobecl_upsampler_set_camera(upsampler, own->camera.struct_size ? &own->camera : NULL)));
    TRY(bind_output(upsampler, "color", &own->color));
    TRY(bind_output(upsampler, "reshade-mask", &own->mask));
    TRY(lobecl_upsampler_set_progress(upsampler, filters->progress, filters->progress_user));
    if (call == CALL_REMEMBER)
        return lobecl_upsampler_remember(upsampler, frame->number);
    TRY(call == CALL_RUN_FRAME ? lobecl_upsampler_run_frame(upsampler, frame->number)
                               : lobecl_upsampler_run(upsampler));
    const lobecl_upsampler_info *info = lobecl_upsampler_last_run(upsampler);
    filters->kernel_ms +=
        info->enlarging->device_ms + (info->denoising ? info->denoising->device_ms : 0);
    if (!lcl_option(frame->job, "filter"))
        lcl_log(&frame->log, LOBECL_LOG_INFO, "upsampled with the %s filter", info->filter);
    if (frame->paths.map[0])
        lcl_log(&frame->log, LOBECL_LOG_INFO, "%s marks %llu pixels", frame->paths.map,
                (unsigned long long)info->masked_pixels);
    return own->answers ? merge_answers(frame, upsampler) : LOBECL_OK;
}

static void drop_inputs(const FrameJob *frame)
{
    Upsampling *own = frame->upsampling;
    for (Role role = 0; role < ROLE_COUNT; role++)
        lcl_image_free(&frame->resources, &own->guide->passes[role].image);
    g_clear_pointer(&own->answers, lobecl_frame_close);
}

static lobecl_status write_frame(const FrameJob *frame)
{
    const Upsampling *own = frame->upsampling;
    const FramePaths *paths = &frame->paths;
    const lobecl_layout layouts[] = {lcl_image_layout(&own->color), lcl_image_layout(&own->mask)};
    const lobecl_image_file files[] = {{paths->output, own->color.data, &layouts[0], own->guide,
                                        lcl_output_gain(frame->job, paths->output)},
                                       {paths->map, own->mask.data, &layouts[1], own->guide, 1}};
    TRY(lobecl_frame_set_color_source(own->guide, own->low));
    TRY(lcl_output_make_folders(frame->job, paths->output));
    if (paths->map[0])
        TRY(lcl_output_make_folders(frame->job, paths->map));
    WriteOptions options = {.storage = lcl_output_storage(frame->job),
                            .view = lcl_view_of(frame->job, paths->output)};
    options.storage.threads = frame->resources.threads;
    return lcl_write_files(files, &options, files + 1, paths->map[0] != 0);
}

static void release_frame(FrameJob *frame)
{
    Upsampling *own = frame->upsampling;
    lobecl_frame_close(own->low);
    lobecl_frame_close(own->guide);
    lobecl_frame_close(own->answers);
    lcl_image_free(&frame->resources, &own->color);
    lcl_image_free(&frame->resources, &own->mask);
    g_clear_pointer(&frame->upsampling, g_free);
}

static lobecl_status make_upsampler(Filters *filters)
{
    return lobecl_job_create_upsampler(filters->job, filters->context, &filters->upsampler);
}

/* Jitter can begin at any frame, and each frame's mask marks other pixels. */
const FrameStages lcl_upsampling_stages = {.begin = make_upsampler,
                                           .read = read_frame,
                                           .filter = upsample_frame,
                                           .drop_inputs = drop_inputs,
                                           .write = write_frame,
                                           .release = release_frame,
                                           .frames_decide_apart = true};
