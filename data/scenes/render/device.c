#include "render/device.h"

#include "trace_kernels.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_PLATFORMS = 16, MAX_SOURCES = 16, GROUP_SIZE = 64 };

lobecl_status device_check(cl_int code, const char *call)
{
    if (code != CL_SUCCESS)
        return FAIL(LOBECL_ERROR_DEVICE, "%s failed with OpenCL error %d", call, (int)code);
    return LOBECL_OK;
}

static bool find_device(cl_device_type type, cl_device_id *id)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &count) != CL_SUCCESS)
        return false;
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++)
        if (clGetDeviceIDs(platforms[i], type, 1, id, NULL) == CL_SUCCESS)
            return true;
    return false;
}

static lobecl_status print_build_log(const Device *device)
{
    size_t size = 0;
    TRY_CL(clGetProgramBuildInfo, device->program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL,
           &size);
    char *text = calloc(size + 1, 1);
    if (!text)
        return FAIL_MEMORY();
    const cl_int code =
        clGetProgramBuildInfo(device->program, device->id, CL_PROGRAM_BUILD_LOG, size, text, NULL);
    fputs(text, stderr);
    free(text);
    return device_check(code, "clGetProgramBuildInfo");
}

static lobecl_status build_program(Device *device)
{
    const char *sources[MAX_SOURCES];
    cl_uint count = 0;
    for (; count < MAX_SOURCES && trace_kernels[count].name; count++)
        sources[count] = (const char *)trace_kernels[count].bytes;
    cl_int code = CL_SUCCESS;
    device->program = clCreateProgramWithSource(device->context, count, sources, NULL, &code);
    TRY(device_check(code, "clCreateProgramWithSource"));
    code = clBuildProgram(device->program, 1, &device->id,
                          "-cl-std=CL1.2 -cl-mad-enable -cl-denorms-are-zero", NULL, NULL);
    if (code == CL_BUILD_PROGRAM_FAILURE)
        TRY(print_build_log(device));
    return device_check(code, "clBuildProgram");
}

lobecl_status device_open(DeviceChoice choice, Device *device)
{
    *device = (Device){0};
    device->is_gpu = choice != DEVICE_CPU && find_device(CL_DEVICE_TYPE_GPU, &device->id);
    if (!device->is_gpu && choice == DEVICE_GPU)
        return FAIL(LOBECL_ERROR_NO_DEVICE, "no OpenCL driver offers a GPU");
    if (!device->is_gpu && !find_device(CL_DEVICE_TYPE_CPU, &device->id))
        return FAIL(LOBECL_ERROR_NO_DEVICE, "no OpenCL driver offers a CPU; install PoCL");
    TRY_CL(clGetDeviceInfo, device->id, CL_DEVICE_NAME, sizeof device->name, device->name, NULL);
    cl_int code = CL_SUCCESS;
    device->context = clCreateContext(NULL, 1, &device->id, NULL, NULL, &code);
    TRY(device_check(code, "clCreateContext"));
    device->queue = clCreateCommandQueue(device->context, device->id, 0, &code);
    TRY(device_check(code, "clCreateCommandQueue"));
    return build_program(device);
}

void device_close(Device *device)
{
    if (device->program)
        clReleaseProgram(device->program);
    if (device->queue)
        clReleaseCommandQueue(device->queue);
    if (device->context)
        clReleaseContext(device->context);
    *device = (Device){0};
}

lobecl_status device_reserve(const Device *device, Buffer *buffer, size_t bytes)
{
    if (buffer->memory && bytes <= buffer->capacity)
        return LOBECL_OK;
    if (buffer->memory)
        TRY_CL(clReleaseMemObject, buffer->memory);
    cl_int code = CL_SUCCESS;
    buffer->capacity = bytes > 0 ? bytes : 64;
    buffer->memory =
        clCreateBuffer(device->context, CL_MEM_READ_WRITE, buffer->capacity, NULL, &code);
    return device_check(code, "clCreateBuffer");
}

lobecl_status device_upload(const Device *device, Buffer *buffer, const void *data, size_t bytes)
{
    TRY(device_reserve(device, buffer, bytes));
    if (bytes > 0)
        TRY_CL(clEnqueueWriteBuffer, device->queue, buffer->memory, CL_TRUE, 0, bytes, data, 0,
               NULL, NULL);
    return LOBECL_OK;
}

lobecl_status device_launch(const Device *device, const Launch *launch)
{
    for (cl_uint i = 0; i < launch->buffer_count; i++)
        TRY_CL(clSetKernelArg, launch->kernel, i, sizeof(cl_mem), &launch->buffers[i]->memory);
    for (cl_uint i = 0; i < launch->number_count; i++)
        TRY_CL(clSetKernelArg, launch->kernel, launch->buffer_count + i, sizeof(cl_uint),
               &launch->numbers[i]);
    size_t group = 0;
    TRY_CL(clGetKernelWorkGroupInfo, launch->kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE,
           sizeof group, &group, NULL);
    group = group < GROUP_SIZE ? group : GROUP_SIZE;
    const size_t items = (launch->items + group - 1) / group * group;
    TRY_CL(clEnqueueNDRangeKernel, device->queue, launch->kernel, 1, NULL, &items, &group, 0, NULL,
           NULL);
    return LOBECL_OK;
}
