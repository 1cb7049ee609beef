/* How fast a device can be. */
#include "api/handles.h"

#include <stdlib.h>

/* 400 MB pass any cache. */
enum { WIDTH = 2048, COPIED_ROWS = 2048, TRIES = 5 };

typedef struct Probe {
    lobecl_context *context;
    Plan plan;
    Execution execution;
} Probe;

/* The least of a few tries. */
static lobecl_status time_rounds(Probe *probe, int rows, int rounds, double *ms)
{
    Plan *plan = &probe->plan;
    lcl_plan_begin(plan, WIDTH, rows);
    const BufferId source = lcl_plan_planes(plan, &plan->grid, LIMIT_PLANES);
    const BufferId target = lcl_plan_planes(plan, &plan->grid, LIMIT_PLANES);
    Step *step = lcl_plan_step(plan, "", "limits", "measure/limits.cl");
    *STEP_PARAMS(step, limit) = (LimitParams){rounds, 0.5F};
    STEP_BUFFERS(step, source, target);
    *ms = INFINITY;
    for (int i = 0; i < TRIES; i++) {
        TRY(lcl_context_execute(probe->context, SCHEDULE_AUTO, plan, &probe->execution));
        *ms = fmin(*ms, probe->execution.run.device_ms);
    }
    return LOBECL_OK;
}

static lobecl_status measure(Probe *probe, double *operations_per_s, double *bytes_per_s)
{
    const Device *device = probe->context->runtime.device;
    const double row_bytes = 2.0 * WIDTH * LIMIT_PLANES * sizeof(float);
    const int rows = (int)fmax(fmin(COPIED_ROWS, (double)device->buffer_limit / row_bytes), 1);
    double ms;
    TRY(time_rounds(probe, rows, 0, &ms));
    *bytes_per_s = rows * row_bytes / ms * 1e3;
    int rounds = 1;
    do
        TRY(time_rounds(probe, rows, rounds *= 4, &ms));
    while (rounds < 64 && ms < 20 * rows * row_bytes / *bytes_per_s * 1e3);
    *operations_per_s = (double)rows * WIDTH * rounds * LIMIT_ROUND / ms * 1e3;
    return LOBECL_OK;
}

lobecl_status lobecl_context_measure_limits(lobecl_context *context, double *operations_per_s,
                                            double *bytes_per_s)
{
    NEEDS(context);
    NEEDS(operations_per_s);
    NEEDS(bytes_per_s);
    Probe *probe = calloc(1, sizeof *probe);
    if (!probe)
        return FAIL_MEMORY();
    probe->context = context;
    const lobecl_status status = measure(probe, operations_per_s, bytes_per_s);
    lcl_execution_release(&probe->execution, &context->runtime);
    free(probe);
    return status;
}
