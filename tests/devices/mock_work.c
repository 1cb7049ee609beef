/* The mock's contexts, memory and launches. */
#include "mock.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* The signatures are OpenCL's. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

#define TICK_NS (125.0 / 3)

static atomic_size_t allocated_bytes;

static bool is_full(const void *handle, size_t more_bytes)
{
    return (double)(allocated_bytes + more_bytes) > mock_number(handle, "free=", INFINITY) * 0x1p20;
}

/* Gives the event of a command that ends now, if one is asked for. */
static cl_int enqueued(cl_command_queue queue, cl_int code, cl_event *event)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    Object ended = *(const Object *)queue;
    ended.end = (cl_ulong)(((double)now.tv_sec * 1e9 + (double)now.tv_nsec) / TICK_NS);
    if (event)
        *event = (void *)mock_make(&ended, code, NULL);
    return code;
}

static void require_one_device(const void *a, const void *b)
{
    if (((const Object *)a)->device != ((const Object *)b)->device)
        abort();
}

#define RELEASE(type)                                                                              \
    static cl_int release_##type(cl_##type object)                                                 \
    {                                                                                              \
        free(object);                                                                              \
        return CL_SUCCESS;                                                                         \
    }
RELEASE(context)
RELEASE(command_queue)
RELEASE(program)
RELEASE(kernel)
RELEASE(event)

static cl_int release_mem(cl_mem buffer)
{
    allocated_bytes -= ((const Object *)buffer)->bytes;
    free(buffer);
    return CL_SUCCESS;
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *user, cl_int *code)
{
    return (void *)mock_make(*devices, CL_SUCCESS, code);
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *code)
{
    return (void *)mock_make(context, mock_fail_if(context, "no-open", CL_DEVICE_NOT_AVAILABLE),
                             code);
}

static cl_int finish(cl_command_queue queue)
{
    ((Object *)queue)->taps = 0;
    return CL_SUCCESS;
}

static cl_int mark(cl_command_queue queue, cl_uint count, const cl_event *waits, cl_event *event)
{
    return CL_SUCCESS;
}

/* Its buffers have no memory to show. */
static void *map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                        size_t offset, size_t size, cl_uint count, const cl_event *waits,
                        cl_event *event, cl_int *code)
{
    if (code)
        *code = CL_MAP_FAILURE;
    return NULL;
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *code)
{
    const bool is_refused =
        mock_has(context, "no-allocate") || (is_full(context, size) && !mock_has(context, "lazy"));
    Object *buffer =
        mock_make(context, is_refused ? CL_MEM_OBJECT_ALLOCATION_FAILURE : CL_SUCCESS, code);
    if (buffer) {
        allocated_bytes += buffer->bytes = size;
        buffer->is_dirty = mock_has(context, "lax-fill");
    }
    return (void *)buffer;
}

static cl_int fill_buffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                          size_t pattern_size, size_t offset, size_t size, cl_uint count,
                          const cl_event *after, cl_event *event)
{
    require_one_device(queue, buffer);
    if (event)
        ((Object *)buffer)->is_dirty = false;
    return enqueued(queue, size % pattern_size ? CL_INVALID_VALUE : CL_SUCCESS, event);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t size, const void *from, cl_uint count, const cl_event *after,
                           cl_event *event)
{
    require_one_device(queue, buffer);
    return mock_fail_if(queue, "no-upload", CL_OUT_OF_RESOURCES);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                          size_t size, void *to, cl_uint count, const cl_event *after,
                          cl_event *event)
{
    require_one_device(queue, buffer);
    if (mock_has(queue, "no-download"))
        return CL_OUT_OF_RESOURCES;
    memset(to, ((const Object *)buffer)->is_dirty ? 0xff : 0, size);
    return CL_SUCCESS;
}

static cl_int write_rows(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                         const size_t *origin, const size_t *host_origin, const size_t *size,
                         size_t pitch, size_t slice, size_t host_pitch, size_t host_slice,
                         const void *from, cl_uint count, const cl_event *after, cl_event *event)
{
    return write_buffer(queue, buffer, blocks, 0, size[0], from, count, after, event);
}

static cl_int read_rows(cl_command_queue queue, cl_mem buffer, cl_bool blocks, const size_t *origin,
                        const size_t *host_origin, const size_t *size, size_t pitch, size_t slice,
                        size_t host_pitch, size_t host_slice, void *to, cl_uint count,
                        const cl_event *after, cl_event *event)
{
    cl_int code = CL_SUCCESS;
    for (size_t row = 0; row < size[1] && code == CL_SUCCESS; row++)
        code = read_buffer(queue, buffer, blocks, 0, size[0], (char *)to + row * host_pitch, 0,
                           NULL, NULL);
    return code;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offset, const size_t *items, const size_t *group, cl_uint count,
                     const cl_event *after, cl_event *event)
{
    if (mock_has(queue, "crash"))
        abort();
    require_one_device(queue, kernel);
    double *taps = &((Object *)queue)->taps;
    *taps += ((const Object *)kernel)->taps * (double)items[0] * (double)items[1];
    const bool fails = mock_has(queue, "no-launch") || is_full(queue, 0) ||
                       *taps > mock_number(queue, "watchdog=", INFINITY) * 1e6;
    return enqueued(queue, fails ? CL_OUT_OF_RESOURCES : CL_SUCCESS, event);
}

static cl_int wait_for(cl_uint count, const cl_event *events)
{
    return mock_fail_if(*events, "no-run", CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

static cl_int event_time(cl_event event, cl_profiling_info key, size_t room, void *to, size_t *size)
{
    const cl_ulong end = ((const Object *)event)->end, start = end - (cl_ulong)(1e6 / TICK_NS);
    const cl_ulong time = !mock_has(event, "ticks")         ? 0
                          : key == CL_PROFILING_COMMAND_END ? end
                                                            : start;
    return mock_answer(&time, sizeof time, room, to, size);
}

/* NOLINTEND(misc-unused-parameters) */

void mock_add_work(cl_icd_dispatch *dispatch)
{
    dispatch->clCreateContext = create_context;
    dispatch->clCreateCommandQueue = create_queue;
    dispatch->clFlush = dispatch->clFinish = finish;
    dispatch->clEnqueueMarkerWithWaitList = mark;
    dispatch->clEnqueueMapBuffer = map_buffer;
    dispatch->clCreateBuffer = create_buffer;
    dispatch->clEnqueueFillBuffer = fill_buffer;
    dispatch->clEnqueueWriteBuffer = write_buffer;
    dispatch->clEnqueueReadBuffer = read_buffer;
    dispatch->clEnqueueWriteBufferRect = write_rows;
    dispatch->clEnqueueReadBufferRect = read_rows;
    dispatch->clEnqueueNDRangeKernel = launch;
    dispatch->clWaitForEvents = wait_for;
    dispatch->clGetEventProfilingInfo = event_time;
    dispatch->clReleaseContext = release_context;
    dispatch->clReleaseCommandQueue = release_command_queue;
    dispatch->clReleaseMemObject = release_mem;
    dispatch->clReleaseProgram = release_program;
    dispatch->clReleaseKernel = release_kernel;
    dispatch->clReleaseEvent = release_event;
}
