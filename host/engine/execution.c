#include "engine/execution.h"

#include "cl/transfer.h"
#include "engine/costs.h"

#include <string.h>

enum { STEPS_AHEAD = 4 };

void lcl_execution_release(Execution *execution, const Runtime *runtime)
{
    for (BufferId id = 0; id < MAX_BUFFERS; id++)
        lcl_buffer_release(runtime, &execution->buffers[id]);
    execution->device = NULL;
}

uint64_t lcl_execution_bytes(const Execution *execution)
{
    uint64_t bytes = 0;
    for (BufferId id = 0; id < MAX_BUFFERS; id++)
        bytes += execution->buffers[id].is_borrowed ? 0 : execution->buffers[id].bytes;
    return bytes;
}

/* Kernels rely on the zeros between planes, so buffers serve again only in the same layout. */
static bool buffers_suit(const Execution *execution, const Runtime *runtime, const Plan *plan)
{
    bool suit = execution->device == runtime->device &&
                memcmp(&execution->grid, &plan->grid, sizeof plan->grid) == 0;
    for (BufferId id = FIRST_WORKING_BUFFER; id < MAX_BUFFERS; id++)
        suit &= execution->buffers[id].bytes == plan->buffer_bytes[id];
    return suit;
}

static lobecl_status allocate(Execution *execution, const Runtime *runtime, const Plan *plan)
{
    for (BufferId id = 0; id < MAX_BUFFERS; id++)
        if (execution->buffers[id].is_borrowed)
            lcl_buffer_release(runtime, &execution->buffers[id]);
    if (!buffers_suit(execution, runtime, plan))
        lcl_execution_release(execution, runtime);
    uint64_t total = 0;
    for (BufferId id = 0; id < plan->buffer_count; id++) {
        total += plan->buffer_bytes[id];
        if (execution->buffers[id].bytes != plan->buffer_bytes[id])
            lcl_buffer_release(runtime, &execution->buffers[id]);
    }
    execution->wanted_bytes = total;
    if (total > runtime->device->info.memory_bytes)
        return FAIL(LOBECL_ERROR_DEVICE, "the frame needs %.0f MiB of memory, and it has %.0f",
                    (double)total / 0x1p20, (double)runtime->device->info.memory_bytes / 0x1p20);
    for (BufferId id = 0; id < plan->buffer_count; id++) {
        if (execution->buffers[id].bytes == plan->buffer_bytes[id])
            continue;
        TRY(lcl_buffer_create(runtime, plan->buffer_bytes[id], &execution->buffers[id]));
        if (plan->contents[id])
            TRY(lcl_buffer_write(runtime, &execution->buffers[id], plan->contents[id]));
    }
    for (BufferId id = 0; id < plan->buffer_count; id++)
        if (plan->borrowed[id].memory)
            execution->buffers[id] =
                (Buffer){plan->borrowed[id].memory, plan->borrowed[id].bytes, true};
    execution->device = runtime->device;
    execution->grid = plan->grid;
    execution->run.peak_bytes = total;
    return LOBECL_OK;
}

lobecl_status lcl_execution_build(Execution *execution, Runtime *runtime, int schedule,
                                  const Plan *plan)
{
    TRY(lcl_runtime_open(runtime));
    execution->is_tuned = schedule == SCHEDULE_AUTO && !lcl_tuning_is_forced();
    if (schedule == SCHEDULE_AUTO && runtime->kernels == KERNELS_PLAIN)
        schedule = SCHEDULE_DIRECT;
    for (int i = 0; i < plan->step_count; i++) {
        const Step *step = &plan->steps[i];
        Launch *launch = &execution->launches[i];
        Tuning tuning;
        TRY(lcl_tuning_choose(runtime->device, schedule, step->file, &tuning));
        TRY(lcl_schedule(runtime, &tuning, step, launch));
        launch->band_rows =
            lcl_band_rows(&tuning, step, lcl_step_describe(plan, step).operations, &launch->range);
    }
    return LOBECL_OK;
}

lobecl_status lcl_execution_prepare(Execution *execution, Runtime *runtime, int schedule,
                                    const Plan *plan)
{
    /* The compiler's need of memory has then passed before the buffers are made. */
    TRY(lcl_execution_build(execution, runtime, schedule, plan));
    return allocate(execution, runtime, plan);
}

lobecl_status lcl_execution_send(const Execution *execution, Runtime *runtime, const Plan *plan,
                                 BufferId id)
{
    const Image *image = &plan->images[id];
    return image->data ? lcl_transfer_in(runtime, image, &execution->buffers[id]) : LOBECL_OK;
}

lobecl_status lcl_execution_fetch(const Execution *execution, Runtime *runtime, const Plan *plan,
                                  BufferId id)
{
    const Image *image = &plan->images[id], kept = lcl_image_crop(image, plan->kept);
    return image->data
               ? lcl_transfer_out(runtime, &execution->buffers[id], image, plan->kept, &kept)
               : LOBECL_OK;
}

lobecl_status lcl_execution_upload(const Execution *execution, Runtime *runtime, const Plan *plan)
{
    for (BufferId id = 0; id < BUFFER_RESULT; id++)
        TRY(lcl_execution_send(execution, runtime, plan, id));
    return lcl_buffer_clear(runtime, &execution->buffers[BUFFER_BAD_COUNTS]);
}

