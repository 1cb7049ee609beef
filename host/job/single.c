#include "job/single.h"

#include "job/device.h"
#include "job/options.h"

/* A single frame may take several runs of a filter, each of which reports its own share. */
typedef struct FrameProgress {
    const lobecl_job *job;
    const Filters *filters;
    int run_count;
} FrameProgress;

static int report_progress(void *user, double share)
{
    const FrameProgress *own = user;
    return own->job->progress(own->job->progress_user,
                              (own->filters->run_count + share) / own->run_count);
}

static lobecl_status filter_alone(lobecl_job *job, const FrameStages *stages, const FrameJob *frame)
{
    Filters filters = lcl_filters_on(job, lcl_job_device(job, 0)->context);
    lobecl_status status = stages->begin(&filters);
    FrameProgress progress = {job, &filters, MAX(lcl_frame_job_run_count(frame), 1)};
    filters.progress = job->progress ? report_progress : NULL;
    filters.progress_user = &progress;
    if (status == LOBECL_OK)
        status = stages->filter(frame, &filters, CALL_RUN);
    job->info.kernel_ms = filters.kernel_ms;
    lcl_filters_release(&filters);
    return status;
}

static lobecl_status run_stages(lobecl_job *job, const FrameStages *stages, FrameJob *frame)
{
    lobecl_job_info *info = &job->info;
    const double start = lcl_now_ms();
    TRY(stages->read(frame));
    const double read = lcl_now_ms();
    TRY(lcl_job_open_devices(job, false));
    const double opened = lcl_now_ms();
    TRY(filter_alone(job, stages, frame));
    stages->drop_inputs(frame);
    const double filtered = lcl_now_ms();
    TRY(stages->write(frame));
    info->read_ms = read - start;
    info->filter_ms = filtered - opened;
    info->write_ms = lcl_now_ms() - filtered;
    info->total_ms = lcl_now_ms() - start;
    lcl_log(&job->log, LOBECL_LOG_DEBUG,
            "%.0f ms in all: %.0f reading, %.0f finding the device, %.0f filtering (%.0f in "
            "kernels) and %.0f writing",
            info->total_ms, info->read_ms, opened - read, info->filter_ms, info->kernel_ms,
            info->write_ms);
    return LOBECL_OK;
}

lobecl_status lcl_single_run(lobecl_job *job, const FrameStages *stages, const char *input,
                             const char *output)
{
    if (lcl_option(job, "temporal"))
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "--temporal needs numbered frames, as in shot.####.exr --frames 1-100");
    if (lcl_path_has_mark(lcl_path_name(output)) && !lcl_path_has_mark(lcl_path_name(input)))
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s has a place for a frame's number, but %s has none",
                    output, input);
    FrameJob frame = {.job = job, .number = -1, .log = job->log};
    lcl_frame_paths(job, input, output, -1, &frame.paths);
    if (lcl_frame_is_skipped(job, &frame.paths)) {
        lcl_log(&job->log, LOBECL_LOG_INFO, "%s is there already", output);
        job->info.skipped = 1;
        return LOBECL_OK;
    }
    job->info.frames = 1;
    const lobecl_status status = run_stages(job, stages, &frame);
    stages->release(&frame);
    job->info.written = status == LOBECL_OK;
    job->info.failed = status != LOBECL_OK && status != LOBECL_ERROR_CANCELLED;
    return status;
}
