/* The library on mock devices: failures in mid-use, and frames too large to really filter. */
#include "fixture.h"

#include <lobecl/lobecl_subframes.h>
#include <lobecl/lobecl_upsample.h>
#include <stdlib.h>
#include <string.h>

static Fixture *start_with(void **state, const char *devices)
{
    setenv("MOCK_DEVICES", devices, 1);
    fixture_set_up(state);
    return *state;
}

static void filters_follow_their_context_to_the_next_device(void **state)
{
    Fixture *fixture = start_with(state, "gpu,cpu");
    float pixels[3] = {1, 1, 1};
    lobecl_filter *second;
    assert_ok(lobecl_filter_create(fixture->context, NULL, &second));
    bind_color(fixture->filter, pixels, pixels, lobecl_packed_layout(1, 1, 3));
    bind_color(second, pixels, pixels, lobecl_packed_layout(1, 1, 3));
    assert_ok(lobecl_filter_run(fixture->filter));
    assert_ok(lobecl_filter_run(second));
    assert_string_equal(lobecl_context_device(fixture->context)->name, "Mock 0");

    setenv("MOCK_DEVICES", "gpu+no-run,cpu", 1);
    assert_ok(lobecl_filter_run(fixture->filter));
    assert_ok(lobecl_filter_run(second));
    assert_string_equal(lobecl_context_device(fixture->context)->name, "Mock 1");
    assert_int_equal(count_warnings(fixture, "Mock 0 failed"), 1);
    lobecl_filter_destroy(second);
}

static void a_failure_spares_the_output_and_can_be_retried(void **state)
{
    Fixture *fixture = start_with(state, "gpu+no-run");
    float pixel = 7;
    bind_color(fixture->filter, &pixel, &pixel, lobecl_packed_layout(1, 1, 1));
    assert_fails(lobecl_filter_run(fixture->filter), LOBECL_ERROR_DEVICE, "Mock 0 failed");
    assert_true(pixel == 7);
    assert_null(lobecl_filter_last_run(fixture->filter));

    setenv("MOCK_DEVICES", "gpu", 1);
    assert_ok(lobecl_filter_run(fixture->filter));
    assert_true(pixel == 0);
}

static void a_started_run_moves_to_the_next_device(void **state)
{
    static const char *const MACHINES[] = {"gpu+no-launch,cpu", "gpu+no-run,cpu",
                                           "gpu+no-download,cpu"};
    for (int i = 0; i < 3; i++) {
        if (i)
            fixture_tear_down(state);
        Fixture *fixture = start_with(state, MACHINES[i]);
        float pixel = 7;
        bind_color(fixture->filter, &pixel, &pixel, lobecl_packed_layout(1, 1, 1));
        assert_ok(lobecl_filter_start(fixture->filter));
        assert_ok(lobecl_filter_finish(fixture->filter));
        assert_true(pixel == 0);
        assert_int_equal(count_warnings(fixture, "Mock 0 failed"), 1);
    }
}

static void pinning_passes_over_a_device_that_does_not_open(void **state)
{
    Fixture *fixture = start_with(state, "gpu+no-open,cpu+no-allocate");
    void *memory;
    assert_fails(lobecl_context_allocate_pinned(fixture->context, 64, &memory), LOBECL_ERROR_MEMORY,
                 "cannot pin 64 bytes");
    assert_string_equal(lobecl_context_device(fixture->context)->name, "Mock 1");
}

static void a_driver_without_a_clock_has_no_limits(void **state)
{
    double operations, bytes;
    assert_fails(
        lobecl_context_measure_limits(start_with(state, "gpu")->context, &operations, &bytes),
        LOBECL_ERROR_DEVICE, "does not time its kernels");
}

/* A delay while the clock is measured can only shorten the times. */
static void a_clock_in_ticks_is_read_in_milliseconds(void **state)
{
    Fixture *fixture = start_with(state, "gpu+ticks");
    assert_ok(lobecl_context_set_tuning(fixture->context, "times_steps=1"));
    float pixel = 7;
    bind_color(fixture->filter, &pixel, &pixel, lobecl_packed_layout(1, 1, 1));
    assert_ok(lobecl_filter_run(fixture->filter));
    const double ms = lobecl_filter_step_at(fixture->filter, 0)->device_ms;
    assert_true(ms > 2 * 3.0 / 125 && ms < 1.001);
}

static void a_chosen_schedule_times_its_steps(void **state)
{
    Fixture *fixture = start_with(state, "gpu+ticks");
    float pixel = 7;
    bind_color(fixture->filter, &pixel, &pixel, lobecl_packed_layout(1, 1, 1));
    assert_ok(lobecl_filter_run(fixture->filter));
    assert_true(lobecl_filter_step_at(fixture->filter, 0)->device_ms == 0);
    assert_ok(lobecl_filter_set(fixture->filter, "schedule", "direct"));
    assert_ok(lobecl_filter_run(fixture->filter));
    assert_true(lobecl_filter_step_at(fixture->filter, 0)->device_ms > 0);
}

