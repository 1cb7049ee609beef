#include "render/device.h"

#include "trace_kernels.h"

#include <stdio.h>

enum { MAX_SOURCES = 16, MAX_ARGUMENTS = 16, GROUP_SIZE = 64 };

/* The library builds only its own kernels, one to a program, and with flags that would change the
 * tracer's pictures. */
static lobecl_status build_kernels(TracerDevice *device)
{
    static char *const NAMES[TRACER_KERNELS] = {"trace_passes", "trace_reference", "resolve"};
    const Runtime *runtime = &device->backend.runtime;
    const OpenCl *cl = runtime->cl;
    cl_device_id id = runtime->device->id;
    const char *sources[MAX_SOURCES];
    cl_uint count = 0;
    for (; count < MAX_SOURCES && trace_kernels[count].name; count++)
        sources[count] = (const char *)trace_kernels[count].bytes;
    cl_int code;
    device->program = cl->CreateProgramWithSource(runtime->context, count, sources, NULL, &code);
    if (code == CL_SUCCESS)
        code = cl->BuildProgram(device->program, 1, &id,
                                "-cl-std=CL1.2 -cl-mad-enable -cl-denorms-are-zero", NULL, NULL);
    if (code == CL_BUILD_PROGRAM_FAILURE) {
        static char log[1 << 16];
        cl->GetProgramBuildInfo(device->program, id, CL_PROGRAM_BUILD_LOG, sizeof log - 1, log,
                                NULL);
        fputs(log, stderr);
    }
    for (int i = 0; i < TRACER_KERNELS && code == CL_SUCCESS; i++) {
        Program *own = &device->kernels[i];
        own->file = NAMES[i];
        own->kernel = cl->CreateKernel(device->program, NAMES[i], &code);
        if (code == CL_SUCCESS)
            code = cl->GetKernelWorkGroupInfo(own->kernel, id, CL_KERNEL_WORK_GROUP_SIZE,
                                              sizeof(size_t), &own->group_limit, NULL);
    }
    return CHECK_CL(code, "building the path tracer");
}

lobecl_status device_open(const char *choice, TracerDevice *device)
{
    TRY(lcl_backend_open(&device->backend, choice, (Log){0}));
    TRY(lcl_runtime_open(&device->backend.runtime));
    device->queue = lcl_shared_queue(&device->backend.runtime);
    return build_kernels(device);
}

void device_close(TracerDevice *device)
{
    for (int i = 0; i < TRACER_KERNELS; i++)
        if (device->kernels[i].kernel)
            device->backend.cl.ReleaseKernel(device->kernels[i].kernel);
    if (device->program)
        device->backend.cl.ReleaseProgram(device->program);
    lcl_backend_close(&device->backend);
}

lobecl_status device_reserve(const TracerDevice *device, Buffer *buffer, size_t bytes)
{
    if (buffer->memory && bytes <= buffer->bytes)
        return LOBECL_OK;
    lcl_buffer_release(&device->backend.cl, buffer);
    return lcl_buffer_create(&device->queue, bytes > 0 ? bytes : 64, buffer);
}

lobecl_status device_upload(const TracerDevice *device, Buffer *buffer, const void *data,
                            size_t bytes)
{
    TRY(device_reserve(device, buffer, bytes));
    return bytes ? lcl_buffer_write(&device->queue, &(Buffer){buffer->memory, bytes}, data)
                 : LOBECL_OK;
}

lobecl_status device_launch(const TracerDevice *device, const TracerLaunch *launch)
{
    Argument arguments[MAX_ARGUMENTS];
    size_t count = 0;
    for (size_t i = 0; i < launch->buffer_count; i++)
        arguments[count++] = (Argument){&launch->buffers[i]->memory, sizeof(cl_mem)};
    for (size_t i = 0; i < launch->number_count; i++)
        arguments[count++] = (Argument){&launch->numbers[i], sizeof(cl_uint)};
    const Program *kernel = &device->kernels[launch->kernel];
    const size_t items[2] = {launch->items, 1};
    const Range range = lcl_range_over(&device->backend.runtime, kernel, items, GROUP_SIZE, 1);
    return lcl_launch(&device->queue, kernel, arguments, count, &range, NULL);
}
