#include "oidn/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *key;
    int value;
} CONSTANTS[] = {
    {"type", OIDN_CPU},
    {"version", OIDN_MAJOR * 10000 + OIDN_MINOR * 100 + OIDN_PATCH},
    {"versionMajor", OIDN_MAJOR},
    {"versionMinor", OIDN_MINOR},
    {"versionPatch", OIDN_PATCH},
    {"systemMemorySupported", true},
    {"managedMemorySupported", true},
    {"externalMemoryTypes", 0},
    {"externalSemaphoreTypes", 0},
};

void device_lock(OidnDevice *device)
{
    queue_lock(&device->queue);
}

bool device_unlock(OidnDevice *device, OidnError code)
{
    const Error own = error_latest(code); /* before an error function can change the message */
    error_report(device, queue_unlock(&device->queue));
    error_report(device, own);
    return code == OIDN_OK;
}

bool device_is_ready(OidnDevice *device)
{
    return is_handle(device, "device") &&
           (device->is_committed ||
            succeeded(device, FAIL(OIDN_INVALID_OPERATION, "the device is not committed")));
}

void device_run(OidnDevice *device, Operation operation, bool is_async)
{
    if (is_async) {
        succeeded(device, queue_add(&device->queue, operation));
    } else {
        device_lock(device);
        device_unlock(device, operation.run(&operation));
    }
}

static OidnDevice *create(const char *choice)
{
    OidnDevice *device = calloc(1, sizeof *device);
    const OidnError code =
        device ? context_take(choice, &device->context) : error_from(FAIL_MEMORY());
    if (code || !device) {
        free(device);
        succeeded(NULL, code);
        return NULL;
    }
    device->references = 1;
    device->sets_affinity = true;
    queue_init(&device->queue);
    return device;
}

OidnDevice *oidnNewDevice(int type)
{
    static const char *const OTHER_APIS[] = {"SYCL", "CUDA", "HIP", "Metal"};
    /* Programs ask for the CPU when OIDN refuses their GPU, so that too means the best device. */
    if (type == OIDN_ANY_DEVICE || type == OIDN_CPU) {
        const char *choice = getenv("LOBECL_OIDN_DEVICE");
        return create(choice && *choice ? choice : "auto");
    }
    if (type < OIDN_SYCL || type > OIDN_METAL)
        succeeded(NULL, FAIL(OIDN_INVALID_ARGUMENT, "%d is not a type of device", type));
    else
        succeeded(NULL, FAIL(OIDN_UNSUPPORTED_HARDWARE,
                             "there is no %s device: choose the CPU or the default device, which "
                             "run on the best OpenCL device",
                             OTHER_APIS[type - OIDN_SYCL]));
    return NULL;
}

OidnDevice *oidnNewDeviceByID(int index)
{
    if (!oidnGetPhysicalDeviceInt(index, "type")) /* which reports a wrong index */
        return NULL;
    char choice[16];
    snprintf(choice, sizeof choice, "%d", index);
    return create(choice);
}

void oidnRetainDevice(OidnDevice *device)
{
    if (is_handle(device, "device"))
        device->references++;
}

void oidnReleaseDevice(OidnDevice *device)
{
    if (!is_handle(device, "device") || --device->references > 0)
        return;
    queue_destroy(&device->queue);
    errors_release(&device->errors);
    context_put_back(device->context);
    free(device);
}

void oidnCommitDevice(OidnDevice *device)
{
    if (!is_handle(device, "device"))
        return;
    if (atomic_exchange(&device->is_committed, true))
        succeeded(device, FAIL(OIDN_INVALID_OPERATION, "the device was committed before"));
}

void oidnSyncDevice(OidnDevice *device)
{
    if (!device_is_ready(device))
        return;
    device_lock(device);
    device_unlock(device, OIDN_OK);
}

/* ---- Parameters ---- */

static const int *find_constant(const char *key)
{
    for (size_t i = 0; i < COUNT_OF(CONSTANTS); i++)
        if (strcmp(key, CONSTANTS[i].key) == 0)
            return &CONSTANTS[i].value;
    return NULL;
}

static atomic_int *find_setting(OidnDevice *device, const char *key)
{
    return strcmp(key, "verbose") == 0       ? &device->context->verbosity
           : strcmp(key, "numThreads") == 0  ? &device->thread_count
           : strcmp(key, "setAffinity") == 0 ? &device->sets_affinity
                                             : NULL;
}

int oidnGetDeviceInt(OidnDevice *device, const char *key)
{
    if (!is_handle(device, "device") || !succeeded(device, check_key(key)))
        return 0;
    const int *constant = find_constant(key);
    const atomic_int *setting = find_setting(device, key);
    if (!constant && !setting)
        succeeded(device, refuse_key("device", "integer", key));
    return constant ? *constant : setting ? *setting : 0;
}

void oidnSetDeviceInt(OidnDevice *device, const char *key, int value)
{
    if (!is_handle(device, "device") || !succeeded(device, check_key(key)))
        return;
    atomic_int *setting = find_setting(device, key);
    if (setting)
        *setting = setting == &device->context->verbosity ? verbosity_or(value) : value;
    else if (find_constant(key))
        succeeded(device, FAIL(OIDN_INVALID_ARGUMENT, "the device's '%s' is a constant", key));
    else
        ignore_key(device, key);
}

bool oidnGetDeviceBool(OidnDevice *device, const char *key)
{
    return oidnGetDeviceInt(device, key) != 0;
}

void oidnSetDeviceBool(OidnDevice *device, const char *key, bool value)
{
    oidnSetDeviceInt(device, key, value);
}