static void a_chosen_tuning_is_not_replaced_by_the_plain_kernels(void **state)
{
    Fixture *fixture = start_with(state, "gpu+no-local");
    float pixel = 7;
    bind_color(fixture->filter, &pixel, &pixel, lobecl_packed_layout(1, 1, 1));
    assert_ok(lobecl_filter_run(fixture->filter));
    assert_ok(lobecl_filter_run(fixture->filter));
    assert_int_equal(count_warnings(fixture, "trying the plain kernels"), 1);
    assert_ok(lobecl_context_set_tuning(fixture->context, "rows=1"));
    assert_fails(lobecl_filter_run(fixture->filter), LOBECL_ERROR_DEVICE, "does not build");
}

static void a_started_run_takes_smaller_tiles(void **state)
{
    enum { SIDE = 1536, LAST = SIDE * SIDE - 1 };
    static float pixels[SIDE * SIDE];
    Fixture *fixture = start_with(state, "gpu+lazy+free=150");
    pixels[0] = pixels[LAST] = 7;
    bind_color(fixture->filter, pixels, pixels, lobecl_packed_layout(SIDE, SIDE, 1));
    assert_ok(lobecl_filter_start(fixture->filter));
    assert_ok(lobecl_filter_finish(fixture->filter));
    assert_true(pixels[0] == 0 && pixels[LAST] == 0);
    assert_int_equal(count_warnings(fixture, "trying smaller tiles"), 1);
    assert_in_range(lobecl_filter_last_run(fixture->filter)->peak_bytes, 50 << 20, 150 << 20);
}

enum { LARGE = 1536 };
static float large[LARGE * LARGE * 3];

static void upsampling_takes_smaller_tiles_and_then_the_next_device(void **state)
{
    Fixture *fixture = start_with(state, "gpu+free=100,cpu");
    const lobecl_layout small = lobecl_packed_layout(LARGE / 2, LARGE / 2, 1),
                        full = lobecl_packed_layout(LARGE, LARGE, 1);
    lobecl_upsampler *upsampler;
    assert_ok(lobecl_upsampler_create(fixture->context, "geometry", &upsampler));
    assert_ok(lobecl_upsampler_set(upsampler, "denoise", "off"));
    assert_ok(lobecl_upsampler_input(upsampler, "color", large + (size_t)LARGE * LARGE, &small));
    assert_ok(lobecl_upsampler_output(upsampler, "color", large, &full));
    assert_ok(lobecl_upsampler_run(upsampler));
    assert_int_equal(count_warnings(fixture, "trying smaller tiles"), 1);
    assert_string_equal(lobecl_context_device(fixture->context)->name, "Mock 0");

    setenv("MOCK_DEVICES", "gpu+no-run,cpu", 1);
    assert_ok(lobecl_upsampler_start(upsampler));
    assert_ok(lobecl_upsampler_finish(upsampler));
    assert_string_equal(lobecl_context_device(fixture->context)->name, "Mock 1");
    lobecl_upsampler_destroy(upsampler);
}

static void sums_move_to_the_host_and_then_outlast_their_device(void **state)
{
    Fixture *fixture = start_with(state, "gpu+free=100,cpu");
    const lobecl_layout layout = lobecl_packed_layout(LARGE, LARGE, 3);
    const lobecl_sampling sampling = lobecl_usual_sampling(2);
    lobecl_accumulator *sum;
    assert_ok(lobecl_accumulator_create(fixture->context, &sampling, &sum));
    assert_ok(lobecl_accumulator_input(sum, "color", large, &layout));
    assert_ok(lobecl_accumulator_input(sum, "albedo", large, &layout));
    assert_ok(lobecl_accumulator_add(sum, 0));
    assert_int_equal(count_warnings(fixture, "trying smaller tiles"), 1);
    assert_string_equal(lobecl_context_device(fixture->context)->name, "Mock 0");

    setenv("MOCK_DEVICES", "gpu+no-run,cpu", 1);
    assert_ok(lobecl_accumulator_add(sum, 1));
    assert_string_equal(lobecl_context_device(fixture->context)->name, "Mock 1");
    lobecl_accumulator_destroy(sum);
}

static void an_accumulator_keeps_its_sums_if_no_kernel_ran(void **state)
{
    Fixture *fixture = start_with(state, "gpu");
    const lobecl_layout layout = lobecl_packed_layout(8, 8, 3);
    const lobecl_sampling sampling = lobecl_usual_sampling(2);
    lobecl_accumulator *sum;
    assert_ok(lobecl_accumulator_create(fixture->context, &sampling, &sum));
    assert_ok(lobecl_accumulator_input(sum, "color", large, &layout));
    assert_ok(lobecl_accumulator_add(sum, 0));
    setenv("MOCK_DEVICES", "gpu+no-kernel", 1);
    assert_int_equal(lobecl_accumulator_read(sum, "color", large, &layout), LOBECL_ERROR_DEVICE);
    setenv("MOCK_DEVICES", "gpu", 1);
    assert_ok(lobecl_accumulator_read(sum, "color", large, &layout));
    lobecl_accumulator_destroy(sum);
}

