/* The mock's programs and kernels. */
#include "mock.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The signatures are OpenCL's. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

/* As large as a small real one. */
static const char BINARY[8192] = "the only binary that the mock driver ever makes";

static void save_source(const char *text)
{
    static atomic_int count;
    const char *folder = getenv("MOCK_SOURCES");
    if (!folder)
        return;
    char path[4096];
    snprintf(path, sizeof path, "%s/%ld-%d.cl", folder, (long)getpid(), count++);
    FILE *file = fopen(path, "w");
    if (!file || fputs(text, file) < 0 || fclose(file))
        abort();
}

/* The library's own defines come before the first file. */
static double defined_as(const char *text, const char *start, double otherwise)
{
    const char *found = strstr(text, start);
    return found && found < strstr(text, "#line") ? strtod(found + strlen(start), NULL) : otherwise;
}

static cl_program program_from_source(cl_context context, cl_uint count, const char **texts,
                                      const size_t *lengths, cl_int *code)
{
    save_source(*texts);
    Object program = *(const Object *)context;
    const double side = 2 * defined_as(*texts, "#define REACH", 0) + 1;
    program.taps = side * side * defined_as(*texts, "#define ROWS", 1);
    program.uses_local = defined_as(*texts, "#define TILED", 0) > 0 ||
                         defined_as(*texts, "#define LOCAL_WEIGHTS", 0) > 0;
    return (void *)mock_make(&program, CL_SUCCESS, code);
}

/* Like real drivers, it crashes on a damaged binary. */
static cl_program program_from_binary(cl_context context, cl_uint count,
                                      const cl_device_id *devices, const size_t *sizes,
                                      const unsigned char **binaries, cl_int *codes, cl_int *code)
{
    if (*sizes != sizeof BINARY || memcmp(*binaries, BINARY, sizeof BINARY) != 0)
        abort();
    Object program = *(const Object *)context;
    program.is_binary = true;
    return (void *)mock_make(&program, mock_fail_if(context, "no-binary", CL_INVALID_BINARY), code);
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *flags, void (*notify)(cl_program, void *), void *user)
{
    if (((const Object *)program)->uses_local && mock_has(program, "no-local"))
        return CL_BUILD_PROGRAM_FAILURE;
    return mock_fail_if(program, "no-build", CL_BUILD_PROGRAM_FAILURE);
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
    const bool is_refused = mock_has(program, "no-kernel") ||
                            (((const Object *)program)->is_binary && mock_has(program, "stale"));
    return (void *)mock_make(program, is_refused ? CL_INVALID_PROGRAM_EXECUTABLE : CL_SUCCESS,
                             code);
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

/* NOLINTEND(misc-unused-parameters) */

void mock_add_programs(cl_icd_dispatch *dispatch)
{
    dispatch->clCreateProgramWithSource = program_from_source;
    dispatch->clCreateProgramWithBinary = program_from_binary;
    dispatch->clBuildProgram = build;
    dispatch->clGetProgramInfo = program_info;
    dispatch->clGetProgramBuildInfo = build_log;
    dispatch->clCreateKernel = create_kernel;
    dispatch->clGetKernelWorkGroupInfo = group_limit;
    dispatch->clSetKernelArg = set_argument;
}
