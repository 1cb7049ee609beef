/* Failures of OpenCL: their messages, and what might avoid them on the same device. */
#ifndef LOBECL_CL_FAULT_H
#define LOBECL_CL_FAULT_H

#include "cl/loader.h"

/* Bits that say what might avoid a failure: using less memory, or using the plain kernels. */
enum { FAULT_MEMORY = 1, FAULT_KERNEL = 2 };

/* LOBECL_OK for CL_SUCCESS; otherwise sets the message "`action`: cause", and the faults that the
 * code may mean. */
#define CHECK_CL(code, action)                                                                     \
    ((code) == CL_SUCCESS ? LOBECL_OK : (lcl_opencl_set_error(code, action), LOBECL_ERROR_DEVICE))
void lcl_opencl_set_error(cl_int code, const char *action);

/* The faults of this thread's latest failure. Taking them clears them. */
void lcl_faults_set(unsigned faults);
unsigned lcl_faults_take(void);

#endif
