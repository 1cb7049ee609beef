/* Making a filter and telling it what to do. */
#include "api/pipeline.h"
#include "base/camera.h"

#include <stdlib.h>
#include <string.h>

lobecl_status lobecl_filter_create(lobecl_context *context, const char *name, lobecl_filter **out)
{
    NEEDS(out);
    *out = NULL;
    NEEDS(context);
    FilterKind kind;
    TRY(lcl_filter_find(name, &kind));
    lobecl_filter *filter = *out = calloc(1, sizeof *filter);
    if (!filter)
        return FAIL_MEMORY();
    filter->context = context;
    filter->request.settings = lcl_settings_default(kind);
    filter->fitted = &lcl_fitted;
    filter->analysis = lcl_analysis_neutral();
    return LOBECL_OK;
}

static void replace_model(lobecl_filter *filter, Model *model)
{
    lcl_execution_release(&filter->execution, &filter->context->runtime);
    free(filter->model);
    filter->model = model;
}

void lobecl_filter_destroy(lobecl_filter *filter)
{
    if (!filter)
        return;
    lcl_flight_release(filter);
    replace_model(filter, NULL);
    lcl_settings_release(&filter->request.settings);
    lobecl_filter_forget(filter);
    lcl_sampler_release(&filter->sampler, &filter->context->runtime);
    free(filter->layers);
    free(filter);
}

lobecl_status lobecl_filter_set(lobecl_filter *filter, const char *key, const char *value)
{
    NEEDS_IDLE(filter);
    const Settings *before = &filter->request.settings;
    Settings after = *before;
    TRY(lcl_settings_set(&after, key, value));
    const bool is_own = lcl_is_set(&after, OPTION_MODEL);
    if (strcmp(key, "model") == 0) {
        Model *model = NULL;
        if (is_own)
            TRY(lcl_model_read(value, &model));
        replace_model(filter, model);
    } else if (!is_own &&
               lcl_choice(&after, OPTION_QUALITY) != lcl_choice(before, OPTION_QUALITY)) {
        replace_model(filter, NULL);
    }
    filter->request.settings = after;
    return LOBECL_OK;
}

lobecl_status lobecl_filter_set_number(lobecl_filter *filter, const char *key, double value)
{
    NEEDS_IDLE(filter);
    return lcl_settings_set_number(&filter->request.settings, key, value);
}

const lobecl_option_info *lobecl_filter_parameter_at(const lobecl_filter *filter, size_t index)
{
    return filter ? lcl_parameter_at(&filter->request.settings, index) : NULL;
}

lobecl_status lobecl_filter_set_progress(lobecl_filter *filter, lobecl_progress_fn function,
                                         void *user)
{
    NEEDS_IDLE(filter);
    filter->progress = (Progress){.function = function, .user = user};
    return LOBECL_OK;
}

lobecl_status lobecl_filter_set_tag(lobecl_filter *filter, uint64_t tag)
{
    NEEDS_IDLE(filter);
    filter->tag = tag;
    return LOBECL_OK;
}

static lobecl_status check_camera(const lobecl_camera *camera)
{
    if (camera->struct_size < offsetof(lobecl_camera, shift_x) || camera->flags)
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "camera: struct_size must be sizeof(lobecl_camera), and flags 0");
    const double x = camera->fov_x, y = camera->fov_y;
    if (!(x >= 0 && x < 180 && y >= 0 && y < 180 && x + y > 0))
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "camera: expected a field of view between 0 and 180 degrees, not %g",
                    x > 0 && x < 180 ? y : x);
    if (!isfinite(camera->shift_x + camera->shift_y))
        return FAIL(LOBECL_ERROR_ARGUMENT, "camera: its shift is NaN or infinite");
    for (int i = 0; i < 16; i++)
        if (!isfinite(camera->camera_to_world[i]))
            return FAIL(LOBECL_ERROR_ARGUMENT, "camera: its matrix holds NaN or infinity");
    return LOBECL_OK;
}

lobecl_status lobecl_filter_set_camera(lobecl_filter *filter, const lobecl_camera *camera)
{
    NEEDS_IDLE(filter);
    if (camera) {
        const lobecl_camera whole = lcl_whole_camera(camera);
        TRY(check_camera(&whole));
        filter->request.camera = whole;
    }
    filter->request.has_camera = camera != NULL;
    return LOBECL_OK;
}

lobecl_status lobecl_filter_input(lobecl_filter *filter, const char *role, const void *data,
                                  const lobecl_layout *layout)
{
    NEEDS_IDLE(filter);
    Role found;
    TRY(lcl_role_find(role, &found));
    if (lcl_has(&filter->request, found) != (data != NULL))
        filter->request_is_reported = false;
    return lcl_bind(role, lcl_role_kind(found), data, layout, &filter->request.inputs[found]);
}

lobecl_status lobecl_filter_output(lobecl_filter *filter, const char *role, void *data,
                                   const lobecl_layout *layout)
{
    NEEDS_IDLE(filter);
    NEEDS(role);
    if (strcmp(role, "color") == 0)
        return lcl_bind_output(role, KIND_RGB, data, layout, &filter->request.result);
    if (strcmp(role, "weight") != 0)
        return FAIL(LOBECL_ERROR_ARGUMENT, "unknown output '%s': expected color or weight", role);
    return lcl_bind_map(role, data, layout, &filter->request.weight_map);
}

lobecl_status lobecl_filter_layer(lobecl_filter *filter, size_t index, const void *input,
                                  const lobecl_layout *input_layout, void *output,
                                  const lobecl_layout *output_layout)
{
    NEEDS_IDLE(filter);
    if (index > filter->layer_count)
        return FAIL(LOBECL_ERROR_ARGUMENT, "layer %zu cannot be bound before layer %zu", index,
                    filter->layer_count);
    if (!input) {
        filter->layer_count = index;
        return LOBECL_OK;
    }
    NEEDS(output);
    LightLayer layer;
    TRY(lcl_bind("layer", KIND_RGB, input, input_layout, &layer.input));
    TRY(lcl_bind_output("layer", KIND_RGB, output, output_layout, &layer.output));
    if (layer.output.channels < 3 && layer.input.channels >= 3)
        return FAIL(LOBECL_ERROR_ARGUMENT, "layer %zu has %d channels, but its output has one",
                    index, layer.input.channels);
    if (index == filter->layer_count) {
        LightLayer *layers = realloc(filter->layers, (index + 1) * sizeof *layers);
        if (!layers)
            return FAIL_MEMORY();
        filter->layers = layers;
        filter->layer_count++;
    }
    filter->layers[index] = layer;
    return LOBECL_OK;
}
