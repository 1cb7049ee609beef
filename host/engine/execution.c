#include "engine/execution.h"

#include "cl/transfer.h"

#include <string.h>

enum { STEPS_AHEAD = 4 };

void lcl_execution_release(Execution *execution, const Runtime *runtime)
{
    for (BufferId id = 0; id < MAX_BUFFERS; id++)
        lcl_buffer_release(runtime, &execution->buffers[id]);
    execution->device = NULL;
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

lobecl_status lcl_execution_prepare(Execution *execution, Runtime *runtime, const Tuning *tuning,
                                    const Plan *plan)
{
    TRY(lcl_runtime_open(runtime));
    TRY(allocate(execution, runtime, plan));
    for (int i = 0; i < plan->step_count; i++)
        TRY(lcl_schedule(runtime, tuning, &plan->steps[i], &execution->launches[i]));
    return LOBECL_OK;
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

static lobecl_status launch_step(const Execution *execution, const Runtime *runtime,
                                 const Step *step, const Launch *launch, cl_event *event)
{
    static const Buffer NONE = {0};
    Argument arguments[2 + MAX_STEP_BUFFERS] = {{&step->grid, sizeof step->grid},
                                                {&step->params, step->params_size}};
    for (int i = 0; i < step->buffer_count; i++) {
        const BufferId id = step->buffers[i];
        const Buffer *buffer = id == NO_BUFFER ? &NONE : &execution->buffers[id];
        arguments[2 + i] = (Argument){&buffer->memory, sizeof(cl_mem)};
    }
    return lcl_launch(runtime, launch->program, arguments, 2 + (size_t)step->buffer_count,
                      &launch->range, event);
}

/* A caller who may cancel is asked while only a few steps wait in the queue. */
lobecl_status lcl_execution_run(Execution *execution, const Runtime *runtime, const Plan *plan,
                                int first_step, int step_count)
{
    const Progress *progress = &execution->progress;
    const int ahead = progress->function ? STEPS_AHEAD : step_count;
    const double earlier_ms = first_step ? execution->run.device_ms : 0;
    cl_event events[MAX_STEPS];
    lobecl_status status = LOBECL_OK;
    uint64_t began = 0;
    for (int launched = 0, done = 0; done < step_count; done++) {
        while (status == LOBECL_OK && launched < step_count && launched < done + ahead) {
            const int next = first_step + launched;
            status = launch_step(execution, runtime, &plan->steps[next], &execution->launches[next],
                                 &events[launched]);
            launched += status == LOBECL_OK;
        }
        if (done == launched)
            break;
        uint64_t times[2];
        if (lcl_event_finish(runtime, events[done], times) != LOBECL_OK)
            status = LOBECL_ERROR_DEVICE;
        if (!done)
            began = times[0];
        execution->steps[first_step + done] = (lobecl_step_info){
            plan->steps[first_step + done].name, (double)(times[1] - times[0]) * 1e-6};
        execution->run.device_ms = earlier_ms + (double)(times[1] - began) * 1e-6;
        const double share =
            progress->start + (progress->end - progress->start) * (done + 1) / step_count;
        if (status == LOBECL_OK && progress->function &&
            progress->function(progress->user, fmin(share, 1)))
            status = FAIL(LOBECL_ERROR_CANCELLED, "cancelled");
    }
    return status;
}

lobecl_status lcl_execution_download(Execution *execution, Runtime *runtime, const Plan *plan)
{
    const Buffer *buffers = execution->buffers;
    uint32_t bad[PART_COUNT];
    TRY(lcl_buffer_read(runtime, &buffers[BUFFER_BAD_COUNTS], bad));
    execution->run.bad_pixels = 0;
    for (int part = 0; part < PART_COUNT; part++)
        if (bad[part] > execution->run.bad_pixels)
            execution->run.bad_pixels = bad[part];
    /* The result comes last: it may be the input's memory, which another device would need. */
    TRY(lcl_execution_fetch(execution, runtime, plan, BUFFER_WEIGHT_MAP));
    return lcl_execution_fetch(execution, runtime, plan, BUFFER_RESULT);
}
