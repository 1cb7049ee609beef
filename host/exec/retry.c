/* The remedies for a failure of the device. */
#include "exec/executor.h"

/* Smaller tiles would be mostly halo, and another device is then the better choice. */
enum { LEAST_TILE_BYTES = 64 << 20 };

static void warn_of_retry(const Backend *backend, const char *remedy)
{
    lcl_log(&backend->log, LOBECL_LOG_WARNING, "%s: %s; trying %s", backend->runtime.device->name,
            lobecl_last_error(), remedy);
}

/* OpenCL cannot say how much memory other programs have left free, so it is found by halving. */
static bool halve_memory(Backend *backend, uint64_t wanted)
{
    const uint64_t cap = backend->memory_cap;
    const uint64_t half = (cap && cap < wanted ? cap : wanted) / 2;
    if (half < LEAST_TILE_BYTES)
        return false;
    if (!cap)
        warn_of_retry(backend, "smaller tiles");
    backend->memory_cap = half;
    return true;
}

static bool take_plain_kernels(Backend *backend)
{
    if (backend->kernels != KERNELS_TUNED)
        return false;
    warn_of_retry(backend, "the plain kernels, which are slower");
    backend->kernels = KERNELS_PLAIN;
    backend->memory_cap = 0;
    return true;
}

/* `suspects_kernels` lasts while memory is halved, as that may end in a refusal that blames none.
 */
static bool retries(Executor *executor, lobecl_status status, bool *suspects_kernels)
{
    const unsigned faults = lcl_faults_take();
    if (status != LOBECL_ERROR_DEVICE)
        return false;
    Backend *backend = executor->backend;
    /* Another executor may have left the failed device while this one's work was under way. */
    const bool has_moved = executor->device != backend->runtime.device;
    const uint64_t wanted = executor->wanted_bytes;
    const bool is_tuned = executor->is_tuned;
    lcl_executor_release(executor);
    const bool blames_kernels = faults & FAULT_KERNEL || *suspects_kernels;
    *suspects_kernels = false;
    if (has_moved)
        return true;
    if (faults & FAULT_MEMORY && halve_memory(backend, wanted)) {
        *suspects_kernels = blames_kernels;
        return true;
    }
    return (blames_kernels && is_tuned && take_plain_kernels(backend)) ||
           lcl_backend_fall_back(backend);
}

lobecl_status lcl_executor_try(Executor *executor, Attempt attempt, void *subject, bool is_async)
{
    lobecl_status status;
    bool suspects_kernels = false;
    do {
        status = lcl_executor_open(executor, is_async);
        if (status == LOBECL_OK)
            status = attempt(subject, is_async);
        if (status != LOBECL_OK)
            lcl_executor_abandon(executor);
    } while (retries(executor, status, &suspects_kernels));
    return status;
}

lobecl_status lcl_executor_try_finish(Executor *executor, Attempt attempt, void *subject)
{
    const lobecl_status status = lcl_executor_finish(executor);
    return retries(executor, status, &(bool){false})
               ? lcl_executor_try(executor, attempt, subject, false)
               : status;
}