/* Each band is flushed, or a driver might send them all to the device as one. */
static lobecl_status launch_bands(const Runtime *runtime, const Launch *launch,
                                  const Argument *arguments, size_t argument_count, cl_event *first,
                                  cl_event *last)
{
    const size_t rows = launch->range.groups[1];
    Range band = launch->range;
    size_t row = 0;
    for (; rows - row > launch->band_rows; row += launch->band_rows) {
        band.groups[1] = launch->band_rows;
        TRY(lcl_launch_band(runtime, launch->program, arguments, argument_count, &band, row,
                            row ? NULL : first));
        const cl_int code = runtime->cl->Flush(runtime->queue);
        TRY(CHECK_CL(code, launch->program->file));
    }
    band.groups[1] = rows - row;
    return lcl_launch_band(runtime, launch->program, arguments, argument_count, &band, row, last);
}

static lobecl_status launch_next(Execution *execution, const Runtime *runtime, const Plan *plan)
{
    static const Buffer NONE = {0};
    const int index = execution->launched;
    const Step *step = &plan->steps[index];
    const Launch *launch = &execution->launches[index];
    Argument arguments[2 + MAX_STEP_BUFFERS] = {{&step->grid, sizeof step->grid},
                                                {&step->params, step->params_size}};
    for (int i = 0; i < step->buffer_count; i++) {
        const BufferId id = step->buffers[i];
        const Buffer *buffer = id == NO_BUFFER ? &NONE : &execution->buffers[id];
        arguments[2 + i] = (Argument){&buffer->memory, sizeof(cl_mem)};
    }
    cl_event first = NULL;
    const lobecl_status status =
        launch_bands(runtime, launch, arguments, 2 + (size_t)step->buffer_count, &first,
                     &execution->events[index]);
    if (status != LOBECL_OK && first)
        runtime->cl->ReleaseEvent(first);
    TRY(status);
    execution->first_events[index] = first;
    execution->steps[execution->launched++] = lcl_step_describe(plan, step);
    return LOBECL_OK;
}

static lobecl_status await_next(Execution *execution, const Runtime *runtime)
{
    const int index = execution->awaited++;
    cl_event first_band = execution->first_events[index];
    uint64_t first[2], last[2];
    const lobecl_status begun =
        first_band ? lcl_event_finish(runtime, first_band, first) : LOBECL_OK;
    TRY(lcl_event_finish(runtime, execution->events[index], last));
    TRY(begun);
    const uint64_t start = first_band ? first[0] : last[0], end = last[1];
    const double tick_ms = runtime->tick_ns * 1e-6;
    execution->steps[index].device_ms = (double)(end - start) * tick_ms;
    const uint64_t since = execution->counted_ticks ? execution->counted_ticks : start;
    execution->run.device_ms += (double)(end - since) * tick_ms;
    execution->counted_ticks = end;
    return LOBECL_OK;
}

lobecl_status lcl_execution_await(Execution *execution, const Runtime *runtime)
{
    lobecl_status status = LOBECL_OK;
    while (execution->awaited < execution->launched)
        if (await_next(execution, runtime) != LOBECL_OK)
            status = LOBECL_ERROR_DEVICE;
    return status;
}

/* Later steps add to the time of earlier ones. */
static void begin_at(Execution *execution, int first_step)
{
    execution->awaited = execution->launched = first_step;
    execution->counted_ticks = 0;
    if (!first_step)
        execution->run.device_ms = 0;
}

/* A caller who may cancel is asked while only a few steps wait in the queue. */
static lobecl_status pace(Execution *execution, const Runtime *runtime, const Plan *plan, int count)
{
    const Progress *progress = &execution->progress;
    const int end = execution->launched + count, ahead = progress->function ? STEPS_AHEAD : count;
    for (int done = 1; done <= count; done++) {
        while (execution->launched < end && execution->launched < execution->awaited + ahead)
            TRY(launch_next(execution, runtime, plan));
        TRY(await_next(execution, runtime));
        const double share = progress->start + (progress->end - progress->start) * done / count;
        if (progress->function && progress->function(progress->user, fmin(share, 1)))
            return FAIL(LOBECL_ERROR_CANCELLED, "cancelled");
    }
    return LOBECL_OK;
}

lobecl_status lcl_execution_run(Execution *execution, const Runtime *runtime, const Plan *plan,
                                int first_step, int step_count)
{
    begin_at(execution, first_step);
    const lobecl_status status = pace(execution, runtime, plan, step_count);
    TRY(lcl_execution_await(execution, runtime));
    return status;
}

lobecl_status lcl_execution_launch(Execution *execution, const Runtime *runtime, const Plan *plan)
{
    begin_at(execution, 0);
    while (execution->launched < plan->step_count)
        TRY(launch_next(execution, runtime, plan));
    return LOBECL_OK;
}

lobecl_status lcl_execution_fetch_outputs(Execution *execution, Runtime *runtime, const Plan *plan)
{
    TRY(lcl_buffer_read(runtime, &execution->buffers[BUFFER_BAD_COUNTS], execution->bad_counts));
    /* The result comes last: it may be the input's memory, which another device would need. */
    TRY(lcl_execution_fetch(execution, runtime, plan, BUFFER_WEIGHT_MAP));
    return lcl_execution_fetch(execution, runtime, plan, BUFFER_RESULT);
}

void lcl_execution_count_bad_pixels(Execution *execution)
{
    execution->run.bad_pixels = 0;
    for (int part = 0; part < PART_COUNT; part++)
        if (execution->bad_counts[part] > execution->run.bad_pixels)
            execution->run.bad_pixels = execution->bad_counts[part];
}

lobecl_status lcl_execution_download(Execution *execution, Runtime *runtime, const Plan *plan)
{
    TRY(lcl_execution_fetch_outputs(execution, runtime, plan));
    lcl_execution_count_bad_pixels(execution);
    return LOBECL_OK;
}
