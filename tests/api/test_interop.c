/* A renderer's own queue and buffers; progress and cancelling. */
#include "fixture.h"

#include <lobecl/lobecl_cl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* A renderer's pixels: colour, a gap and albedo, with the bottom row first. */
enum { WIDTH = 200, HEIGHT = 90, FLOATS = 7, COUNT = WIDTH * HEIGHT * FLOATS };
enum { ROW_BYTES = WIDTH * FLOATS * 4, TOP_LEFT = (HEIGHT - 1) * ROW_BYTES };

static float pixels[COUNT], expected[COUNT], found[COUNT];
static const lobecl_layout STRIDED = {sizeof STRIDED, LOBECL_FLOAT32, WIDTH, HEIGHT, 3, 0, 0,
                                      FLOATS * 4L,    -ROW_BYTES};

typedef struct Renderer {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_mem frame, result;
    lobecl_context *ours;
    lobecl_filter *filter;
} Renderer;

static int set_up(void **state)
{
    static Renderer renderer;
    cl_platform_id platform;
    unsigned seed = 1;
    for (int i = 0; i < COUNT; i++)
        pixels[i] = (float)rand_r(&seed) / (float)RAND_MAX * (i % FLOATS < 3 ? 1 : 0.1F);
    assert_int_equal(clGetPlatformIDs(1, &platform, NULL), CL_SUCCESS);
    assert_int_equal(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &renderer.device, NULL),
                     CL_SUCCESS);
    renderer.context = clCreateContext(NULL, 1, &renderer.device, NULL, NULL, NULL);
    renderer.queue = clCreateCommandQueue(renderer.context, renderer.device, 0, NULL);
    /* The host may not touch the frame. */
    renderer.frame = clCreateBuffer(renderer.context, CL_MEM_COPY_HOST_PTR | CL_MEM_HOST_NO_ACCESS,
                                    sizeof pixels, pixels, NULL);
    renderer.result =
        clCreateBuffer(renderer.context, CL_MEM_COPY_HOST_PTR, sizeof pixels, pixels, NULL);
    assert_ok(lobecl_context_from_cl(renderer.queue, NULL, NULL, &renderer.ours));
    assert_ok(lobecl_filter_create(renderer.ours, "geometry", &renderer.filter));
    *state = &renderer;
    return 0;
}

static int tear_down(void **state)
{
    const Renderer *renderer = *state;
    lobecl_filter_destroy(renderer->filter);
    lobecl_context_destroy(renderer->ours);
    return clFinish(renderer->queue) || clReleaseMemObject(renderer->frame) ||
           clReleaseMemObject(renderer->result) || clReleaseCommandQueue(renderer->queue) ||
           clReleaseContext(renderer->context);
}

static void run_on_host(lobecl_filter *filter)
{
    memcpy(expected, pixels, sizeof pixels);
    assert_ok(lobecl_filter_input(filter, "albedo", pixels + TOP_LEFT / 4 + 4, &STRIDED));
    bind_color(filter, pixels + TOP_LEFT / 4, expected + TOP_LEFT / 4, STRIDED);
    assert_ok(lobecl_filter_run(filter));
    assert_memory_not_equal(expected, pixels, sizeof pixels);
}

static void assert_result(const Renderer *renderer, cl_mem buffer)
{
    if (buffer != renderer->result)
        clEnqueueCopyBuffer(renderer->queue, buffer, renderer->result, 0, 0, sizeof found, 0, NULL,
                            NULL);
    clEnqueueReadBuffer(renderer->queue, renderer->result, CL_TRUE, 0, sizeof found, found, 0, NULL,
                        NULL);
    for (int i = 0; i < COUNT; i++)
        assert_float_equal(found[i], expected[i], 1e-5);
}

