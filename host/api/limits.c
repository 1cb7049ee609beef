/* How fast a device can be. */
#include "api/handles.h"

#include <stdlib.h>

/* The most rows, 400 MB, pass any cache. So many rounds hide the time of memory. */
enum { WIDTH = 2048, MOST_ROWS = 2048, ROUNDS = 64, TRIES = 5, ENOUGH_MS = 100 };
#define PIXEL_BYTES (2.0 * LIMIT_PLANES * sizeof(float))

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

/* Rows are added until a run is long enough, so that a slow device is not held for minutes. */
static lobecl_status pixel_rate(Probe *probe, int rounds, double *pixels_per_s)
{
    const double allowed = (double)probe->context->runtime.device->buffer_limit;
    const int most = (int)fmax(fmin(MOST_ROWS, allowed / (WIDTH * PIXEL_BYTES)), 1);
    int rows = 1;
    double ms;
    do {
        rows = 4 * rows < most ? 4 * rows : most;
        TRY(time_rounds(probe, rows, rounds, &ms));
    } while (rows < most && ms < ENOUGH_MS);
    /* Some drivers answer every question of time with a constant. */
    if (ms < 1e-3)
        return FAIL(LOBECL_ERROR_DEVICE, "the device's driver does not time its kernels");
    *pixels_per_s = (double)rows * WIDTH / ms * 1e3;
    return LOBECL_OK;
}

static lobecl_status measure(Probe *probe, double *operations_per_s, double *bytes_per_s)
{
    double copied, computed;
    TRY(pixel_rate(probe, 0, &copied));
    TRY(pixel_rate(probe, ROUNDS, &computed));
    *bytes_per_s = copied * PIXEL_BYTES;
    *operations_per_s = computed * ROUNDS * LIMIT_ROUND;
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
