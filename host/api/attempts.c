/* Running a plan on a context's device, and moving to the next when that fails. */
#include "api/handles.h"

#include <inttypes.h>

bool lcl_context_fall_back(lobecl_context *context)
{
    const Device *failed = context->runtime.device;
    lcl_set_error("%s failed: %s", failed->name, lobecl_last_error());
    if (failed->info.index == context->last_allowed)
        return false;
    lcl_runtime_close(&context->runtime);
    context->runtime.device++;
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

bool lcl_context_retries(lobecl_context *context, lobecl_status status, Execution *execution)
{
    if (status != LOBECL_ERROR_DEVICE)
        return false;
    lcl_execution_release(execution, &context->runtime);
    return lcl_context_fall_back(context);
}

lobecl_status lcl_context_try(lobecl_context *context, int schedule, const Plan *plan,
                              Execution *execution)
{
    lobecl_status status;
    do
        status = lcl_context_execute(context, schedule, plan, execution);
    while (lcl_context_retries(context, status, execution));
    return status;
}

void lcl_warn_of_bad_pixels(const lobecl_context *context, const char *prefix, uint64_t count)
{
    if (count)
        lcl_log(&context->log, LOBECL_LOG_WARNING,
                "%s%" PRIu64 " pixel%s held NaN or infinity, and took values from neighbours",
                prefix, count, count == 1 ? "" : "s");
}
