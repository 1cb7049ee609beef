/* The insides of the public handles, and the checks of arguments that their functions share. */
#ifndef LOBECL_API_HANDLES_H
#define LOBECL_API_HANDLES_H

#include "pipelines/denoiser.h"

struct lobecl_context {
    Backend backend;
};

struct lobecl_filter {
    Executor executor;
    Denoiser denoiser;
    bool is_started, has_run;
};

#define NEEDS(argument)                                                                            \
    do {                                                                                           \
        if (!(argument))                                                                           \
            return FAIL(LOBECL_ERROR_ARGUMENT, "%s: %s is NULL", __func__, #argument);             \
    } while (0)

/* For the calls that are refused between a start and its finish. */
#define NEEDS_IDLE(handle)                                                                         \
    do {                                                                                           \
        NEEDS(handle);                                                                             \
        if ((handle)->is_started)                                                                  \
            return FAIL(LOBECL_ERROR_ARGUMENT, "the %s has been started: finish it first",         \
                        #handle);                                                                  \
    } while (0)

/* Begins a finish. */
#define END_START(handle)                                                                          \
    do {                                                                                           \
        NEEDS(handle);                                                                             \
        if (!(handle)->is_started)                                                                 \
            return FAIL(LOBECL_ERROR_ARGUMENT, "the %s has not been started", #handle);            \
        (handle)->is_started = false;                                                              \
    } while (0)

/* An image as a caller gives it. */
typedef struct Binding {
    const void *data; /* NULL unbinds; a cl_mem if there is a runtime */
    const lobecl_layout *layout;
    const Runtime *runtime; /* whose context the cl_mem must belong to */
    size_t offset;          /* in bytes, within the cl_mem */
} Binding;

static inline Binding lcl_host_binding(const void *data, const lobecl_layout *layout)
{
    return (Binding){data, layout, NULL, 0};
}

static inline Binding lcl_device_binding(const Executor *executor, const void *buffer,
                                         size_t offset, const lobecl_layout *layout)
{
    return (Binding){buffer, layout, &executor->backend->runtime, offset};
}

/* `what` starts the message of a failure, which leaves `bound` alone. */
lobecl_status lcl_bind(const char *what, RoleKind kind, Binding given, Image *bound);
lobecl_status lcl_bind_output(const char *what, RoleKind kind, Binding given, Image *bound);
/* An output of one channel. */
lobecl_status lcl_bind_map(const char *what, Binding given, Image *bound);
/* The input of a role that the caller names. */
lobecl_status lcl_bind_role(const char *role, Binding given, Image inputs[ROLE_COUNT]);

/* NULL removes the camera. */
lobecl_status lcl_bind_camera(const lobecl_camera *camera, Request *request);

#endif
