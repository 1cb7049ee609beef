#include "pipelines/accumulator.h"

#include "cl/scratch.h"
#include "pipelines/denoiser.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void release_sums(Accumulator *accumulator)
{
    const OpenCl *cl = &accumulator->executor.backend->cl;
    Sums *sums = &accumulator->sums;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        lcl_buffer_release(cl, &(Buffer){.memory = sums->on_device[role]});
        for (int plane = 0; plane < SUM_PLANES; plane++)
            lcl_scratch_release(cl, &sums->on_host[role][plane]);
    }
    *sums = (Sums){0};
    accumulator->device = NULL;
}

void lcl_accumulator_release(Accumulator *accumulator)
{
    lcl_executor_release(&accumulator->executor);
    release_sums(accumulator);
    lcl_subframe_set_close(&accumulator->set);
    free(accumulator->stats.steps);
}

static MemoryNeed need_of_sums(const FrameShape *shape)
{
    MemoryNeed need = {0};
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const uint64_t bytes = lcl_sums_bytes(shape, role);
        need.total += bytes;
        need.largest = bytes > need.largest ? bytes : need.largest;
    }
    return need;
}

static Task task_of(Accumulator *accumulator, Planner plan, const void *subject, RunStats *stats)
{
    const FrameShape *shape = &accumulator->sums.shape;
    return (Task){.plan = plan,
                  .subject = subject,
                  .width = shape->width,
                  .height = shape->height,
                  .max_memory = accumulator->max_memory,
                  .reserved_bytes = accumulator->device ? need_of_sums(shape).total : 0,
                  .is_whole = accumulator->device,
                  .stats = stats};
}

static lobecl_status allocate_sums(Accumulator *accumulator, bool on_device)
{
    const Queue *queue = &accumulator->executor.queue;
    const FrameShape *shape = &accumulator->shape;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const Image like = {
            .width = shape->width, .height = shape->height, .channels = shape->channels[role]};
        Buffer buffer = {0};
        if (on_device && like.channels)
            TRY(lcl_buffer_create(queue, lcl_sums_bytes(shape, role), &buffer));
        accumulator->sums.on_device[role] = buffer.memory;
        for (int plane = 0; !on_device && plane < lcl_planes_of(shape, role); plane++)
            TRY(lcl_scratch_resize(queue, &like, false, &accumulator->sums.on_host[role][plane]));
    }
    accumulator->sums.shape = *shape;
    accumulator->device = on_device ? accumulator->executor.device : NULL;
    return LOBECL_OK;
}

/* For the first addition of a frame. On the device, the sums need room beside them for a saved
 * state, which is as large, or for an output of four floats. */
static lobecl_status place_sums(Accumulator *accumulator)
{
    const FrameShape *shape = &accumulator->shape;
    MemoryNeed need = need_of_sums(shape);
    const uint64_t output = 4 * sizeof(float) * (uint64_t)shape->width * (uint64_t)shape->height;
    need.total += need.total > output ? need.total : output;
    Task limits = task_of(accumulator, NULL, NULL, NULL);
    /* Sums that are on the device already count as part of the need. */
    need.total -= need.total < limits.reserved_bytes ? need.total : limits.reserved_bytes;
    bool fits;
    TRY(lcl_executor_fits(&accumulator->executor, &limits, need, &fits));
    if (accumulator->device == (fits ? accumulator->executor.device : NULL) &&
        memcmp(shape, &accumulator->sums.shape, sizeof *shape) == 0)
        return LOBECL_OK;
    release_sums(accumulator);
    return allocate_sums(accumulator, fits);
}

/* Sums on the device are changed in place, so that cannot be cancelled once it has begun. */
static int report_only(void *user, double share)
{
    const Progress *progress = user;
    progress->function(progress->user, share);
    return 0;
}

