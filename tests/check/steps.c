#include "check/steps.h"

#include "check/denoise.h"
#include "check/mirror.h"

#include <string.h>

/* The host's copy of one tensor, from the first step that uses it. */
typedef struct Copy {
    unsigned char *before, *after, *marks;
} Copy;

typedef struct Check {
    const Network *network;
    Copy *copies; /* by tensor, for the graph in hand */
    Mirror mirror;
    int step_count;
} Check;

static void release_check(void *resource)
{
    Check *check = resource;
    free(check->mirror.expectations);
}

/* Whatever its buffer held before, padding that is read must be fit for that. The rest is filled
 * with NaN, as they might be, so that a kernel shows if it relies on a plane that no step wrote. */
static void begin_planes(const Step *step, const Tensor *tensor, unsigned char *bytes)
{
    const Grid *grid = &tensor->grid;
    const size_t size = lcl_element_bytes(tensor->element);
    for (size_t i = 0; i < (size_t)grid->origin + (size_t)tensor->channels * (size_t)grid->plane;
         i++, bytes += size) {
        static const unsigned char ZEROS[16];
        const size_t at = (i - (size_t)grid->origin) % (size_t)grid->plane;
        if (tensor->padding == PADDING_UNREAD ||
            (i >= (size_t)grid->origin && at / (size_t)grid->pitch < (size_t)grid->height &&
             at % (size_t)grid->pitch < (size_t)grid->width))
            memset(bytes, 0xff, size);
        else if (tensor->padding == PADDING_ZERO ? memcmp(bytes, ZEROS, size) != 0
                                                 : !isfinite(decode_sample(bytes, SAMPLE_FLOAT)))
            FAIL_TEST("step '%s' finds a wrong value in the padding of a new tensor", step->name);
    }
}

/* Constants are left out of the mirror, so that no twin can take its weights from the host's
 * packing of them. */
static void mirror_argument(Check *check, const Executor *executor, const Step *step, int argument)
{
    const TensorId id = step->tensors[argument];
    const Tensor *tensor = &executor->graph.tensors[id];
    const Buffer buffer = lcl_executor_buffer(executor, id);
    Copy *copy = &check->copies[id];
    check->mirror.buffers[argument].size = 0;
    if (id == NO_TENSOR)
        return;
    const bool is_new = !copy->before;
    if (is_new)
        *copy =
            (Copy){test_memory(buffer.bytes), test_memory(buffer.bytes), test_memory(buffer.bytes)};
    assert_ok(lcl_buffer_read(&executor->queue, &buffer, is_new ? copy->before : copy->after));
    if (tensor->kind == TENSOR_CONSTANT) {
        if (memcmp(is_new ? copy->before : copy->after, tensor->values, buffer.bytes) != 0)
            FAIL_TEST("the constants of step '%s' have changed", step->name);
        return;
    }
    if (!is_new && memcmp(copy->before, copy->after, buffer.bytes) != 0)
        FAIL_TEST("argument %d of step '%s' was overwritten in its lifetime", argument, step->name);
    if (is_new &&
        (tensor->is_external || tensor->kind == TENSOR_INPUT || tensor->kind == TENSOR_COUNTERS)) {
        memset(copy->marks, MARK_DEFINED, buffer.bytes);
    } else if (is_new && tensor->kind == TENSOR_PLANES) {
        begin_planes(step, tensor, copy->before);
        assert_ok(lcl_buffer_write(&executor->queue, &buffer, copy->before));
    }
    check->mirror.buffers[argument].size = buffer.bytes;
    check->mirror.buffers[argument].element = tensor->element;
    check->mirror.buffers[argument].has_padding = tensor->padding != PADDING_UNREAD;
    check->mirror.buffers[argument].before = copy->before;
    check->mirror.buffers[argument].after = copy->after;
    check->mirror.buffers[argument].marks = copy->marks;
}

/* Fills with NaN what the step must write and has no need to read. */
static void poison_outputs(Check *check, const Executor *executor, const Step *step, int id)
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
    const Buffer buffer = lcl_executor_buffer(executor, step->tensors[id]);
    if (has_outputs)
        assert_ok(lcl_buffer_write(&executor->queue, &buffer, bytes));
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
static void compare_the_rest(Mirror *mirror, const Step *step, int id)
{
    unsigned char *before = mirror->buffers[id].before, *marks = mirror->buffers[id].marks;
    const unsigned char *after = mirror->buffers[id].after;
    for (size_t i = 0; i < mirror->buffers[id].size; i++) {
        if (marks[i] & MARK_PADDING) {
            if (i % sizeof(float) == 0 && !isfinite(decode_sample(after + i, SAMPLE_FLOAT)))
                FAIL_TEST("step '%s' left padding that is not finite at byte %zu of argument %d",
                          step->name, i, id);
        } else if (!(marks[i] & MARK_EXPECTED) && after[i] != before[i]) {
            FAIL_TEST("step '%s' changed byte %zu of argument %d, which is no output of it",
                      step->name, i, id);
        }
        marks[i] = marks[i] & (MARK_DEFINED | MARK_EXPECTED) ? MARK_DEFINED : 0;
        before[i] = after[i];
    }
}

