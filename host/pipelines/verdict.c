#include "pipelines/verdict.h"

#include "cl/cache.h"
#include "cl/source.h"
#include "exec/budget.h"
#include "net/probe.h"

#include <stdlib.h>

/* A verdict holds for one driver and one text of the kernels. A failure counts against the whole
 * implementation, and has no `topology`; a success counts only for the layers and the tuning that
 * were tried. */
static Text key_of(const Device *device, const Implementation *own, const Topology *topology)
{
    Text key = {0};
    lcl_text_add(&key, "verdict, " LOBECL_VERSION ", %s, %s, %s, %s, %u\n", device->platform_name,
                 device->platform_version, device->name, device->driver, own->needs);
    for (OperationKind kind = OPERATION_CONVOLVE; kind <= OPERATION_OBSERVE; kind++)
        lcl_source_assemble(lcl_kernel_of(own, &(Operation){.kind = kind})->file, &key);
    if (topology)
        lcl_text_add(&key, "%s\n%s\n", device->tuning, lcl_forced_tuning());
    for (int i = 0; topology && i < topology->count; i++) {
        const Operation *layer = &topology->operations[i];
        lcl_text_add(&key, "%d %d %d %d,", (int)layer->kind, layer->level, layer->width,
                     layer->layers[0].inputs);
    }
    return key;
}

static bool is_recorded(const Device *device, const Implementation *own, const Topology *topology)
{
    const Text key = key_of(device, own, topology);
    size_t size;
    unsigned char *entry = key.failed ? NULL : lcl_cache_load(key.characters, &size);
    const bool is_found = entry != NULL;
    free(entry);
    free(key.characters);
    return is_found;
}

static void record(const Device *device, const Implementation *own, const Topology *topology)
{
    const Text key = key_of(device, own, topology);
    if (!key.failed)
        lcl_cache_store(key.characters, (const unsigned char *)"", 1);
    free(key.characters);
}

static const Implementation *first_unfailed(const Device *device, unsigned abilities,
                                            const Topology *topology)
{
    const Implementation *own = lcl_implementation_for(abilities, topology);
    return own != PORTABLE && is_recorded(device, own, NULL)
               ? first_unfailed(device, abilities & ~own->needs, topology)
               : own;
}

const Implementation *lcl_expected_implementation(const Device *device, int schedule)
{
    return first_unfailed(device, lcl_tuned_abilities(device, schedule), NULL);
}

static lobecl_status run_probe(Executor *executor, int schedule, const Probe *probe)
{
    RunStats stats = {0};
    const Task task = {.plan = lcl_plan_probe,
                       .subject = probe,
                       .width = probe->buffers[0].width,
                       .height = probe->buffers[0].height,
                       .schedule = schedule,
                       .is_whole = true,
                       .stats = &stats};
    const lobecl_status status = lcl_executor_run(executor, &task, false);
    free(stats.steps);
    return status;
}

/* The portable kernel runs first: if that fails, the fault is the device's, and is the status. */
static lobecl_status compare_layer(Executor *executor, int schedule, const Model *model,
                                   const Implementation *own, int index, bool *matches)
{
    Probe portable = {0}, other = {0};
    lobecl_status status = lcl_probe_begin(model, PORTABLE, index, &portable);
    if (status == LOBECL_OK)
        status = lcl_probe_begin(model, own, index, &other);
    if (status == LOBECL_OK)
        status = run_probe(executor, schedule, &portable);
    if (status == LOBECL_OK && run_probe(executor, schedule, &other) != LOBECL_OK) {
        *matches = false;
    } else if (status == LOBECL_OK && !lcl_probes_agree(&portable, &other)) {
        *matches = false;
        lcl_set_error("its values differ from those of the portable kernels");
        lcl_faults_set(FAULT_KERNEL);
    }
    lcl_probe_release(&portable);
    lcl_probe_release(&other);
    return status;
}

/* An executor of its own leaves the caller's buffers and graphs as they are. */
static lobecl_status compare(Backend *backend, int schedule, const Model *model,
                             const Implementation *own, bool *matches)
{
    Executor executor = {.backend = backend};
    lobecl_status status = lcl_executor_open(&executor, false);
    for (int i = 0; i < model->topology.count && status == LOBECL_OK && *matches; i++)
        if (lcl_needs_probe(&model->topology, i))
            status = compare_layer(&executor, schedule, model, own, i, matches);
    lcl_executor_release(&executor);
    return status;
}

static lobecl_status check(Backend *backend, int schedule, Model *model, const Implementation *own,
                           bool *matches)
{
    const Device *device = backend->runtime.device;
    TRY(lcl_model_prepare(model, own));
    *matches = true;
    if (own == PORTABLE || is_recorded(device, own, &model->topology))
        return LOBECL_OK;
    TRY(compare(backend, schedule, model, own, matches));
    /* Any other failure may pass, and a user's model or tuning may be at fault itself. */
    const bool is_lasting = lcl_faults_take() == FAULT_KERNEL && model->is_built_in &&
                            lcl_is_tuned(schedule) && !device->tuning[0];
    if (*matches || is_lasting)
        record(device, own, *matches ? &model->topology : NULL);
    if (!*matches)
        lcl_log(&backend->log, LOBECL_LOG_INFO, "%s: not using %s, so the filter is slower: %s",
                device->name, own->name, lobecl_last_error());
    return LOBECL_OK;
}

lobecl_status lcl_choose_implementation(Executor *executor, int schedule, Model *model,
                                        Choice *choice)
{
    const Device *device = executor->device;
    const unsigned abilities =
        lcl_tuned_abilities(device, lcl_schedule_in_force(executor, schedule));
    if (choice->device == device && choice->abilities == abilities)
        return LOBECL_OK;
    /* The check's failures are cured as those of the caller's own work would be. */
    executor->is_tuned = lcl_is_tuned(schedule);
    const Implementation *own = NULL;
    bool matches = false;
    for (unsigned left = abilities; !matches; left &= ~own->needs) {
        own = first_unfailed(device, left, &model->topology);
        TRY(check(executor->backend, schedule, model, own, &matches));
    }
    *choice = (Choice){device, abilities, own};
    return LOBECL_OK;
}

lobecl_status lcl_choose_for_built_in(Executor *executor, int schedule, int which, Model **model,
                                      Choice *choice)
{
    if (!*model)
        TRY(lcl_model_built_in(which, model));
    return lcl_choose_implementation(executor, schedule, *model, choice);
}