static void neighbouring_frames_move_to_the_host_when_memory_runs_out(void **state)
{
    enum { SIDE = 700 };
    Fixture *fixture = start_with(state, "gpu+free=140");
    lobecl_filter *filter = fixture_use(fixture, "geometry");
    bind_color(filter, large, large, lobecl_packed_layout(SIDE, SIDE, 3));
    for (int32_t number = 0; number < 6; number++)
        assert_ok(lobecl_filter_run_frame(filter, number));
    assert_int_equal(count_warnings(fixture, "trying smaller tiles"), 1);
    assert_int_equal(count_warnings(fixture, "were lost"), 0);
}

/* A commit reads no pixels, so one will do for any size. */
static lobecl_status commit_size(lobecl_filter *filter, uint32_t width, uint32_t height)
{
    static float pixel[4];
    const lobecl_layout layout = lobecl_packed_layout(width, height, 4);
    const lobecl_camera camera = {.struct_size = sizeof camera, .fov_x = 40};
    bind_color(filter, pixel, pixel, layout);
    for (const char *const *role = GUIDE_ROLES; *role; role++)
        assert_ok(lobecl_filter_input(filter, *role, pixel, &layout));
    assert_ok(lobecl_filter_set_camera(filter, &camera));
    return lobecl_filter_commit(filter);
}

static void frames_past_the_memory_of_a_device_commit_in_tiles(void **state)
{
    Fixture *fixture = start_with(state, "gpu+small");
    for (size_t i = 0; lobecl_filter_at(i); i++) {
        lobecl_filter *filter = fixture_use(fixture, lobecl_filter_at(i)->name);
        assert_ok(commit_size(filter, 16384, 16384));
        assert_ok(commit_size(filter, 65536, 4096));
        assert_ok(commit_size(filter, 4097, 65520));
    }
}

static void the_largest_frames_commit_where_there_is_room(void **state)
{
    Fixture *fixture = start_with(state, "gpu");
    for (size_t i = 0; lobecl_filter_at(i); i++) {
        lobecl_filter *filter = fixture_use(fixture, lobecl_filter_at(i)->name);
        assert_ok(commit_size(filter, 16384, 16384));
        assert_ok(commit_size(filter, LOBECL_MAX_SIDE, 1));
        assert_ok(commit_size(filter, 1, LOBECL_MAX_SIDE));
    }
}

static void every_radius_fits_the_longest_plan(void **state)
{
    Fixture *fixture = start_with(state, "gpu");
    lobecl_filter *filter = fixture_use(fixture, "lobe");
    assert_ok(lobecl_filter_set(filter, "fireflies", "spread"));
    assert_ok(lobecl_filter_set(filter, "lobe", "asg"));
    int radius = 1;
    for (; lobecl_filter_set_number(filter, "radius", radius) == LOBECL_OK; radius++)
        assert_ok(commit_size(filter, 9, 9));
    assert_true(radius > 32);
}

int main(void)
{
    setenv("LOBECL_CACHE_DIR", "", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(filters_follow_their_context_to_the_next_device,
                                  fixture_tear_down),
        cmocka_unit_test_teardown(a_failure_spares_the_output_and_can_be_retried,
                                  fixture_tear_down),
        cmocka_unit_test_teardown(a_started_run_moves_to_the_next_device, fixture_tear_down),
        cmocka_unit_test_teardown(pinning_passes_over_a_device_that_does_not_open,
                                  fixture_tear_down),
        cmocka_unit_test_teardown(a_driver_without_a_clock_has_no_limits, fixture_tear_down),
        cmocka_unit_test_teardown(a_chosen_schedule_times_its_steps, fixture_tear_down),
        cmocka_unit_test_teardown(a_clock_in_ticks_is_read_in_milliseconds, fixture_tear_down),
        cmocka_unit_test_teardown(a_chosen_tuning_is_not_replaced_by_the_plain_kernels,
                                  fixture_tear_down),
        cmocka_unit_test_teardown(a_started_run_takes_smaller_tiles, fixture_tear_down),
        cmocka_unit_test_teardown(upsampling_takes_smaller_tiles_and_then_the_next_device,
                                  fixture_tear_down),
        cmocka_unit_test_teardown(sums_move_to_the_host_and_then_outlast_their_device,
                                  fixture_tear_down),
        cmocka_unit_test_teardown(neighbouring_frames_move_to_the_host_when_memory_runs_out,
                                  fixture_tear_down),
        cmocka_unit_test_teardown(an_accumulator_keeps_its_sums_if_no_kernel_ran,
                                  fixture_tear_down),
        cmocka_unit_test_teardown(frames_past_the_memory_of_a_device_commit_in_tiles,
                                  fixture_tear_down),
        cmocka_unit_test_teardown(the_largest_frames_commit_where_there_is_room, fixture_tear_down),
        cmocka_unit_test_teardown(every_radius_fits_the_longest_plan, fixture_tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
