#include "pipelines/filtering.h"

#include "analysis/shadows.h"
#include "methods/classic/planner.h"
#include "methods/neural/planner.h"
#include "net/dependencies.h"
#include "pipelines/history.h"

lobecl_status lcl_filtering_analyse(const Filtering *filtering, Analysis *analysis)
{
    Denoiser *denoiser = filtering->denoiser;
    const bool takes_lobes =
        denoiser->action >= ACTION_REMEMBER ||
        (denoiser->model && lcl_topology_guide_use(&denoiser->model->topology).lobes);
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

static lobecl_status plan_filter(const void *subject, Graph *graph)
{
    const Filtering *filtering = subject;
    const Denoiser *denoiser = filtering->denoiser;
    Request request = filtering->request;
    Analysis analysis = filtering->analysis;
    lcl_request_resolve(&request, &analysis);
    if (request.settings.filter != FILTER_AUTO)
        return lcl_plan_classic(&request, &analysis, denoiser->fitted, graph);
    lcl_plan_neural(&request, &analysis, denoiser->model, denoiser->choice.implementation, graph);
    return LOBECL_OK;
}

Task lcl_filter_task(const Filtering *filtering)
{
    Task task = lcl_filtering_task(filtering, plan_filter, filtering, WORKSPACE_FILTER);
    task.is_in_place = lcl_writes_over(&filtering->request, &filtering->denoiser->request);
    task.sections_done = &filtering->denoiser->request.layers_done;
    return task;
}

static Image alpha_of(const Image *image)
{
    Image alpha = *image;
    alpha.channels = 1;
    if (image->memory)
        alpha.offset += 3 * image->channel_stride;
    else
        alpha.data += 3 * image->channel_stride;
    return alpha;
}

/* `color` is on the host. */
static lobecl_status filter_if_noisy(Filtering *filtering, const Image *color, Image *alpha)
{
    static const Role OF_THE_COLOR[] = {ROLE_ALBEDO,   ROLE_DIFFUSE_ALBEDO, ROLE_SPECULAR_ALBEDO,
                                        ROLE_VARIANCE, ROLE_DIFFUSE,        ROLE_EMISSION};
    if (!lcl_has_noisy_shadow(color, filtering->analysis.exposure))
        return LOBECL_OK;
    Executor *executor = filtering->denoiser->executor;
    const Image channel = alpha_of(&filtering->request.result);
    TRY(lcl_scratch_resize(&executor->queue, &channel, false, alpha));
    Filtering own = *filtering;
    own.request.inputs[ROLE_COLOR] = alpha_of(&filtering->request.inputs[ROLE_COLOR]);
    for (size_t i = 0; i < COUNT_OF(OF_THE_COLOR); i++)
        own.request.inputs[OF_THE_COLOR[i]] = (Image){0};
    own.request.result = *alpha;
    own.request.weight_map = (Image){0};
    own.request.layer_count = 0;
    own.progress = lcl_progress_part(filtering->progress, 0, 0.5);
    TRY(lcl_filtering_analyse(&own, &own.analysis));
    const Task task = lcl_filter_task(&own);
    TRY(lcl_executor_run(executor, &task, false));
    lcl_keep_alpha_outside_shadow(color, filtering->analysis.exposure, alpha);
    filtering->progress.start = own.progress.end;
    return lcl_settings_set(&filtering->request.settings, "alpha", "keep");
}

lobecl_status lcl_filter_shadow(Filtering *filtering, Image *alpha)
{
    const Request *request = &filtering->request;
    if (!filtering->analysis.has_transparency || filtering->analysis.alpha_is_noisy ||
        request->result.channels < 4 || lcl_choice(&request->settings, OPTION_ALPHA) == ALPHA_KEEP)
        return LOBECL_OK;
    const Queue *queue = &filtering->denoiser->executor->queue;
    Image color, copy = {0};
    lobecl_status status = lcl_image_on_host(queue, &request->inputs[ROLE_COLOR], &copy, &color);
    if (status == LOBECL_OK)
        status = filter_if_noisy(filtering, &color, alpha);
    lcl_scratch_release(queue->runtime->cl, &copy);
    return status;
}

lobecl_status lcl_write_shadow(const Filtering *filtering, const Image *alpha)
{
    const Image channel = alpha_of(&filtering->request.result);
    return lcl_copy_image(&filtering->denoiser->executor->queue, alpha, &channel);
}