static void buffers_give_what_host_memory_does(void **state)
{
    const Renderer *renderer = *state;
    lobecl_filter *filter = renderer->filter;
    run_on_host(filter);
    assert_ok(lobecl_filter_input_cl(filter, "color", renderer->frame, TOP_LEFT, &STRIDED));
    assert_ok(lobecl_filter_input_cl(filter, "albedo", renderer->frame, TOP_LEFT + 16, &STRIDED));
    assert_ok(lobecl_filter_output_cl(filter, "color", renderer->result, TOP_LEFT, &STRIDED));
    assert_ok(lobecl_filter_set(filter, "max-memory", "2M"));
    assert_ok(lobecl_filter_run(filter));
    assert_result(renderer, renderer->result);

    assert_ok(lobecl_filter_output_cl(filter, "color", renderer->frame, TOP_LEFT, &STRIDED));
    assert_ok(lobecl_filter_run(filter));
    assert_result(renderer, renderer->frame);

    clEnqueueWriteBuffer(renderer->queue, renderer->result, CL_TRUE, 0, sizeof pixels, pixels, 0,
                         NULL, NULL);
    assert_ok(lobecl_filter_input_cl(filter, "color", renderer->result, TOP_LEFT, &STRIDED));
    assert_ok(lobecl_filter_output_cl(filter, "color", renderer->result, TOP_LEFT, &STRIDED));
    assert_ok(lobecl_filter_set(filter, "max-memory", "auto"));
    assert_ok(lobecl_filter_run(filter));
    assert_result(renderer, renderer->result);
}

static void a_layer_in_a_buffer_is_filtered_as_on_the_host(void **state)
{
    const Renderer *renderer = *state;
    lobecl_filter *filter = renderer->filter;
    float *layer = expected + TOP_LEFT / 4 + 4;
    assert_ok(lobecl_filter_layer(filter, 0, pixels + TOP_LEFT / 4, &STRIDED, layer, &STRIDED));
    run_on_host(filter);
    assert_ok(lobecl_filter_layer_cl(filter, 0, renderer->frame, TOP_LEFT, &STRIDED,
                                     renderer->result, TOP_LEFT + 16, &STRIDED));
    assert_ok(lobecl_filter_output_cl(filter, "color", renderer->result, TOP_LEFT, &STRIDED));
    assert_ok(lobecl_filter_start(filter));
    assert_ok(lobecl_filter_finish(filter));
    assert_result(renderer, renderer->result);
}

/* The small images are the first bytes of the frame, read as packed ones. */
static void an_upsampler_takes_buffers(void **state)
{
    const Renderer *renderer = *state;
    const lobecl_layout small = lobecl_packed_layout(WIDTH / 2, HEIGHT / 2, 3);
    lobecl_upsampler *upsampler;
    assert_ok(lobecl_upsampler_create(renderer->ours, "geometry", &upsampler));
    assert_ok(lobecl_upsampler_set(upsampler, "quality", "fast"));
    memcpy(expected, pixels, sizeof pixels);
    assert_ok(lobecl_upsampler_input(upsampler, "color", pixels, &small));
    assert_ok(lobecl_upsampler_input(upsampler, "albedo", pixels + 4, &small));
    assert_ok(lobecl_upsampler_guide(upsampler, "albedo", pixels + TOP_LEFT / 4 + 4, &STRIDED));
    assert_ok(lobecl_upsampler_guide(upsampler, "emission", pixels + TOP_LEFT / 4 + 3, &STRIDED));
    assert_ok(lobecl_upsampler_output(upsampler, "color", expected + TOP_LEFT / 4, &STRIDED));
    assert_ok(lobecl_upsampler_run(upsampler));
    assert_memory_not_equal(expected, pixels, sizeof pixels);
    assert_ok(lobecl_upsampler_input_cl(upsampler, "color", renderer->frame, 0, &small));
    assert_ok(lobecl_upsampler_input_cl(upsampler, "albedo", renderer->frame, 16, &small));
    assert_ok(
        lobecl_upsampler_guide_cl(upsampler, "albedo", renderer->frame, TOP_LEFT + 16, &STRIDED));
    assert_ok(
        lobecl_upsampler_guide_cl(upsampler, "emission", renderer->frame, TOP_LEFT + 12, &STRIDED));
    assert_ok(lobecl_upsampler_output_cl(upsampler, "color", renderer->result, TOP_LEFT, &STRIDED));
    assert_ok(lobecl_upsampler_start(upsampler));
    assert_fails(lobecl_upsampler_run(upsampler), LOBECL_ERROR_ARGUMENT, "finish it");
    assert_ok(lobecl_upsampler_finish(upsampler));
    assert_result(renderer, renderer->result);
    lobecl_upsampler_destroy(upsampler);
}

