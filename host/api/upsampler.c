/* The public functions of an upsampler. */
#include "pipelines/upsampler.h"

#include "api/handles.h"
#include "methods/upsample/reshade.h"
#include "pipelines/history.h"

#include <lobecl/lobecl_cl.h>
#include <stdlib.h>
#include <string.h>

struct lobecl_upsampler {
    Upsampler pipeline;
    lobecl_upsampler_info info; /* its filter is NULL unless the latest run succeeded */
    bool is_started;
};

static const Role GUIDES[] = {ROLE_ALBEDO,   ROLE_NORMAL,    ROLE_DEPTH,
                              ROLE_POSITION, ROLE_ROUGHNESS, ROLE_EMISSION};

const char *lobecl_guide_role_at(size_t index)
{
    return index < COUNT_OF(GUIDES) ? lcl_role_name(GUIDES[index]) : NULL;
}

lobecl_status lobecl_upsampler_create(lobecl_context *context, const char *filter,
                                      lobecl_upsampler **out)
{
    NEEDS(out);
    *out = NULL;
    NEEDS(context);
    FilterKind kind;
    TRY(lcl_filter_find(filter, &kind));
    if (!lcl_filter_has(kind, TRAIT_UPSAMPLES))
        return FAIL(
            LOBECL_ERROR_ARGUMENT,
            "the %s filter does not upsample: expected auto, lobe, distribution or geometry",
            filter);
    if (!(*out = calloc(1, sizeof **out)))
        return FAIL_MEMORY();
    lcl_upsampler_init(&(*out)->pipeline, &context->backend, kind);
    return LOBECL_OK;
}

void lobecl_upsampler_destroy(lobecl_upsampler *upsampler)
{
    if (upsampler)
        lcl_upsampler_release(&upsampler->pipeline);
    free(upsampler);
}

static bool is_for_denoiser(const char *key)
{
    const lobecl_option_info *option;
    for (size_t i = 0; (option = lobecl_option_at("auto", i)); i++)
        if (strcmp(option->key, key) == 0)
            return true;
    return false;
}

lobecl_status lobecl_upsampler_set(lobecl_upsampler *upsampler, const char *key, const char *value)
{
    NEEDS_IDLE(upsampler);
    Upsampler *pipeline = &upsampler->pipeline;
    const bool is_weight_file = key && strcmp(key, "weight-file") == 0;
    if (is_weight_file && pipeline->filter != FILTER_AUTO && pipeline->filter != FILTER_CUSTOM)
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "a weight file takes the place of the %s filter: give one",
                    lcl_filter_name(pipeline->filter));
    Settings after = pipeline->settings;
    TRY(lcl_settings_set(&after, key, value));
    if (is_for_denoiser(key))
        TRY(lcl_denoiser_set(&pipeline->denoiser, key, value));
    if (is_weight_file)
        lcl_executor_release(&pipeline->executor);
    pipeline->settings = after;
    return LOBECL_OK;
}

lobecl_status lobecl_upsampler_set_number(lobecl_upsampler *upsampler, const char *key,
                                          double value)
{
    NEEDS_IDLE(upsampler);
    Upsampler *pipeline = &upsampler->pipeline;
    TRY(lcl_settings_set_number(&pipeline->settings, key, value));
    return is_for_denoiser(key)
               ? lcl_settings_set_number(&pipeline->denoiser.request.settings, key, value)
               : LOBECL_OK;
}

const lobecl_option_info *lobecl_upsampler_parameter_at(const lobecl_upsampler *upsampler,
                                                        size_t index)
{
    return upsampler ? lcl_parameter_at(&upsampler->pipeline.settings, index) : NULL;
}

lobecl_status lobecl_upsampler_set_camera(lobecl_upsampler *upsampler, const lobecl_camera *camera)
{
    NEEDS_IDLE(upsampler);
    TRY(lcl_bind_camera(camera, &upsampler->pipeline.denoiser.request));
    return lcl_bind_camera(camera, &upsampler->pipeline.large);
}

