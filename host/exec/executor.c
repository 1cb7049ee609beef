/* A task's way through the device: for each tile and section, upload, launch and download. */
#include "exec/executor.h"

#include "cl/transfer.h"
#include "exec/budget.h"

#include <stdlib.h>

/* A caller who may cancel is asked while only so many steps wait in the queue. */
enum { STEPS_AHEAD = 3 };

static void free_staged(Executor *executor)
{
    for (TensorId id = 0; executor->staged && id < executor->graph.tensor_count; id++)
        free(executor->staged[id].copy.data);
    free(executor->staged);
    executor->staged = NULL;
}

void lcl_executor_abandon(Executor *executor)
{
    const Backend *backend = executor->backend;
    if (executor->owns_queue ||
        (executor->queue.handle && backend->runtime.device == executor->device))
        lcl_queue_drain(&backend->cl, executor->queue.handle);
    lcl_timeline_discard(&executor->timeline, &backend->runtime);
    free_staged(executor);
    executor->owes_download = false;
}

void lcl_executor_release(Executor *executor)
{
    const OpenCl *cl = &executor->backend->cl;
    lcl_executor_abandon(executor);
    for (int i = 0; i < WORKSPACE_COUNT; i++)
        lcl_arena_release(&executor->arenas[i], cl);
    lcl_buffer_release(cl, &executor->counters);
    lcl_compiled_release(&executor->compiled);
    lcl_graph_release(&executor->graph);
    free(executor->timeline.timings);
    if (executor->owns_queue)
        lcl_queue_release(&executor->queue);
    *executor = (Executor){.backend = executor->backend,
                           .observer = executor->observer,
                           .observer_user = executor->observer_user};
}

lobecl_status lcl_executor_open(Executor *executor, bool overlaps)
{
    Runtime *runtime = &executor->backend->runtime;
    if (executor->device != runtime->device)
        lcl_executor_release(executor);
    executor->device = runtime->device;
    TRY(lcl_runtime_open(runtime));
    if (!executor->owns_queue)
        executor->queue = lcl_shared_queue(runtime);
    /* A caller's own queue orders the caller's work with ours, so all work stays on it. */
    if (overlaps && !executor->owns_queue && !executor->backend->is_adopted) {
        TRY(lcl_queue_finish(&executor->queue));
        TRY(lcl_queue_create(runtime, &executor->queue));
        executor->owns_queue = true;
    }
    return LOBECL_OK;
}

Buffer lcl_executor_buffer(const Executor *executor, TensorId id)
{
    const Tensor *tensor = &executor->graph.tensors[id];
    if (id == NO_TENSOR || tensor->kind == TENSOR_COUNTERS)
        return id == NO_TENSOR ? (Buffer){0} : executor->counters;
    const Arena *arena = &executor->arenas[executor->task.workspace];
    const int slot = executor->compiled->memory.placements[id].slot;
    return (Buffer){tensor->is_external ? tensor->memory : lcl_arena_memory(arena, tensor, slot),
                    (size_t)lcl_tensor_bytes(tensor)};
}

/* Claims the slots of the tensors whose lifetimes begin at this step, and uploads the inputs. */
static lobecl_status begin_lifetimes(Executor *executor, const Queue *queue, int step,
                                     bool *has_uploaded)
{
    for (TensorId id = 1; id < executor->graph.tensor_count; id++) {
        const Tensor *tensor = &executor->graph.tensors[id];
        const Placement *placement = &executor->compiled->memory.placements[id];
        if (placement->first != step || placement->slot == NO_SLOT)
            continue;
        TRY(lcl_arena_claim(&executor->arenas[executor->task.workspace], queue, tensor,
                            placement->slot));
        if (tensor->kind != TENSOR_INPUT)
            continue;
        const Image part = lcl_image_crop(&tensor->image, tensor->area);
        const Buffer buffer = lcl_executor_buffer(executor, id);
        TRY(lcl_transfer_in(queue, &part, &buffer));
        *has_uploaded = true;
    }
    return LOBECL_OK;
}

