/* The public functions of an accumulator. */
#include "pipelines/accumulator.h"

#include "api/handles.h"

#include <lobecl/lobecl_cl.h>
#include <stdlib.h>
#include <string.h>

struct lobecl_accumulator {
    Accumulator pipeline;
    lobecl_accumulator_info info; /* which points to the next three */
    lobecl_sampling sampling;
    lobecl_run_info last_run;
    char note[MAX_NOTE_BYTES];
    bool is_started;
};

static void update_info(lobecl_accumulator *accumulator)
{
    const SubframeSet *set = &accumulator->pipeline.set;
    accumulator->info.width = (uint32_t)set->shape.width;
    accumulator->info.height = (uint32_t)set->shape.height;
    accumulator->info.held = set->added_count;
}

lobecl_status lobecl_accumulator_create(lobecl_context *context, const lobecl_sampling *sampling,
                                        lobecl_accumulator **out)
{
    NEEDS(out);
    *out = NULL;
    NEEDS(context);
    lobecl_accumulator *accumulator = calloc(1, sizeof *accumulator);
    if (!accumulator)
        return FAIL_MEMORY();
    SubframeSet *set = &accumulator->pipeline.set;
    accumulator->pipeline.executor.backend = &context->backend;
    const lobecl_status status = lcl_subframe_set_open(sampling, set);
    if (status != LOBECL_OK) {
        lobecl_accumulator_destroy(accumulator);
        return status;
    }
    accumulator->sampling = lcl_sampling_public(&set->sampling);
    accumulator->info = (lobecl_accumulator_info){.sampling = &accumulator->sampling,
                                                  .count = set->sampling.count,
                                                  .note = accumulator->note,
                                                  .last_run = &accumulator->last_run};
    *out = accumulator;
    return LOBECL_OK;
}

void lobecl_accumulator_destroy(lobecl_accumulator *accumulator)
{
    if (accumulator)
        lcl_accumulator_release(&accumulator->pipeline);
    free(accumulator);
}

const lobecl_accumulator_info *lobecl_accumulator_describe(const lobecl_accumulator *accumulator)
{
    return accumulator ? &accumulator->info : NULL;
}

void lobecl_accumulator_reset(lobecl_accumulator *accumulator)
{
    if (!accumulator)
        return;
    if (accumulator->is_started)
        lcl_executor_abandon(&accumulator->pipeline.executor);
    accumulator->is_started = false;
    lcl_subframe_set_clear(&accumulator->pipeline.set);
    accumulator->note[0] = '\0';
    update_info(accumulator);
}

int32_t lobecl_accumulator_holds(const lobecl_accumulator *accumulator, uint32_t index)
{
    return accumulator && index < accumulator->info.count && accumulator->pipeline.set.added[index];
}

lobecl_status lobecl_accumulator_set(lobecl_accumulator *accumulator, const char *key,
                                     const char *value)
{
    NEEDS_IDLE(accumulator);
    NEEDS(key);
    const bool is_moments = strcmp(key, "moments") == 0;
    if (!is_moments && strcmp(key, "max-memory") != 0)
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "an accumulator has no option '%s': expected max-memory or moments", key);
    if (accumulator->info.held)
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s can be set only while the accumulator is empty",
                    key);
    if (is_moments) {
        if (value && strcmp(value, "on") != 0 && strcmp(value, "off") != 0)
            return FAIL(LOBECL_ERROR_ARGUMENT, "moments: expected on or off, not '%s'", value);
        accumulator->pipeline.keeps_moments = value && strcmp(value, "on") == 0;
        return LOBECL_OK;
    }
    Settings settings = lcl_settings_default(FILTER_AUTO);
    TRY(lcl_settings_set(&settings, key, value));
    accumulator->pipeline.max_memory = settings.values[OPTION_MAX_MEMORY];
    return LOBECL_OK;
}

