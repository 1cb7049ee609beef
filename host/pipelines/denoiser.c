#include "pipelines/denoiser.h"

#include "pipelines/alpha.h"
#include "pipelines/history.h"
#include "pipelines/layers.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

void lcl_denoiser_init(Denoiser *denoiser, Executor *executor, FilterKind filter, Log log)
{
    denoiser->executor = executor;
    denoiser->log = log;
    denoiser->request.settings = lcl_settings_default(filter);
    denoiser->fitted = &lcl_fitted;
    denoiser->analysis = lcl_analysis_neutral();
}

void lcl_denoiser_release(Denoiser *denoiser)
{
    lcl_history_release(denoiser);
    lcl_sampler_release(&denoiser->sampler, &denoiser->executor->backend->cl);
    lcl_settings_release(&denoiser->request.settings);
    free(denoiser->request.layers);
    lcl_model_free(denoiser->model);
    lcl_model_free(denoiser->temporal_model);
    free(denoiser->stats.steps);
}

static void replace_model(Denoiser *denoiser, Model *model)
{
    lcl_executor_release(denoiser->executor);
    lcl_model_free(denoiser->model);
    denoiser->model = model;
    denoiser->choice = (Choice){0};
}

lobecl_status lcl_denoiser_set(Denoiser *denoiser, const char *key, const char *value)
{
    const Settings *before = &denoiser->request.settings;
    Settings after = *before;
    TRY(lcl_settings_set(&after, key, value));
    const bool is_users = lcl_is_set(&after, OPTION_MODEL);
    if (strcmp(key, "model") == 0) {
        Model *model = NULL;
        if (is_users)
            TRY(lcl_model_read(value, &model));
        replace_model(denoiser, model);
    } else if (strcmp(key, "weight-file") == 0 ||
               lcl_choice(&after, OPTION_SCHEDULE) != lcl_choice(before, OPTION_SCHEDULE)) {
        /* Another schedule may have smaller activations, and buffers never shrink. */
        lcl_executor_release(denoiser->executor);
    } else if (!is_users &&
               lcl_choice(&after, OPTION_QUALITY) != lcl_choice(before, OPTION_QUALITY)) {
        replace_model(denoiser, NULL);
    }
    denoiser->request.settings = after;
    return LOBECL_OK;
}

lobecl_status lcl_denoiser_begin(Denoiser *denoiser, Action action, int32_t number, bool is_async)
{
    denoiser->action = action;
    denoiser->number = number;
    denoiser->request.layers_done = 0;
    Request request = denoiser->request;
    if (action == ACTION_REMEMBER) {
        request.result = request.inputs[ROLE_COLOR];
        request.weight_map = (Image){0};
    }
    TRY(lcl_request_check(&request));
    if (!denoiser->request_is_reported)
        lcl_request_report(&request, &denoiser->log);
    denoiser->request_is_reported = true;
    if (request.settings.filter == FILTER_AUTO && !denoiser->model)
        TRY(lcl_model_built_in(lcl_choice(&request.settings, OPTION_QUALITY), &denoiser->model));
    /* A stream has only a millisecond or two for each frame, so it reads fewer pixels. */
    if (action == ACTION_RUN || action == ACTION_RUN_FRAME)
        denoiser->energy = lcl_energy_of(&request.inputs[ROLE_COLOR], is_async ? 1 << 15 : 1 << 18);
    return LOBECL_OK;
}

static lobecl_status analyse(Filtering *filtering, AlphaWork *alpha)
{
    Denoiser *denoiser = filtering->denoiser;
    TRY(lcl_filtering_analyse(filtering, &filtering->analysis));
    TRY(lcl_guides_check(&denoiser->guides, &denoiser->executor->queue, &filtering->request,
                         &filtering->analysis, &denoiser->log));
    if (lcl_guides_set_aside(&denoiser->guides, filtering->request.inputs))
        TRY(lcl_filtering_analyse(filtering, &filtering->analysis));
    TRY(lcl_alpha_examine(filtering, alpha));
    lcl_analysis_report(&filtering->analysis, &denoiser->analysis, &denoiser->log);
    denoiser->analysis = filtering->analysis;
    if (alpha->is_noisy && !denoiser->had_noisy_alpha)
        lcl_log(&denoiser->log, LOBECL_LOG_INFO, "alpha is noisy, and is filtered %s",
                alpha->is_filtered_apart ? "as a picture of its own" : "with the colour");
    denoiser->had_noisy_alpha = alpha->is_noisy;
    return LOBECL_OK;
}

static lobecl_status filter_frame(Filtering *filtering, bool is_async, AlphaWork *alpha,
                                  LayerWork *layers)
{
    Denoiser *denoiser = filtering->denoiser;
    TRY(analyse(filtering, alpha));
    if (denoiser->action == ACTION_REMEMBER)
        return lcl_history_remember(filtering);
    TRY(lcl_alpha_begin(filtering, alpha));
    if (denoiser->action == ACTION_RUN_FRAME)
        TRY(lcl_history_merge(filtering));
    TRY(lcl_layers_begin(filtering, layers));
    TRY(lcl_filtering_run(filtering, is_async && !alpha->clean && !layers->own));
    TRY(lcl_alpha_finish(filtering, alpha));
    return lcl_layers_finish(filtering, layers);
}

lobecl_status lcl_denoiser_attempt(void *denoiser, bool is_async)
{
    Denoiser *own = denoiser;
    Filtering filtering = {own, own->request, own->analysis, .progress = own->progress};
    lcl_stats_reset(&own->stats);
    lcl_history_follow_device(own);
    if (own->request.settings.filter == FILTER_AUTO) {
        TRY(lcl_choose_implementation(own->executor,
                                      lcl_choice(&own->request.settings, OPTION_SCHEDULE),
                                      own->model, &own->choice));
        own->stats.info.network = own->choice.implementation->name;
    }
    if (own->action == ACTION_COMMIT) {
        const Task task = lcl_filter_task(&filtering);
        return lcl_executor_prepare(own->executor, &task);
    }
    AlphaWork alpha = {0};
    LayerWork layers = {0};
    const lobecl_status status = filter_frame(&filtering, is_async, &alpha, &layers);
    lcl_layers_release(&own->executor->backend->cl, &layers);
    lcl_alpha_release(&own->executor->backend->cl, &alpha);
    return status;
}

void lcl_denoiser_report(const Denoiser *denoiser)
{
    lcl_warn_of_bad_pixels(&denoiser->log, "", denoiser->stats.info.bad_pixels);
    lcl_energy_report(denoiser->energy, &denoiser->request.result, &denoiser->log);
}

void lcl_warn_of_bad_pixels(const Log *log, const char *prefix, uint64_t count)
{
    if (count)
        lcl_log(log, LOBECL_LOG_WARNING,
                "%s%" PRIu64 " pixel%s held NaN or infinity, and took values from neighbours",
                prefix, count, count == 1 ? "" : "s");
}
