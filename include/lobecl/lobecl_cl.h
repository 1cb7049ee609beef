/* For renderers that use OpenCL themselves: filtering their buffers on their queue. The conventions
 * of lobecl.h hold here. */
#ifndef LOBECL_CL_H
#define LOBECL_CL_H

#include "lobecl.h"

#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* A context whose work goes to this queue, which must be in order. It retains the queue, and never
 * moves to another device. Times are 0 unless the queue has profiling. */
LOBECL_API lobecl_status lobecl_context_from_cl(cl_command_queue queue, lobecl_log_fn log,
                                                void *user, lobecl_context **out);

/* As lobecl_filter_input and lobecl_filter_output, for a buffer of that queue's context. It must
 * stay valid while it is bound. `offset` counts the bytes before the top left pixel; it and the
 * strides are whole samples. A run follows whatever the queue holds already. */
LOBECL_API lobecl_status lobecl_filter_input_cl(lobecl_filter *filter, const char *role,
                                                cl_mem buffer, size_t offset,
                                                const lobecl_layout *layout);
LOBECL_API lobecl_status lobecl_filter_output_cl(lobecl_filter *filter, const char *role,
                                                 cl_mem buffer, size_t offset,
                                                 const lobecl_layout *layout);

#ifdef __cplusplus
}
#endif
#endif
