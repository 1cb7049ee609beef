/* One of the library's devices, with the path tracer's kernels built on it. */
#ifndef TRACE_DEVICE_H
#define TRACE_DEVICE_H

#include "cl/buffer.h"
#include "exec/backend.h"

typedef enum TracerKernel { TRACE_PASSES, TRACE_REFERENCE, RESOLVE, TRACER_KERNELS } TracerKernel;

/* Starts zeroed. */
typedef struct TracerDevice {
    Backend backend;
    Queue queue;
    cl_program program;
    Program kernels[TRACER_KERNELS];
} TracerDevice;

typedef struct TracerLaunch {
    TracerKernel kernel;
    size_t items; /* rounded up to whole work-groups */
    const Buffer *const *buffers;
    size_t buffer_count;
    const cl_uint *numbers; /* the arguments that follow the buffers */
    size_t number_count;
} TracerLaunch;

/* `choice` is as for lobecl_context_create. Close the device whether or not this succeeds. The
 * compiler's errors go to stderr. */
lobecl_status device_open(const char *choice, TracerDevice *device);
void device_close(TracerDevice *device);

/* A buffer starts zeroed, and only ever grows, since allocation stalls a GPU. */
lobecl_status device_reserve(const TracerDevice *device, Buffer *buffer, size_t bytes);
lobecl_status device_upload(const TracerDevice *device, Buffer *buffer, const void *data,
                            size_t bytes);
lobecl_status device_launch(const TracerDevice *device, const TracerLaunch *launch);

#endif
