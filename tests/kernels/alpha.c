/* Noisy alpha is filtered wherever it lies and whatever its colour, and clean alpha is kept. */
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

typedef enum Shade { DARK_GREY, BLUE, BOUNCE_LIGHT, BACKPLATE, SHADE_COUNT } Shade;

static Vector shade_over(Shade shade, double alpha)
{
    if (shade == BOUNCE_LIGHT)
        return scaled((Vector){1, 1, 1}, random_between(0, 0.02));
    if (shade == BACKPLATE)
        return scaled((Vector){0.5, 0.5, 0.5}, 1 - alpha);
    return scaled(shade == BLUE ? (Vector){0.02, 0.03, 0.06} : (Vector){0.005, 0.005, 0.005},
                  alpha);
}

static void a_shadow_of_any_colour_is_smoothed(void **state)
{
    (void)state;
    const Raster clean = catcher(160, 96, 30, false).passes[ROLE_COLOR];
    for (Shade shade = 0; shade < SHADE_COUNT; shade++) {
        const Frame frame = catcher(160, 96, 30, true);
        const Raster noisy = frame.passes[ROLE_COLOR];
        FOR_PIXELS (frame, x, y)
            if (y > BOX_BOTTOM)
                set_vector(noisy, x, y, shade_over(shade, pixel_of(noisy, x, y)[3]));
        const Raster result = denoised(&frame, "auto");
        describe("shade %d", shade);
        assert_at_most(alpha_error(result, clean) / alpha_error(noisy, clean), 0.35);
        FOR_PIXELS (frame, x, y)
            if (y <= BOX_BOTTOM || x > 85)
                assert_near(pixel_of(result, x, y)[3], pixel_of(noisy, x, y)[3], 0);
    }
}

static const Vector TINT = {0.8, 0.5, 0.3};

static void cover(Raster color, int x, int y, double alpha)
{
    set_vector(color, x, y, scaled(TINT, alpha));
    pixel_of(color, x, y)[3] = (float)alpha;
}

/* A disc that is out of focus on the left, and a sharp one on the right, in a frame that is mostly
 * empty. */
static Frame discs(bool is_noisy)
{
    const Frame frame = {256, 128, {filled_raster(256, 128, 4, 0)}, {0}};
    FOR_PIXELS (frame, x, y) {
        const double blurred = fmin(fmax((32 - hypot(x - 56, y - 64)) / 14, 0), 1);
        const double sharp = fmin(fmax(20 - hypot(x - 190, y - 64), 0), 1);
        double alpha = sharp + (is_noisy ? 0 : blurred);
        for (int i = 0; is_noisy && i < SAMPLES; i++)
            alpha += (random_between(0, 1) < blurred) / (double)SAMPLES;
        cover(frame.passes[ROLE_COLOR], x, y, alpha);
    }
    return frame;
}

static void a_blurred_outline_is_smoothed_and_a_sharp_one_is_kept(void **state)
{
    (void)state;
    const Frame frame = discs(true);
    const Raster noisy = frame.passes[ROLE_COLOR], clean = discs(false).passes[ROLE_COLOR];
    const Raster result = denoised(&frame, "auto");
    assert_at_most(alpha_error(result, clean) / alpha_error(noisy, clean), 0.5);
    assert_at_most(rms_difference(result, clean) / rms_difference(noisy, clean), 0.5);
    FOR_PIXELS (frame, x, y) {
        const float alpha = pixel_of(result, x, y)[3];
        const double distance = hypot(x - 56, y - 64);
        if (distance < 16 || distance > 35)
            assert_near(alpha, pixel_of(noisy, x, y)[3], 0);
        /* The colour stays premultiplied, so the empty film stays black. */
        assert_at_most(length_of(moved(vector_of(result, x, y), TINT, -alpha)), 0.05 * alpha);
    }
}

static void layers_add_up_beside_a_blurred_outline(void **state)
{
    (void)state;
    const Frame frame = discs(true);
    const Raster layer = with_channels(mapped_raster(frame.passes[ROLE_COLOR], 0.5, 0), 3);
    const lobecl_layout layout = layout_of(layer);
    lobecl_filter *filter = make_filter(&frame, "auto");
    const Raster result = bind_output(filter, "color", &frame, 4);
    assert_ok(lobecl_filter_layer(filter, 0, layer.values, &layout, layer.values, &layout));
    run_filter(filter);
    assert_at_most(worst_difference(mapped_raster(layer, 2, 0), with_channels(result, 3), 0.01),
                   1e-4);
}

/* Thin strands that fan out and cross. Each pixel holds their exact coverage. */
static void converged_hair_and_blur_stay_as_they_are(void **state)
{
    (void)state;
    const Frame frame = {96, 96, {filled_raster(96, 96, 4, 0)}, {0}};
    const Raster color = frame.passes[ROLE_COLOR];
    for (int strand = 0; strand < 120; strand++) {
        const double angle = 0.4 + 0.15 * random_gaussian(), offset = random_between(-40, 96);
        FOR_PIXELS (frame, x, y) {
            const double distance = y * cos(angle) - x * sin(angle) - offset;
            const double own = 0.3 * fmax(1 - fabs(distance), 0);
            cover(color, x, y, own + (1 - own) * pixel_of(color, x, y)[3]);
        }
    }
    assert_near(alpha_error(denoised(&frame, "auto"), color), 0, 0);
    const Frame blurred = discs(false);
    assert_near(alpha_error(denoised(&blurred, "auto"), blurred.passes[ROLE_COLOR]), 0, 0);
}

static void a_started_run_in_place_gives_the_same(void **state)
{
    (void)state;
    const Frame frames[] = {catcher(96, 64, 30, true), discs(true)};
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        const Raster expected = denoised(&frames[i], "auto"), color = frames[i].passes[ROLE_COLOR];
        lobecl_filter *filter = make_filter(&frames[i], "auto");
        const lobecl_layout layout = layout_of(color);
        assert_ok(lobecl_filter_output(filter, "color", color.values, &layout));
        assert_ok(lobecl_filter_start(filter));
        assert_ok(lobecl_filter_finish(filter));
        assert_near(rms_difference(color, expected), 0, 0);
    }
}

int test_alpha(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_noisy_shadow_is_smoothed_and_the_object_keeps_its_alpha),
        TEST(a_small_shadow_in_a_large_frame_is_found),
        TEST(a_clean_shadow_stays_as_it_is),
        TEST(a_shadow_of_any_colour_is_smoothed),
        TEST(a_blurred_outline_is_smoothed_and_a_sharp_one_is_kept),
        TEST(layers_add_up_beside_a_blurred_outline),
        TEST(converged_hair_and_blur_stay_as_they_are),
        TEST(a_started_run_in_place_gives_the_same)};
    return cmocka_run_group_tests_name("alpha", tests, NULL, NULL);
}
