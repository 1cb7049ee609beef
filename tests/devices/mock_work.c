/* The mock's contexts, memory, programs and launches. Each object is a block of the heap, so ASan
 * sees one that is leaked, released twice or used after its release. */
#include "mock.h"

#include <stdlib.h>
#include <string.h>

/* The signatures are OpenCL's. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

static const char BINARY[] = "the only binary that the mock driver ever makes";

static cl_int fail_if(const void *handle, const char *fault, cl_int code)
{
    return mock_has(handle, fault) ? code : CL_SUCCESS;
}

/* An object on the device of `parent`, unless `code` is a failure. */
static void *make(const void *parent, cl_int code, cl_int *code_out)
{
    if (code_out)
        *code_out = code;
    Object *object = code == CL_SUCCESS ? malloc(sizeof *object) : NULL;
    if (object)
        *object = *(const Object *)parent;
    return object;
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
RELEASE(mem)
RELEASE(program)
RELEASE(kernel)
RELEASE(event)

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *user, cl_int *code)
{
    return make(*devices, CL_SUCCESS, code);
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *code)
{
    return make(context, fail_if(context, "no-open", CL_DEVICE_NOT_AVAILABLE), code);
}

static cl_int finish(cl_command_queue queue)
{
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
    return make(context, fail_if(context, "no-allocate", CL_MEM_OBJECT_ALLOCATION_FAILURE), code);
}

static cl_int fill_buffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                          size_t pattern_size, size_t offset, size_t size, cl_uint count,
                          const cl_event *after, cl_event *event)
{
    require_one_device(queue, buffer);
    return size % pattern_size ? CL_INVALID_VALUE : CL_SUCCESS;
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t size, const void *from, cl_uint count, const cl_event *after,
                           cl_event *event)
{
    require_one_device(queue, buffer);
    return fail_if(queue, "no-upload", CL_OUT_OF_RESOURCES);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                          size_t size, void *to, cl_uint count, const cl_event *after,
                          cl_event *event)
{
    require_one_device(queue, buffer);
    if (mock_has(queue, "no-download"))
        return CL_OUT_OF_RESOURCES;
    memset(to, 0, size);
    return CL_SUCCESS;
}

static cl_program program_from_source(cl_context context, cl_uint count, const char **texts,
                                      const size_t *lengths, cl_int *code)
{
    return make(context, CL_SUCCESS, code);
}

/* Like real drivers, it crashes on a damaged binary. */
static cl_program program_from_binary(cl_context context, cl_uint count,
                                      const cl_device_id *devices, const size_t *sizes,
                                      const unsigned char **binaries, cl_int *codes, cl_int *code)
{
    if (*sizes != sizeof BINARY || memcmp(*binaries, BINARY, sizeof BINARY) != 0)
        abort();
    return make(context, fail_if(context, "no-binary", CL_INVALID_BINARY), code);
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *flags, void (*notify)(cl_program, void *), void *user)
{
    return fail_if(program, "no-build", CL_BUILD_PROGRAM_FAILURE);
}

static cl_int program_info(cl_program program, cl_program_info key, size_t room, void *to,
                           size_t *size)
{
    if (key == CL_PROGRAM_BINARY_SIZES)
        return mock_answer(&(size_t){sizeof BINARY}, sizeof(size_t), room, to, size);
    memcpy(*(unsigned char **)to, BINARY, sizeof BINARY);
    return CL_SUCCESS;
}

static cl_int build_log(cl_program program, cl_device_id device, cl_program_build_info key,
                        size_t room, void *to, size_t *size)
{
    static const char START[] = "a remark\nline 7: error: out of registers\n", END[] = "\nthe end";
    char log[10000];
    memset(log, '.', sizeof log);
    memcpy(log, START, sizeof START - 1);
    memcpy(log + sizeof log - sizeof END, END, sizeof END);
    return mock_answer(log, sizeof log, room, to, size);
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *code)
{
    return make(program, CL_SUCCESS, code);
}

static cl_int group_limit(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info key,
                          size_t room, void *to, size_t *size)
{
    return mock_answer(&(size_t){256}, sizeof(size_t), room, to, size);
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    return CL_SUCCESS;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offset, const size_t *items, const size_t *group, cl_uint count,
                     const cl_event *after, cl_event *event)
{
    if (mock_has(queue, "crash"))
        abort();
    require_one_device(queue, kernel);
    const cl_int code = fail_if(queue, "no-launch", CL_OUT_OF_RESOURCES);
    if (event)
        *event = make(queue, code, NULL);
    return code;
}

static cl_int wait_for(cl_uint count, const cl_event *events)
{
    return fail_if(*events, "no-run", CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

static cl_int event_time(cl_event event, cl_profiling_info key, size_t room, void *to, size_t *size)
{
    return mock_answer(&(cl_ulong){0}, sizeof(cl_ulong), room, to, size);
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
    dispatch->clCreateProgramWithSource = program_from_source;
    dispatch->clCreateProgramWithBinary = program_from_binary;
    dispatch->clBuildProgram = build;
    dispatch->clGetProgramInfo = program_info;
    dispatch->clGetProgramBuildInfo = build_log;
    dispatch->clCreateKernel = create_kernel;
    dispatch->clGetKernelWorkGroupInfo = group_limit;
    dispatch->clSetKernelArg = set_argument;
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
