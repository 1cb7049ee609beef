/* The public functions of a filter. */
#include "api/handles.h"
#include "pipelines/history.h"

#include <lobecl/lobecl_cl.h>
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
    filter->executor.backend = &context->backend;
    lcl_denoiser_init(&filter->denoiser, &filter->executor, kind, context->backend.log);
    return LOBECL_OK;
}

void lobecl_filter_destroy(lobecl_filter *filter)
{
    if (!filter)
        return;
    lcl_executor_release(&filter->executor);
    lcl_denoiser_release(&filter->denoiser);
    free(filter);
}

lobecl_status lobecl_filter_set(lobecl_filter *filter, const char *key, const char *value)
{
    NEEDS_IDLE(filter);
    return lcl_denoiser_set(&filter->denoiser, key, value);
}

lobecl_status lobecl_filter_set_number(lobecl_filter *filter, const char *key, double value)
{
    NEEDS_IDLE(filter);
    return lcl_settings_set_number(&filter->denoiser.request.settings, key, value);
}

const lobecl_option_info *lobecl_filter_parameter_at(const lobecl_filter *filter, size_t index)
{
    return filter ? lcl_parameter_at(&filter->denoiser.request.settings, index) : NULL;
}

lobecl_status lobecl_filter_set_progress(lobecl_filter *filter, lobecl_progress_fn function,
                                         void *user)
{
    NEEDS_IDLE(filter);
    filter->denoiser.progress = (Progress){function, user, 0, 1};
    return LOBECL_OK;
}

lobecl_status lobecl_filter_set_tag(lobecl_filter *filter, uint64_t tag)
{
    NEEDS_IDLE(filter);
    filter->denoiser.tag = tag;
    return LOBECL_OK;
}

lobecl_status lobecl_filter_set_camera(lobecl_filter *filter, const lobecl_camera *camera)
{
    NEEDS_IDLE(filter);
    return lcl_bind_camera(camera, &filter->denoiser.request);
}

static lobecl_status bind_input(Denoiser *denoiser, const char *role, Binding given)
{
    Role found;
    TRY(lcl_role_find(role, &found));
    if (lcl_has(&denoiser->request, found) != (given.data != NULL))
        denoiser->request_is_reported = false;
    return lcl_bind_role(role, given, denoiser->request.inputs);
}

lobecl_status lobecl_filter_input(lobecl_filter *filter, const char *role, const void *data,
                                  const lobecl_layout *layout)
{
    NEEDS_IDLE(filter);
    return bind_input(&filter->denoiser, role, lcl_host_binding(data, layout));
}

lobecl_status lobecl_filter_input_cl(lobecl_filter *filter, const char *role, cl_mem buffer,
                                     size_t offset, const lobecl_layout *layout)
{
    NEEDS_IDLE(filter);
    return bind_input(&filter->denoiser, role,
                      lcl_device_binding(&filter->executor, buffer, offset, layout));
}

static lobecl_status bind_output(Request *request, const char *role, Binding given)
{
    if (strcmp(role, "color") == 0)
        return lcl_bind_output(role, KIND_RGB, given, &request->result);
    if (strcmp(role, "weight") != 0)
        return FAIL(LOBECL_ERROR_ARGUMENT, "unknown output '%s': expected color or weight", role);
    return lcl_bind_map(role, given, &request->weight_map);
}

lobecl_status lobecl_filter_output(lobecl_filter *filter, const char *role, void *data,
                                   const lobecl_layout *layout)
{
    NEEDS_IDLE(filter);
    NEEDS(role);
    return bind_output(&filter->denoiser.request, role, lcl_host_binding(data, layout));
}

lobecl_status lobecl_filter_output_cl(lobecl_filter *filter, const char *role, cl_mem buffer,
                                      size_t offset, const lobecl_layout *layout)
{
    NEEDS_IDLE(filter);
    NEEDS(role);
    return bind_output(&filter->denoiser.request, role,
                       lcl_device_binding(&filter->executor, buffer, offset, layout));
}

