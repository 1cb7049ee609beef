/* Recordings, jittered views and accumulators, through lobecl_subframes.h. */
#include "fixture.h"

#include <lobecl/lobecl_subframes.h>
#include <math.h>
#include <stdio.h>

#define assert_close(found, expected, tolerance)                                                   \
    assert_true(fabs((found) - (expected)) <= (tolerance))
#define assert_refused(call, words) assert_fails(call, LOBECL_ERROR_ARGUMENT, words)

static lobecl_subframe subframe_of(lobecl_sampling sampling, uint64_t number)
{
    lobecl_recording *recording;
    assert_ok(lobecl_recording_begin(&sampling, &recording));
    assert_ok(lobecl_recording_seek(recording, number));
    const lobecl_subframe subframe = *lobecl_recording_next_subframe(recording);
    lobecl_recording_end(recording);
    return subframe;
}

static void each_frame_visits_each_stratum_once(void **state)
{
    (void)state;
    static const uint32_t STRATA[] = {1, 2, 3, 6, 8, 15};
    for (size_t variant = 0; variant < 4 * sizeof STRATA / sizeof *STRATA; variant++) {
        const uint32_t strata = STRATA[variant / 4], count = strata * strata;
        lobecl_sampling sampling = lobecl_usual_sampling(strata);
        sampling.pattern = variant % 2 ? "unity" : "centred";
        sampling.order = variant / 2 % 2 ? "shuffled" : "rows";
        lobecl_recording *recording;
        assert_ok(lobecl_recording_begin(&sampling, &recording));
        uint64_t visits[15][15] = {{0}};
        for (uint32_t i = 0; i < 3 * count; i++) {
            const lobecl_subframe *subframe = lobecl_recording_next_subframe(recording);
            assert_int_equal(subframe->index, i % count);
            assert_int_equal(subframe->frame, i / count);
            const int column = (int)((0.5 + subframe->offset_x) * strata + 0.25);
            const int row = (int)((0.5 - subframe->offset_y) * strata + 0.25);
            assert_int_equal(visits[row][column]++, subframe->frame);
        }
        lobecl_recording_end(recording);
    }
}

static void the_shutter_gives_hdrps_weights(void **state)
{
    (void)state;
    static const double CURVE[] = {0.25, 2, 0.75, 0};
    static const struct {
        double interval, open, close;
        const double *curve;
        double weights[8]; /* of every other subframe of 16 */
    } CASES[] = {{0.5, 0.25, 0.75, NULL, {0, 1, 1, 1, 0, 0, 0, 0}},
                 {0.5, 0, 1, NULL, {1, 1, 1, 1, 1, 0, 0, 0}},
                 {1, 1, 1, NULL, {0, 0.125, 0.25, 0.375, 0.5, 0.625, 0.75, 0.875}},
                 {0, 0.5, 0.5, NULL, {1, 1, 1, 1, 1, 1, 1, 1}},
                 {1, 0, 1, CURVE, {2, 2, 2, 1.5, 1, 0.5, 0, 0}}};
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        const lobecl_sampling sampling = {sizeof sampling, 4,
                                          "centred",       "rows",
                                          "box",           CASES[i].interval,
                                          CASES[i].open,   CASES[i].close,
                                          CASES[i].curve,  2};
        for (uint64_t k = 0; k < 8; k++) {
            assert_close(subframe_of(sampling, 2 * k).weight, CASES[i].weights[k], 1e-12);
            assert_close(subframe_of(sampling, 2 * k).time, (double)k / 8, 0);
        }
    }
}

/* OpenGL's, with a near plane at 1. Depth does not matter here. */
static void project(lobecl_frustum view, int is_orthographic, double matrix[16])
{
    for (int i = 0; i < 16; i++)
        matrix[i] = 0;
    const int shift = is_orthographic ? 3 : 2;
    const double sign = is_orthographic ? -1 : 1;
    matrix[0] = 2 / (view.right - view.left);
    matrix[5] = 2 / (view.top - view.bottom);
    matrix[shift] = sign * (view.right + view.left) / (view.right - view.left);
    matrix[4 + shift] = sign * (view.top + view.bottom) / (view.top - view.bottom);
    matrix[12 + shift] = -sign;
}

static void a_jittered_view_samples_at_the_offset(void **state)
{
    (void)state;
    const lobecl_subframe subframe = subframe_of(lobecl_usual_sampling(4), 3);
    assert_close(subframe.offset_x, 0.375, 0);
    assert_close(subframe.offset_y, -0.375, 0);
    /* Off-axis, with pixels 0.01 by 0.02. */
    const lobecl_frustum view = {0.2, 1.2, -0.3, 0.7};
    lobecl_frustum moved = view;
    assert_ok(lobecl_jitter_frustum(subframe.offset_x, subframe.offset_y, 100, 50, &moved));
    assert_close(moved.left, 0.20375, 1e-12);
    assert_close(moved.top, 0.7075, 1e-12);
    for (int is_orthographic = 0; is_orthographic < 2; is_orthographic++) {
        double found[16], expected[16];
        project(view, is_orthographic, found);
        project(moved, is_orthographic, expected);
        assert_ok(lobecl_jitter_projection(subframe.offset_x, subframe.offset_y, 100, 50, found));
        for (int i = 0; i < 16; i++)
            assert_close(found[i], expected[i], 1e-12);
    }
    assert_refused(lobecl_jitter_frustum(subframe.offset_x, subframe.offset_y, 0, 50, &moved),
                   "0x50");
}

