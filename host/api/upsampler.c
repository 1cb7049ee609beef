/* Making an upsampler and telling it what to do. */
#include "api/upsampler.h"

#include "upsample/reshade.h"

#include <stdlib.h>
#include <string.h>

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
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "the %s filter does not upsample: expected lobe, distribution or geometry",
                    filter);
    lobecl_upsampler *upsampler = calloc(1, sizeof *upsampler);
    if (!upsampler || lobecl_filter_create(context, NULL, &upsampler->denoiser) != LOBECL_OK) {
        free(upsampler);
        return FAIL_MEMORY();
    }
    upsampler->context = context;
    upsampler->filter = kind;
    upsampler->settings = lcl_settings_default(FILTER_UPSAMPLER);
    upsampler->analysis = lcl_analysis_neutral();
    *out = upsampler;
    return LOBECL_OK;
}

void lobecl_upsampler_destroy(lobecl_upsampler *upsampler)
{
    if (!upsampler)
        return;
    lobecl_filter_destroy(upsampler->denoiser);
    lcl_execution_release(&upsampler->execution, &upsampler->context->runtime);
    lcl_execution_release(&upsampler->shrinking, &upsampler->context->runtime);
    for (Role role = 0; role < ROLE_COUNT; role++)
        free(upsampler->small[role].bytes);
    lcl_settings_release(&upsampler->settings);
    free(upsampler->unlikeness.bytes);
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
    NEEDS(upsampler);
    if (key && strcmp(key, "weight-file") == 0 && upsampler->filter != FILTER_AUTO &&
        upsampler->filter != FILTER_CUSTOM)
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "a weight file takes the place of the %s filter: give one",
                    lcl_filter_name(upsampler->filter));
    Settings after = upsampler->settings;
    TRY(lcl_settings_set(&after, key, value));
    if (is_for_denoiser(key))
        TRY(lobecl_filter_set(upsampler->denoiser, key, value));
    upsampler->settings = after;
    return LOBECL_OK;
}

lobecl_status lobecl_upsampler_set_number(lobecl_upsampler *upsampler, const char *key,
                                          double value)
{
    NEEDS(upsampler);
    TRY(lcl_settings_set_number(&upsampler->settings, key, value));
    return is_for_denoiser(key) ? lobecl_filter_set_number(upsampler->denoiser, key, value)
                                : LOBECL_OK;
}

const lobecl_option_info *lobecl_upsampler_parameter_at(const lobecl_upsampler *upsampler,
                                                        size_t index)
{
    return upsampler ? lcl_parameter_at(&upsampler->settings, index) : NULL;
}

lobecl_status lobecl_upsampler_set_camera(lobecl_upsampler *upsampler, const lobecl_camera *camera)
{
    NEEDS(upsampler);
    TRY(lobecl_filter_set_camera(upsampler->denoiser, camera));
    upsampler->large.camera = upsampler->denoiser->request.camera;
    upsampler->large.has_camera = camera != NULL;
    return LOBECL_OK;
}

lobecl_status lobecl_upsampler_input(lobecl_upsampler *upsampler, const char *role,
                                     const void *data, const lobecl_layout *layout)
{
    NEEDS(upsampler);
    Role found;
    TRY(lcl_role_find(role, &found));
    return lcl_bind(role, lcl_role_kind(found), data, layout, &upsampler->inputs[found]);
}

lobecl_status lobecl_upsampler_guide(lobecl_upsampler *upsampler, const char *role,
                                     const void *data, const lobecl_layout *layout)
{
    NEEDS(upsampler);
    Role found;
    TRY(lcl_role_find(role, &found));
    for (size_t i = 0; i < COUNT_OF(GUIDES); i++)
        if (GUIDES[i] == found)
            return lcl_bind(role, lcl_role_kind(found), data, layout,
                            &upsampler->large.inputs[found]);
    return FAIL(LOBECL_ERROR_ARGUMENT,
                "%s cannot guide: expected albedo, normal, depth, position, roughness or emission",
                role);
}

lobecl_status lobecl_upsampler_output(lobecl_upsampler *upsampler, const char *role, void *data,
                                      const lobecl_layout *layout)
{
    NEEDS(upsampler);
    NEEDS(role);
    upsampler->info.filter = NULL;
    if (strcmp(role, "color") == 0)
        return lcl_bind_output(role, KIND_RGB, data, layout, &upsampler->large.result);
    if (strcmp(role, "reshade-mask") != 0)
        return FAIL(LOBECL_ERROR_ARGUMENT, "unknown output '%s': expected color or reshade-mask",
                    role);
    return lcl_bind_map(role, data, layout, &upsampler->mask);
}

lobecl_status lobecl_upsampler_take_answers(lobecl_upsampler *upsampler, const void *data,
                                            const lobecl_layout *layout, uint64_t *merged)
{
    NEEDS(upsampler);
    NEEDS(data);
    const Image *mask = &upsampler->mask;
    if (!upsampler->info.filter || !mask->data)
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "answers can be merged only after a run with a reshade-mask");
    Image answers;
    TRY(lcl_bind("the answers", KIND_RGB, data, layout, &answers));
    if (answers.width != mask->width || answers.height != mask->height)
        return FAIL(LOBECL_ERROR_ARGUMENT, "the answers are %dx%d, but the output is %dx%d",
                    answers.width, answers.height, mask->width, mask->height);
    const uint64_t taken =
        lcl_reshade_merge(&answers, mask, upsampler->settings.values[OPTION_RESHADE_BUDGET],
                          &upsampler->large.result);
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
    return lobecl_upsampler_last_run(upsampler) && index < (size_t)upsampler->plan.step_count
               ? &upsampler->execution.steps[index]
               : NULL;
}
