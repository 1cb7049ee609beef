/* One filter over several frames: whatever it did before, it gives what a new filter would. */
#include "fixture.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { WIDTH = 37, HEIGHT = 21, PIXELS = WIDTH * HEIGHT, FLOATS = 3 * PIXELS };

typedef struct Frame {
    uint32_t width, height;
    float color[FLOATS], albedo[FLOATS], normal[FLOATS], roughness[FLOATS], result[FLOATS];
    bool has_albedo;
    const char *fireflies;
} Frame;

static Frame make_frame(uint32_t width, uint32_t height, uint32_t seed)
{
    Frame frame = {.width = width, .height = height, .has_albedo = true, .fireflies = "off"};
    for (int i = 0; i < FLOATS; i++) {
        seed = seed * 1664525 + 1013904223;
        frame.albedo[i] = i / 12 % 2 ? 0.8F : 0.3F;
        frame.color[i] = frame.albedo[i] * (float)(seed >> 8) * 0x1p-24F;
        frame.normal[i] = i % 3 == 2;
        frame.roughness[i] = 0.5F;
    }
    return frame;
}

static void bind_frame(lobecl_filter *filter, Frame *frame)
{
    const lobecl_layout layout = lobecl_packed_layout(frame->width, frame->height, 3);
    const lobecl_camera camera = {.struct_size = sizeof camera, .fov_x = 40};
    const float *albedo = frame->has_albedo ? frame->albedo : NULL;
    bind_color(filter, frame->color, frame->result, layout);
    assert_ok(lobecl_filter_input(filter, "albedo", albedo, &layout));
    assert_ok(lobecl_filter_input(filter, "normal", frame->normal, &layout));
    assert_ok(lobecl_filter_input(filter, "roughness", frame->roughness, &layout));
    assert_ok(lobecl_filter_set_camera(filter, &camera));
    assert_ok(lobecl_filter_set(filter, "fireflies", frame->fireflies));
}

static void run_anew(const Fixture *fixture, const char *name, Frame *frame)
{
    lobecl_filter *filter;
    assert_ok(lobecl_filter_create(fixture->context, name, &filter));
    bind_frame(filter, frame);
    assert_ok(lobecl_filter_run(filter));
    lobecl_filter_destroy(filter);
    assert_true(frame->result[0] > 0);
}

static void filters_that_take_turns_on_pinned_memory(void **state)
{
    Fixture *fixture = *state;
    lobecl_filter *filters[2] = {fixture_use(fixture, "geometry")};
    assert_ok(lobecl_filter_create(fixture->context, "geometry", &filters[1]));
    Frame *frames;
    assert_ok(
        lobecl_context_allocate_pinned(fixture->context, 2 * sizeof *frames, (void **)&frames));
    for (uint32_t number = 0; number < 6; number++) {
        const uint32_t turn = number % 2;
        if (number >= 2) {
            assert_ok(lobecl_filter_finish(filters[turn]));
            Frame expected = make_frame(WIDTH - (number - 2), HEIGHT, number - 2);
            run_anew(fixture, "geometry", &expected);
            assert_memory_equal(frames[turn].result, expected.result, sizeof expected.result);
        }
        frames[turn] = make_frame(WIDTH - number, HEIGHT, number);
        bind_frame(filters[turn], &frames[turn]);
        assert_ok(lobecl_filter_start(filters[turn]));
    }
    /* Both are under way, and the context is left to free the memory. */
    lobecl_filter_destroy(filters[1]);
}

