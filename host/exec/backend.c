#include "exec/backend.h"

#include "cl/advice.h"
#include "cl/interop.h"
#include "exec/tuning.h"

#include <stdlib.h>
#include <string.h>

static lobecl_status choose_type(Backend *backend, uint32_t type)
{
    const DeviceList *list = &backend->list;
    for (size_t i = list->count; i-- > 0;) {
        if (list->devices[i].info.type != type)
            continue;
        if (!backend->runtime.device)
            backend->last_allowed = i;
        backend->runtime.device = &list->devices[i];
    }
    if (backend->runtime.device)
        return LOBECL_OK;
    char advice[ADVICE_BYTES];
    lcl_advise_install(type == LOBECL_DEVICE_CPU ? lcl_cpu_advice(list) : lcl_gpu_advice(list),
                       advice);
    return FAIL(LOBECL_ERROR_NO_DEVICE, "no OpenCL %s was found: %s",
                type == LOBECL_DEVICE_CPU ? "driver for the CPU" : "GPU", advice);
}

static lobecl_status choose(Backend *backend, const char *choice)
{
    const DeviceList *list = &backend->list;
    if (strcmp(choice, "gpu") == 0 || strcmp(choice, "cpu") == 0)
        return choose_type(backend, choice[0] == 'g' ? LOBECL_DEVICE_GPU : LOBECL_DEVICE_CPU);
    if (strcmp(choice, "auto") == 0) {
        backend->runtime.device = list->devices;
        backend->last_allowed = list->count - 1;
        return LOBECL_OK;
    }
    if (!choice[0] || choice[strspn(choice, "0123456789")])
        return FAIL(LOBECL_ERROR_ARGUMENT, "device: expected auto, gpu, cpu or a number, not '%s'",
                    choice);
    const unsigned long index = strtoul(choice, NULL, 10);
    if (index >= list->count)
        return FAIL(LOBECL_ERROR_NO_DEVICE, "there is no device %s: they are numbered 0 to %zu",
                    choice, list->count - 1);
    backend->runtime.device = &list->devices[index];
    backend->last_allowed = index;
    return LOBECL_OK;
}

static void begin(Backend *backend, Log log)
{
    backend->log = log;
    backend->runtime = (Runtime){.cl = &backend->cl, .log = &backend->log};
}

lobecl_status lcl_backend_open(Backend *backend, const char *choice, Log log)
{
    begin(backend, log);
    TRY(lcl_devices_find(&backend->cl, &backend->log, &backend->list));
    for (size_t i = 0; i < backend->list.count; i++)
        lcl_tuning_recall(&backend->list.devices[i]);
    return choose(backend, choice);
}

lobecl_status lcl_backend_adopt(Backend *backend, cl_command_queue queue, Log log)
{
    begin(backend, log);
    TRY(lcl_adopt_queue(&backend->cl, queue, &backend->list, &backend->runtime));
    backend->is_adopted = true;
    lcl_tuning_recall(backend->list.devices);
    return LOBECL_OK;
}

void lcl_backend_close(Backend *backend)
{
    while (backend->pinned)
        lcl_pinned_remove(&backend->cl, backend->pinned->bytes, &backend->pinned);
    lcl_runtime_close(&backend->runtime);
    free(backend->list.devices);
}

bool lcl_backend_fall_back(Backend *backend)
{
    /* Neither less memory nor the plain kernels helped, so later work starts afresh. */
    backend->memory_cap = 0;
    if (backend->kernels == KERNELS_PLAIN)
        backend->kernels = KERNELS_TUNED;
    const Device *failed = backend->runtime.device;
    lcl_set_error("%s failed: %s", failed->name, lobecl_last_error());
    if (failed->info.index == backend->last_allowed)
        return false;
    lcl_runtime_close(&backend->runtime);
    backend->runtime.device++;
    backend->kernels = KERNELS_TUNED;
    lcl_log(&backend->log, LOBECL_LOG_WARNING, "%s; trying %s", lobecl_last_error(),
            backend->runtime.device->name);
    return true;
}
