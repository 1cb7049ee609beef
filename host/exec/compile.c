#include "exec/compile.h"

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* A tiled frame has up to nine shapes of tile, for each of a few graphs. */
enum { MOST_KEPT = 48 };

static uint64_t key_of(const Device *device, int schedule, const Graph *graph)
{
    const char *forced = lcl_forced_tuning();
    uint64_t key = XXH64(device->tuning, strlen(device->tuning), (uint64_t)schedule);
    key = XXH64(forced, strlen(forced), key + graph->shares_across_layouts);
    for (TensorId id = 0; id < graph->tensor_count; id++)
        key = XXH64(&graph->tensors[id], offsetof(Tensor, memory), key);
    for (int i = 0; i < graph->step_count; i++)
        key = XXH64(&graph->steps[i], offsetof(Step, name), key);
    return key;
}

void lcl_compiled_release(Compiled **list)
{
    while (*list) {
        Compiled *compiled = *list;
        *list = compiled->next;
        lcl_memory_plan_release(&compiled->memory);
        free(compiled);
    }
}

static lobecl_status create(const Graph *graph, uint64_t key, Compiled **out)
{
    *out = calloc(1, sizeof **out + (size_t)graph->step_count * sizeof(Launch));
    if (!*out)
        return FAIL_MEMORY();
    (*out)->key = key;
    const lobecl_status status = lcl_memory_plan(graph, &(*out)->memory);
    if (status != LOBECL_OK)
        lcl_compiled_release(out);
    return status;
}

lobecl_status lcl_compiled_find(Compiled **list, const Device *device, int schedule,
                                const Graph *graph, Compiled **compiled)
{
    const uint64_t key = key_of(device, schedule, graph);
    Compiled **link = list;
    for (int passed = 1; *link && (*link)->key != key && passed < MOST_KEPT; passed++)
        link = &(*link)->next;
    if (*link && (*link)->key == key) {
        *compiled = *link;
        *link = (*link)->next;
    } else {
        lcl_compiled_release(link);
        TRY(create(graph, key, compiled));
    }
    (*compiled)->next = *list;
    *list = *compiled;
    return LOBECL_OK;
}

lobecl_status lcl_compiled_build(Compiled *compiled, Runtime *runtime, int schedule,
                                 const Graph *graph)
{
    for (int i = 0; i < graph->step_count && !compiled->is_built; i++) {
        Tuning tuning;
        TRY(lcl_tuning_choose(runtime->device, schedule, graph->steps[i].file, &tuning));
        TRY(lcl_schedule(runtime, &tuning, &graph->steps[i], &compiled->launches[i]));
        compiled->launches[i].is_timed = tuning.times_steps;
    }
    compiled->is_built = true;
    return LOBECL_OK;
}
