#include "check/steps.h"

#include "api/handles.h"
#include "check/denoise.h"
#include "check/mirror.h"

#include <string.h>

typedef struct Check {
    Runtime *runtime;
    const Plan *plan;
    const Network *network;
    Execution execution;
    Mirror mirror;
} Check;

static void release_check(void *resource)
{
    Check *check = resource;
    lcl_execution_release(&check->execution, check->runtime);
    free(check->mirror.expectations);
}

/* Constants are left out, so that no twin can take its weights from the host's arrangement.
 * Working buffers last from an earlier plan. */
static void begin_mirror(Check *check)
{
    for (BufferId id = 0; id < MAX_BUFFERS; id++) {
        const Buffer *buffer = &check->execution.buffers[id];
        if (id >= FIRST_WORKING_BUFFER && !buffer->is_borrowed && check->mirror.buffers[id].size)
            continue;
        check->mirror.buffers[id].size = 0;
        if (!buffer->memory || check->plan->contents[id])
            continue;
        check->mirror.buffers[id].size = buffer->bytes;
        check->mirror.buffers[id].before = test_memory(buffer->bytes);
        check->mirror.buffers[id].after = test_memory(buffer->bytes);
        check->mirror.buffers[id].marks = test_memory(buffer->bytes);
        assert_ok(lcl_buffer_read(check->runtime, buffer, check->mirror.buffers[id].before));
        const bool is_given = id == BUFFER_BAD_COUNTS || buffer->is_borrowed ||
                              (id < BUFFER_RESULT && check->plan->images[id].data);
        memset(check->mirror.buffers[id].marks, is_given ? MARK_DEFINED : 0, buffer->bytes);
    }
}

/* Fills with NaN what the step must write and has no need to read. */
static void poison_outputs(Check *check, BufferId id)
{
    unsigned char *bytes = check->mirror.buffers[id].before;
    const unsigned char *marks = check->mirror.buffers[id].marks;
    bool has_outputs = false;
    for (size_t i = 0; i < check->mirror.buffers[id].size; i++) {
        if ((marks[i] & (MARK_EXPECTED | MARK_READ)) == MARK_EXPECTED) {
            bytes[i] = 0xff;
            has_outputs = true;
        }
    }
    if (has_outputs)
        assert_ok(lcl_buffer_write(check->runtime, &check->execution.buffers[id], bytes));
}

static double found_at(const Mirror *mirror, const Expectation *place)
{
    return decode_sample(mirror->buffers[place->buffer].after + place->offset, place->type);
}

static double tolerance_at(const Twin *twin, const Expectation *place)
{
    if (place->type == SAMPLE_COUNTER)
        return 0.5;
    return twin->absolute + twin->relative * fabs(place->expected.value) + place->expected.doubt;
}

static void compare_outputs(const Mirror *mirror, const Step *step, const Twin *twin)
{
    const Expectation *worst = NULL;
    double worst_excess = 0;
    size_t wrong = 0, vague = 0;
    for (size_t i = 0; i < mirror->count; i++) {
        const Expectation *place = &mirror->expectations[i];
        const double tolerance = tolerance_at(twin, place);
        double excess = fabs(found_at(mirror, place) - place->expected.value) / tolerance;
        excess = isnan(excess) ? INFINITY : excess;
        wrong += excess > 1;
        vague += place->expected.doubt > 0.01 * fabs(place->expected.value) + 1e-3;
        if (!worst || excess > worst_excess) {
            worst = place;
            worst_excess = excess;
        }
    }
    if (!worst)
        FAIL_TEST("the twin of %s expects nothing", step->file);
    if (wrong)
        FAIL_TEST("step '%s' (%s): %zu of %zu values are wrong. The worst is pixel (%d, %d) in "
                  "plane %d of argument %d: %.9g, expected %.9g within %.3g",
                  step->name, step->file, wrong, mirror->count, worst->pixel.x, worst->pixel.y,
                  worst->plane, worst->argument, found_at(mirror, worst), worst->expected.value,
                  tolerance_at(twin, worst));
    /* A twin that doubts everything would pass anything. */
    if (vague > mirror->count / 10 + 20)
        FAIL_TEST("step '%s': the twin is unsure of %zu of %zu values", step->name, vague,
                  mirror->count);
}

