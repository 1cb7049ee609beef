#include "cl/runtime.h"

#include "base/process.h"
#include "cl/clock.h"

lobecl_status lcl_queue_create(Runtime *runtime, Queue *queue)
{
    cl_int code;
    cl_command_queue handle = runtime->cl->CreateCommandQueue(runtime->context, runtime->device->id,
                                                              CL_QUEUE_PROFILING_ENABLE, &code);
    TRY(CHECK_CL(code, "opening the device"));
    *queue = (Queue){runtime, handle, false};
    return LOBECL_OK;
}

Queue lcl_shared_queue(Runtime *runtime)
{
    return (Queue){runtime, runtime->queue, false};
}

void lcl_queue_release(const Queue *queue)
{
    queue->runtime->cl->ReleaseCommandQueue(queue->handle);
}

lobecl_status lcl_queue_flush(const Queue *queue, const char *action)
{
    const cl_int code = queue->runtime->cl->Flush(queue->handle);
    return CHECK_CL(code, action);
}

static lobecl_status create_context(Runtime *runtime)
{
    const OpenCl *cl = runtime->cl;
    const Device *device = runtime->device;
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)device->platform, 0};
    cl_int code;
    runtime->context = cl->CreateContext(properties, 1, &device->id, NULL, NULL, &code);
    TRY(CHECK_CL(code, "opening the device"));
    Queue queue = {0};
    const lobecl_status status = lcl_queue_create(runtime, &queue);
    runtime->queue = queue.handle;
    if (status != LOBECL_OK)
        lcl_runtime_close(runtime);
    return status;
}

lobecl_status lcl_runtime_open(Runtime *runtime)
{
    TRY(lcl_opencl_check_process());
    if (!runtime->context)
        TRY(create_context(runtime));
    if (runtime->tick_ns == 0)
        runtime->tick_ns = lcl_clock_measure_tick(runtime);
    return LOBECL_OK;
}

cl_int lcl_queue_drain(const OpenCl *cl, cl_command_queue queue)
{
    if (!lcl_drivers_claim())
        return CL_DEVICE_NOT_AVAILABLE;
    /* The clFinish of Mesa 22's rusticl waits only for commands that have not been flushed yet. */
    const cl_int marked = cl->EnqueueMarkerWithWaitList(queue, 0, NULL, NULL);
    const cl_int finished = cl->Finish(queue);
    return finished == CL_SUCCESS ? marked : finished;
}

lobecl_status lcl_queue_finish(const Queue *queue)
{
    const cl_int code = lcl_queue_drain(queue->runtime->cl, queue->handle);
    return CHECK_CL(code, "finishing");
}

void lcl_runtime_close(Runtime *runtime)
{
    if (runtime->queue) {
        lcl_queue_drain(runtime->cl, runtime->queue);
        runtime->cl->ReleaseCommandQueue(runtime->queue);
    }
    lcl_programs_release(runtime);
    if (runtime->context)
        runtime->cl->ReleaseContext(runtime->context);
    runtime->queue = NULL;
    runtime->context = NULL;
    runtime->tick_ns = 0;
    runtime->has_compiled = false;
}

Range lcl_range_over(const Runtime *runtime, const Program *program, const size_t items[2],
                     size_t group_width, size_t group_height)
{
    const size_t *sides = runtime->device->group_shape_limit;
    while (group_width > 1 && (group_width > sides[0] || group_width > program->group_limit))
        group_width /= 2;
    while (group_height > 1 &&
           (group_height > sides[1] || group_width * group_height > program->group_limit))
        group_height /= 2;
    return (Range){.groups = {(items[0] + group_width - 1) / group_width,
                              (items[1] + group_height - 1) / group_height},
                   .group_size = {group_width, group_height}};
}

lobecl_status lcl_launch(const Queue *queue, const Program *program, const Argument *arguments,
                         size_t argument_count, const Range *range, cl_event *event)
{
    const Runtime *runtime = queue->runtime;
    const size_t offset[2] = {0, range->first_row * range->group_size[1]};
    cl_int code = CL_SUCCESS;
    for (cl_uint i = 0; i < argument_count && code == CL_SUCCESS; i++)
        code = runtime->cl->SetKernelArg(program->kernel, i, arguments[i].size, arguments[i].value);
    const size_t items[2] = {range->groups[0] * range->group_size[0],
                             range->groups[1] * range->group_size[1]};
    if (code == CL_SUCCESS)
        code = runtime->cl->EnqueueNDRangeKernel(queue->handle, program->kernel, 2,
                                                 range->first_row ? offset : NULL, items,
                                                 range->group_size, 0, NULL, event);
    return CHECK_CL(code, program->file);
}

lobecl_status lcl_event_finish(const Runtime *runtime, cl_event event, uint64_t times[2])
{
    const OpenCl *cl = runtime->cl;
    cl_ulong start = 0, end = 0;
    const cl_int code = cl->WaitForEvents(1, &event);
    cl->GetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    cl->GetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    cl->ReleaseEvent(event);
    times[0] = start;
    times[1] = end;
    return CHECK_CL(code, "running the kernels");
}

void lcl_event_release(const Runtime *runtime, cl_event event)
{
    if (event)
        runtime->cl->ReleaseEvent(event);
}
