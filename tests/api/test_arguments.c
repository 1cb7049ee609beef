/* Calls that are refused before any kernel is built. */
#include "fixture.h"

#include <lobecl/lobecl_io.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>

#define assert_refused(call, words) assert_fails(call, LOBECL_ERROR_ARGUMENT, words)

static float pixels[2 * 2 * 4];

static lobecl_status input(const Fixture *fixture, const char *role, lobecl_layout layout)
{
    return lobecl_filter_input(fixture->filter, role, pixels, &layout);
}

static lobecl_status output(const Fixture *fixture, const char *role, lobecl_layout layout)
{
    return lobecl_filter_output(fixture->filter, role, pixels, &layout);
}

static lobecl_layout square(uint32_t channels)
{
    return lobecl_packed_layout(2, 2, channels);
}

static void null_handles(void **state)
{
    const Fixture *fixture = *state;
    const lobecl_layout layout = square(3);
    lobecl_filter *filter = fixture->filter;
    assert_refused(lobecl_context_create(NULL, NULL, NULL, NULL), "context");
    assert_refused(lobecl_filter_create(fixture->context, NULL, NULL), "NULL");
    assert_refused(lobecl_filter_create(NULL, NULL, &filter), "context is NULL");
    assert_null(filter);
    assert_refused(lobecl_filter_set(NULL, "fireflies", "off"), "NULL");
    assert_refused(lobecl_filter_set_number(NULL, "firefly-threshold", 1), "NULL");
    assert_refused(lobecl_filter_set_camera(NULL, NULL), "NULL");
    assert_refused(lobecl_filter_input(NULL, "color", pixels, &layout), "NULL");
    assert_refused(lobecl_filter_output(NULL, "color", pixels, &layout), "NULL");
    assert_refused(lobecl_filter_commit(NULL), "NULL");
    assert_refused(lobecl_filter_run(NULL), "NULL");
    assert_refused(lobecl_filter_start(NULL), "lobecl_filter_start: filter is NULL");
    assert_null(lobecl_context_device(NULL));
    assert_null(lobecl_context_device_at(NULL, 0));
    assert_null(lobecl_filter_last_run(NULL));
    assert_null(lobecl_filter_step_at(NULL, 0));
    lobecl_filter_destroy(NULL);
    lobecl_context_destroy(NULL);
}

static void unknown_names(void **state)
{
    const Fixture *fixture = *state;
    lobecl_context *context = fixture->context;
    lobecl_filter *filter;
    assert_refused(lobecl_context_create("fastest", NULL, NULL, &context), "'fastest'");
    assert_null(context);
    for (size_t i = 0; lobecl_filter_at(i); i++)
        assert_refused(lobecl_filter_create(fixture->context, "blur", &filter),
                       lobecl_filter_at(i)->name);
    assert_string_equal(lobecl_role_at(0), "color");
    for (size_t i = 0; lobecl_role_at(i); i++)
        assert_ok(lobecl_filter_input(fixture->filter, lobecl_role_at(i), NULL, NULL));
    assert_refused(input(fixture, "colour", square(3)), "'colour'");
    assert_refused(input(fixture, "two\nlines", square(3)), "'two lines'");
    assert_refused(input(fixture, NULL, square(3)), "role");
    assert_refused(output(fixture, "albedo", square(3)), "'albedo'");
    assert_refused(output(fixture, NULL, square(3)), "role");
}