/* A tensor can be two of a step's arguments, and is then checked as the first. */
static bool is_checked(const Check *check, const Step *step, int argument)
{
    for (int i = 0; i < argument; i++)
        if (step->tensors[i] == step->tensors[argument])
            return false;
    return check->mirror.buffers[argument].size;
}

/* Alpha and what follows it pass through the colour's layers again, under a prefix. The network
 * that weighs frames has one too. */
static const char *layer_name(const Step *step)
{
    static const char *const PREFIXES[] = {"alpha ", "matted ", "layer ", "temporal "};
    for (size_t i = 0; i < COUNT_OF(PREFIXES); i++)
        if (strncmp(step->name, PREFIXES[i], strlen(PREFIXES[i])) == 0)
            return step->name + strlen(PREFIXES[i]);
    return step->name;
}

static void before_launch(Check *check, const Executor *executor, const Step *step,
                          const Twin *twin)
{
    for (int i = 0; i < MAX_STEP_TENSORS; i++)
        mirror_argument(check, executor, step, i);
    check->mirror.count = 0;
    const Call call = {step, step->grid, &check->mirror,
                       check->network ? weights_named(check->network, layer_name(step)) : NULL};
    FOR_PIXELS (step->grid, x, y)
        twin->pixel(&call, (Pixel){x, y});
    /* The halo is derived from these marks. */
    for (size_t i = 0; i < check->mirror.count; i++)
        if (!step->is_written[check->mirror.expectations[i].argument])
            FAIL_TEST("step '%s' writes argument %d, which its planner does not mark as WRITTEN",
                      step->name, check->mirror.expectations[i].argument);
    for (int i = 0; i < step->tensor_count; i++)
        if (is_checked(check, step, i))
            poison_outputs(check, executor, step, i);
}

static void after_launch(Check *check, const Executor *executor, const Step *step, const Twin *twin)
{
    for (int i = 0; i < step->tensor_count; i++) {
        const Buffer buffer = lcl_executor_buffer(executor, step->tensors[i]);
        if (is_checked(check, step, i))
            assert_ok(lcl_buffer_read(&executor->queue, &buffer, check->mirror.buffers[i].after));
    }
    compare_outputs(&check->mirror, step, twin);
    for (int i = 0; i < step->tensor_count; i++)
        if (is_checked(check, step, i))
            compare_the_rest(&check->mirror, step, i);
    check->step_count++;
}

static void observe(void *user, Executor *executor, int index, bool is_launched)
{
    Check *check = user;
    const Step *step = &executor->graph.steps[index];
    const Twin *twin = twin_of(step->file);
    if (!twin)
        FAIL_TEST("%s has no twin in tests/ref/table.c", step->file);
    if (!index && !is_launched)
        check->copies = test_memory((size_t)executor->graph.tensor_count * sizeof(Copy));
    (is_launched ? after_launch : before_launch)(check, executor, step, twin);
}

const int *watch_steps(Executor *executor, const Network *network)
{
    Check *check = test_memory(sizeof *check);
    release_later(release_check, check);
    check->network = network;
    executor->observer = observe;
    executor->observer_user = check;
    return &check->step_count;
}

void check_filter(lobecl_filter *filter, const Network *network)
{
    /* A first run leaves the buffers as any later frame finds them. */
    run_filter(filter);
    /* Or no step would read the pass, and its twin would go unchecked. Fewer pixels leave that to
     * chance. */
    const Image *result = &filter->denoiser.request.result;
    if (result->width * result->height >= 500)
        assert_that(filter->denoiser.analysis.variance_fit == VARIANCE_TRUSTED);
    const int *checked = watch_steps(&filter->executor, network);
    run_filter(filter);
    filter->executor.observer = NULL;
    assert_at_least(*checked, 1);
}

void check_task(lobecl_filter *filter, Planner plan, const void *subject, const Image *size)
{
    check_network_task(filter, plan, subject, size, NULL);
}

void check_network_task(lobecl_filter *filter, Planner plan, const void *subject, const Image *size,
                        const Network *network)
{
    const Task task = {plan,
                       subject,
                       size->width,
                       size->height,
                       .schedule = lcl_choice(&filter->denoiser.request.settings, OPTION_SCHEDULE),
                       .stats = &filter->denoiser.stats};
    const int *checked = watch_steps(&filter->executor, network);
    assert_ok(lcl_executor_open(&filter->executor, false));
    assert_ok(lcl_executor_run(&filter->executor, &task, false));
    filter->executor.observer = NULL;
    assert_at_least(*checked, 1);
}

static unsigned true_abilities;

Device *device_in_use(void)
{
    const Backend *backend = &shared_context()->backend;
    return &backend->list.devices[backend->runtime.device->info.index];
}

static void restore_abilities(void *device)
{
    ((Device *)device)->abilities = true_abilities;
}

void give_abilities(unsigned abilities)
{
    true_abilities = device_in_use()->abilities;
    release_later(restore_abilities, device_in_use());
    device_in_use()->abilities = abilities;
}
