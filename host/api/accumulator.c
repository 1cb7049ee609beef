/* Adding up subframes: the ledger on the host, and the sums on the device, move together. */
#include "api/handles.h"
#include "engine/accumulation.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct lobecl_accumulator {
    lobecl_context *context;
    Ledger ledger;
    Image inputs[ROLE_COUNT];
    Plan plan;
    Execution execution;
    lobecl_sampling sampling;
    lobecl_accumulator_info info;
    lobecl_run_info last_run;
    char note[MAX_NOTE_BYTES];
};

static void update_info(lobecl_accumulator *accumulator)
{
    const Ledger *ledger = &accumulator->ledger;
    accumulator->info.width = (uint32_t)ledger->contents.width;
    accumulator->info.height = (uint32_t)ledger->contents.height;
    accumulator->info.held = ledger->held_count;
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
    accumulator->context = context;
    const lobecl_status status = lcl_ledger_open(sampling, &accumulator->ledger);
    if (status != LOBECL_OK) {
        lobecl_accumulator_destroy(accumulator);
        return status;
    }
    accumulator->sampling = lcl_sampling_public(&accumulator->ledger.sampling);
    accumulator->info = (lobecl_accumulator_info){.sampling = &accumulator->sampling,
                                                  .count = accumulator->ledger.sampling.count,
                                                  .note = accumulator->note,
                                                  .last_run = &accumulator->last_run};
    *out = accumulator;
    return LOBECL_OK;
}

void lobecl_accumulator_destroy(lobecl_accumulator *accumulator)
{
    if (!accumulator)
        return;
    lcl_execution_release(&accumulator->execution, &accumulator->context->runtime);
    lcl_ledger_close(&accumulator->ledger);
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
    lcl_ledger_clear(&accumulator->ledger);
    accumulator->note[0] = '\0';
    update_info(accumulator);
}

int32_t lobecl_accumulator_holds(const lobecl_accumulator *accumulator, uint32_t index)
{
    return accumulator && index < accumulator->info.count && accumulator->ledger.held[index];
}

lobecl_status lobecl_accumulator_input(lobecl_accumulator *accumulator, const char *role,
                                       const void *data, const lobecl_layout *layout)
{
    NEEDS(accumulator);
    Role found;
    TRY(lcl_role_find(role, &found));
    if (found == ROLE_VARIANCE && data)
        return FAIL(LOBECL_ERROR_ARGUMENT, "variance: an accumulator measures its own");
    return lcl_bind(role, lcl_role_kind(found), data, layout, &accumulator->inputs[found]);
}

/* Work can move to another device only while there are no sums to leave behind. */
static lobecl_status execute(lobecl_accumulator *accumulator)
{
    lobecl_context *context = accumulator->context;
    Execution *execution = &accumulator->execution;
    if (accumulator->ledger.weight == 0)
        return lcl_context_try(context, SCHEDULE_AUTO, &accumulator->plan, execution);
    if (execution->device != context->runtime.device)
        return FAIL(LOBECL_ERROR_DEVICE, "the subframes so far were lost when their device failed");
    const lobecl_status status =
        lcl_context_execute(context, SCHEDULE_AUTO, &accumulator->plan, execution);
    if (status == LOBECL_ERROR_DEVICE) {
        lcl_execution_release(execution, &context->runtime);
        lcl_context_fall_back(context);
    }
    return status;
}

static lobecl_status bound_contents(const lobecl_accumulator *accumulator, Contents *contents)
{
    const Image *color = &accumulator->inputs[ROLE_COLOR];
    if (!color->data)
        return FAIL(LOBECL_ERROR_MISSING_INPUT, "no color is bound");
    *contents = (Contents){color->width, color->height, {0}};
    for (Role role = 0; role < STILL_ROLES; role++) {
        const Image *image = &accumulator->inputs[role];
        TRY(lcl_check_same_size(lcl_role_name(role), image, "the colour", color));
        contents->channels[role] = image->channels;
    }
    return LOBECL_OK;
}

lobecl_status lobecl_accumulator_add(lobecl_accumulator *accumulator, uint32_t index)
{
    NEEDS(accumulator);
    Ledger *ledger = &accumulator->ledger;
    if (index >= ledger->sampling.count)
        return FAIL(LOBECL_ERROR_ARGUMENT, "there is no subframe %u: they are numbered 0 to %u",
                    index, ledger->sampling.count - 1);
    if (ledger->held[index])
        return FAIL(LOBECL_ERROR_ARGUMENT, "subframe %u has been added already", index);
    Contents contents;
    TRY(bound_contents(accumulator, &contents));
    TRY(lcl_ledger_check_fit(ledger, &contents));
    lobecl_run_info run = {0};
    if (ledger->sampling.shutter[index].weight > 0) {
        lcl_plan_subframe(ledger, &contents, accumulator->inputs, index, &accumulator->plan);
        TRY(execute(accumulator));
        run = accumulator->execution.run;
    }
    lcl_ledger_enter(ledger, &contents, index);
    accumulator->last_run = run;
    char prefix[32];
    snprintf(prefix, sizeof prefix, "subframe %u: ", index);
    lcl_warn_of_bad_pixels(accumulator->context, prefix, run.bad_pixels);
    update_info(accumulator);
    return LOBECL_OK;
}

