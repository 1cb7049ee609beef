#include "pipelines/limits.h"

#include "exec/executor.h"

#include <exec/params.h>
#include <math.h>
#include <stdlib.h>

/* The most rows, 400 MB, exceed any cache. So many rounds hide the time that memory takes. */
enum { WIDTH = 2048, MOST_ROWS = 2048, ROUNDS = 64, TRIES = 5, ENOUGH_MS = 100 };
#define PIXEL_BYTES (2.0 * LIMIT_PLANES * sizeof(float))

static lobecl_status plan_rounds(const void *rounds, Graph *graph)
{
    const TensorId source = lcl_graph_planes(graph, LIMIT_PLANES);
    const TensorId target = lcl_graph_planes(graph, LIMIT_PLANES);
    Step *step = lcl_graph_step(graph, "", "limits", "exec/limits.cl");
    *STEP_PARAMS(step, LimitParams) = (LimitParams){*(const int *)rounds, 0.5F};
    STEP_TENSORS(step, source, WRITTEN(target));
    return LOBECL_OK;
}

/* Rows are added until a run is long enough, so that a slow device is not held for minutes. */
static lobecl_status pixel_rate(Executor *executor, RunStats *stats, int rounds,
                                double *pixels_per_s)
{
    TRY(lcl_executor_open(executor, false));
    const double allowed = (double)executor->device->buffer_limit;
    const int most = (int)fmax(fmin(MOST_ROWS, allowed / (WIDTH * PIXEL_BYTES)), 1);
    Task task = {plan_rounds, &rounds, WIDTH, 1, .is_whole = true, .stats = stats};
    double ms;
    do {
        task.height = 4 * task.height < most ? 4 * task.height : most;
        ms = INFINITY;
        for (int i = 0; i < TRIES; i++) {
            lcl_stats_reset(stats);
            TRY(lcl_executor_run(executor, &task, false));
            ms = fmin(ms, stats->info.device_ms);
        }
    } while (task.height < most && ms < ENOUGH_MS);
    /* Some drivers answer every question of time with a constant. */
    if (ms < 1e-3)
        return FAIL(LOBECL_ERROR_DEVICE, "the device's driver does not time its kernels");
    *pixels_per_s = (double)task.height * WIDTH / ms * 1e3;
    return LOBECL_OK;
}

lobecl_status lcl_measure_limits(Backend *backend, double *operations_per_s, double *bytes_per_s)
{
    Executor executor = {.backend = backend};
    RunStats stats = {0};
    double copied = 0, computed = 0;
    lobecl_status status = pixel_rate(&executor, &stats, 0, &copied);
    if (status == LOBECL_OK)
        status = pixel_rate(&executor, &stats, ROUNDS, &computed);
    lcl_executor_release(&executor);
    free(stats.steps);
    TRY(status);
    *bytes_per_s = copied * PIXEL_BYTES;
    *operations_per_s = computed * ROUNDS * LIMIT_ROUND;
    return LOBECL_OK;
}
