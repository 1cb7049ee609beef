#include "cl/loader.h"

#include "base/error.h"
#include "base/process.h"
#include "base/system.h"

#if defined(_WIN32)
#define LOADER "OpenCL.dll"
#elif defined(__APPLE__)
#define LOADER "/System/Library/Frameworks/OpenCL.framework/OpenCL"
#else
#define LOADER "libOpenCL.so.1"
#endif

bool lcl_opencl_load(OpenCl *cl)
{
    void *library = lcl_library_open(LOADER);
    if (!library)
        return false;
/* NOLINTBEGIN(bugprone-macro-parentheses): a type name */
#define LOAD(result, name, arguments)                                                              \
    cl->name = (result(CL_API_CALL *) arguments)lcl_library_function(library, "cl" #name);         \
    if (!cl->name)                                                                                 \
        return false;
    /* NOLINTEND(bugprone-macro-parentheses) */
    OPENCL_FUNCTIONS(LOAD)
    return true;
}

lobecl_status lcl_opencl_check_process(void)
{
    if (lcl_drivers_claim())
        return LOBECL_OK;
    return FAIL(LOBECL_ERROR_NO_DEVICE,
                "OpenCL drivers hang in a process that was forked after using them: fork before "
                "the first context is made, or start a new program");
}

static const char *cause(cl_int code)
{
    switch (code) {
    case CL_DEVICE_NOT_AVAILABLE:
        return "the device is busy or gone";
    case CL_COMPILER_NOT_AVAILABLE:
        return "the driver has no compiler";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_INVALID_BUFFER_SIZE:
        return "not enough device memory";
    case CL_OUT_OF_RESOURCES:
        return "the device ran out of resources or was reset";
    case CL_OUT_OF_HOST_MEMORY:
        return "the driver ran out of memory";
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
        return "a kernel failed";
    default:
        return "the driver refused";
    }
}

void lcl_opencl_set_error(cl_int code, const char *action)
{
    lcl_set_error("%s: %s (OpenCL error %d)", action, cause(code), (int)code);
}
