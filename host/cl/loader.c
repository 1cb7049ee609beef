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
