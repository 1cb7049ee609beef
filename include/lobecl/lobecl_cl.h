/* For renderers that use OpenCL themselves: filtering their buffers on their queue. The conventions
 * of lobecl.h hold here. */
#ifndef LOBECL_CL_H
#define LOBECL_CL_H

#include "lobecl.h"
#include "lobecl_subframes.h"
#include "lobecl_upsample.h"

#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Creates a context whose work goes to this queue, which must be in order. The context retains the
 * queue, and never moves to another device. Reported times are 0 unless the queue has profiling. */
LOBECL_API lobecl_status lobecl_context_from_cl(cl_command_queue queue, lobecl_log_fn log,
                                                void *user, lobecl_context **out);

/* Each of the following is like the function without "_cl", but takes a buffer of that queue's
 * OpenCL context in place of host memory. The buffer must stay valid while it is bound. `offset` is
 * the number of bytes before the top left pixel; it and the strides must be whole samples. A run
 * comes after whatever the queue already holds. */
LOBECL_API lobecl_status lobecl_filter_input_cl(lobecl_filter *filter, const char *role,
                                                cl_mem buffer, size_t offset,
                                                const lobecl_layout *layout);
LOBECL_API lobecl_status lobecl_filter_output_cl(lobecl_filter *filter, const char *role,
                                                 cl_mem buffer, size_t offset,
                                                 const lobecl_layout *layout);
LOBECL_API lobecl_status lobecl_filter_layer_cl(lobecl_filter *filter, size_t index, cl_mem input,
                                                size_t input_offset,
                                                const lobecl_layout *input_layout, cl_mem output,
                                                size_t output_offset,
                                                const lobecl_layout *output_layout);

/* The "reshade-mask" must be in host memory, and so must a "color" that takes answers. */
LOBECL_API lobecl_status lobecl_upsampler_input_cl(lobecl_upsampler *upsampler, const char *role,
                                                   cl_mem buffer, size_t offset,
                                                   const lobecl_layout *layout);
LOBECL_API lobecl_status lobecl_upsampler_guide_cl(lobecl_upsampler *upsampler, const char *role,
                                                   cl_mem buffer, size_t offset,
                                                   const lobecl_layout *layout);
LOBECL_API lobecl_status lobecl_upsampler_output_cl(lobecl_upsampler *upsampler, const char *role,
                                                    cl_mem buffer, size_t offset,
                                                    const lobecl_layout *layout);

LOBECL_API lobecl_status lobecl_accumulator_input_cl(lobecl_accumulator *accumulator,
                                                     const char *role, cl_mem buffer, size_t offset,
                                                     const lobecl_layout *layout);
LOBECL_API lobecl_status lobecl_accumulator_read_cl(lobecl_accumulator *accumulator,
                                                    const char *role, cl_mem buffer, size_t offset,
                                                    const lobecl_layout *layout);

#ifdef __cplusplus
}
#endif
#endif
