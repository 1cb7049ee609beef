/* Errors as OIDN keeps them: the first that each thread has not yet asked for, on each device.
 *
 * Inner functions return an OidnError and leave the message in lobecl_last_error(), so FAIL and TRY
 * serve them too. The exported function then reports it. */
#ifndef LOBECL_OIDN_ERRORS_H
#define LOBECL_OIDN_ERRORS_H

#include "base/error.h"
#include "oidn/api.h"

enum { ERROR_BYTES = 1024 };

typedef struct Error {
    OidnError code;
    char message[ERROR_BYTES];
} Error;

typedef struct ThreadError ThreadError;

typedef struct DeviceErrors {
    ThreadError *unread;
    OidnErrorFunction function;
    void *user;
} DeviceErrors;

/* The code for a failure of lobecl's. */
OidnError error_from(lobecl_status status);

/* The code, with this thread's latest message. */
Error error_latest(OidnError code);

/* Does nothing for OIDN_OK. `device` may be NULL. It must not be locked, because the program's
 * error function may call the library. */
void error_report(OidnDevice *device, Error error);
/* Reports the code with this thread's latest message, and is true for OIDN_OK. */
bool succeeded(OidnDevice *device, OidnError code);
/* Reports a NULL handle, and is false for one. */
bool is_handle(const void *handle, const char *kind);

/* Parameters are named by keys. Only check_key takes a NULL one. */
OidnError check_key(const char *key);
OidnError refuse_key(const char *owner, const char *type, const char *key);
/* OIDN lets a program set parameters that do not exist, with a warning. */
OidnError ignore_key(const OidnDevice *device, const char *key);

void errors_release(DeviceErrors *errors);

#endif
