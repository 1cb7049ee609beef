/* The insides of the public handles. */
#ifndef LOBECL_API_HANDLES_H
#define LOBECL_API_HANDLES_H

#include "analysis/analysis.h"
#include "engine/execution.h"
#include "engine/fitted.h"
#include "model/model.h"

struct lobecl_context {
    Log log;
    OpenCl cl;
    DeviceList list;
    size_t last_allowed; /* the user's choice allows the devices from the one in use to this */
    Runtime runtime;
};

/* After a failure of the device in use: moves to the next with a warning, or if there is none,
 * names the device in the error and returns false. */
bool lcl_context_fall_back(lobecl_context *context);

struct lobecl_filter {
    lobecl_context *context;
    Request request;
    const FittedTable *fitted;
    Model *model; /* the user's, or once needed, the built-in one */
    Analysis analysis;
    Plan plan;
    Execution execution;
    bool request_is_reported, has_run;
};

#endif
