/* lobecl's contexts, which outlive the devices that use them. Blender makes a new device for each
 * frame, and would otherwise open the driver and load every kernel each time. */
#ifndef LOBECL_OIDN_CONTEXTS_H
#define LOBECL_OIDN_CONTEXTS_H

#include "base/error.h"
#include "oidn/api.h"

#include <stdatomic.h>

/* Each higher level of OIDN's "verbose" adds the next of lobecl's levels of messages. */
enum { VERBOSE_WARNINGS = 1 };

typedef struct Context {
    struct Context *next_idle;
    lobecl_context *lobecl;
    Log log; /* prints what the verbosity allows */
    atomic_int verbosity;
    char choice[]; /* of device, as lobecl_context_create took it */
} Context;

/* $OIDN_VERBOSE overrides what the program asks for. */
int verbosity_or(int wanted);

/* Gives a context that no one else uses until it is put back. */
OidnError context_take(const char *choice, Context **out);
void context_put_back(Context *context);

#endif