lobecl_status lobecl_upsampler_set_progress(lobecl_upsampler *upsampler,
                                            lobecl_progress_fn function, void *user)
{
    NEEDS_IDLE(upsampler);
    upsampler->pipeline.progress = (Progress){function, user, 0, 1};
    return LOBECL_OK;
}

lobecl_status lobecl_upsampler_input(lobecl_upsampler *upsampler, const char *role,
                                     const void *data, const lobecl_layout *layout)
{
    NEEDS_IDLE(upsampler);
    return lcl_bind_role(role, lcl_host_binding(data, layout), upsampler->pipeline.inputs);
}

lobecl_status lobecl_upsampler_input_cl(lobecl_upsampler *upsampler, const char *role,
                                        cl_mem buffer, size_t offset, const lobecl_layout *layout)
{
    NEEDS_IDLE(upsampler);
    Upsampler *pipeline = &upsampler->pipeline;
    return lcl_bind_role(role, lcl_device_binding(&pipeline->executor, buffer, offset, layout),
                         pipeline->inputs);
}

static lobecl_status bind_guide(Upsampler *pipeline, const char *role, Binding given)
{
    Role found;
    TRY(lcl_role_find(role, &found));
    for (size_t i = 0; i < COUNT_OF(GUIDES); i++)
        if (GUIDES[i] == found)
            return lcl_bind_role(role, given, pipeline->large.inputs);
    return FAIL(LOBECL_ERROR_ARGUMENT,
                "%s cannot guide: expected albedo, normal, depth, position, roughness or emission",
                role);
}

lobecl_status lobecl_upsampler_guide(lobecl_upsampler *upsampler, const char *role,
                                     const void *data, const lobecl_layout *layout)
{
    NEEDS_IDLE(upsampler);
    return bind_guide(&upsampler->pipeline, role, lcl_host_binding(data, layout));
}

lobecl_status lobecl_upsampler_guide_cl(lobecl_upsampler *upsampler, const char *role,
                                        cl_mem buffer, size_t offset, const lobecl_layout *layout)
{
    NEEDS_IDLE(upsampler);
    Upsampler *pipeline = &upsampler->pipeline;
    return bind_guide(pipeline, role,
                      lcl_device_binding(&pipeline->executor, buffer, offset, layout));
}

static lobecl_status bind_output(lobecl_upsampler *upsampler, const char *role, Binding given)
{
    upsampler->info.filter = NULL;
    if (strcmp(role, "color") == 0)
        return lcl_bind_output(role, KIND_RGB, given, &upsampler->pipeline.large.result);
    if (strcmp(role, "reshade-mask") != 0)
        return FAIL(LOBECL_ERROR_ARGUMENT, "unknown output '%s': expected color or reshade-mask",
                    role);
    if (given.runtime && given.data)
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "reshade-mask: expected host memory, where it is chosen");
    return lcl_bind_map(role, given, &upsampler->pipeline.mask);
}

lobecl_status lobecl_upsampler_output(lobecl_upsampler *upsampler, const char *role, void *data,
                                      const lobecl_layout *layout)
{
    NEEDS_IDLE(upsampler);
    NEEDS(role);
    return bind_output(upsampler, role, lcl_host_binding(data, layout));
}

lobecl_status lobecl_upsampler_output_cl(lobecl_upsampler *upsampler, const char *role,
                                         cl_mem buffer, size_t offset, const lobecl_layout *layout)
{
    NEEDS_IDLE(upsampler);
    NEEDS(role);
    return bind_output(upsampler, role,
                       lcl_device_binding(&upsampler->pipeline.executor, buffer, offset, layout));
}

static lobecl_status end_run(lobecl_upsampler *upsampler)
{
    Upsampler *pipeline = &upsampler->pipeline;
    TRY(lcl_upsampler_end(pipeline));
    upsampler->info = (lobecl_upsampler_info){
        lcl_filter_name(lcl_upsampler_runs_network(pipeline) ? FILTER_AUTO
                                                             : pipeline->large.settings.filter),
        &pipeline->stats.info,
        lcl_upsampler_denoises(pipeline) ? &pipeline->denoiser.stats.info : NULL,
        pipeline->masked_pixels};
    return LOBECL_OK;
}