static void an_accumulator_takes_buffers(void **state)
{
    const Renderer *renderer = *state;
    const lobecl_sampling sampling = lobecl_usual_sampling(2);
    lobecl_accumulator *sum;
    assert_ok(lobecl_accumulator_create(renderer->ours, &sampling, &sum));
    for (uint32_t i = 0; i < 2; i++) {
        assert_ok(lobecl_accumulator_input_cl(sum, "color", renderer->frame, TOP_LEFT + 16 * i,
                                              &STRIDED));
        assert_ok(lobecl_accumulator_add(sum, i));
    }
    assert_ok(lobecl_accumulator_read_cl(sum, "color", renderer->result, TOP_LEFT, &STRIDED));
    for (int i = 0; i < COUNT; i++)
        expected[i] = i % FLOATS < 3 ? (pixels[i] + pixels[i + 4]) / 2 : pixels[i];
    assert_result(renderer, renderer->result);
    lobecl_accumulator_destroy(sum);
}

/* Filters the pixels in `found` in place, in a buffer and then on the host. Only the first run is
 * given the albedo. */
static void compare_with_host(const Renderer *renderer, lobecl_layout layout, bool has_albedo)
{
    lobecl_filter *filter = renderer->filter;
    memcpy(expected, found, sizeof found);
    clEnqueueWriteBuffer(renderer->queue, renderer->result, CL_TRUE, 0, sizeof found, found, 0,
                         NULL, NULL);
    if (has_albedo)
        assert_ok(
            lobecl_filter_input_cl(filter, "albedo", renderer->result, TOP_LEFT + 16, &layout));
    assert_ok(lobecl_filter_input_cl(filter, "color", renderer->result, TOP_LEFT, &layout));
    assert_ok(lobecl_filter_output_cl(filter, "color", renderer->result, TOP_LEFT, &layout));
    assert_ok(lobecl_filter_run(filter));
    if (has_albedo)
        assert_ok(lobecl_filter_input(filter, "albedo", NULL, NULL));
    bind_color(filter, expected + TOP_LEFT / 4, expected + TOP_LEFT / 4, layout);
    assert_ok(lobecl_filter_run(filter));
    assert_result(renderer, renderer->result);
}

/* First a black shadow, and then smoke beside an opaque wall. */
static void noisy_alpha_is_filtered_as_on_the_host(void **state)
{
    lobecl_layout rgba = STRIDED;
    rgba.channels = 4;
    for (int is_smoke = 0; is_smoke < 2; is_smoke++) {
        for (int i = 0; i < COUNT; i++) {
            const float smoke = i < COUNT / 2 ? 10 * pixels[i - i % FLOATS + 3] : 1;
            found[i] = is_smoke ? smoke : i % FLOATS < 3 && i < COUNT / 2 ? 0 : pixels[i];
        }
        const int alpha = (10 * WIDTH + 10) * FLOATS + 3;
        const float before = found[alpha];
        compare_with_host(*state, rgba, false);
        assert_float_not_equal(expected[alpha], before, 1e-4);
    }
}

/* The albedo's squares are those of the colour, upside down. */
static void a_wrong_guide_in_a_buffer_is_set_aside(void **state)
{
    for (int i = 0; i < COUNT; i++) {
        const int x = i / FLOATS % WIDTH, y = i / FLOATS / WIDTH, is_color = i % FLOATS < 3;
        const int row = ((is_color ? y : HEIGHT - 1 - y) + x / 11 * 3) / 13;
        const float square =
            0.1F + 0.8F * pixels[(row * WIDTH + (x + 5 * row) / 11) * (long)FLOATS];
        found[i] = is_color ? square * (0.5F + pixels[i]) : square;
    }
    compare_with_host(*state, STRIDED, true);
}

