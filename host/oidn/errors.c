#include "oidn/errors.h"

#include "oidn/device.h"

#include <stdio.h>
#include <stdlib.h>

struct ThreadError {
    ThreadError *next;
    unsigned long thread;
    Error error;
};

/* Guards every DeviceErrors. A device's own lock would not do: a progress function may ask for
 * errors while its filter holds that. */
static Monitor monitor = MONITOR_INITIALIZER;

static _Thread_local Error error_without_device;

/* Unlike the system's numbers for threads, these are never used again. */
static unsigned long this_thread(void)
{
    static atomic_ulong count;
    static _Thread_local unsigned long number;
    if (!number)
        number = ++count;
    return number;
}

/* The link to this thread's error, or else the end of the list. */
static ThreadError **find_unread(DeviceErrors *errors)
{
    ThreadError **link = &errors->unread;
    while (*link && (*link)->thread != this_thread())
        link = &(*link)->next;
    return link;
}

OidnError error_from(lobecl_status status)
{
    switch (status) {
    case LOBECL_OK:
        return OIDN_OK;
    case LOBECL_ERROR_ARGUMENT:
    case LOBECL_ERROR_MISSING_INPUT:
        return OIDN_INVALID_ARGUMENT;
    case LOBECL_ERROR_NO_DEVICE:
        return OIDN_UNSUPPORTED_HARDWARE;
    case LOBECL_ERROR_MEMORY:
    case LOBECL_ERROR_LIMIT:
        return OIDN_OUT_OF_MEMORY;
    case LOBECL_ERROR_CANCELLED:
        return OIDN_CANCELLED;
    default:
        return OIDN_UNKNOWN_ERROR;
    }
}

Error error_latest(OidnError code)
{
    Error error = {.code = code};
    /* The program will show it as OIDN's, and its user should know where to seek help. */
    if (code)
        snprintf(error.message, sizeof error.message, "lobecl: %s", lobecl_last_error());
    return error;
}

void error_report(OidnDevice *device, Error error)
{
    if (!error.code)
        return;
    if ((device ? device->context->verbosity : verbosity_or(0)) >= VERBOSE_WARNINGS)
        fprintf(stderr, "%s\n", error.message);
    if (!device) {
        if (!error_without_device.code)
            error_without_device = error;
        return;
    }
    monitor_lock(&monitor);
    ThreadError **link = find_unread(&device->errors);
    if (!*link && (*link = malloc(sizeof **link)))
        **link = (ThreadError){NULL, this_thread(), error};
    const DeviceErrors errors = device->errors;
    monitor_unlock(&monitor);
    if (errors.function)
        errors.function(errors.user, error.code, error.message);
}

bool succeeded(OidnDevice *device, OidnError code)
{
    error_report(device, error_latest(code));
    return code == OIDN_OK;
}

bool is_handle(const void *handle, const char *kind)
{
    if (!handle)
        succeeded(NULL, FAIL(OIDN_INVALID_ARGUMENT, "the %s is NULL", kind));
    return handle != NULL;
}

OidnError check_key(const char *key)
{
    return key ? OIDN_OK : FAIL(OIDN_INVALID_ARGUMENT, "a parameter's name is NULL");
}

OidnError refuse_key(const char *owner, const char *type, const char *key)
{
    return FAIL(OIDN_INVALID_ARGUMENT, "the %s has no %s parameter '%s'", owner, type, key);
}

OidnError ignore_key(const OidnDevice *device, const char *key)
{
    lcl_log(&device->context->log, LOBECL_LOG_WARNING,
            "the parameter '%s' is unknown or of another type, and is ignored", key);
    return OIDN_OK;
}

void errors_release(DeviceErrors *errors)
{
    while (errors->unread) {
        ThreadError *first = errors->unread;
        errors->unread = first->next;
        free(first);
    }
}

static Error take_unread(DeviceErrors *errors)
{
    Error error = {0};
    monitor_lock(&monitor);
    ThreadError **link = find_unread(errors), *found = *link;
    if (found) {
        error = found->error;
        *link = found->next;
        free(found);
    }
    monitor_unlock(&monitor);
    return error;
}

OidnError oidnGetDeviceError(OidnDevice *device, const char **message)
{
    static _Thread_local Error taken; /* holds the message until the thread's next call */
    taken = device ? take_unread(&device->errors) : error_without_device;
    if (!device)
        error_without_device.code = OIDN_OK;
    if (message)
        *message = taken.code ? taken.message : NULL;
    return taken.code;
}

void oidnSetDeviceErrorFunction(OidnDevice *device, OidnErrorFunction function, void *user)
{
    if (!is_handle(device, "device"))
        return;
    monitor_lock(&monitor);
    device->errors.function = function;
    device->errors.user = user;
    monitor_unlock(&monitor);
}