static lobecl_accumulator *make(const Fixture *fixture, uint32_t strata, const float *pixel)
{
    const lobecl_sampling sampling = lobecl_usual_sampling(strata);
    const lobecl_layout layout = lobecl_packed_layout(1, 1, 1);
    lobecl_accumulator *accumulator;
    assert_ok(lobecl_accumulator_create(fixture->context, &sampling, &accumulator));
    assert_ok(lobecl_accumulator_input(accumulator, "color", pixel, &layout));
    return accumulator;
}

static double value_of(lobecl_accumulator *accumulator, const char *role)
{
    const lobecl_layout layout = lobecl_packed_layout(1, 1, 1);
    float value = NAN;
    assert_ok(lobecl_accumulator_read(accumulator, role, &value, &layout));
    return value;
}

static void many_subframes_lose_no_precision_and_take_no_memory(void **state)
{
    const float pixel = 0.1F;
    lobecl_accumulator *accumulator = make(*state, 256, &pixel);
    const lobecl_accumulator_info *info = lobecl_accumulator_describe(accumulator);
    assert_ok(lobecl_accumulator_add(accumulator, 0));
    const uint64_t bytes = info->last_run->peak_bytes;
    for (uint32_t i = 1; i < info->count; i++) {
        assert_ok(lobecl_accumulator_add(accumulator, i));
        if (i == 100 || i == 65535)
            assert_close(value_of(accumulator, "color"), 0.1, 1e-7);
    }
    assert_int_equal(info->held, 65536);
    assert_int_equal(info->last_run->peak_bytes, bytes);
    lobecl_accumulator_destroy(accumulator);
}

static void cameras_share_a_context_and_a_reset_starts_afresh(void **state)
{
    float left = 0, right = 0;
    lobecl_accumulator *eyes[] = {make(*state, 2, &left), make(*state, 2, &right)};
    for (int frame = 1; frame < 3; frame++) {
        for (uint32_t i = 0; i < 4; i++) {
            left = (float)(frame * i);
            right = 7;
            assert_ok(lobecl_accumulator_add(eyes[0], i));
            assert_ok(lobecl_accumulator_add(eyes[1], 3 - i));
            assert_int_equal(lobecl_accumulator_channels(eyes[0], "variance"), i > 0);
        }
        assert_close(value_of(eyes[0], "color"), 1.5 * frame, 1e-6);
        assert_close(value_of(eyes[0], "variance"), 1.25 * frame * frame / 3, 1e-6);
        assert_close(value_of(eyes[1], "variance"), 0, 0);
        lobecl_accumulator_reset(eyes[0]);
        lobecl_accumulator_reset(eyes[1]);
    }
    lobecl_accumulator_destroy(eyes[0]);
    lobecl_accumulator_destroy(eyes[1]);
}

static void refusals_leave_the_sums_alone(void **state)
{
    float pixels[2] = {3, 9};
    const lobecl_layout one = lobecl_packed_layout(1, 1, 1), two = lobecl_packed_layout(2, 1, 1);
    lobecl_accumulator *accumulator = make(*state, 2, pixels);
    assert_fails(lobecl_accumulator_read(accumulator, "color", pixels, &one),
                 LOBECL_ERROR_MISSING_INPUT, "no subframe");
    assert_ok(lobecl_accumulator_add(accumulator, 1));
    assert_refused(lobecl_accumulator_add(accumulator, 1), "added already");
    assert_refused(lobecl_accumulator_add(accumulator, 4), "0 to 3");
    assert_refused(lobecl_accumulator_input(accumulator, "variance", pixels, &one), "its own");
    assert_refused(lobecl_accumulator_read(accumulator, "color", pixels, &two), "2x1");
    assert_ok(lobecl_accumulator_input(accumulator, "depth", pixels, &one));
    assert_refused(lobecl_accumulator_add(accumulator, 0), "has depth");
    assert_ok(lobecl_accumulator_input(accumulator, "color", pixels, &two));
    assert_refused(lobecl_accumulator_add(accumulator, 0), "depth is 1x1");
    assert_fails(lobecl_accumulator_merge(accumulator, "no such file"), LOBECL_ERROR_FILE,
                 "no such file");
    assert_int_equal(lobecl_accumulator_describe(accumulator)->held, 1);
    assert_close(value_of(accumulator, "color"), 3, 0);
    lobecl_accumulator_destroy(accumulator);

    assert_refused(lobecl_accumulator_add(NULL, 0), "NULL");
    assert_refused(lobecl_accumulator_create(((Fixture *)*state)->context, NULL, &accumulator),
                   "struct_size");
    assert_null(accumulator);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_frame_visits_each_stratum_once),
        cmocka_unit_test(the_shutter_gives_hdrps_weights),
        cmocka_unit_test(a_jittered_view_samples_at_the_offset),
        FIXTURE_TEST(many_subframes_lose_no_precision_and_take_no_memory),
        FIXTURE_TEST(cameras_share_a_context_and_a_reset_starts_afresh),
        FIXTURE_TEST(refusals_leave_the_sums_alone)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