static lobecl_status perform(lobecl_upsampler *upsampler, Action action, int32_t number,
                             bool is_async)
{
    Upsampler *pipeline = &upsampler->pipeline;
    upsampler->info = (lobecl_upsampler_info){0};
    TRY(lcl_upsampler_begin(pipeline, action, number));
    TRY(lcl_executor_try(&pipeline->executor, lcl_upsampler_attempt, pipeline, is_async));
    upsampler->is_started = is_async;
    return is_async || action == ACTION_REMEMBER ? LOBECL_OK : end_run(upsampler);
}

lobecl_status lobecl_upsampler_run(lobecl_upsampler *upsampler)
{
    NEEDS_IDLE(upsampler);
    return perform(upsampler, ACTION_RUN, 0, false);
}

lobecl_status lobecl_upsampler_start(lobecl_upsampler *upsampler)
{
    NEEDS_IDLE(upsampler);
    return perform(upsampler, ACTION_RUN, 0, true);
}

lobecl_status lobecl_upsampler_finish(lobecl_upsampler *upsampler)
{
    END_START(upsampler);
    TRY(lcl_executor_try_finish(&upsampler->pipeline.executor, lcl_upsampler_attempt,
                                &upsampler->pipeline));
    return end_run(upsampler);
}

lobecl_status lobecl_upsampler_run_frame(lobecl_upsampler *upsampler, int32_t number)
{
    NEEDS_IDLE(upsampler);
    return perform(upsampler, ACTION_RUN_FRAME, number, false);
}

lobecl_status lobecl_upsampler_remember(lobecl_upsampler *upsampler, int32_t number)
{
    NEEDS_IDLE(upsampler);
    return perform(upsampler, ACTION_REMEMBER, number, false);
}

void lobecl_upsampler_forget(lobecl_upsampler *upsampler)
{
    if (!upsampler)
        return;
    lcl_history_release(&upsampler->pipeline.denoiser);
    lcl_jittered_release(&upsampler->pipeline.jittered, &upsampler->pipeline.executor.backend->cl);
}

lobecl_status lobecl_upsampler_take_answers(lobecl_upsampler *upsampler, const void *data,
                                            const lobecl_layout *layout, uint64_t *merged)
{
    NEEDS_IDLE(upsampler);
    NEEDS(data);
    const Upsampler *pipeline = &upsampler->pipeline;
    const Image *mask = &pipeline->mask;
    if (!upsampler->info.filter || !mask->data)
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "answers can be merged only after a run with a reshade-mask");
    if (pipeline->large.result.memory)
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "answers can be merged only into an output in host memory");
    Image answers;
    TRY(lcl_bind("the answers", KIND_RGB, lcl_host_binding(data, layout), &answers));
    if (answers.width != mask->width || answers.height != mask->height)
        return FAIL(LOBECL_ERROR_ARGUMENT, "the answers are %dx%d, but the output is %dx%d",
                    answers.width, answers.height, mask->width, mask->height);
    const uint64_t taken = lcl_reshade_merge(
        &answers, mask, pipeline->settings.values[OPTION_RESHADE_BUDGET], &pipeline->large.result);
    if (merged)
        *merged = taken;
    return LOBECL_OK;
}

const lobecl_upsampler_info *lobecl_upsampler_last_run(const lobecl_upsampler *upsampler)
{
    return upsampler && upsampler->info.filter ? &upsampler->info : NULL;
}

const lobecl_step_info *lobecl_upsampler_step_at(const lobecl_upsampler *upsampler, size_t index)
{
    return lobecl_upsampler_last_run(upsampler)
               ? lcl_stats_step_at(&upsampler->pipeline.stats, index)
               : NULL;
}
