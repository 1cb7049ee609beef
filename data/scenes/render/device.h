/* An OpenCL device with the path tracer's program built on it. */
#ifndef TRACE_DEVICE_H
#define TRACE_DEVICE_H

#include "base/error.h"

#include <CL/cl.h>
#include <stdbool.h>

typedef enum DeviceChoice { DEVICE_BEST, DEVICE_GPU, DEVICE_CPU } DeviceChoice;

typedef struct Device {
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    bool is_gpu;
    char name[256];
} Device;

/* Device memory that grows on demand, since allocation stalls a GPU. Starts as all zero. */
typedef struct Buffer {
    cl_mem memory;
    size_t capacity;
} Buffer;

typedef struct Launch {
    cl_kernel kernel;
    size_t items; /* rounded up to whole work-groups */
    const Buffer *const *buffers;
    cl_uint buffer_count;
    const cl_uint *numbers; /* the arguments that follow the buffers */
    cl_uint number_count;
} Launch;

/* Turns an OpenCL error code into a status and a message. */
lobecl_status device_check(cl_int code, const char *call);
#define TRY_CL(function, ...) TRY(device_check(function(__VA_ARGS__), #function))

/* Close the device whether or not this succeeds. The compiler's errors go to stderr. */
lobecl_status device_open(DeviceChoice choice, Device *device);
void device_close(Device *device);

lobecl_status device_reserve(const Device *device, Buffer *buffer, size_t bytes);
lobecl_status device_upload(const Device *device, Buffer *buffer, const void *data, size_t bytes);
lobecl_status device_launch(const Device *device, const Launch *launch);

#endif
