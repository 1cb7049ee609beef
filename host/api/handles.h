/* The insides of the public handles. */
#ifndef LOBECL_API_HANDLES_H
#define LOBECL_API_HANDLES_H

#include "analysis/analysis.h"
#include "engine/execution.h"
#include "engine/fitted.h"
#include "engine/sampler.h"
#include "model/model.h"

#define NEEDS(handle)                                                                              \
    do {                                                                                           \
        if (!(handle))                                                                             \
            return FAIL(LOBECL_ERROR_ARGUMENT, "%s: %s is NULL", __func__, #handle);               \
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
};

/* After a failure of the device in use: moves to the next with a warning, or if there is none,
 * names the device in the error and returns false. */
bool lcl_context_fall_back(lobecl_context *context);
/* Whether work that ended so is to be done again, on the next device. */
bool lcl_context_retries(lobecl_context *context, lobecl_status status, Execution *execution);

/* On the device in use. `schedule` is that option's choice. Executing prepares too. */
lobecl_status lcl_context_prepare(lobecl_context *context, int schedule, const Plan *plan,
                                  Execution *execution);
lobecl_status lcl_context_execute(lobecl_context *context, int schedule, const Plan *plan,
                                  Execution *execution);

typedef lobecl_status (*Work)(lobecl_context *, int schedule, const Plan *, Execution *);
/* Does one of those on the first device that can. */
lobecl_status lcl_context_try(lobecl_context *context, Work work, int schedule, const Plan *plan,
                              Execution *execution);

/* Says nothing of none. */
void lcl_warn_of_bad_pixels(const lobecl_context *context, const char *prefix, uint64_t count);

typedef struct History History;

struct lobecl_filter {
    lobecl_context *context;
    Request request;
    LightLayer *layers;
    size_t layer_count;
    const FittedTable *fitted;
    Model *model; /* the user's, or once needed, the built-in one */
    Analysis analysis;
    Plan plan;
    Execution execution;
    Sampler sampler;
    History *history; /* NULL until a frame is remembered */
    uint64_t tag;
    Progress progress;
    lobecl_run_info run;
    bool request_is_reported, has_run;
};

#endif
