/* The public functions of a context. */
#include "api/handles.h"
#include "pipelines/limits.h"

#include <lobecl/lobecl_cl.h>
#include <stdlib.h>

const char *lobecl_version(void)
{
    return LOBECL_VERSION;
}

/* Destroys the context if opening it failed. */
static lobecl_status finish_opening(lobecl_status status, lobecl_context **context)
{
    if (status != LOBECL_OK) {
        lobecl_context_destroy(*context);
        *context = NULL;
        return status;
    }
    const DeviceList *list = &(*context)->backend.list;
    for (Device *device = list->devices; device < list->devices + list->count; device++)
        device->info.network = lcl_expected_implementation(device, SCHEDULE_AUTO)->name;
    return LOBECL_OK;
}

lobecl_status lobecl_context_create(const char *device, lobecl_log_fn log, void *user,
                                    lobecl_context **out)
{
    if (!out)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_context_create: nowhere to put the context");
    if (!(*out = calloc(1, sizeof **out)))
        return FAIL_MEMORY();
    return finish_opening(
        lcl_backend_open(&(*out)->backend, device ? device : "auto", (Log){log, user}), out);
}

lobecl_status lobecl_context_from_cl(cl_command_queue queue, lobecl_log_fn log, void *user,
                                     lobecl_context **out)
{
    NEEDS(out);
    *out = NULL;
    NEEDS(queue);
    if (!(*out = calloc(1, sizeof **out)))
        return FAIL_MEMORY();
    return finish_opening(lcl_backend_adopt(&(*out)->backend, queue, (Log){log, user}), out);
}

void lobecl_context_destroy(lobecl_context *context)
{
    if (context)
        lcl_backend_close(&context->backend);
    free(context);
}

const lobecl_device_info *lobecl_context_device_at(const lobecl_context *context, size_t index)
{
    return context && index < context->backend.list.count
               ? &context->backend.list.devices[index].info
               : NULL;
}

const lobecl_device_info *lobecl_context_device(const lobecl_context *context)
{
    return context ? &context->backend.runtime.device->info : NULL;
}

static Device *device_of(const lobecl_context *context)
{
    return &context->backend.list.devices[context->backend.runtime.device->info.index];
}

const char *lobecl_context_tuning(const lobecl_context *context)
{
    return context ? device_of(context)->tuning : NULL;
}

lobecl_status lobecl_context_set_tuning(lobecl_context *context, const char *tuning)
{
    NEEDS(context);
    NEEDS(tuning);
    TRY(lcl_tuning_set(device_of(context), tuning));
    /* A search among tunings must see which of them fail. */
    context->backend.kernels = KERNELS_CHOSEN;
    return LOBECL_OK;
}

lobecl_status lobecl_context_keep_tuning(lobecl_context *context)
{
    NEEDS(context);
    return lcl_tuning_keep(device_of(context));
}

lobecl_status lobecl_context_allocate_pinned(lobecl_context *context, size_t size, void **out)
{
    NEEDS(out);
    *out = NULL;
    NEEDS(context);
    if (!size)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_context_allocate_pinned: size is 0");
    Backend *backend = &context->backend;
    lobecl_status status;
    do
        status = lcl_runtime_open(&backend->runtime);
    while (status == LOBECL_ERROR_DEVICE && lcl_backend_fall_back(backend));
    TRY(status);
    return lcl_pinned_add(&backend->runtime, size, &backend->pinned, out);
}

void lobecl_context_free_pinned(lobecl_context *context, void *memory)
{
    if (context)
        lcl_pinned_remove(&context->backend.cl, memory, &context->backend.pinned);
}

lobecl_status lobecl_context_measure_limits(lobecl_context *context, double *operations_per_s,
                                            double *bytes_per_s)
{
    NEEDS(context);
    NEEDS(operations_per_s);
    NEEDS(bytes_per_s);
    return lcl_measure_limits(&context->backend, operations_per_s, bytes_per_s);
}

lobecl_status lobecl_context_check_transfers(lobecl_context *context)
{
    NEEDS(context);
    return lcl_check_transfers(&context->backend.runtime);
}
