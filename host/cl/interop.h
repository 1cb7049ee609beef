/* Checking and taking over the caller's own OpenCL objects. */
#ifndef LOBECL_CL_INTEROP_H
#define LOBECL_CL_INTEROP_H

#include "base/image.h"
#include "cl/runtime.h"

/* Loads OpenCL, lists the queue's one device, and opens `runtime` on the queue. */
lobecl_status lcl_adopt_queue(OpenCl *cl, cl_command_queue queue, DeviceList *list,
                              Runtime *runtime);

/* Fails unless the image lies within a buffer of the runtime's context that kernels may read, or
 * for an output, write. `what` starts the message. */
lobecl_status lcl_check_device_image(const Runtime *runtime, const char *what, const Image *image,
                                     bool is_output);

#endif
