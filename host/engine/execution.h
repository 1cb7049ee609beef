/* A plan made real on one device. */
#ifndef LOBECL_ENGINE_EXECUTION_H
#define LOBECL_ENGINE_EXECUTION_H

#include "cl/buffer.h"
#include "engine/schedule.h"

typedef struct Progress {
    lobecl_progress_fn function; /* may be NULL */
    void *user;
    double start, end; /* of the steps in hand */
} Progress;

/* Starts zeroed. */
typedef struct Execution {
    const Device *device; /* that holds the buffers */
    Grid grid;
    Buffer buffers[MAX_BUFFERS];
    uint64_t wanted_bytes; /* by the latest plan, even if they could not be had */
    Launch launches[MAX_STEPS];
    bool is_tuned; /* neither the schedule option nor the environment chose its kernels */
    /* Of the steps from `awaited` up to `launched`: the last band's, and the first's or NULL. */
    cl_event events[MAX_STEPS], first_events[MAX_STEPS];
    int awaited, launched;
    uint64_t counted_ticks; /* where the time in `run` ends, on the driver's clock; 0 at first */
    Progress progress;
    uint32_t bad_counts[PART_COUNT];
    lobecl_run_info run;
    lobecl_step_info steps[MAX_STEPS]; /* names point into the plan */
} Execution;

/* Builds and allocates only what the previous plan did not have: working buffers keep their
 * contents if all have their former sizes. Release it first if the contents of constant buffers
 * have changed. `schedule` is that option's choice. */
lobecl_status lcl_execution_prepare(Execution *execution, Runtime *runtime, int schedule,
                                    const Plan *plan);
/* The first half of that: it builds, and allocates nothing. */
lobecl_status lcl_execution_build(Execution *execution, Runtime *runtime, int schedule,
                                  const Plan *plan);
void lcl_execution_release(Execution *execution, const Runtime *runtime);
/* Of the buffers that it owns now. */
uint64_t lcl_execution_bytes(const Execution *execution);

/* A frame is these three in turn. Outputs are untouched until every step has succeeded. */
lobecl_status lcl_execution_upload(const Execution *execution, Runtime *runtime, const Plan *plan);
lobecl_status lcl_execution_run(Execution *execution, const Runtime *runtime, const Plan *plan,
                                int first_step, int step_count);
lobecl_status lcl_execution_download(Execution *execution, Runtime *runtime, const Plan *plan);

/* The download, in two halves: the second follows the copies. */
lobecl_status lcl_execution_fetch_outputs(Execution *execution, Runtime *runtime, const Plan *plan);
void lcl_execution_count_bad_pixels(Execution *execution);

/* All steps, in two halves. Await those that were launched, also after a failure. */
lobecl_status lcl_execution_launch(Execution *execution, const Runtime *runtime, const Plan *plan);
lobecl_status lcl_execution_await(Execution *execution, const Runtime *runtime);

/* One of the plan's images, if it has it. A layer's result is left out of the download. */
lobecl_status lcl_execution_send(const Execution *execution, Runtime *runtime, const Plan *plan,
                                 BufferId id);
lobecl_status lcl_execution_fetch(const Execution *execution, Runtime *runtime, const Plan *plan,
                                  BufferId id);

#endif
