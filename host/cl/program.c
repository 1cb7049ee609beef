/* Building programs, and keeping them in memory and on disk. */
#include "base/memory_limits.h"
#include "cl/cache.h"
#include "cl/runtime.h"
#include "cl/source.h"

#include <stdlib.h>
#include <string.h>

#define BUILD_FLAGS                                                                                \
    "-cl-std=CL1.2 -cl-mad-enable -cl-denorms-are-zero -cl-no-signed-zeros "                       \
    "-cl-single-precision-constant"

/* PoCL crashes unless it can map so much: to load its compiler's library, and to give a binary. */
enum { FIRST_BUILD_BYTES = 160 << 20, STORING_BYTES = 320 << 20 };

/* Without -w, some drivers print a count of warnings. With it, none can be made an error. */
static cl_int build(const Runtime *runtime, cl_program program, bool heeds_warnings)
{
    return runtime->cl->BuildProgram(program, 1, &runtime->device->id,
                                     heeds_warnings ? BUILD_FLAGS : BUILD_FLAGS " -w", NULL, NULL);
}

static cl_int create_kernel(const Runtime *runtime, Program *program)
{
    cl_int code;
    program->kernel = runtime->cl->CreateKernel(program->program, "run", &code);
    if (code != CL_SUCCESS)
        return code;
    return runtime->cl->GetKernelWorkGroupInfo(program->kernel, runtime->device->id,
                                               CL_KERNEL_WORK_GROUP_SIZE, sizeof(size_t),
                                               &program->group_limit, NULL);
}

static void unload(const OpenCl *cl, Program *program)
{
    if (program->kernel)
        cl->ReleaseKernel(program->kernel);
    if (program->program)
        cl->ReleaseProgram(program->program);
    program->kernel = NULL;
    program->program = NULL;
}

/* A driver may refuse a binary as late as when its kernel is made. */
static bool load_binary(const Runtime *runtime, const char *key, Program *program)
{
    size_t size;
    unsigned char *binary = lcl_cache_load(key, &size);
    if (!binary)
        return false;
    const unsigned char *binaries[] = {binary};
    program->program = runtime->cl->CreateProgramWithBinary(
        runtime->context, 1, &runtime->device->id, &size, binaries, NULL, NULL);
    const bool is_loaded = program->program &&
                           build(runtime, program->program, false) == CL_SUCCESS &&
                           create_kernel(runtime, program) == CL_SUCCESS;
    if (!is_loaded)
        unload(runtime->cl, program);
    free(binary);
    return is_loaded;
}

static void store_binary(const Runtime *runtime, const char *key, cl_program program)
{
    const OpenCl *cl = runtime->cl;
    if (lcl_memory_room() < STORING_BYTES)
        return;
    size_t size = 0;
    cl->GetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    unsigned char *binary = size ? malloc(size) : NULL;
    if (binary && cl->GetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) ==
                      CL_SUCCESS)
        lcl_cache_store(key, binary, size);
    free(binary);
}

