#include "cl/fault.h"

#include "base/error.h"

static _Thread_local unsigned latest_faults;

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

static unsigned faults_of(cl_int code)
{
    switch (code) {
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_INVALID_BUFFER_SIZE:
    case CL_OUT_OF_HOST_MEMORY:
        return FAULT_MEMORY;
    /* Drivers that allocate at a buffer's first use may report a lack of memory by these. */
    case CL_OUT_OF_RESOURCES:
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
        return FAULT_MEMORY | FAULT_KERNEL;
    case CL_INVALID_WORK_GROUP_SIZE:
    case CL_INVALID_WORK_ITEM_SIZE:
    case CL_INVALID_PROGRAM_EXECUTABLE:
    case CL_INVALID_KERNEL:
        return FAULT_KERNEL;
    default:
        return 0;
    }
}

void lcl_opencl_set_error(cl_int code, const char *action)
{
    lcl_set_error("%s: %s (OpenCL error %d)", action, cause(code), (int)code);
    latest_faults = faults_of(code);
}

void lcl_faults_set(unsigned faults)
{
    latest_faults = faults;
}

unsigned lcl_faults_take(void)
{
    const unsigned faults = latest_faults;
    latest_faults = 0;
    return faults;
}
