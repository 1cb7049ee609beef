/* Images whose opposite edges meet. */
#include "check/denoise.h"
#include "groups.h"

/* Neither side is a multiple of the network's coarsest pixel. */
enum { WIDTH = 75, HEIGHT = 52 };

static Frame noisy_wall(void)
{
    const Frame frame = flat_frame(WIDTH, HEIGHT, 0.5);
    add_noise(frame.passes[ROLE_COLOR], 0.6);
    return frame;
}

/* The mean step from each pixel of one column, or of one row, to the next. */
static double step_after(Raster raster, int line, bool is_row)
{
    const int length = is_row ? raster.width : raster.height;
    const int next = (line + 1) % (is_row ? raster.height : raster.width);
    double sum = 0;
    for (int i = 0; i < length; i++)
        sum += is_row ? fabsf(pixel_of(raster, i, line)[1] - pixel_of(raster, i, next)[1])
                      : fabsf(pixel_of(raster, line, i)[1] - pixel_of(raster, next, i)[1]);
    return sum / length;
}

/* The step across the seam, over the mean of the others. */
static double seam_of(Raster raster, bool is_row)
{
    const int last = (is_row ? raster.height : raster.width) - 1;
    double inner = 0;
    for (int line = 0; line < last; line++)
        inner += step_after(raster, line, is_row) / last;
    return step_after(raster, last, is_row) / inner;
}

static void the_seam_is_like_any_other_step(void **state)
{
    (void)state;
    const Frame frame = noisy_wall();
    FOR_LISTED (recipe) {
        const Raster result = denoised(&frame, "%s wrap=xy", *recipe);
        assert_at_most(seam_of(result, false), 2);
        assert_at_most(seam_of(result, true), 2);
    }
    const Raster across = denoised(&frame, "gaussian sigma-spatial=5 wrap=x");
    assert_at_most(seam_of(across, false), 2);
    assert_at_least(seam_of(across, true), 3);
}

static void a_blur_goes_round(void **state)
{
    (void)state;
    const Frame frame = flat_frame(WIDTH, HEIGHT, 0);
    set_grey(frame.passes[ROLE_COLOR], 0, 0, 1);
    const Raster result = denoised(&frame, "gaussian sigma-spatial=2 wrap=xy");
    assert_near(mean_in(result, whole(result)) * WIDTH * HEIGHT, 1, 1e-5);
    assert_at_least(pixel_of(result, 1, 2)[0], 0.01);
    assert_near(pixel_of(result, WIDTH - 1, HEIGHT - 2)[0], pixel_of(result, 1, 2)[0], 1e-7);
}

static void an_image_may_be_narrower_than_the_filter(void **state)
{
    (void)state;
    for (int width = 1; width <= 3; width++) {
        const Frame frame = flat_frame(width, 2, 0.5);
        assert_at_most(
            worst_difference(denoised(&frame, "geometry wrap=xy"), frame.passes[ROLE_COLOR], 0.1),
            1e-5);
    }
}

static void tiles_and_layers_wrap_too(void **state)
{
    (void)state;
    const Frame frame = noisy_wall();
    const Raster expected = denoised(&frame, "geometry wrap=xy");
    lobecl_filter *filter = make_filter(&frame, "geometry wrap=xy max-memory=8M");
    const Raster result = bind_output(filter, "color", &frame, 3);
    const Raster layer = mapped_raster(frame.passes[ROLE_COLOR], 0.25, 0);
    const lobecl_layout layout = layout_of(layer);
    assert_ok(lobecl_filter_layer(filter, 0, layer.values, &layout, layer.values, &layout));
    run_filter(filter);
    assert_at_most(worst_difference(result, expected, 0.1), 1e-5);
    assert_at_most(worst_difference(layer, mapped_raster(expected, 0.25, 0), 0.1), 1e-5);
}

static void a_bad_pixel_at_the_seam_counts_once(void **state)
{
    (void)state;
    const Frame frame = noisy_wall();
    pixel_of(frame.passes[ROLE_COLOR], 0, 0)[0] = NAN;
    (void)denoised(&frame, "geometry wrap=xy max-memory=8M");
    assert_that(was_warned("1 pixel held NaN"));
}

int test_wrap(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_seam_is_like_any_other_step), TEST(a_blur_goes_round),
        TEST(an_image_may_be_narrower_than_the_filter), TEST(tiles_and_layers_wrap_too),
        TEST(a_bad_pixel_at_the_seam_counts_once)};
    return cmocka_run_group_tests_name("wrap", tests, NULL, NULL);
}