/* The whole log goes to the debug output, and its first error into the message. */
static lobecl_status report_failed_build(const Runtime *runtime, const Program *program,
                                         const char *source, cl_int code)
{
    const OpenCl *cl = runtime->cl;
    cl_device_id id = runtime->device->id;
    size_t size = 0;
    cl->GetProgramBuildInfo(program->program, id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (!log)
        return FAIL_MEMORY();
    cl->GetProgramBuildInfo(program->program, id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    if (runtime->log->function) /* lcl_log would cut it short */
        runtime->log->function(runtime->log->user, LOBECL_LOG_DEBUG, log);
    const char *line = strstr(log, "error");
    while (line && line > log && line[-1] != '\n')
        line--;
    line = line ? line : log;
    Text located = {0};
    lcl_source_locate(source, line, &located);
    line = located.failed ? line : located.characters;
    lcl_set_error("%.*s", (int)strcspn(line, "\n"), line);
    free(located.characters);
    free(log);
    if (program->appendix[0] && code == CL_BUILD_PROGRAM_FAILURE)
        return LOBECL_ERROR_FILE;
    lcl_faults_set(FAULT_KERNEL);
    return FAIL(LOBECL_ERROR_DEVICE, "%s does not build (OpenCL error %d): %s", program->file,
                (int)code, lobecl_last_error());
}

static lobecl_status compile(Runtime *runtime, const char *source, Program *program)
{
    const bool is_cached = load_binary(runtime, source, program);
    lcl_log(runtime->log, LOBECL_LOG_DEBUG, "%s %s", is_cached ? "cached:" : "building",
            program->file);
    if (is_cached)
        return LOBECL_OK;
    if (!runtime->has_compiled && lcl_memory_room() < FIRST_BUILD_BYTES)
        return FAIL(LOBECL_ERROR_DEVICE, "too little memory is left to compile %s: " ROOM_ADVICE,
                    program->file);
    runtime->has_compiled = true;
    cl_int code;
    program->program =
        runtime->cl->CreateProgramWithSource(runtime->context, 1, &source, NULL, &code);
    TRY(CHECK_CL(code, program->file));
    code = build(runtime, program->program, program->appendix[0]);
    if (code != CL_SUCCESS)
        return report_failed_build(runtime, program, source, code);
    code = create_kernel(runtime, program);
    TRY(CHECK_CL(code, program->file));
    store_binary(runtime, source, program->program);
    return LOBECL_OK;
}

static lobecl_status make_kernel(Runtime *runtime, Program *program)
{
    const Device *device = runtime->device;
    /* The first line makes the source its own cache key. Apple's driver keeps its version for ever,
     * and only the platform's version tells of an update. */
    Text source = {0};
    lcl_text_add(&source, "// %s, %s, %s, %s, %s\n%s", device->platform_name,
                 device->platform_version, device->name, device->driver, BUILD_FLAGS,
                 program->defines);
    if (program->appendix[0])
        lcl_text_add(&source, "#pragma clang diagnostic ignored \"-Weverything\"\n");
    lobecl_status status = lcl_source_assemble(program->file, &source);
    if (status == LOBECL_OK)
        status = lcl_source_append_user_code(program->appendix, &source);
    if (status == LOBECL_OK)
        status = source.failed ? FAIL_MEMORY() : compile(runtime, source.characters, program);
    free(source.characters);
    return status;
}

static void release(const OpenCl *cl, Program *program)
{
    unload(cl, program);
    free(program);
}

lobecl_status lcl_program_get(Runtime *runtime, const char *file, const char *defines,
                              const char *appendix, const Program **program)
{
    for (*program = runtime->programs; *program; *program = (*program)->next)
        if (strcmp((*program)->file, file) == 0 && strcmp((*program)->defines, defines) == 0 &&
            strcmp((*program)->appendix, appendix) == 0)
            return LOBECL_OK;

    const size_t file_size = strlen(file) + 1, defines_size = strlen(defines) + 1,
                 appendix_size = strlen(appendix) + 1;
    Program *made = calloc(1, sizeof *made + file_size + defines_size + appendix_size);
    if (!made)
        return FAIL_MEMORY();
    made->file = memcpy(made + 1, file, file_size);
    made->defines = memcpy(made->file + file_size, defines, defines_size);
    made->appendix = memcpy(made->defines + defines_size, appendix, appendix_size);
    const lobecl_status status = make_kernel(runtime, made);
    if (status != LOBECL_OK) {
        release(runtime->cl, made);
        return status;
    }
    made->next = runtime->programs;
    *program = runtime->programs = made;
    return LOBECL_OK;
}

void lcl_programs_release(Runtime *runtime)
{
    while (runtime->programs) {
        Program *program = runtime->programs;
        runtime->programs = program->next;
        release(runtime->cl, program);
    }
}
