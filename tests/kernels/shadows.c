/* A shadow catcher's shadow, which lies in alpha alone. */
#include "check/denoise.h"
#include "check/scene.h"
#include "groups.h"

enum { BOX_BOTTOM = 20, SAMPLES = 8 };

static double shadow_at(int x, int y, double size)
{
    const double distance = hypot(x - 48, y - 44) / size;
    return y <= BOX_BOTTOM + 1 ? 0 : fmin(fmax(1.6 * (1 - distance), 0), 0.8);
}

/* A lit box with a smoothed rim, and below it a round shadow of `size` pixels' radius. */
static Frame catcher(int width, int height, double size, bool is_noisy)
{
    Frame frame = flat_frame(width, height, 0);
    const Raster color = frame.passes[ROLE_COLOR] = filled_raster(width, height, 4, 0);
    FOR_PIXELS (frame, x, y) {
        const bool is_box = x >= 10 && x < 80 && y <= BOX_BOTTOM;
        const double covered = !is_box ? 0 : y == BOX_BOTTOM ? 0.375 : 1;
        double shade = is_noisy ? 0 : shadow_at(x, y, size);
        for (int i = 0; is_noisy && i < SAMPLES; i++)
            shade += (random_between(0, 1) < shadow_at(x, y, size)) / (double)SAMPLES;
        set_vector(color, x, y, scaled((Vector){0.8, 0.5, 0.3}, covered * random_between(0.1, 1)));
        pixel_of(color, x, y)[3] = (float)(covered + shade);
    }
    return frame;
}

static double alpha_error(Raster found, Raster expected)
{
    double sum = 0;
    FOR_PIXELS (found, x, y)
        sum += pow(pixel_of(found, x, y)[3] - pixel_of(expected, x, y)[3], 2);
    return sqrt(sum);
}

static void a_noisy_shadow_is_smoothed_and_the_object_keeps_its_alpha(void **state)
{
    (void)state;
    static const char *const RECIPES[] = {"auto", "auto alpha=filter", "distribution", "geometry",
                                          NULL};
    const Frame frame = catcher(96, 64, 30, true);
    const Raster noisy = frame.passes[ROLE_COLOR];
    const Raster clean = catcher(96, 64, 30, false).passes[ROLE_COLOR];
    FOR_RECIPES (RECIPES, recipe) {
        const Raster result = denoised(&frame, "%s", *recipe);
        assert_at_most(alpha_error(result, clean) / alpha_error(noisy, clean),
                       is_learned(*recipe) ? 0.35 : 0.6);
        FOR_PIXELS (frame, x, y)
            if (y <= BOX_BOTTOM || x > 85)
                assert_near(pixel_of(result, x, y)[3], pixel_of(noisy, x, y)[3], 0);
    }
    assert_near(alpha_error(denoised(&frame, "auto alpha=keep"), noisy), 0, 0);
}

static void a_small_shadow_in_a_large_frame_is_found(void **state)
{
    (void)state;
    const Frame frame = catcher(960, 540, 12, true);
    const Raster clean = catcher(960, 540, 12, false).passes[ROLE_COLOR];
    assert_at_most(alpha_error(denoised(&frame, "auto quality=fast"), clean),
                   0.5 * alpha_error(frame.passes[ROLE_COLOR], clean));
}

static void a_clean_shadow_stays_as_it_is(void **state)
{
    (void)state;
    const Frame frame = catcher(96, 64, 30, false);
    FOR_FILTERS (filter)
        assert_near(alpha_error(denoised(&frame, "%s", *filter), frame.passes[ROLE_COLOR]), 0, 0);
}

static void a_started_run_in_place_gives_the_same(void **state)
{
    (void)state;
    const Frame frame = catcher(96, 64, 30, true);
    const Raster expected = denoised(&frame, "auto"), color = frame.passes[ROLE_COLOR];
    lobecl_filter *filter = make_filter(&frame, "auto");
    const lobecl_layout layout = layout_of(color);
    assert_ok(lobecl_filter_output(filter, "color", color.values, &layout));
    assert_ok(lobecl_filter_start(filter));
    assert_ok(lobecl_filter_finish(filter));
    assert_near(rms_difference(color, expected), 0, 0);
}

int test_shadows(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_noisy_shadow_is_smoothed_and_the_object_keeps_its_alpha),
        TEST(a_small_shadow_in_a_large_frame_is_found), TEST(a_clean_shadow_stays_as_it_is),
        TEST(a_started_run_in_place_gives_the_same)};
    return cmocka_run_group_tests_name("shadows", tests, NULL, NULL);
}
