/* Running a filter: check, analyse, and pass the frame through the first device that can take it.
 */
#include "analysis/guide_checks.h"
#include "api/history.h"
#include "api/shadow.h"

#include <stdlib.h>

static lobecl_status check(lobecl_filter *filter, bool needs_outputs)
{
    filter->has_run = false;
    Request request = filter->request;
    const Image *color = &request.inputs[ROLE_COLOR];
    request.layer = filter->layer_count ? filter->layers[0] : (LightLayer){0};
    if (!needs_outputs) {
        request.result = *color;
        request.weight_map = (Image){0};
    }
    TRY(lcl_request_check(&request));
    for (size_t i = 0; i < filter->layer_count; i++) {
        TRY(lcl_check_same_size("a layer", &filter->layers[i].input, "the colour", color));
        TRY(lcl_check_same_size("a layer's output", &filter->layers[i].output, "the colour",
                                color));
    }
    if (!filter->request_is_reported) {
        lcl_request_report(&request, &filter->context->log);
        filter->guides_are_checked = false;
    }
    filter->request_is_reported = true;
    return LOBECL_OK;
}

static Passage passage_of(const lobecl_filter *filter)
{
    return (Passage){filter->request, filter->analysis, filter->layers, filter->layer_count,
                     .end = 1};
}

/* It takes some milliseconds, and a wrong guide is seldom wrong in only one frame. */
static lobecl_status check_guides_once(lobecl_filter *filter, const Passage *passage)
{
    static const Role ROLES[] = {ROLE_COLOR, ROLE_ALBEDO, ROLE_NORMAL};
    if (filter->guides_are_checked)
        return LOBECL_OK;
    Image images[COUNT_OF(ROLES)];
    void *memory[COUNT_OF(ROLES)] = {0};
    lobecl_status status = LOBECL_OK;
    for (size_t i = 0; i < COUNT_OF(ROLES) && status == LOBECL_OK; i++)
        status = lcl_image_on_host(&filter->context->runtime, &passage->request.inputs[ROLES[i]],
                                   &images[i], &memory[i]);
    if (status == LOBECL_OK)
        lcl_check_guides(&images[0], &images[1], &images[2], &passage->analysis,
                         &filter->context->log);
    for (size_t i = 0; i < COUNT_OF(ROLES); i++)
        free(memory[i]);
    filter->guides_are_checked = status == LOBECL_OK;
    return status;
}

static lobecl_status analyse(lobecl_filter *filter, Passage *passage)
{
    TRY(lcl_filter_analyse(filter, &passage->request, &passage->analysis));
    lcl_analysis_report(&passage->analysis, &filter->analysis, &filter->context->log);
    if (lcl_filters_alpha(&passage->request, &passage->analysis) &&
        !lcl_filters_alpha(&passage->request, &filter->analysis))
        lcl_log(&filter->context->log, LOBECL_LOG_INFO, "alpha is noisy, and is filtered too");
    filter->analysis = passage->analysis;
    return check_guides_once(filter, passage);
}

typedef enum Task { TASK_COMMIT, TASK_RUN, TASK_START, TASK_REMEMBER, TASK_RUN_FRAME } Task;

/* `alpha` is for lcl_shadow_filter. */
static lobecl_status run(lobecl_filter *filter, Task task, int64_t number, Passage *passage,
                         Image *alpha)
{
    TRY(lcl_shadow_filter(filter, passage, alpha));
    if (alpha->data && !filter->had_shadow)
        lcl_log(&filter->context->log, LOBECL_LOG_INFO,
                "alpha holds a noisy shadow, which is filtered too");
    filter->had_shadow = alpha->data != NULL;
    TRY(task == TASK_RUN_FRAME               ? lcl_history_run(filter, passage, number)
        : task == TASK_START && !alpha->data ? lcl_flight_start(filter, passage)
                                             : lcl_passage_run(filter, passage));
    if (filter->flight.is_launched)
        return LOBECL_OK;
    Runtime *runtime = &filter->context->runtime;
    TRY(lcl_runtime_finish(runtime));
    return alpha->data ? lcl_shadow_write(runtime, alpha, &passage->request.result) : LOBECL_OK;
}