static lobecl_status attempt_addition(void *subject, bool is_async)
{
    Accumulator *accumulator = subject;
    const SubframeSet *set = &accumulator->set;
    if (set->weight == 0)
        TRY(place_sums(accumulator));
    /* The shape may lack a pass that the sums were begun with. */
    accumulator->updated = accumulator->sums;
    accumulator->updated.shape = accumulator->shape;
    const Addition addition =
        accumulator->state ? lcl_state_addition(&accumulator->updated, set, accumulator->state,
                                                accumulator->state_weight)
                           : lcl_subframe_addition(&accumulator->updated, set, accumulator->inputs,
                                                   accumulator->index);
    Task task = task_of(accumulator, lcl_plan_addition, &addition, &accumulator->stats);
    task.is_in_place = !accumulator->device;
    Progress *progress = &accumulator->progress;
    task.progress = *progress;
    if (accumulator->device && progress->function) {
        if (progress->function(progress->user, 0))
            return FAIL(LOBECL_ERROR_CANCELLED, "cancelled");
        task.progress = (Progress){report_only, progress, 0, 1};
    }
    lcl_stats_reset(&accumulator->stats);
    return lcl_executor_run(&accumulator->executor, &task, is_async);
}

/* Work can be tried again unless there are sums on the device, which a failure may have damaged. */
static bool can_retry(const Accumulator *accumulator)
{
    return accumulator->set.weight == 0 || (!accumulator->device && !accumulator->has_lost_sums);
}

static lobecl_status note_loss(Accumulator *accumulator, lobecl_status status)
{
    if (status != LOBECL_ERROR_DEVICE)
        return status;
    Backend *backend = accumulator->executor.backend;
    const bool is_in_use = accumulator->device == backend->runtime.device;
    lcl_executor_release(&accumulator->executor);
    release_sums(accumulator);
    accumulator->has_lost_sums = true;
    if (is_in_use)
        lcl_backend_fall_back(backend);
    return status;
}

static lobecl_status perform(Accumulator *accumulator, Attempt attempt, void *subject,
                             bool is_async)
{
    Executor *executor = &accumulator->executor;
    if (can_retry(accumulator)) {
        accumulator->has_lost_sums = false;
        return lcl_executor_try(executor, attempt, subject, is_async);
    }
    if (accumulator->device != executor->backend->runtime.device)
        return FAIL(LOBECL_ERROR_DEVICE, "the subframes so far were lost when their device failed");
    TRY(lcl_executor_open(executor, is_async));
    executor->has_launched = false;
    const lobecl_status status = attempt(subject, is_async);
    /* A failure to build or allocate leaves the sums whole. */
    return executor->has_launched ? note_loss(accumulator, status) : status;
}

static lobecl_status shape_of_inputs(const Accumulator *accumulator, FrameShape *shape)
{
    const Image *inputs = accumulator->inputs, *color = &inputs[ROLE_COLOR];
    if (!color->data)
        return FAIL(LOBECL_ERROR_MISSING_INPUT, "no color is bound");
    *shape = (FrameShape){color->width, color->height, {0}};
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (!lcl_is_averaged(role))
            continue;
        TRY(lcl_check_same_size(lcl_role_name(role), &inputs[role], "the colour", color));
        shape->channels[role] = inputs[role].channels;
    }
    shape->channels[ROLE_MOMENT1] = accumulator->keeps_moments ? color->channels : 0;
    return LOBECL_OK;
}

/* A state of version 1 lacks the transmission albedo, though its subframes may have it. So that
 * such a state can be resumed, the pass is kept only if all that is added has it. */
static lobecl_status fit_shape(const SubframeSet *set, FrameShape *shape)
{
    SubframeSet common = *set;
    int *own = &common.shape.channels[ROLE_TRANSMISSION_ALBEDO];
    int *other = &shape->channels[ROLE_TRANSMISSION_ALBEDO];
    if (set->added_count && (!*own || !*other))
        *own = *other = 0;
    return lcl_subframe_set_check_fit(&common, shape);
}

