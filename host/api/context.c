/* A context: its choice of device, and that device's tuning and pinned memory. */
#include "api/handles.h"
#include "cl/advice.h"

#include <stdlib.h>
#include <string.h>

const char *lobecl_version(void)
{
    return LOBECL_VERSION;
}

static lobecl_status choose_type(lobecl_context *context, uint32_t type)
{
    const DeviceList *list = &context->list;
    for (size_t i = list->count; i-- > 0;) {
        if (list->devices[i].info.type != type)
            continue;
        if (!context->runtime.device)
            context->last_allowed = i;
        context->runtime.device = &list->devices[i];
    }
    if (context->runtime.device)
        return LOBECL_OK;
    char advice[ADVICE_BYTES];
    lcl_advise_install(type == LOBECL_DEVICE_CPU ? lcl_cpu_advice(list) : lcl_gpu_advice(list),
                       advice);
    return FAIL(LOBECL_ERROR_NO_DEVICE, "no OpenCL %s was found: %s",
                type == LOBECL_DEVICE_CPU ? "driver for the CPU" : "GPU", advice);
}

static lobecl_status choose(lobecl_context *context, const char *choice)
{
    const DeviceList *list = &context->list;
    if (strcmp(choice, "gpu") == 0 || strcmp(choice, "cpu") == 0)
        return choose_type(context, choice[0] == 'g' ? LOBECL_DEVICE_GPU : LOBECL_DEVICE_CPU);
    if (strcmp(choice, "auto") == 0) {
        context->runtime.device = list->devices;
        context->last_allowed = list->count - 1;
        return LOBECL_OK;
    }
    if (!choice[0] || choice[strspn(choice, "0123456789")])
        return FAIL(LOBECL_ERROR_ARGUMENT, "device: expected auto, gpu, cpu or a number, not '%s'",
                    choice);
    const unsigned long index = strtoul(choice, NULL, 10);
    if (index >= list->count)
        return FAIL(LOBECL_ERROR_NO_DEVICE, "there is no device %s: they are numbered 0 to %zu",
                    choice, list->count - 1);
    context->runtime.device = &list->devices[index];
    context->last_allowed = index;
    return LOBECL_OK;
}

lobecl_status lobecl_context_create(const char *device, lobecl_log_fn log, void *user,
                                    lobecl_context **out)
{
    if (!out)
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_context_create: nowhere to put the context");
    lobecl_context *context = *out = calloc(1, sizeof *context);
    if (!context)
        return FAIL_MEMORY();
    context->log = (Log){log, user};
    context->runtime = (Runtime){.cl = &context->cl, .log = &context->log};
    lobecl_status status = lcl_devices_find(&context->cl, &context->log, &context->list);
    for (size_t i = 0; i < context->list.count && status == LOBECL_OK; i++)
        lcl_tuning_recall(&context->list.devices[i]);
    if (status == LOBECL_OK)
        status = choose(context, device ? device : "auto");
    if (status != LOBECL_OK) {
        lobecl_context_destroy(context);
        *out = NULL;
    }
    return status;
}

void lobecl_context_destroy(lobecl_context *context)
{
    if (!context)
        return;
    while (context->pinned)
        lobecl_context_free_pinned(context, context->pinned->bytes);
    lcl_runtime_close(&context->runtime);
    free(context->list.devices);
    free(context);
}

const lobecl_device_info *lobecl_context_device_at(const lobecl_context *context, size_t index)
{
    return context && index < context->list.count ? &context->list.devices[index].info : NULL;
}

const lobecl_device_info *lobecl_context_device(const lobecl_context *context)
{
    return context ? &context->runtime.device->info : NULL;
}

static Device *device_of(const lobecl_context *context)
{
    return &context->list.devices[context->runtime.device->info.index];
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
    context->runtime.kernels = KERNELS_CHOSEN;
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
    lobecl_status status;
    do
        status = lcl_runtime_open(&context->runtime);
    while (status == LOBECL_ERROR_DEVICE && lcl_context_fall_back(context));
    TRY(status);
    return lcl_pinned_add(&context->runtime, size, &context->pinned, out);
}

void lobecl_context_free_pinned(lobecl_context *context, void *memory)
{
    if (context)
        lcl_pinned_remove(&context->cl, memory, &context->pinned);
}