/* Vectors may spill into the padding of rows that they write, but later steps read it as taps of
 * weight 0, so it must stay finite. Leaves the mirror ready for the next step. */
static void compare_the_rest(Mirror *mirror, const Step *step, BufferId id)
{
    unsigned char *before = mirror->buffers[id].before, *marks = mirror->buffers[id].marks;
    const unsigned char *after = mirror->buffers[id].after;
    for (size_t i = 0; i < mirror->buffers[id].size; i++) {
        if (marks[i] & MARK_PADDING) {
            if (i % sizeof(float) == 0 && !isfinite(decode_sample(after + i, SAMPLE_FLOAT)))
                FAIL_TEST("step '%s' left padding that is not finite at byte %zu of buffer %d",
                          step->name, i, id);
        } else if (!(marks[i] & MARK_EXPECTED) && after[i] != before[i]) {
            FAIL_TEST("step '%s' changed byte %zu of buffer %d, which is no output of it",
                      step->name, i, id);
        }
        marks[i] = marks[i] & (MARK_DEFINED | MARK_EXPECTED) ? MARK_DEFINED : 0;
        before[i] = after[i];
    }
}

static void check_step(Check *check, int index)
{
    const Step *step = &check->plan->steps[index];
    const Twin *twin = twin_of(step->file);
    if (!twin)
        FAIL_TEST("%s has no twin in tests/ref/table.c", step->file);
    Mirror *mirror = &check->mirror;
    mirror->count = 0;
    const Call call = {step, step->grid, mirror,
                       check->network ? weights_named(check->network, step->name) : NULL};
    FOR_PIXELS (step->grid, x, y)
        twin->pixel(&call, (Pixel){x, y});
    for (BufferId id = 0; id < MAX_BUFFERS; id++)
        poison_outputs(check, id);

    assert_ok(lcl_execution_run(&check->execution, check->runtime, check->plan, index, 1));
    for (BufferId id = 0; id < MAX_BUFFERS; id++)
        if (mirror->buffers[id].size)
            assert_ok(lcl_buffer_read(check->runtime, &check->execution.buffers[id],
                                      mirror->buffers[id].after));
    compare_outputs(mirror, step, twin);
    for (BufferId id = 0; id < MAX_BUFFERS; id++)
        compare_the_rest(mirror, step, id);
}

static void compare_constants(const Check *check)
{
    for (BufferId id = 0; id < MAX_BUFFERS; id++) {
        const Buffer *buffer = &check->execution.buffers[id];
        if (!check->plan->contents[id])
            continue;
        void *found = test_memory(buffer->bytes);
        assert_ok(lcl_buffer_read(check->runtime, buffer, found));
        if (memcmp(found, check->plan->contents[id], buffer->bytes) != 0)
            FAIL_TEST("the constants in buffer %d changed", id);
    }
}

static void check_in_turn(const lobecl_filter *filter, const Plan *plans, int count,
                          const Network *network)
{
    Runtime *runtime = &filter->context->runtime;
    const int schedule = lcl_choice(&filter->request.settings, OPTION_SCHEDULE);
    Check *check = test_memory(sizeof *check);
    check->runtime = runtime;
    check->network = network;
    release_later(release_check, check);
    for (const Plan *plan = plans; plan < plans + count; plan++) {
        check->plan = plan;
        assert_ok(lcl_execution_prepare(&check->execution, runtime, schedule, plan));
        assert_ok(lcl_execution_upload(&check->execution, runtime, plan));
        begin_mirror(check);
        for (int i = 0; i < plan->step_count; i++)
            check_step(check, i);
        compare_constants(check);
    }
}

void check_filter(lobecl_filter *filter, const Network *network)
{
    run_filter(filter);
    /* Or no step would read the pass, and its twin would go unchecked. Fewer pixels leave that to
     * chance. */
    if (filter->request.result.width * filter->request.result.height >= 500)
        assert_that(filter->analysis.variance_fit == VARIANCE_TRUSTED);
    check_in_turn(filter, &filter->plan, 1, network);
}

void check_plans(const lobecl_filter *filter, const Plan *plans, int count)
{
    check_in_turn(filter, plans, count, NULL);
}