static lobecl_status bind_layer(Request *request, size_t index, Binding input, Binding output)
{
    if (index > request->layer_count)
        return FAIL(LOBECL_ERROR_ARGUMENT, "layer %zu cannot be bound before layer %zu", index,
                    request->layer_count);
    if (!input.data) {
        request->layer_count = index;
        return LOBECL_OK;
    }
    if (!output.data)
        return FAIL(LOBECL_ERROR_ARGUMENT, "layer %zu: its output is NULL", index);
    LightLayer layer;
    TRY(lcl_bind("layer", KIND_RGB, input, &layer.input));
    TRY(lcl_bind_output("layer", KIND_RGB, output, &layer.output));
    if (layer.output.channels < 3 && layer.input.channels >= 3)
        return FAIL(LOBECL_ERROR_ARGUMENT, "layer %zu has %d channels, but its output has one",
                    index, layer.input.channels);
    if (index == request->layer_count) {
        LightLayer *layers = realloc(request->layers, (index + 1) * sizeof *layers);
        if (!layers)
            return FAIL_MEMORY();
        request->layers = layers;
        request->layer_count++;
    }
    request->layers[index] = layer;
    return LOBECL_OK;
}

lobecl_status lobecl_filter_layer(lobecl_filter *filter, size_t index, const void *input,
                                  const lobecl_layout *input_layout, void *output,
                                  const lobecl_layout *output_layout)
{
    NEEDS_IDLE(filter);
    return bind_layer(&filter->denoiser.request, index, lcl_host_binding(input, input_layout),
                      lcl_host_binding(output, output_layout));
}

lobecl_status lobecl_filter_layer_cl(lobecl_filter *filter, size_t index, cl_mem input,
                                     size_t input_offset, const lobecl_layout *input_layout,
                                     cl_mem output, size_t output_offset,
                                     const lobecl_layout *output_layout)
{
    NEEDS_IDLE(filter);
    return bind_layer(&filter->denoiser.request, index,
                      lcl_device_binding(&filter->executor, input, input_offset, input_layout),
                      lcl_device_binding(&filter->executor, output, output_offset, output_layout));
}

static lobecl_status perform(lobecl_filter *filter, Action action, int32_t number, bool is_async)
{
    filter->has_run = false;
    TRY(lcl_denoiser_begin(&filter->denoiser, action, number, is_async));
    TRY(lcl_executor_try(&filter->executor, lcl_denoiser_attempt, &filter->denoiser, is_async));
    filter->is_started = is_async;
    filter->has_run = !is_async && (action == ACTION_RUN || action == ACTION_RUN_FRAME);
    if (filter->has_run)
        lcl_denoiser_report(&filter->denoiser);
    return LOBECL_OK;
}

lobecl_status lobecl_filter_commit(lobecl_filter *filter)
{
    NEEDS_IDLE(filter);
    return perform(filter, ACTION_COMMIT, 0, false);
}

lobecl_status lobecl_filter_run(lobecl_filter *filter)
{
    NEEDS_IDLE(filter);
    return perform(filter, ACTION_RUN, 0, false);
}

lobecl_status lobecl_filter_start(lobecl_filter *filter)
{
    NEEDS_IDLE(filter);
    return perform(filter, ACTION_RUN, 0, true);
}

lobecl_status lobecl_filter_remember(lobecl_filter *filter, int32_t number)
{
    NEEDS_IDLE(filter);
    return perform(filter, ACTION_REMEMBER, number, false);
}

lobecl_status lobecl_filter_run_frame(lobecl_filter *filter, int32_t number)
{
    NEEDS_IDLE(filter);
    return perform(filter, ACTION_RUN_FRAME, number, false);
}

lobecl_status lobecl_filter_start_frame(lobecl_filter *filter, int32_t number)
{
    NEEDS_IDLE(filter);
    return perform(filter, ACTION_RUN_FRAME, number, true);
}

lobecl_status lobecl_filter_finish(lobecl_filter *filter)
{
    END_START(filter);
    TRY(lcl_executor_try_finish(&filter->executor, lcl_denoiser_attempt, &filter->denoiser));
    filter->has_run = true;
    lcl_denoiser_report(&filter->denoiser);
    return LOBECL_OK;
}

void lobecl_filter_forget(lobecl_filter *filter)
{
    /* A started frame may still be reading the stored ones. */
    if (filter && !(filter->is_started && filter->denoiser.action == ACTION_RUN_FRAME))
        lcl_history_release(&filter->denoiser);
}

const lobecl_run_info *lobecl_filter_last_run(const lobecl_filter *filter)
{
    return filter && filter->has_run ? &filter->denoiser.stats.info : NULL;
}

const lobecl_step_info *lobecl_filter_step_at(const lobecl_filter *filter, size_t index)
{
    return lobecl_filter_last_run(filter) ? lcl_stats_step_at(&filter->denoiser.stats, index)
                                          : NULL;
}