static void a_started_filter_is_left_alone(void **state)
{
    lobecl_filter *filter = fixture_use(*state, "geometry");
    Frame frame = make_frame(WIDTH, HEIGHT, 1);
    bind_frame(filter, &frame);
    assert_fails(lobecl_filter_finish(filter), LOBECL_ERROR_ARGUMENT, "start");
    assert_ok(lobecl_filter_start(filter));
    assert_fails(lobecl_filter_start(filter), LOBECL_ERROR_ARGUMENT, "finish it");
    assert_fails(lobecl_filter_run(filter), LOBECL_ERROR_ARGUMENT, "finish it");
    assert_fails(lobecl_filter_set(filter, "radius", "3"), LOBECL_ERROR_ARGUMENT, "finish it");
    assert_fails(lobecl_filter_input(filter, "albedo", NULL, NULL), LOBECL_ERROR_ARGUMENT,
                 "finish it");
    assert_ok(lobecl_filter_finish(filter));
    assert_true(frame.result[0] > 0);
}

static void a_refused_tuning_leaves_the_earlier_one(void **state)
{
    lobecl_context *context = ((Fixture *)*state)->context;
    assert_ok(lobecl_context_set_tuning(context, "turns=2 blend.span=3"));
    const char *const wrong[] = {"lanes=3", "speed=1", "rows=9",       "blend.",
                                 "rows=",   "tiled=",  "span=2turns=2"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        assert_fails(lobecl_context_set_tuning(context, wrong[i]), LOBECL_ERROR_ARGUMENT, wrong[i]);
    assert_fails(lobecl_context_set_tuning(context, "rows=9 span=2"), LOBECL_ERROR_ARGUMENT,
                 "'rows=9': expected 1 to 8");
    assert_string_equal(lobecl_context_tuning(context), "turns=2 blend.span=3");
}

static void rebinding_and_resizing(void **state)
{
    /* Among them, sizes whose buffers are equally large. */
    const uint32_t sizes[][2] = {{WIDTH, HEIGHT}, {WIDTH, HEIGHT}, {HEIGHT, WIDTH},
                                 {1, 1},          {30, 20},        {20, 20},
                                 {20, 30},        {WIDTH, HEIGHT}};
    for (size_t f = 0; lobecl_filter_at(f); f++) {
        lobecl_filter *filter = fixture_use(*state, lobecl_filter_at(f)->name);
        for (uint32_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
            Frame frame = make_frame(sizes[i][0], sizes[i][1], i);
            frame.has_albedo = i % 3 != 1;
            frame.fireflies = i % 4 == 0 ? "spread" : "off";
            Frame expected = frame;
            run_anew(*state, lobecl_filter_at(f)->name, &expected);
            bind_frame(filter, &frame);
            assert_ok(lobecl_filter_run(filter));
            assert_memory_equal(frame.result, expected.result, sizeof frame.result);
        }
    }
}

static void bound_memory_is_read_at_each_run(void **state)
{
    const Fixture *fixture = *state;
    Frame frame = make_frame(WIDTH, HEIGHT, 1), next = make_frame(WIDTH, HEIGHT, 2);
    bind_frame(fixture->filter, &frame);
    assert_ok(lobecl_filter_commit(fixture->filter));
    assert_true(frame.result[0] == 0);
    assert_ok(lobecl_filter_run(fixture->filter));
    memcpy(frame.color, next.color, sizeof frame.color);
    /* A refused call changes nothing. */
    const lobecl_layout bad = lobecl_packed_layout(WIDTH, HEIGHT, 2);
    assert_int_not_equal(lobecl_filter_input(fixture->filter, "albedo", next.color, &bad), 0);
    assert_ok(lobecl_filter_run(fixture->filter));
    run_anew(fixture, NULL, &next);
    assert_memory_equal(frame.result, next.result, sizeof frame.result);
}

static int planar_bottom_up(int i)
{
    return i % 3 * PIXELS + (HEIGHT - 1 - i / 3 / WIDTH) * WIDTH + i / 3 % WIDTH;
}

static void strided_and_in_place(void **state)
{
    const Fixture *fixture = *state;
    Frame frame = make_frame(WIDTH, HEIGHT, 1);
    run_anew(fixture, NULL, &frame);
    float planes[FLOATS];
    for (int i = 0; i < FLOATS; i++)
        planes[planar_bottom_up(i)] = frame.color[i];
    lobecl_layout layout = lobecl_packed_layout(WIDTH, HEIGHT, 3);
    layout.pixel_stride = sizeof(float);
    layout.channel_stride = PIXELS * layout.pixel_stride;
    layout.row_stride = -WIDTH * layout.pixel_stride;
    bind_frame(fixture->filter, &frame);
    bind_color(fixture->filter, &planes[planar_bottom_up(0)], &planes[planar_bottom_up(0)], layout);
    assert_ok(lobecl_filter_run(fixture->filter));
    for (int i = 0; i < FLOATS; i++)
        assert_true(planes[planar_bottom_up(i)] == frame.result[i]);
}

static void reports_describe_the_latest_run(void **state)
{
    const Fixture *fixture = *state;
    lobecl_filter *filter = fixture->filter;
    Frame frame = make_frame(WIDTH, HEIGHT, 1);
    frame.has_albedo = false;
    frame.color[30] = frame.color[31] = frame.color[300] = NAN;
    bind_frame(filter, &frame);
    assert_null(lobecl_filter_step_at(filter, 0));
    assert_ok(lobecl_filter_run(filter));
    assert_int_equal(lobecl_filter_last_run(filter)->bad_pixels, 2);
    assert_true(lobecl_filter_last_run(filter)->peak_bytes > 2 * sizeof frame.color);
    assert_true(strlen(lobecl_filter_step_at(filter, 0)->name) > 0);
    assert_null(lobecl_filter_step_at(filter, SIZE_MAX));

    frame.color[30] = frame.color[31] = frame.color[300] = 0;
    assert_ok(lobecl_filter_run(filter));
    assert_int_equal(lobecl_filter_last_run(filter)->bad_pixels, 0);
    assert_int_equal(count_warnings(fixture, "2 pixels held NaN"), 1);
    assert_int_equal(count_warnings(fixture, "without albedo"), 1);
}

/* Nothing asserts while the streams are diverted, or its report would be lost. */
static void warnings_and_errors_are_never_printed(void **state)
{
    (void)state;
    FILE *capture = tmpfile();
    assert_non_null(capture);
    fflush(NULL);
    const int out = dup(STDOUT_FILENO), err = dup(STDERR_FILENO);
    dup2(fileno(capture), STDOUT_FILENO);
    dup2(fileno(capture), STDERR_FILENO);

    float pixels[2] = {NAN, 1};
    const lobecl_layout layout = lobecl_packed_layout(2, 1, 1);
    lobecl_context *context;
    lobecl_filter *filter;
    lobecl_context_create(NULL, NULL, NULL, &context);
    lobecl_filter_create(context, NULL, &filter);
    const lobecl_status unbound = lobecl_filter_run(filter);
    lobecl_filter_input(filter, "color", pixels, &layout);
    lobecl_filter_output(filter, "color", pixels, &layout);
    const lobecl_status bound = lobecl_filter_run(filter);
    lobecl_filter_destroy(filter);
    lobecl_context_destroy(context);

    fflush(NULL);
    dup2(out, STDOUT_FILENO);
    dup2(err, STDERR_FILENO);
    assert_int_equal(unbound, LOBECL_ERROR_MISSING_INPUT);
    assert_ok(bound);
    assert_int_equal(lseek(fileno(capture), 0, SEEK_END), 0);
    fclose(capture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(warnings_and_errors_are_never_printed),
        FIXTURE_TEST(filters_that_take_turns_on_pinned_memory),
        FIXTURE_TEST(a_started_filter_is_left_alone),
        FIXTURE_TEST(a_refused_tuning_leaves_the_earlier_one),
        FIXTURE_TEST(rebinding_and_resizing),
        FIXTURE_TEST(bound_memory_is_read_at_each_run),
        FIXTURE_TEST(strided_and_in_place),
        FIXTURE_TEST(reports_describe_the_latest_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
