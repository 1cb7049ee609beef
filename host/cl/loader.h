/* The system's OpenCL ICD loader, opened at run time so that a program starts without one. */
#ifndef LOBECL_CL_LOADER_H
#define LOBECL_CL_LOADER_H

#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif
#include <lobecl/lobecl.h>
#include <stdbool.h>

/* clang-format off */
#define OPENCL_FUNCTIONS(X)                                                                        \
    X(cl_int, GetPlatformIDs, (cl_uint, cl_platform_id *, cl_uint *))                              \
    X(cl_int, GetPlatformInfo, (cl_platform_id, cl_platform_info, size_t, void *, size_t *))       \
    X(cl_int, GetDeviceIDs, (cl_platform_id, cl_device_type, cl_uint, cl_device_id *, cl_uint *))  \
    X(cl_int, GetDeviceInfo, (cl_device_id, cl_device_info, size_t, void *, size_t *))             \
    X(cl_context, CreateContext, (const cl_context_properties *, cl_uint, const cl_device_id *,    \
        void (CL_CALLBACK *)(const char *, const void *, size_t, void *), void *, cl_int *))       \
    X(cl_int, RetainContext, (cl_context))                                                         \
    X(cl_int, ReleaseContext, (cl_context))                                                        \
    X(cl_command_queue, CreateCommandQueue,                                                        \
        (cl_context, cl_device_id, cl_command_queue_properties, cl_int *))                         \
    X(cl_int, GetCommandQueueInfo,                                                                 \
        (cl_command_queue, cl_command_queue_info, size_t, void *, size_t *))                       \
    X(cl_int, RetainCommandQueue, (cl_command_queue))                                              \
    X(cl_int, ReleaseCommandQueue, (cl_command_queue))                                             \
    X(cl_int, EnqueueMarkerWithWaitList,                                                           \
        (cl_command_queue, cl_uint, const cl_event *, cl_event *))                                 \
    X(cl_int, Flush, (cl_command_queue))                                                           \
    X(cl_int, Finish, (cl_command_queue))                                                          \
    X(cl_mem, CreateBuffer, (cl_context, cl_mem_flags, size_t, void *, cl_int *))                  \
    X(cl_int, GetMemObjectInfo, (cl_mem, cl_mem_info, size_t, void *, size_t *))                   \
    X(cl_int, ReleaseMemObject, (cl_mem))                                                          \
    X(cl_int, EnqueueFillBuffer, (cl_command_queue, cl_mem, const void *, size_t, size_t, size_t,  \
        cl_uint, const cl_event *, cl_event *))                                                    \
    X(cl_int, EnqueueCopyBuffer, (cl_command_queue, cl_mem, cl_mem, size_t, size_t, size_t,        \
        cl_uint, const cl_event *, cl_event *))                                                    \
    X(cl_int, EnqueueWriteBuffer, (cl_command_queue, cl_mem, cl_bool, size_t, size_t,              \
        const void *, cl_uint, const cl_event *, cl_event *))                                      \
    X(cl_int, EnqueueReadBuffer, (cl_command_queue, cl_mem, cl_bool, size_t, size_t, void *,       \
        cl_uint, const cl_event *, cl_event *))                                                    \
    X(cl_int, EnqueueWriteBufferRect, (cl_command_queue, cl_mem, cl_bool, const size_t *,          \
        const size_t *, const size_t *, size_t, size_t, size_t, size_t, const void *, cl_uint,     \
        const cl_event *, cl_event *))                                                             \
    X(cl_int, EnqueueReadBufferRect, (cl_command_queue, cl_mem, cl_bool, const size_t *,           \
        const size_t *, const size_t *, size_t, size_t, size_t, size_t, void *, cl_uint,           \
        const cl_event *, cl_event *))                                                             \
    X(void *, EnqueueMapBuffer, (cl_command_queue, cl_mem, cl_bool, cl_map_flags, size_t, size_t,  \
        cl_uint, const cl_event *, cl_event *, cl_int *))                                          \
    X(cl_int, EnqueueUnmapMemObject,                                                               \
        (cl_command_queue, cl_mem, void *, cl_uint, const cl_event *, cl_event *))                 \
    X(cl_program, CreateProgramWithSource,                                                         \
        (cl_context, cl_uint, const char **, const size_t *, cl_int *))                            \
    X(cl_program, CreateProgramWithBinary, (cl_context, cl_uint, const cl_device_id *,             \
        const size_t *, const unsigned char **, cl_int *, cl_int *))                               \
    X(cl_int, BuildProgram, (cl_program, cl_uint, const cl_device_id *, const char *,              \
        void (CL_CALLBACK *)(cl_program, void *), void *))                                         \
    X(cl_int, GetProgramInfo, (cl_program, cl_program_info, size_t, void *, size_t *))             \
    X(cl_int, GetProgramBuildInfo,                                                                 \
        (cl_program, cl_device_id, cl_program_build_info, size_t, void *, size_t *))               \
    X(cl_int, ReleaseProgram, (cl_program))                                                        \
    X(cl_kernel, CreateKernel, (cl_program, const char *, cl_int *))                               \
    X(cl_int, GetKernelWorkGroupInfo,                                                              \
        (cl_kernel, cl_device_id, cl_kernel_work_group_info, size_t, void *, size_t *))            \
    X(cl_int, SetKernelArg, (cl_kernel, cl_uint, size_t, const void *))                            \
    X(cl_int, ReleaseKernel, (cl_kernel))                                                          \
    X(cl_int, EnqueueNDRangeKernel, (cl_command_queue, cl_kernel, cl_uint, const size_t *,         \
        const size_t *, const size_t *, cl_uint, const cl_event *, cl_event *))                    \
    X(cl_int, GetEventProfilingInfo, (cl_event, cl_profiling_info, size_t, void *, size_t *))      \
    X(cl_int, WaitForEvents, (cl_uint, const cl_event *))                                          \
    X(cl_int, ReleaseEvent, (cl_event))
/* clang-format on */

/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator */
#define OPENCL_POINTER(result, name, arguments) result(CL_API_CALL *name) arguments;
typedef struct OpenCl {
    OPENCL_FUNCTIONS(OPENCL_POINTER)
} OpenCl;

/* False if there is no loader, or it is older than OpenCL 1.2. */
bool lcl_opencl_load(OpenCl *cl);

/* Fails in a process that was forked from one that had used OpenCL. A driver's threads are not
 * copied, so its calls would wait for ever. */
lobecl_status lcl_opencl_check_process(void);

#endif