static void wrong_buffers_and_queues_are_refused(void **state)
{
    const Renderer *renderer = *state;
    static const size_t OFFSETS[] = {0, TOP_LEFT + 20, SIZE_MAX - 3};
    for (size_t i = 0; i < sizeof OFFSETS / sizeof *OFFSETS; i++)
        assert_fails(lobecl_filter_input_cl(renderer->filter, "color", renderer->frame, OFFSETS[i],
                                            &STRIDED),
                     LOBECL_ERROR_ARGUMENT, "outside its buffer");
    assert_fails(
        lobecl_filter_input_cl(renderer->filter, "color", renderer->frame, TOP_LEFT + 1, &STRIDED),
        LOBECL_ERROR_ARGUMENT, "whole samples");
    assert_fails(lobecl_filter_run(renderer->filter), LOBECL_ERROR_MISSING_INPUT, "no input");

    cl_context other = clCreateContext(NULL, 1, &renderer->device, NULL, NULL, NULL);
    cl_mem foreign = clCreateBuffer(other, 0, sizeof pixels, NULL, NULL);
    cl_mem fixed = clCreateBuffer(renderer->context, CL_MEM_READ_ONLY, sizeof pixels, NULL, NULL);
    cl_command_queue unordered =
        clCreateCommandQueue(other, renderer->device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    lobecl_context *context;
    assert_fails(lobecl_filter_input_cl(renderer->filter, "color", foreign, TOP_LEFT, &STRIDED),
                 LOBECL_ERROR_ARGUMENT, "a buffer of the context");
    assert_fails(lobecl_filter_output_cl(renderer->filter, "color", fixed, TOP_LEFT, &STRIDED),
                 LOBECL_ERROR_ARGUMENT, "may not write");
    assert_fails(lobecl_context_from_cl(unordered, NULL, NULL, &context), LOBECL_ERROR_ARGUMENT,
                 "in order");
    clReleaseCommandQueue(unordered);
    clReleaseMemObject(fixed);
    clReleaseMemObject(foreign);
    clReleaseContext(other);
}

typedef struct Watch {
    double share, limit;
    int calls;
} Watch;

static int watch_progress(void *user, double share)
{
    Watch *watch = user;
    assert_true(share >= watch->share && share <= 1);
    watch->share = share;
    watch->calls++;
    return share > watch->limit;
}

static void progress_rises_to_1_and_can_cancel(void **state)
{
    lobecl_filter *filter = ((const Renderer *)*state)->filter;
    for (int is_tiled = 0; is_tiled < 2; is_tiled++) {
        Watch watch = {.limit = 1};
        assert_ok(lobecl_filter_set(filter, "max-memory", is_tiled ? "2 MiB" : "1g"));
        assert_ok(lobecl_filter_set_progress(filter, watch_progress, &watch));
        run_on_host(filter);
        assert_true(watch.share > 0.999 && watch.calls >= 8 * (1 + is_tiled));

        watch = (Watch){.limit = 0.6};
        memcpy(found, pixels, sizeof pixels);
        bind_color(filter, found + TOP_LEFT / 4, found + TOP_LEFT / 4, STRIDED);
        assert_fails(lobecl_filter_run(filter), LOBECL_ERROR_CANCELLED, "cancelled");
        assert_true(watch.share < 0.75);
        assert_memory_equal(found, pixels, sizeof pixels);
        assert_ok(lobecl_filter_set_progress(filter, NULL, NULL));
        assert_ok(lobecl_filter_run(filter));
        assert_memory_equal(found, expected, sizeof pixels);
    }
}

static void an_upsampler_reports_progress_and_can_be_cancelled(void **state)
{
    const lobecl_layout small = lobecl_packed_layout(WIDTH / 2, HEIGHT / 2, 3);
    lobecl_upsampler *upsampler;
    assert_ok(lobecl_upsampler_create(((const Renderer *)*state)->ours, "geometry", &upsampler));
    assert_ok(lobecl_upsampler_set(upsampler, "quality", "fast"));
    assert_ok(lobecl_upsampler_input(upsampler, "color", pixels, &small));
    assert_ok(lobecl_upsampler_output(upsampler, "color", found + TOP_LEFT / 4, &STRIDED));
    Watch watch = {.limit = 0.6};
    assert_ok(lobecl_upsampler_set_progress(upsampler, watch_progress, &watch));
    assert_fails(lobecl_upsampler_run(upsampler), LOBECL_ERROR_CANCELLED, "cancelled");
    assert_null(lobecl_upsampler_last_run(upsampler));
    watch = (Watch){.limit = 1};
    assert_ok(lobecl_upsampler_run(upsampler));
    assert_true(watch.share == 1 && watch.calls > 8);
    lobecl_upsampler_destroy(upsampler);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(buffers_give_what_host_memory_does, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_wrong_guide_in_a_buffer_is_set_aside, set_up, tear_down),
        cmocka_unit_test_setup_teardown(noisy_alpha_is_filtered_as_on_the_host, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_layer_in_a_buffer_is_filtered_as_on_the_host, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(an_upsampler_takes_buffers, set_up, tear_down),
        cmocka_unit_test_setup_teardown(an_accumulator_takes_buffers, set_up, tear_down),
        cmocka_unit_test_setup_teardown(an_upsampler_reports_progress_and_can_be_cancelled, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(wrong_buffers_and_queues_are_refused, set_up, tear_down),
        cmocka_unit_test_setup_teardown(progress_rises_to_1_and_can_cancel, set_up, tear_down)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
