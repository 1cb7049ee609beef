/* A variance pass is read where it describes the picture's noise, and does no harm elsewhere. */
#include "check/analyse.h"
#include "check/denoise.h"
#include "check/scene.h"
#include "groups.h"

#define DEVIATION 0.4

/* With a true variance pass. The light rises by three stops from left to right. */
static Frame noisy_scene(void)
{
    const Shot shot = usual_shot(96, 64);
    Frame frame = render_shot(&shot);
    const Raster color = frame.passes[ROLE_COLOR];
    FOR_PIXELS (frame, x, y)
        set_vector(color, x, y, scaled(vector_of(color, x, y), exp2(x / 32.0 - 2)));
    add_noise(color, DEVIATION);
    frame.passes[ROLE_VARIANCE] = variance_of_noise(color, DEVIATION);
    return frame;
}

static void scale_rows(Raster raster, int rows, double scale)
{
    for (int i = 0; i < rows * raster.width * raster.channels; i++)
        raster.values[i] *= (float)scale;
}

static void assert_ignored(const Frame *frame, Raster variance)
{
    Frame with = *frame, without = *frame;
    with.passes[ROLE_VARIANCE] = variance;
    without.passes[ROLE_VARIANCE] = (Raster){0};
    FOR_LISTED (filter)
        assert_near(
            rms_difference(denoised(&with, "%s", *filter), denoised(&without, "%s", *filter)), 0,
            0);
}

static void a_true_pass_is_trusted(void **state)
{
    (void)state;
    Frame frame = noisy_scene();
    assert_that(analysed(&frame, VIEW_UNWANTED).variance_fit == VARIANCE_TRUSTED);
    /* pbrt writes 0 where no surface is hit. */
    scale_rows(frame.passes[ROLE_VARIANCE], 40, 0);
    assert_that(analysed(&frame, VIEW_UNWANTED).variance_fit == VARIANCE_TRUSTED);
}

static void a_pass_of_another_scale_is_ignored(void **state)
{
    (void)state;
    static const double SCALES[] = {1e-4, 0.25, 8, 1e4};
    const Frame frame = noisy_scene();
    for (size_t i = 0; i < COUNT_OF(SCALES); i++)
        assert_ignored(&frame, mapped_raster(frame.passes[ROLE_VARIANCE], SCALES[i], 0));
}

static void a_pass_of_another_picture_is_ignored(void **state)
{
    (void)state;
    const Frame frame = noisy_scene();
    const Raster right = frame.passes[ROLE_VARIANCE], mirrored = mapped_raster(right, 1, 0);
    FOR_PIXELS (frame, x, y)
        set_vector(mirrored, x, y, vector_of(right, frame.width - 1 - x, y));
    assert_ignored(&frame, mirrored);
    assert_ignored(&frame,
                   filled_raster(frame.width, frame.height, 1, mean_in(right, whole(right))));
    scale_rows(right, frame.height / 5, 1e-3);
    assert_ignored(&frame, right);
}

static void an_empty_pass_is_reported_and_ignored(void **state)
{
    (void)state;
    Frame frame = noisy_scene();
    denoised(&frame, "auto");
    assert_false(was_warned("variance pass is empty"));
    frame.passes[ROLE_VARIANCE] = filled_raster(frame.width, frame.height, 3, 0);
    denoised(&frame, "auto");
    assert_true(was_warned("variance pass is empty"));
    assert_ignored(&frame, frame.passes[ROLE_VARIANCE]);
}

/* Of a wall whose level is 0.5, in its top 12 rows. */
static double error_at_top(const Frame *frame, const char *recipe)
{
    Raster top = denoised(frame, "%s", recipe);
    top.height = 12;
    return rms_difference(top, filled_raster(top.width, top.height, 3, 0.5));
}

static void a_variance_of_zero_is_unknown(void **state)
{
    (void)state;
    const Frame plain = flat_frame(64, 64, 0.5);
    add_noise(plain.passes[ROLE_COLOR], DEVIATION);
    Frame frame = plain;
    frame.passes[ROLE_VARIANCE] = variance_of_noise(plain.passes[ROLE_COLOR], DEVIATION);
    scale_rows(frame.passes[ROLE_VARIANCE], 32, 0);
    assert_that(analysed(&frame, VIEW_UNWANTED).variance_fit == VARIANCE_TRUSTED);
    FOR_LISTED (filter)
        assert_at_most(error_at_top(&frame, *filter) / error_at_top(&plain, *filter), 1.035);
}

static void a_small_variance_leaves_detail_alone(void **state)
{
    (void)state;
    Frame frame = flat_frame(64, 256, 0.5);
    add_noise(frame.passes[ROLE_COLOR], DEVIATION);
    Raster detail = frame.passes[ROLE_COLOR], result = denoised(&frame, "distribution");
    detail.height = result.height = 6;
    const double change = rms_difference(result, detail);
    frame.passes[ROLE_VARIANCE] = variance_of_noise(frame.passes[ROLE_COLOR], DEVIATION);
    scale_rows(frame.passes[ROLE_VARIANCE], 10, 1e-8);
    result.values = denoised(&frame, "distribution").values;
    assert_at_most(rms_difference(result, detail), change / 4);
}

int test_variance(void)
{
    const struct CMUnitTest tests[] = {TEST(a_true_pass_is_trusted),
                                       TEST(a_pass_of_another_scale_is_ignored),
                                       TEST(a_pass_of_another_picture_is_ignored),
                                       TEST(an_empty_pass_is_reported_and_ignored),
                                       TEST(a_variance_of_zero_is_unknown),
                                       TEST(a_small_variance_leaves_detail_alone)};
    return cmocka_run_group_tests_name("variance", tests, NULL, NULL);
}