static lobecl_status launch_step(Executor *executor, const Queue *queue, int index, double share)
{
    const Step *step = &executor->graph.steps[index];
    const bool ends_section = index + 1 == executor->graph.step_count || step[1].starts_section;
    Timing timing = {.stats = executor->task.stats,
                     .step = index,
                     .is_watched = ends_section || executor->task.progress.function,
                     .follows_transfer = step->starts_section,
                     .share = share};
    TRY(begin_lifetimes(executor, queue, index, &timing.follows_transfer));
    cl_mem buffers[MAX_STEP_TENSORS];
    Argument arguments[2 + MAX_STEP_TENSORS] = {{&step->grid, sizeof step->grid},
                                                {step->params, step->params_size}};
    for (int i = 0; i < step->tensor_count; i++) {
        buffers[i] = lcl_executor_buffer(executor, step->tensors[i]).memory;
        arguments[2 + i] = (Argument){&buffers[i], sizeof(cl_mem)};
    }
    executor->has_launched = true;
    if (executor->observer)
        executor->observer(executor->observer_user, executor, index, false);
    TRY(lcl_timeline_launch(&executor->timeline, queue, &executor->compiled->launches[index],
                            arguments, 2 + (size_t)step->tensor_count, timing));
    if (executor->observer)
        executor->observer(executor->observer_user, executor, index, true);
    return LOBECL_OK;
}

static lobecl_status await_steps(Executor *executor, size_t pending)
{
    return lcl_timeline_await(&executor->timeline, &executor->backend->runtime, pending,
                              &executor->task.progress);
}

/* The steps from `first` up to `end`. */
typedef struct Section {
    int first, end;
} Section;

static Section section_from(const Graph *graph, int first)
{
    int end = first + 1;
    while (end < graph->step_count && !graph->steps[end].starts_section)
        end++;
    return (Section){first, end};
}

/* Where the kept pixels of a tensor go; an absent image unless the section has to download it. */
static Image destination(const Executor *executor, Section section, TensorId id)
{
    const Tensor *tensor = &executor->graph.tensors[id];
    const int first = executor->compiled->memory.placements[id].first;
    if (tensor->kind != TENSOR_OUTPUT || tensor->is_external || first < section.first ||
        first >= section.end)
        return (Image){0};
    const Image *whole = executor->staged ? &executor->staged[id].copy : &tensor->image;
    const Image read = lcl_image_crop(whole, tensor->area);
    return lcl_image_crop(&read, executor->graph.tile.kept);
}

/* Whether the driver may write the section's outputs before the steps are known to succeed. */
static bool can_download_unwatched(const Executor *executor, Section section)
{
    bool can = !executor->task.is_in_place || executor->staged;
    for (TensorId id = 1; id < executor->graph.tensor_count; id++) {
        const Image to = destination(executor, section, id);
        can &= !to.data || lcl_transfer_can_be_async(&to);
    }
    return can;
}

/* The main result is a graph's first output, and is written last: another device needs the input
 * under it for as long as anything can fail. */
static lobecl_status download(Executor *executor, const Queue *queue, Section section)
{
    for (TensorId id = executor->graph.tensor_count - 1; id > 0; id--) {
        const Image to = destination(executor, section, id);
        if (!to.data)
            continue;
        if (!queue->is_async)
            TRY(await_steps(executor, 0));
        const Tensor *tensor = &executor->graph.tensors[id];
        const Image held = lcl_image_crop(&tensor->image, tensor->area);
        const Buffer buffer = lcl_executor_buffer(executor, id);
        TRY(lcl_transfer_out(queue, &buffer, &held, executor->graph.tile.kept, &to));
    }
    return LOBECL_OK;
}

static lobecl_status download_soonest(Executor *executor, const Queue *queue, Section section)
{
    const bool is_async = queue->is_async && can_download_unwatched(executor, section);
    return download(executor, is_async ? queue : &executor->queue, section);
}

/* Runs all steps, and downloads the outputs of all sections but the first. */
static lobecl_status run_steps(Executor *executor, const Queue *queue, Progress progress)
{
    const Graph *graph = &executor->graph;
    const Task *task = &executor->task;
    for (Section section = {0, 0}; section.end < graph->step_count;) {
        section = section_from(graph, section.end);
        for (int i = section.first; i < section.end; i++) {
            const double done = (i + 1.0) / graph->step_count;
            TRY(launch_step(executor, queue, i, lcl_progress_part(progress, 0, done).end));
            if (progress.function)
                TRY(await_steps(executor, STEPS_AHEAD));
        }
        if (!section.first)
            continue;
        TRY(download_soonest(executor, queue, section));
        if (task->is_in_place && !executor->staged)
            ++*task->sections_done;
    }
    return LOBECL_OK;
}

