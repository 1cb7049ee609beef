/* Running a plan on a context's device. When that fails, the work is tried in smaller tiles, then
 * with the plain kernels, and then on the next device. */
#include "api/handles.h"

#include <inttypes.h>

/* Smaller tiles would be mostly halo, and another device is then the better choice. */
enum { LEAST_TILE_BYTES = 64 << 20 };

bool lcl_context_fall_back(lobecl_context *context)
{
    /* Neither helped, so later work starts afresh. */
    context->runtime.tile_bytes = 0;
    if (context->runtime.kernels == KERNELS_PLAIN)
        context->runtime.kernels = KERNELS_TUNED;
    const Device *failed = context->runtime.device;
    lcl_set_error("%s failed: %s", failed->name, lobecl_last_error());
    if (failed->info.index == context->last_allowed)
        return false;
    lcl_runtime_close(&context->runtime);
    context->runtime.device++;
    context->runtime.kernels = KERNELS_TUNED;
    lcl_log(&context->log, LOBECL_LOG_WARNING, "%s; trying %s", lobecl_last_error(),
            context->runtime.device->name);
    return true;
}

lobecl_status lcl_context_execute(lobecl_context *context, int schedule, const Plan *plan,
                                  Execution *execution)
{
    TRY(lcl_execution_prepare(execution, &context->runtime, schedule, plan));
    TRY(lcl_execution_upload(execution, &context->runtime, plan));
    TRY(lcl_execution_run(execution, &context->runtime, plan, 0, plan->step_count));
    return lcl_execution_download(execution, &context->runtime, plan);
}

static void warn_of_retry(const lobecl_context *context, const char *remedy)
{
    lcl_log(&context->log, LOBECL_LOG_WARNING, "%s: %s; trying %s", context->runtime.device->name,
            lobecl_last_error(), remedy);
}

/* OpenCL cannot say how much memory other programs have left free, so it is found by halving. */
static bool halve_tiles(lobecl_context *context, const Execution *execution)
{
    Runtime *runtime = &context->runtime;
    const uint64_t allowed = runtime->tile_bytes, wanted = execution->wanted_bytes;
    const uint64_t half = (allowed && allowed < wanted ? allowed : wanted) / 2;
    if (half < LEAST_TILE_BYTES)
        return false;
    if (!allowed)
        warn_of_retry(context, "smaller tiles");
    runtime->tile_bytes = half;
    return true;
}

static bool take_plain_kernels(lobecl_context *context, const Execution *execution)
{
    if (!execution->is_tuned || context->runtime.kernels != KERNELS_TUNED)
        return false;
    warn_of_retry(context, "the plain kernels, which are slower");
    context->runtime.kernels = KERNELS_PLAIN;
    context->runtime.tile_bytes = 0;
    return true;
}

static bool retries(lobecl_context *context, lobecl_status status, Execution *execution,
                    bool can_tile)
{
    const unsigned faults = lcl_faults_take();
    if (status != LOBECL_ERROR_DEVICE)
        return false;
    lcl_execution_release(execution, &context->runtime);
    /* Memory comes free only once the commands that use it have ended. */
    if (context->runtime.queue)
        lcl_queue_drain(&context->cl, context->runtime.queue);
    return (faults & FAULT_MEMORY && can_tile && halve_tiles(context, execution)) ||
           (faults & FAULT_KERNEL && take_plain_kernels(context, execution)) ||
           lcl_context_fall_back(context);
}

bool lcl_context_retries(lobecl_context *context, lobecl_status status, Execution *execution)
{
    return retries(context, status, execution, true);
}

lobecl_status lcl_context_try(lobecl_context *context, int schedule, const Plan *plan,
                              Execution *execution)
{
    lobecl_status status;
    do
        status = lcl_context_execute(context, schedule, plan, execution);
    while (retries(context, status, execution, false));
    return status;
}

void lcl_warn_of_bad_pixels(const lobecl_context *context, const char *prefix, uint64_t count)
{
    if (count)
        lcl_log(&context->log, LOBECL_LOG_WARNING,
                "%s%" PRIu64 " pixel%s held NaN or infinity, and took values from neighbours",
                prefix, count, count == 1 ? "" : "s");
}
