#include "cl/runtime.h"

#include "base/process.h"
#include "cl/clock.h"

lobecl_status lcl_runtime_add_queue(const Runtime *runtime, cl_command_queue *queue)
{
    cl_int code;
    *queue = runtime->cl->CreateCommandQueue(runtime->context, runtime->device->id,
                                             CL_QUEUE_PROFILING_ENABLE, &code);
    return CHECK_CL(code, "opening the device");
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
    const lobecl_status status = lcl_runtime_add_queue(runtime, &runtime->queue);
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

lobecl_status lcl_runtime_finish(const Runtime *runtime)
{
    const cl_int code = lcl_queue_drain(runtime->cl, runtime->queue);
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

lobecl_status lcl_launch(const Runtime *runtime, const Program *program, const Argument *arguments,
                         size_t argument_count, const Range *range, cl_event *event)
{
    return lcl_launch_band(runtime, program, arguments, argument_count, range, 0, event);
}

lobecl_status lcl_launch_band(const Runtime *runtime, const Program *program,
                              const Argument *arguments, size_t argument_count, const Range *range,
                              size_t first_row, cl_event *event)
{
    const size_t offset[2] = {0, first_row * range->group_size[1]};
    cl_int code = CL_SUCCESS;
    for (cl_uint i = 0; i < argument_count && code == CL_SUCCESS; i++)
        code = runtime->cl->SetKernelArg(program->kernel, i, arguments[i].size, arguments[i].value);
    const size_t items[2] = {range->groups[0] * range->group_size[0],
                             range->groups[1] * range->group_size[1]};
    if (code == CL_SUCCESS)
        code = runtime->cl->EnqueueNDRangeKernel(runtime->queue, program->kernel, 2,
                                                 first_row ? offset : NULL, items,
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
