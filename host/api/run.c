/* Running a filter: analyse the frame, plan, and execute on the first device that can. */
#include "api/handles.h"
#include "engine/prediction.h"
#include "engine/smoothing.h"

static lobecl_status check(lobecl_filter *filter)
{
    if (!filter)
        return FAIL(LOBECL_ERROR_ARGUMENT, "the filter is NULL");
    filter->has_run = false;
    TRY(lcl_request_check(&filter->request));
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

static lobecl_status plan_and_try(lobecl_filter *filter, Work work)
{
    TRY(plan(filter));
    return lcl_context_try(filter->context, work,
                           lcl_choice(&filter->request.settings, OPTION_SCHEDULE), &filter->plan,
                           &filter->execution);
}

lobecl_status lobecl_filter_commit(lobecl_filter *filter)
{
    TRY(check(filter));
    return plan_and_try(filter, lcl_context_prepare);
}

lobecl_status lobecl_filter_run(lobecl_filter *filter)
{
    TRY(check(filter));
    TRY(analyse(filter));
    TRY(plan_and_try(filter, lcl_context_execute));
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
