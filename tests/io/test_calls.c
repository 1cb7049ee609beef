/* The parts of lobecl_io.h that the probe cannot reach: layouts, lifetimes and bad arguments. */
#include <lobecl/lobecl_io.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

static const float GREY[4] = {1, 2, 3, 4};

static void assert_fails(lobecl_status status, lobecl_status expected, const char *words)
{
    assert_int_equal(status, expected);
    assert_non_null(strstr(lobecl_last_error(), words));
}

static void writes_strided_halves(void **state)
{
    (void)state;
    /* Planes of 1x2 pixels, bottom row first: 1 and 2, 3 and 4, 5 and 6. */
    const uint16_t halves[] = {0x3c00, 0x4000, 0x4200, 0x4400, 0x4500, 0x4600};
    const float expected[] = {2, 4, 6, 1, 3, 5};
    const lobecl_layout strided = {sizeof strided, LOBECL_FLOAT16, 1, 2, 3, 0, 4, 2, -2};
    assert_int_equal(lobecl_image_write("strided.exr", halves + 1, &strided, NULL, 1), LOBECL_OK);

    lobecl_frame *frame;
    const float *data;
    lobecl_layout layout;
    assert_int_equal(lobecl_frame_open("strided.exr", NULL, NULL, &frame), LOBECL_OK);
    assert_int_equal(lobecl_frame_read(frame, "color", &data, &layout), LOBECL_OK);
    assert_memory_equal(data, expected, sizeof expected);
    lobecl_frame_close(frame);
    assert_int_equal(remove("strided.exr"), 0);
}

static void pixels_outlive_other_assignments_and_their_file(void **state)
{
    (void)state;
    const lobecl_layout square = lobecl_packed_layout(2, 2, 1), dot = lobecl_packed_layout(1, 1, 1);
    lobecl_frame *frame;
    const float *color, *again;
    lobecl_layout layout;
    assert_int_equal(lobecl_image_write("kept.exr", GREY, &square, NULL, 1), LOBECL_OK);
    assert_int_equal(lobecl_frame_open("kept.exr", NULL, NULL, &frame), LOBECL_OK);
    assert_int_equal(lobecl_frame_read(frame, "color", &color, &layout), LOBECL_OK);
    assert_int_equal(lobecl_frame_read(frame, "depth", &again, &layout), LOBECL_OK);
    assert_null(again);

    /* An image of another size does not take the frame's windows. */
    assert_int_equal(lobecl_image_write("kept.exr", GREY, &dot, frame, 1), LOBECL_OK);
    assert_int_equal(lobecl_frame_assign(frame, "depth", NULL, "Y"), LOBECL_OK);
    assert_fails(lobecl_frame_read(frame, "depth", &again, &layout), LOBECL_ERROR_FILE, "changed");
    assert_int_equal(lobecl_frame_read(frame, "color", &again, &layout), LOBECL_OK);
    assert_ptr_equal(again, color);
    assert_true(color[11] == 4);
    lobecl_frame_close(frame);
    assert_int_equal(remove("kept.exr"), 0);
}

static void checks_paths_without_leaving_a_file(void **state)
{
    (void)state;
    assert_int_equal(lobecl_image_check_path("checked.png"), LOBECL_OK);
    assert_int_not_equal(remove("checked.png"), 0);
    assert_fails(lobecl_image_check_path("a.jpg"), LOBECL_ERROR_FILE, "a.jpg: unknown extension");
    assert_fails(lobecl_image_check_path("exr"), LOBECL_ERROR_FILE, "unknown extension");
    assert_fails(lobecl_image_check_path("no/a.exr"), LOBECL_ERROR_FILE, "no/a.exr: cannot write");
}

static void refuses_bad_arguments(void **state)
{
    (void)state;
    const lobecl_layout two = lobecl_packed_layout(1, 1, 2), one = lobecl_packed_layout(1, 1, 1);
    const lobecl_status bad = LOBECL_ERROR_ARGUMENT;
    lobecl_frame *frame;
    assert_fails(lobecl_image_write("a.exr", GREY, &two, NULL, 1), bad, "2 channels");
    assert_fails(lobecl_image_write("a.exr", GREY, &one, NULL, NAN), bad, "gain");
    assert_fails(lobecl_image_write(NULL, GREY, &one, NULL, 1), bad, "NULL");
    assert_fails(lobecl_frame_open(NULL, NULL, NULL, &frame), bad, "NULL");
    assert_fails(lobecl_frame_open_memory("a", NULL, 0, NULL, NULL, &frame), bad, "NULL");
    assert_null(frame);
    assert_fails(lobecl_frame_assign(NULL, "color", NULL, NULL), bad, "NULL");
    assert_fails(lobecl_frame_read(NULL, "color", NULL, NULL), bad, "NULL");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writes_strided_halves),
        cmocka_unit_test(pixels_outlive_other_assignments_and_their_file),
        cmocka_unit_test(checks_paths_without_leaving_a_file),
        cmocka_unit_test(refuses_bad_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
