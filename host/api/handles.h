/* The insides of the public handles. */
#ifndef LOBECL_API_HANDLES_H
#define LOBECL_API_HANDLES_H

#include "analysis/analysis.h"
#include "analysis/energy.h"
#include "cl/pinned.h"
#include "engine/execution.h"
#include "engine/fitted.h"
#include "engine/sampler.h"
#include "model/model.h"

#define NEEDS(handle)                                                                              \
    do {                                                                                           \
        if (!(handle))                                                                             \
            return FAIL(LOBECL_ERROR_ARGUMENT, "%s: %s is NULL", __func__, #handle);               \
    } while (0)

/* For calls that a started run forbids. */
#define NEEDS_IDLE(filter)                                                                         \
    do {                                                                                           \
        NEEDS(filter);                                                                             \
        if ((filter)->is_started)                                                                  \
            return FAIL(LOBECL_ERROR_ARGUMENT, "the filter has been started: finish it first");    \
    } while (0)

/* NULL `data` gives an absent image. A failure leaves `bound` alone. */
lobecl_status lcl_bind(const char *role, RoleKind kind, const void *data,
                       const lobecl_layout *layout, Image *bound);
lobecl_status lcl_bind_output(const char *role, RoleKind kind, void *data,
                              const lobecl_layout *layout, Image *bound);
/* An output of one channel. */
lobecl_status lcl_bind_map(const char *role, void *data, const lobecl_layout *layout, Image *bound);

struct lobecl_context {
    Log log;
    OpenCl cl;
    DeviceList list;
    size_t last_allowed; /* the user's choice allows the devices from the one in use to this */
    Runtime runtime;
    bool is_adopted; /* its queue is the caller's */
    Pinned *pinned;
};

/* After a failure of the device in use: moves to the next with a warning, or if there is none,
 * names the device in the error and returns false. */
bool lcl_context_fall_back(lobecl_context *context);
/* Whether work that ended so is to be done again, on the next device. */
bool lcl_context_retries(lobecl_context *context, lobecl_status status, Execution *execution);

/* Prepares and runs a whole plan on the device in use. `schedule` is that option's choice. */
lobecl_status lcl_context_execute(lobecl_context *context, int schedule, const Plan *plan,
                                  Execution *execution);
/* The same on the first device that can. */
lobecl_status lcl_context_try(lobecl_context *context, int schedule, const Plan *plan,
                              Execution *execution);

/* Says nothing of none. */
void lcl_warn_of_bad_pixels(const lobecl_context *context, const char *prefix, uint64_t count);

typedef struct History History;

/* Of runs in two halves. */
typedef struct Flight {
    const Device *device; /* of the queue */
    cl_command_queue queue;
    bool is_launched, is_fetching;
} Flight;

struct lobecl_filter {
    lobecl_context *context;
    Request request;
    LightLayer *layers;
    size_t layer_count;
    const FittedTable *fitted;
    Model *model; /* the user's, or once needed, the built-in one */
    Analysis analysis;
    Energy energy; /* of the input, which the result may replace */
    Plan plan;
    Execution execution;
    Sampler sampler;
    History *history; /* NULL until a frame is remembered */
    uint64_t tag;
    Progress progress;
    Flight flight;
    lobecl_run_info run;
    bool request_is_reported, guides_are_checked, is_started, has_run, had_shadow;
};

#endif