lobecl_status lcl_accumulator_start(Accumulator *accumulator, uint32_t index, bool is_async)
{
    const SubframeSet *set = &accumulator->set;
    if (index >= set->sampling.count)
        return FAIL(LOBECL_ERROR_ARGUMENT, "there is no subframe %u: they are numbered 0 to %u",
                    index, set->sampling.count - 1);
    if (set->added[index])
        return FAIL(LOBECL_ERROR_ARGUMENT, "subframe %u has been added already", index);
    TRY(shape_of_inputs(accumulator, &accumulator->shape));
    TRY(fit_shape(set, &accumulator->shape));
    accumulator->index = index;
    accumulator->state = NULL;
    lcl_stats_reset(&accumulator->stats);
    if (set->sampling.shutter[index].weight == 0)
        return LOBECL_OK;
    return perform(accumulator, attempt_addition, accumulator, is_async);
}

lobecl_status lcl_accumulator_finish(Accumulator *accumulator)
{
    Executor *executor = &accumulator->executor;
    TRY(can_retry(accumulator) ? lcl_executor_try_finish(executor, attempt_addition, accumulator)
                               : note_loss(accumulator, lcl_executor_finish(executor)));
    lcl_subframe_set_add(&accumulator->set, &accumulator->shape, accumulator->index);
    char prefix[32];
    snprintf(prefix, sizeof prefix, "subframe %u: ", accumulator->index);
    lcl_warn_of_bad_pixels(&executor->backend->log, prefix, accumulator->stats.info.bad_pixels);
    return LOBECL_OK;
}

lobecl_status lcl_accumulator_merge(Accumulator *accumulator, const SubframeSet *other,
                                    const State *state)
{
    SubframeSet *set = &accumulator->set;
    const char *difference = lcl_sampling_difference(&set->sampling, &other->sampling);
    if (difference)
        return FAIL(LOBECL_ERROR_ARGUMENT, "it was made with another setting of the %s",
                    difference);
    if (!other->added_count)
        return LOBECL_OK;
    const bool has_moments = other->shape.channels[ROLE_MOMENT1];
    if (accumulator->keeps_moments && !has_moments)
        return FAIL(LOBECL_ERROR_ARGUMENT, "it was made without moments");
    accumulator->shape = other->shape;
    TRY(fit_shape(set, &accumulator->shape));
    for (uint32_t i = 0; i < set->sampling.count; i++)
        if (set->added[i] && other->added[i])
            return FAIL(LOBECL_ERROR_ARGUMENT, "its subframe %u has been added already", i);
    accumulator->state = state;
    accumulator->state_weight = other->weight;
    if (other->weighted_count)
        TRY(perform(accumulator, attempt_addition, accumulator, false));
    for (uint32_t i = 0; i < set->sampling.count; i++)
        if (other->added[i])
            lcl_subframe_set_add(set, &accumulator->shape, i);
    accumulator->keeps_moments = has_moments;
    return LOBECL_OK;
}

typedef struct Reading {
    Accumulator *accumulator;
    Readout readout;
} Reading;

static lobecl_status attempt_reading(void *subject, bool is_async)
{
    Reading *reading = subject;
    RunStats stats = {0};
    const Task task = task_of(reading->accumulator, lcl_plan_readout, &reading->readout, &stats);
    const lobecl_status status = lcl_executor_run(&reading->accumulator->executor, &task, is_async);
    free(stats.steps);
    return status;
}

lobecl_status lcl_accumulator_read(Accumulator *accumulator, Readout readout)
{
    readout.sums = &accumulator->sums;
    Reading reading = {accumulator, readout};
    return perform(accumulator, attempt_reading, &reading, false);
}

static lobecl_status save(Accumulator *accumulator, const char *path, const char *note,
                          State *state)
{
    const SubframeSet *set = &accumulator->set;
    TRY(lcl_state_make(set, note, state));
    for (Role role = 0; role < ROLE_COUNT && set->weighted_count; role++)
        for (int plane = 0; plane < lcl_planes_of(&set->shape, role); plane++)
            TRY(lcl_accumulator_read(
                accumulator, (Readout){NULL, role, plane, 1, 0, &state->planes[role][plane]}));
    return lcl_state_write(state, path);
}

lobecl_status lcl_accumulator_save(Accumulator *accumulator, const char *path, const char *note)
{
    State state = {0};
    const lobecl_status status = save(accumulator, path, note, &state);
    lcl_state_release(&state);
    return status;
}
