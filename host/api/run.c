/* Running a filter: analyse the frame, plan, and execute on the first device that can. */
#include "api/handles.h"
#include "engine/prediction.h"
#include "engine/smoothing.h"

static lobecl_status check(lobecl_filter *filter)
{
    if (!filter)
        return FAIL(LOBECL_ERROR_ARGUMENT, "the filter is NULL");
    filter->has_run = false;
    const Image *color = &filter->request.inputs[ROLE_COLOR];
    filter->request.layer = filter->layer_count ? filter->layers[0] : (LightLayer){0};
    TRY(lcl_request_check(&filter->request));
    for (size_t i = 0; i < filter->layer_count; i++) {
        TRY(lcl_check_same_size("a layer", &filter->layers[i].input, "the colour", color));
        TRY(lcl_check_same_size("a layer's output", &filter->layers[i].output, "the colour",
                                color));
    }
    if (!filter->request_is_reported)
        lcl_request_report(&filter->request, &filter->context->log);
    filter->request_is_reported = true;
    return LOBECL_OK;
}

static lobecl_status analyse(lobecl_filter *filter)
{
    const Request *request = &filter->request;
    Analysis analysis;
    TRY(lcl_analyse(request->inputs, request->has_camera ? &request->camera : NULL,
                    lcl_view_need(request), &analysis));
    lcl_analysis_report(&analysis, &filter->analysis, &filter->context->log);
    filter->analysis = analysis;
    return LOBECL_OK;
}

static lobecl_status plan(lobecl_filter *filter)
{
    const Settings *settings = &filter->request.settings;
    if (settings->filter != FILTER_AUTO)
        return lcl_plan_smoothing(&filter->request, &filter->analysis, filter->fitted,
                                  &filter->plan);
    if (!filter->model)
        TRY(lcl_model_built_in(lcl_choice(settings, OPTION_QUALITY), &filter->model));
    lcl_plan_prediction(&filter->request, &filter->analysis, filter->model, &filter->plan);
    return LOBECL_OK;
}

static int schedule_of(const lobecl_filter *filter)
{
    return lcl_choice(&filter->request.settings, OPTION_SCHEDULE);
}

/* Outputs may be their inputs' memory. So the colour's is written last, and a device that takes
 * over from another begins at the first layer that is not done. */
static lobecl_status execute(lobecl_filter *filter, size_t *layers_done)
{
    Execution *execution = &filter->execution;
    const Runtime *runtime = &filter->context->runtime;
    bool has_weights = false;
    do {
        if (*layers_done < filter->layer_count)
            filter->request.layer = filter->layers[*layers_done];
        TRY(plan(filter));
        TRY(lcl_context_prepare(filter->context, schedule_of(filter), &filter->plan, execution));
        const int first = has_weights ? filter->plan.first_layer_step : 0;
        TRY(has_weights ? lcl_execution_send(execution, runtime, &filter->plan, BUFFER_LAYER)
                        : lcl_execution_upload(execution, runtime, &filter->plan));
        TRY(lcl_execution_run(execution, runtime, &filter->plan, first,
                              filter->plan.step_count - first));
        has_weights = true;
        if (*layers_done < filter->layer_count) {
            TRY(lcl_execution_fetch(execution, runtime, &filter->plan, BUFFER_LAYER_RESULT));
            ++*layers_done;
        }
    } while (*layers_done < filter->layer_count);
    return lcl_execution_download(execution, runtime, &filter->plan);
}

lobecl_status lobecl_filter_commit(lobecl_filter *filter)
{
    TRY(check(filter));
    TRY(plan(filter));
    return lcl_context_try(filter->context, lcl_context_prepare, schedule_of(filter), &filter->plan,
                           &filter->execution);
}

lobecl_status lobecl_filter_run(lobecl_filter *filter)
{
    TRY(check(filter));
    TRY(analyse(filter));
    size_t layers_done = 0;
    lobecl_status status;
    do
        status = execute(filter, &layers_done);
    while (lcl_context_retries(filter->context, status, &filter->execution));
    TRY(status);
    filter->has_run = true;
    lcl_warn_of_bad_pixels(filter->context, "", filter->execution.run.bad_pixels);
    return LOBECL_OK;
}

const lobecl_run_info *lobecl_filter_last_run(const lobecl_filter *filter)
{
    return filter && filter->has_run ? &filter->execution.run : NULL;
}

const lobecl_step_info *lobecl_filter_step_at(const lobecl_filter *filter, size_t index)
{
    return lobecl_filter_last_run(filter) && index < (size_t)filter->plan.step_count
               ? &filter->execution.steps[index]
               : NULL;
}