static void bad_layouts(void **state)
{
    const Fixture *fixture = *state;
    const uint32_t size = sizeof(lobecl_layout);
    const struct {
        lobecl_layout layout;
        const char *words;
    } cases[] = {
        {{size - 1, LOBECL_FLOAT32, 2, 2, 3, 0, 0, 0, 0}, "struct_size"},
        {{size, 2, 2, 2, 3, 0, 0, 0, 0}, "sample type 2"},
        {{size, LOBECL_FLOAT32, 2, 2, 3, 1, 0, 0, 0}, "flags 1"},
        {{size, LOBECL_FLOAT32, 0, 2, 3, 0, 0, 0, 0}, "0x2"},
        {{size, LOBECL_FLOAT32, 2, 2, 3, 0, INT64_MIN, 0, 0}, "stride"},
        {{size, LOBECL_FLOAT32, 2, 2, 3, 0, 0, INT64_MAX, 0}, "stride"},
        {{size, LOBECL_FLOAT32, 2, 2, 3, 0, 0, 0, INT64_MAX}, "stride"},
        {{size, LOBECL_FLOAT32, 2, 4096, 3, 0, 0, INT64_MAX / 4096, 0}, "stride"},
        {square(0), "0 channels"},
        {square(2), "2 channels"},
        {square(5), "5 channels"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_refused(input(fixture, "color", cases[i].layout), cases[i].words);
        assert_refused(output(fixture, "color", cases[i].layout), cases[i].words);
    }
    assert_refused(lobecl_filter_input(fixture->filter, "color", pixels, NULL), "layout");
    assert_refused(input(fixture, "normal", square(1)), "normal: has 1 channel,");
    /* Strides in samples, where bytes are wanted. */
    const lobecl_layout overlapping = {size, LOBECL_FLOAT32, 2, 2, 3, 0, 0, 0, 6};
    assert_ok(input(fixture, "color", overlapping));
    assert_refused(output(fixture, "color", overlapping), "overlap");
    assert_refused(output(fixture, "weight", square(3)), "weight: has 3 channels");
}

static void sizes_past_the_limits_are_refused_when_bound(void **state)
{
    const uint32_t sizes[][2] = {{16385, 16384}, {65537, 1},     {1, 65537},
                                 {65536, 65536}, {1U << 31, 2U}, {UINT32_MAX, UINT32_MAX}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        const lobecl_layout layout = lobecl_packed_layout(sizes[i][0], sizes[i][1], 4);
        assert_fails(input(*state, "color", layout), LOBECL_ERROR_LIMIT, "past the limit");
        assert_fails(output(*state, "color", layout), LOBECL_ERROR_LIMIT, "past the limit");
    }
    assert_ok(input(*state, "color", lobecl_packed_layout(16384, 16384, 4)));
}

static void bindings_must_be_complete_and_agree(void **state)
{
    const Fixture *fixture = *state;
    lobecl_filter *filter = fixture->filter;
    assert_fails(lobecl_filter_commit(filter), LOBECL_ERROR_MISSING_INPUT, "no input");
    assert_ok(input(fixture, "color", square(3)));
    assert_fails(lobecl_filter_run(filter), LOBECL_ERROR_MISSING_INPUT, "no output");
    assert_ok(output(fixture, "color", square(1)));
    assert_refused(lobecl_filter_run(filter), "one channel");
    assert_ok(output(fixture, "color", lobecl_packed_layout(2, 1, 3)));
    assert_refused(lobecl_filter_run(filter), "the output is 2x1");
    assert_ok(output(fixture, "color", square(3)));
    for (const char *const *role = GUIDE_ROLES; *role; role++) {
        assert_ok(input(fixture, *role, lobecl_packed_layout(1, 2, 3)));
        assert_refused(lobecl_filter_run(filter), *role);
        assert_ok(lobecl_filter_input(filter, *role, NULL, NULL));
    }
    assert_ok(output(fixture, "weight", lobecl_packed_layout(1, 1, 1)));
    assert_refused(lobecl_filter_run(filter), "the weight map is 1x1");
    assert_null(lobecl_filter_last_run(filter));
}

static void bad_cameras(void **state)
{
    lobecl_filter *filter = ((Fixture *)*state)->filter;
    const uint32_t size = sizeof(lobecl_camera);
    const uint32_t first_size = offsetof(lobecl_camera, shift_x); /* as in 0.1.0 */
    const lobecl_camera cameras[] = {
        {first_size - 1, .fov_x = 40},
        {size, .flags = 1, .fov_x = 40},
        {size, .fov_x = 0},
        {size, .fov_x = 180},
        {size, .fov_x = 40, .fov_y = -1},
        {size, .fov_x = NAN, .fov_y = 40},
        {size, .fov_x = 40, .camera_to_world = {INFINITY}},
        {size, .fov_x = 40, .shift_y = NAN},
    };
    for (size_t i = 0; i < sizeof cameras / sizeof *cameras; i++)
        assert_refused(lobecl_filter_set_camera(filter, &cameras[i]), "camera: ");
    assert_ok(lobecl_filter_set_camera(filter, &(lobecl_camera){size, .fov_y = 40}));
    assert_ok(lobecl_filter_set_camera(filter,
                                       &(lobecl_camera){first_size, .fov_y = 40, .shift_x = NAN}));
}

static void one_bad_file_stops_all(void **state)
{
    (void)state;
    const lobecl_layout layout = square(3);
    const lobecl_image_file files[] = {{"first.pfm", pixels, &layout, NULL, 1},
                                       {"no/second.pfm", pixels, &layout, NULL, 1}};
    assert_fails(lobecl_image_write_all(files, 2), LOBECL_ERROR_FILE, "no/second.pfm");
    assert_int_not_equal(remove("first.pfm"), 0);
    assert_refused(lobecl_image_write_all(NULL, 1), "no file");
    assert_refused(lobecl_image_write_all(files, 0), "no file");
}

static void *fail_elsewhere(void *status)
{
    *(lobecl_status *)status = lobecl_filter_run(NULL);
    return NULL;
}

static void each_thread_has_its_own_error(void **state)
{
    const lobecl_status here = input(*state, "here", square(3));
    lobecl_status there = LOBECL_OK;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, fail_elsewhere, &there), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_int_equal(there, LOBECL_ERROR_ARGUMENT);
    assert_refused(here, "'here'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(null_handles),
        FIXTURE_TEST(unknown_names),
        FIXTURE_TEST(bad_layouts),
        FIXTURE_TEST(sizes_past_the_limits_are_refused_when_bound),
        FIXTURE_TEST(bindings_must_be_complete_and_agree),
        FIXTURE_TEST(bad_cameras),
        cmocka_unit_test(one_bad_file_stops_all),
        FIXTURE_TEST(each_thread_has_its_own_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