static lobecl_status attempt(lobecl_filter *filter, Task task, int64_t number, Passage *passage)
{
    filter->run = (lobecl_run_info){0};
    passage->request = filter->request; /* an earlier attempt may have changed it */
    passage->start = 0;
    if (task == TASK_COMMIT)
        return lcl_passage_prepare(filter, passage);
    TRY(analyse(filter, passage));
    if (task == TASK_REMEMBER) {
        TRY(lcl_history_remember(filter, passage, number));
        return lcl_runtime_finish(&filter->context->runtime);
    }
    Image alpha = {0};
    const lobecl_status status = run(filter, task, number, passage, &alpha);
    free(alpha.data);
    return status;
}

static void conclude(lobecl_filter *filter)
{
    filter->has_run = true;
    lcl_warn_of_bad_pixels(filter->context, "", filter->run.bad_pixels);
    lcl_energy_report(filter->energy, &filter->request.result, &filter->context->log);
}

static lobecl_status perform(lobecl_filter *filter, Task task, int64_t number)
{
    TRY(check(filter, task != TASK_REMEMBER));
    /* A stream has only a millisecond or two for each frame. */
    if (task != TASK_COMMIT && task != TASK_REMEMBER)
        filter->energy = lcl_energy_of(&filter->request.inputs[ROLE_COLOR],
                                       task == TASK_START ? 1 << 15 : 1 << 18);
    Passage passage = passage_of(filter);
    lobecl_status status;
    do
        status = attempt(filter, task, number, &passage);
    while (lcl_context_retries(filter->context, status, &filter->execution));
    TRY(status);
    filter->is_started = task == TASK_START;
    if (task == TASK_RUN || task == TASK_RUN_FRAME)
        conclude(filter);
    return LOBECL_OK;
}

lobecl_status lobecl_filter_commit(lobecl_filter *filter)
{
    NEEDS_IDLE(filter);
    return perform(filter, TASK_COMMIT, 0);
}

lobecl_status lobecl_filter_run(lobecl_filter *filter)
{
    NEEDS_IDLE(filter);
    return perform(filter, TASK_RUN, 0);
}

lobecl_status lobecl_filter_start(lobecl_filter *filter)
{
    NEEDS_IDLE(filter);
    return perform(filter, TASK_START, 0);
}

lobecl_status lobecl_filter_finish(lobecl_filter *filter)
{
    NEEDS(filter);
    if (!filter->is_started)
        return FAIL(LOBECL_ERROR_ARGUMENT, "the filter has not been started");
    filter->is_started = false;
    const lobecl_status status = lcl_flight_finish(filter);
    /* Another filter may have left the failed device already. */
    const bool has_moved = filter->flight.device != filter->context->runtime.device;
    if (status == LOBECL_ERROR_DEVICE &&
        (has_moved || lcl_context_retries(filter->context, status, &filter->execution)))
        return lobecl_filter_run(filter);
    TRY(status);
    conclude(filter);
    return LOBECL_OK;
}

lobecl_status lobecl_filter_remember(lobecl_filter *filter, int32_t number)
{
    NEEDS_IDLE(filter);
    return perform(filter, TASK_REMEMBER, number);
}

lobecl_status lobecl_filter_run_frame(lobecl_filter *filter, int32_t number)
{
    NEEDS_IDLE(filter);
    return perform(filter, TASK_RUN_FRAME, number);
}

void lobecl_filter_forget(lobecl_filter *filter)
{
    if (filter)
        lcl_history_release(filter);
}

const lobecl_run_info *lobecl_filter_last_run(const lobecl_filter *filter)
{
    return filter && filter->has_run ? &filter->run : NULL;
}

const lobecl_step_info *lobecl_filter_step_at(const lobecl_filter *filter, size_t index)
{
    return lobecl_filter_last_run(filter) && index < (size_t)filter->plan.step_count
               ? &filter->execution.steps[index]
               : NULL;
}