uint32_t lobecl_accumulator_channels(const lobecl_accumulator *accumulator, const char *role)
{
    Role found;
    if (!accumulator || lcl_role_find(role, &found) != LOBECL_OK)
        return 0;
    const Ledger *ledger = &accumulator->ledger;
    if (found != ROLE_VARIANCE)
        return ledger->weighed_count ? (uint32_t)ledger->contents.channels[found] : 0;
    return ledger->weighed_count < 2 ? 0 : ledger->contents.channels[ROLE_COLOR] == 1 ? 1 : 3;
}

static lobecl_status resolve(lobecl_accumulator *accumulator, Role role, int plane, double scale,
                             const Image *result)
{
    lcl_plan_resolve(&accumulator->ledger.contents, role, plane, scale, result, &accumulator->plan);
    return execute(accumulator);
}

lobecl_status lobecl_accumulator_read(lobecl_accumulator *accumulator, const char *role, void *data,
                                      const lobecl_layout *layout)
{
    NEEDS(accumulator);
    NEEDS(data);
    const Ledger *ledger = &accumulator->ledger;
    Role found;
    Image result;
    TRY(lcl_role_find(role, &found));
    TRY(lcl_bind_output(role, lcl_role_kind(found), data, layout, &result));
    const uint32_t channels = lobecl_accumulator_channels(accumulator, role);
    if (!channels)
        return FAIL(LOBECL_ERROR_MISSING_INPUT, "there is no %s: %s", role,
                    !ledger->weighed_count   ? "no subframe with any weight has been added"
                    : found == ROLE_VARIANCE ? "it takes two subframes"
                                             : "the subframes lack it");
    if (result.width != ledger->contents.width || result.height != ledger->contents.height)
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s: the output is %dx%d, but the subframes are %dx%d",
                    role, result.width, result.height, ledger->contents.width,
                    ledger->contents.height);
    if (lcl_role_kind(found) == KIND_RGB && result.channels == 1 && channels > 1)
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s: the output has 1 channel, expected 3 or 4", role);
    if (found == ROLE_VARIANCE)
        return resolve(accumulator, ROLE_COLOR, SUM_TALLY, lcl_variance_scale(ledger), &result);
    return resolve(accumulator, found, SUM_MEAN, 1, &result);
}

static lobecl_status save(lobecl_accumulator *accumulator, const char *path, const char *note,
                          State *state)
{
    const Ledger *ledger = &accumulator->ledger;
    TRY(lcl_state_make(ledger, note, state));
    for (Role role = 0; role < ROLE_COUNT && ledger->weighed_count; role++)
        for (int plane = 0; plane < lcl_planes_of(&ledger->contents, role); plane++)
            TRY(resolve(accumulator, role, plane, 1, &state->planes[role][plane]));
    return lcl_state_write(state, path);
}

lobecl_status lobecl_accumulator_save(lobecl_accumulator *accumulator, const char *path,
                                      const char *note)
{
    NEEDS(accumulator);
    NEEDS(path);
    State state = {0};
    const lobecl_status status = save(accumulator, path, note ? note : "", &state);
    lcl_state_release(&state);
    return status;
}

static lobecl_status merge(lobecl_accumulator *accumulator, const Ledger *other, const State *state)
{
    Ledger *ledger = &accumulator->ledger;
    const char *difference = lcl_sampling_difference(&ledger->sampling, &other->sampling);
    if (difference)
        return FAIL(LOBECL_ERROR_ARGUMENT, "it was made with another setting of the %s",
                    difference);
    if (other->held_count)
        TRY(lcl_ledger_check_fit(ledger, &other->contents));
    for (uint32_t i = 0; i < ledger->sampling.count; i++)
        if (ledger->held[i] && other->held[i])
            return FAIL(LOBECL_ERROR_ARGUMENT, "its subframe %u has been added already", i);
    if (other->weighed_count) {
        lcl_plan_merge(ledger, other, state, &accumulator->plan);
        TRY(execute(accumulator));
    }
    for (uint32_t i = 0; i < ledger->sampling.count; i++)
        if (other->held[i])
            lcl_ledger_enter(ledger, &other->contents, i);
    memcpy(accumulator->note, state->note, strlen(state->note) + 1);
    update_info(accumulator);
    return LOBECL_OK;
}

/* Creates the accumulator if there is none. */
static lobecl_status take_in(lobecl_context *context, const char *path,
                             lobecl_accumulator **accumulator)
{
    Ledger other = {0};
    State state = {0};
    lobecl_status status = lcl_state_read(path, &other, &state);
    if (status == LOBECL_OK && !*accumulator) {
        const lobecl_sampling sampling = lcl_sampling_public(&other.sampling);
        status = lobecl_accumulator_create(context, &sampling, accumulator);
    }
    if (status == LOBECL_OK) {
        status = merge(*accumulator, &other, &state);
        if (status != LOBECL_OK)
            lcl_set_error("%s: %s", path, lobecl_last_error());
    }
    lcl_state_release(&state);
    lcl_ledger_close(&other);
    return status;
}

lobecl_status lobecl_accumulator_open(lobecl_context *context, const char *path,
                                      lobecl_accumulator **out)
{
    NEEDS(out);
    *out = NULL;
    NEEDS(context);
    NEEDS(path);
    const lobecl_status status = take_in(context, path, out);
    if (status != LOBECL_OK) {
        lobecl_accumulator_destroy(*out);
        *out = NULL;
    }
    return status;
}

lobecl_status lobecl_accumulator_merge(lobecl_accumulator *accumulator, const char *path)
{
    NEEDS(accumulator);
    NEEDS(path);
    return take_in(accumulator->context, path, &accumulator);
}
