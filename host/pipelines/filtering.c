#include "pipelines/filtering.h"

#include "methods/classic/planner.h"
#include "methods/neural/planner.h"
#include "net/dependencies.h"
#include "pipelines/history.h"
#include "pipelines/wrap.h"

Filtering lcl_filtering_of(const Filtering *like, Image color, Image result, Progress progress)
{
    Filtering alone = *like;
    alone.request.inputs[ROLE_COLOR] = color;
    alone.request.result = result;
    alone.request.weight_map = (Image){0};
    alone.request.layer_count = 0;
    alone.progress = progress;
    return alone;
}

lobecl_status lcl_filtering_analyse(const Filtering *filtering, Analysis *analysis)
{
    Denoiser *denoiser = filtering->denoiser;
    const bool takes_lobes =
        denoiser->model && lcl_topology_guide_use(&denoiser->model->topology).lobes;
    return lcl_sampler_analyse(&denoiser->sampler, &denoiser->executor->queue, &filtering->request,
                               lcl_view_need(&filtering->request, takes_lobes), analysis);
}

Task lcl_filtering_task(const Filtering *filtering, Planner plan, const void *subject,
                        int workspace)
{
    Denoiser *denoiser = filtering->denoiser;
    const Request *request = &filtering->request;
    return (Task){.plan = plan,
                  .subject = subject,
                  .width = request->inputs[ROLE_COLOR].width,
                  .height = request->inputs[ROLE_COLOR].height,
                  .workspace = workspace,
                  .schedule = lcl_choice(&request->settings, OPTION_SCHEDULE),
                  .max_memory = request->settings.values[OPTION_MAX_MEMORY],
                  .reserved_bytes =
                      denoiser->reserved_bytes + lcl_history_device_bytes(denoiser->history),
                  .progress = filtering->progress,
                  .stats = &denoiser->stats};
}

static lobecl_status plan_steps(const Filtering *filtering, Graph *graph)
{
    const Denoiser *denoiser = filtering->denoiser;
    Request request = filtering->request;
    Analysis analysis = filtering->analysis;
    lcl_request_resolve(&request, &analysis);
    if (request.settings.filter != FILTER_AUTO)
        return lcl_plan_classic(&request, &analysis, denoiser->fitted, graph);
    lcl_plan_neural(&request, &analysis, denoiser->model, denoiser->choice.implementation, graph);
    return LOBECL_OK;
}

static lobecl_status plan_filter(const void *subject, Graph *graph)
{
    const Filtering *filtering = subject;
    const Tile tile = graph->tile;
    /* Planners count bad pixels among the kept ones, and a repeated pixel must count once. */
    if (filtering->frame.width) {
        Area frame = filtering->frame;
        frame.x -= tile.read.x;
        frame.y -= tile.read.y;
        graph->tile.kept = lcl_area_overlap(tile.kept, frame);
    }
    const lobecl_status status = plan_steps(filtering, graph);
    graph->tile = tile;
    return status;
}

Task lcl_filter_task(const Filtering *filtering)
{
    Task task = lcl_filtering_task(filtering, plan_filter, filtering, WORKSPACE_FILTER);
    task.is_in_place = lcl_writes_over(&filtering->request, &filtering->denoiser->request);
    task.sections_done = &filtering->denoiser->request.layers_done;
    return task;
}

lobecl_status lcl_filtering_run(const Filtering *filtering, bool is_async)
{
    if (lcl_choice(&filtering->request.settings, OPTION_WRAP) != WRAP_OFF)
        return lcl_run_wrapped(filtering);
    const Task task = lcl_filter_task(filtering);
    return lcl_executor_run(filtering->denoiser->executor, &task, is_async);
}
