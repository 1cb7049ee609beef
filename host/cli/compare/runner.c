#include "runner.h"

#include "report.h"
#include "setup.h"

static bool set_option(const Runner *runner, const cJSON *option)
{
    if (runner->oidn)
        return REFUSE("%s has no option '%s'", runner->preset->filter, option->string);
    return succeeded(
        runner->filter
            ? lobecl_filter_set(runner->filter, option->string, option->valuestring)
            : lobecl_upsampler_set(runner->upsampler, option->string, option->valuestring));
}

bool runner_create(const Comparison *comparison, const Preset *preset, Runner *runner)
{
    lobecl_context *context = comparison->context;
    *runner = (Runner){comparison, preset, .oidn = oidn_mode(preset->filter)};
    bool done = runner->oidn ||
                succeeded(comparison->upsamples
                              ? lobecl_upsampler_create(context, preset->filter, &runner->upsampler)
                              : lobecl_filter_create(context, preset->filter, &runner->filter));
    /* A weight file comes first, because it brings parameters that are set as options are. */
    const cJSON *first = cJSON_GetObjectItemCaseSensitive(preset->options, "weight-file"), *item;
    done = done && (!first || set_option(runner, first));
    cJSON_ArrayForEach (item, preset->options)
        done = done && (item == first || set_option(runner, item));
    return done;
}

void runner_release(Runner *runner)
{
    lobecl_filter_destroy(runner->filter);
    lobecl_upsampler_destroy(runner->upsampler);
    if (runner->oidn && runner->comparison->oidn)
        oidn_unbind(runner->comparison->oidn);
    *runner = (Runner){0};
}

const lobecl_option_info *runner_option_at(const Runner *runner, size_t index)
{
    if (runner->oidn)
        return NULL;
    const lobecl_option_info *option;
    size_t count = 0;
    for (; (option = runner->filter ? lobecl_option_at(runner->preset->filter, count)
                                    : lobecl_upsampler_option_at(count));
         count++)
        if (count == index)
            return option;
    return runner->filter ? lobecl_filter_parameter_at(runner->filter, index - count)
                          : lobecl_upsampler_parameter_at(runner->upsampler, index - count);
}

const char *runner_value(const Runner *runner, const lobecl_option_info *option)
{
    char *key = preset_key(option->key);
    const char *value = lcl_json_text(runner->preset->options, key);
    g_free(key);
    return value ? value : option->default_value;
}

static bool bind_role(const Runner *runner, const Render *render, const char *role)
{
    const float *data;
    lobecl_layout layout;
    if (!succeeded(lobecl_frame_read(render->noisy, role, &data, &layout)))
        return false;
    if (runner->filter)
        return succeeded(lobecl_filter_input(runner->filter, role, data, &layout));
    return succeeded(lobecl_upsampler_input(runner->upsampler, role, data, &layout)) &&
           (!is_guide_role(role) ||
            (succeeded(lobecl_frame_read(render->guide, role, &data, &layout)) &&
             succeeded(lobecl_upsampler_guide(runner->upsampler, role, data, &layout))));
}

bool runner_bind(const Runner *runner, const Render *render, float *pixels)
{
    if (runner->oidn)
        return oidn_bind(runner->comparison->oidn, runner->oidn, render->noisy, pixels);
    const char *role;
    for (size_t i = 0; (role = lobecl_role_at(i)); i++)
        if (!bind_role(runner, render, role))
            return false;
    const lobecl_frame_info *size = lobecl_frame_describe(render_large(render));
    const lobecl_layout layout = lobecl_packed_layout(size->width, size->height, 3);
    if (runner->filter)
        return bind_camera(runner->comparison->arguments, &render->camera, runner->filter) &&
               succeeded(lobecl_filter_output(runner->filter, "color", pixels, &layout));
    return succeeded(lobecl_upsampler_set_camera(
               runner->upsampler, render->camera.struct_size ? &render->camera : NULL)) &&
           succeeded(lobecl_upsampler_output(runner->upsampler, "color", pixels, &layout));
}

static Outcome outcome_of(lobecl_status status, const char *name)
{
    if (status == LOBECL_OK || status == LOBECL_ERROR_MISSING_INPUT)
        return status == LOBECL_OK ? RUN_DONE : RUN_LACKS_PASS;
    console_error("%s: %s", name, lobecl_last_error());
    return RUN_FAILED;
}

Outcome runner_run(const Runner *runner, const char *name, int number, double *device_ms)
{
    if (runner->oidn)
        return oidn_run(runner->comparison->oidn, device_ms) ? RUN_DONE : RUN_FAILED;
    const lobecl_status status = runner->upsampler ? lobecl_upsampler_run(runner->upsampler)
                                 : number == STILL
                                     ? lobecl_filter_run(runner->filter)
                                     : lobecl_filter_run_frame(runner->filter, number);
    if (status == LOBECL_OK && runner->upsampler) {
        const lobecl_upsampler_info *info = lobecl_upsampler_last_run(runner->upsampler);
        *device_ms =
            info->enlarging->device_ms + (info->denoising ? info->denoising->device_ms : 0);
    } else if (status == LOBECL_OK) {
        *device_ms = lobecl_filter_last_run(runner->filter)->device_ms;
    }
    return outcome_of(status, name);
}

Outcome runner_remember(const Runner *runner, const char *name, int number)
{
    return outcome_of(lobecl_filter_remember(runner->filter, number), name);
}
