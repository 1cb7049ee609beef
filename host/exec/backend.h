/* The devices that a context may use, and what failures have taught about the current one. */
#ifndef LOBECL_EXEC_BACKEND_H
#define LOBECL_EXEC_BACKEND_H

#include "cl/pinned.h"

/* The tuned kernels give way to the plain ones when they fail, unless the caller chose them. */
typedef enum Kernels { KERNELS_TUNED, KERNELS_PLAIN, KERNELS_CHOSEN } Kernels;

/* Starts zeroed, and must not move once it is open. */
typedef struct Backend {
    Log log;
    OpenCl cl;
    DeviceList list;
    Runtime runtime;     /* of the device in use */
    size_t last_allowed; /* the user's choice allows the devices from the one in use to this */
    bool is_adopted;     /* its queue is the caller's */
    Pinned *pinned;
    uint64_t memory_cap; /* the bytes that a run may take after memory ran out; 0 until then */
    Kernels kernels;
} Backend;

/* `choice` is "auto", "gpu", "cpu" or an index. Close the backend also after a failure. */
lobecl_status lcl_backend_open(Backend *backend, const char *choice, Log log);
lobecl_status lcl_backend_adopt(Backend *backend, cl_command_queue queue, Log log);
void lcl_backend_close(Backend *backend);

/* Call after a failure of the device in use. It moves to the next device with a warning. If there
 * is none, it names the device in the error and returns false. */
bool lcl_backend_fall_back(Backend *backend);

#endif