lobecl_status lobecl_accumulator_set_progress(lobecl_accumulator *accumulator,
                                              lobecl_progress_fn function, void *user)
{
    NEEDS_IDLE(accumulator);
    accumulator->pipeline.progress = (Progress){function, user, 0, 1};
    return LOBECL_OK;
}

static lobecl_status bind_input(Accumulator *pipeline, const char *role, Binding given)
{
    if (role && strcmp(role, "variance") == 0 && given.data)
        return FAIL(LOBECL_ERROR_ARGUMENT, "variance: an accumulator measures its own");
    return lcl_bind_role(role, given, pipeline->inputs);
}

lobecl_status lobecl_accumulator_input(lobecl_accumulator *accumulator, const char *role,
                                       const void *data, const lobecl_layout *layout)
{
    NEEDS_IDLE(accumulator);
    return bind_input(&accumulator->pipeline, role, lcl_host_binding(data, layout));
}

lobecl_status lobecl_accumulator_input_cl(lobecl_accumulator *accumulator, const char *role,
                                          cl_mem buffer, size_t offset, const lobecl_layout *layout)
{
    NEEDS_IDLE(accumulator);
    Accumulator *pipeline = &accumulator->pipeline;
    return bind_input(pipeline, role,
                      lcl_device_binding(&pipeline->executor, buffer, offset, layout));
}

static lobecl_status finish(lobecl_accumulator *accumulator)
{
    TRY(lcl_accumulator_finish(&accumulator->pipeline));
    accumulator->last_run = accumulator->pipeline.stats.info;
    update_info(accumulator);
    return LOBECL_OK;
}

lobecl_status lobecl_accumulator_add(lobecl_accumulator *accumulator, uint32_t index)
{
    NEEDS_IDLE(accumulator);
    TRY(lcl_accumulator_start(&accumulator->pipeline, index, false));
    return finish(accumulator);
}

lobecl_status lobecl_accumulator_start(lobecl_accumulator *accumulator, uint32_t index)
{
    NEEDS_IDLE(accumulator);
    TRY(lcl_accumulator_start(&accumulator->pipeline, index, true));
    accumulator->is_started = true;
    return LOBECL_OK;
}

lobecl_status lobecl_accumulator_finish(lobecl_accumulator *accumulator)
{
    END_START(accumulator);
    return finish(accumulator);
}

/* Whether the role comes from how the colour varies among the subframes. */
static bool is_measured(const SubframeSet *set, Role role)
{
    return role == ROLE_VARIANCE || (lcl_is_moment(role) && set->shape.channels[ROLE_MOMENT1]);
}

uint32_t lobecl_accumulator_channels(const lobecl_accumulator *accumulator, const char *role)
{
    Role found;
    if (!accumulator || lcl_role_find(role, &found) != LOBECL_OK)
        return 0;
    const SubframeSet *set = &accumulator->pipeline.set;
    if (lcl_is_averaged(found))
        return set->weighted_count ? (uint32_t)set->shape.channels[found] : 0;
    if (!is_measured(set, found) || set->weighted_count < 2)
        return 0;
    return found == ROLE_SAMPLE_COUNT || set->shape.channels[ROLE_COLOR] == 1 ? 1 : 3;
}

static Readout readout_of(const SubframeSet *set, Role role, const Image *result)
{
    switch (role) {
    case ROLE_VARIANCE:
        return (Readout){NULL, ROLE_COLOR, SUM_TALLY, lcl_variance_scale(set), 0, result};
    case ROLE_MOMENT2:
        return (Readout){NULL, ROLE_MOMENT1, SUM_TALLY, 1 / set->weight, 0, result};
    case ROLE_MOMENT3:
        return (Readout){NULL, ROLE_MOMENT1, SUM_CUBES, 1 / set->weight, 0, result};
    case ROLE_SAMPLE_COUNT:
        return (Readout){NULL, ROLE_MOMENT1, SUM_MEAN, 0, lcl_sample_count(set), result};
    default:
        return (Readout){NULL, role, SUM_MEAN, 1, 0, result};
    }
}

