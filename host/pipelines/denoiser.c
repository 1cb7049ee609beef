#include "pipelines/denoiser.h"

#include "analysis/guide_checks.h"
#include "pipelines/history.h"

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
    } else if (strcmp(key, "weight-file") == 0) {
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
    if (!denoiser->request_is_reported) {
        lcl_request_report(&request, &denoiser->log);
        denoiser->guides_are_checked = false;
    }
    denoiser->request_is_reported = true;
    if (request.settings.filter == FILTER_AUTO && !denoiser->model)
        TRY(lcl_model_built_in(lcl_choice(&request.settings, OPTION_QUALITY), &denoiser->model));
    /* A stream has only a millisecond or two for each frame, so it reads fewer pixels. */
    if (action == ACTION_RUN || action == ACTION_RUN_FRAME)
        denoiser->energy = lcl_energy_of(&request.inputs[ROLE_COLOR], is_async ? 1 << 15 : 1 << 18);
    return LOBECL_OK;
}

/* It takes some milliseconds, and a wrong guide is seldom wrong in only one frame. */
static lobecl_status check_guides_once(Denoiser *denoiser)
{
    static const Role ROLES[] = {ROLE_COLOR, ROLE_ALBEDO, ROLE_NORMAL};
    if (denoiser->guides_are_checked)
        return LOBECL_OK;
    const Queue *queue = &denoiser->executor->queue;
    Image images[COUNT_OF(ROLES)], copies[COUNT_OF(ROLES)] = {{0}};
    lobecl_status status = LOBECL_OK;
    for (size_t i = 0; i < COUNT_OF(ROLES) && status == LOBECL_OK; i++)
        status =
            lcl_image_on_host(queue, &denoiser->request.inputs[ROLES[i]], &copies[i], &images[i]);
    if (status == LOBECL_OK)
        lcl_check_guides(&images[0], &images[1], &images[2], &denoiser->analysis, &denoiser->log);
    for (size_t i = 0; i < COUNT_OF(ROLES); i++)
        lcl_scratch_release(queue->runtime->cl, &copies[i]);
    denoiser->guides_are_checked = status == LOBECL_OK;
    return status;
}

static lobecl_status analyse(Filtering *filtering)
{
    Denoiser *denoiser = filtering->denoiser;
    TRY(lcl_filtering_analyse(filtering, &filtering->analysis));
    lcl_analysis_report(&filtering->analysis, &denoiser->analysis, &denoiser->log);
    if (lcl_filters_alpha(&filtering->request, &filtering->analysis) &&
        !lcl_filters_alpha(&filtering->request, &denoiser->analysis))
        lcl_log(&denoiser->log, LOBECL_LOG_INFO, "alpha is noisy, and is filtered too");
    denoiser->analysis = filtering->analysis;
    return check_guides_once(denoiser);
}

static lobecl_status filter_frame(Filtering *filtering, bool is_async, Image *shadow)
{
    Denoiser *denoiser = filtering->denoiser;
    TRY(lcl_filter_shadow(filtering, shadow));
    if (shadow->data && !denoiser->had_shadow)
        lcl_log(&denoiser->log, LOBECL_LOG_INFO,
                "alpha holds a noisy shadow, which is filtered too");
    denoiser->had_shadow = shadow->data != NULL;
    if (denoiser->action == ACTION_RUN_FRAME)
        TRY(lcl_history_merge(filtering));
    const Task task = lcl_filter_task(filtering);
    TRY(lcl_executor_run(denoiser->executor, &task, is_async && !shadow->data));
    return shadow->data ? lcl_write_shadow(filtering, shadow) : LOBECL_OK;
}

lobecl_status lcl_denoiser_attempt(void *denoiser, bool is_async)
{
    Denoiser *own = denoiser;
    Filtering filtering = {own, own->request, own->analysis, own->progress};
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
    TRY(analyse(&filtering));
    if (own->action == ACTION_REMEMBER)
        return lcl_history_remember(&filtering);
    Image shadow = {0};
    const lobecl_status status = filter_frame(&filtering, is_async, &shadow);
    lcl_scratch_release(&own->executor->backend->cl, &shadow);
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