static lobecl_status stage_outputs(Executor *executor)
{
    const Graph *graph = &executor->graph;
    if (!(executor->staged = calloc((size_t)graph->tensor_count, sizeof *executor->staged)))
        return FAIL_MEMORY();
    for (TensorId id = 1; id < graph->tensor_count; id++) {
        const Image *target = &graph->tensors[id].image;
        if (graph->tensors[id].kind != TENSOR_OUTPUT)
            continue;
        void *memory = malloc(lcl_image_packed_bytes(target));
        if (!memory)
            return FAIL_MEMORY();
        executor->staged[id] = (StagedOutput){lcl_image_packed_like(target, memory), *target};
    }
    return LOBECL_OK;
}

/* Readies the first tile. */
static lobecl_status begin_task(Executor *executor, const Task *task, Tiling *tiling, double *bytes)
{
    if (executor->owes_download || executor->staged)
        TRY(lcl_executor_finish(executor));
    executor->task = *task;
    TRY(lcl_budget_choose(executor, task, tiling, bytes));
    if (lcl_tile_count(tiling) > 1)
        TRY(lcl_plan_tile(executor, task, lcl_tile_at(tiling, 0)));
    TRY(lcl_budget_allocate(executor, task, *bytes));
    if (executor->counters.memory)
        return LOBECL_OK;
    return lcl_buffer_create(&executor->queue, sizeof task->stats->bad_counts, &executor->counters);
}

static lobecl_status enqueue_task(Executor *executor, const Task *task, bool is_async)
{
    Tiling tiling;
    double bytes;
    TRY(begin_task(executor, task, &tiling, &bytes));
    const int count = lcl_tile_count(&tiling);
    if (task->is_in_place && (count > 1 || !task->sections_done))
        TRY(stage_outputs(executor));
    Queue queue = executor->queue;
    queue.is_async = is_async;
    TRY(lcl_buffer_clear(&queue, &executor->counters));
    for (int index = 0; index < count; index++) {
        if (index) {
            TRY(download_soonest(executor, &queue, section_from(&executor->graph, 0)));
            TRY(lcl_plan_tile(executor, task, lcl_tile_at(&tiling, index)));
            TRY(lcl_budget_allocate(executor, task, bytes));
        }
        TRY(lcl_stats_add_steps(task->stats, &executor->graph, !index));
        TRY(run_steps(
            executor, &queue,
            lcl_progress_part(task->progress, (double)index / count, (index + 1.0) / count)));
    }
    if (!is_async)
        TRY(await_steps(executor, 0));
    TRY(lcl_buffer_read(&queue, &executor->counters, task->stats->bad_counts));
    const Section first = section_from(&executor->graph, 0);
    executor->owes_download = !is_async || !can_download_unwatched(executor, first);
    if (!executor->owes_download)
        TRY(download(executor, &queue, first));
    return is_async ? lcl_queue_flush(&queue, "starting") : LOBECL_OK;
}

static lobecl_status complete(Executor *executor)
{
    TRY(await_steps(executor, 0));
    if (executor->owes_download)
        TRY(download(executor, &executor->queue, section_from(&executor->graph, 0)));
    executor->owes_download = false;
    TRY(lcl_queue_finish(&executor->queue));
    for (TensorId id = executor->graph.tensor_count - 1; executor->staged && id > 0; id--)
        if (executor->staged[id].copy.data)
            TRY(lcl_copy_image(&executor->queue, &executor->staged[id].copy,
                               &executor->staged[id].target));
    free_staged(executor);
    lcl_timeline_finish(&executor->timeline);
    return LOBECL_OK;
}

static lobecl_status abandon_if_failed(Executor *executor, lobecl_status status)
{
    if (status != LOBECL_OK)
        lcl_executor_abandon(executor);
    return status;
}

lobecl_status lcl_executor_prepare(Executor *executor, const Task *task)
{
    Tiling tiling;
    double bytes;
    return abandon_if_failed(executor, begin_task(executor, task, &tiling, &bytes));
}

lobecl_status lcl_executor_finish(Executor *executor)
{
    if (!executor->timeline.launched)
        return LOBECL_OK;
    return abandon_if_failed(executor, complete(executor));
}

lobecl_status lcl_executor_run(Executor *executor, const Task *task, bool is_async)
{
    /* The progress function is called on the caller's thread, so it needs the caller to wait. */
    is_async &= !task->progress.function;
    TRY(abandon_if_failed(executor, enqueue_task(executor, task, is_async)));
    return is_async ? LOBECL_OK : lcl_executor_finish(executor);
}