static lobecl_status read_role(lobecl_accumulator *accumulator, const char *role, Binding given)
{
    const SubframeSet *set = &accumulator->pipeline.set;
    Role found;
    Image result;
    TRY(lcl_role_find(role, &found));
    TRY(lcl_bind_output(role, lcl_role_kind(found), given, &result));
    const uint32_t channels = lobecl_accumulator_channels(accumulator, role);
    if (!channels)
        return FAIL(LOBECL_ERROR_MISSING_INPUT, "there is no %s: %s", role,
                    !set->weighted_count      ? "no subframe with any weight has been added"
                    : is_measured(set, found) ? "it takes two subframes"
                    : lcl_is_moment(found)    ? "the accumulator's option moments is off"
                                              : "the subframes lack it");
    if (result.width != set->shape.width || result.height != set->shape.height)
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s: the output is %dx%d, but the subframes are %dx%d",
                    role, result.width, result.height, set->shape.width, set->shape.height);
    if (lcl_role_kind(found) == KIND_RGB && result.channels == 1 && channels > 1)
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s: the output has 1 channel, expected 3 or 4", role);
    return lcl_accumulator_read(&accumulator->pipeline, readout_of(set, found, &result));
}

lobecl_status lobecl_accumulator_read(lobecl_accumulator *accumulator, const char *role, void *data,
                                      const lobecl_layout *layout)
{
    NEEDS_IDLE(accumulator);
    NEEDS(data);
    return read_role(accumulator, role, lcl_host_binding(data, layout));
}

lobecl_status lobecl_accumulator_read_cl(lobecl_accumulator *accumulator, const char *role,
                                         cl_mem buffer, size_t offset, const lobecl_layout *layout)
{
    NEEDS_IDLE(accumulator);
    NEEDS(buffer);
    return read_role(accumulator, role,
                     lcl_device_binding(&accumulator->pipeline.executor, buffer, offset, layout));
}

lobecl_status lobecl_accumulator_save(lobecl_accumulator *accumulator, const char *path,
                                      const char *note)
{
    NEEDS_IDLE(accumulator);
    NEEDS(path);
    return lcl_accumulator_save(&accumulator->pipeline, path, note ? note : "");
}

/* Reads a state and adds it. If there is no accumulator yet, it creates one in the context. */
static lobecl_status add_state(lobecl_context *context, const char *path,
                               lobecl_accumulator **accumulator)
{
    SubframeSet other = {0};
    State state = {0};
    lobecl_status status = lcl_state_read(path, &other, &state);
    if (status == LOBECL_OK && !*accumulator) {
        const lobecl_sampling sampling = lcl_sampling_public(&other.sampling);
        status = lobecl_accumulator_create(context, &sampling, accumulator);
    }
    if (status == LOBECL_OK) {
        status = lcl_accumulator_merge(&(*accumulator)->pipeline, &other, &state);
        if (status == LOBECL_OK)
            memcpy((*accumulator)->note, state.note, strlen(state.note) + 1);
        else
            lcl_set_error("%s: %s", path, lobecl_last_error());
        update_info(*accumulator);
    }
    lcl_state_release(&state);
    lcl_subframe_set_close(&other);
    return status;
}

lobecl_status lobecl_accumulator_open(lobecl_context *context, const char *path,
                                      lobecl_accumulator **out)
{
    NEEDS(out);
    *out = NULL;
    NEEDS(context);
    NEEDS(path);
    const lobecl_status status = add_state(context, path, out);
    if (status != LOBECL_OK) {
        lobecl_accumulator_destroy(*out);
        *out = NULL;
    }
    return status;
}

lobecl_status lobecl_accumulator_merge(lobecl_accumulator *accumulator, const char *path)
{
    NEEDS_IDLE(accumulator);
    NEEDS(path);
    return add_state(NULL, path, &accumulator);
}
