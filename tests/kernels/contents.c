/* What a frame may hold besides a noisy subject: a backdrop, a glow, a hole, or no noise at all. */
#include "check/denoise.h"
#include "groups.h"

#include <string.h>

enum { SIDE = 64 };

static Frame noisy_wall(void)
{
    const Frame frame = flat_frame(SIDE, SIDE, 0.5);
    add_noise(frame.passes[ROLE_COLOR], 0.3);
    return frame;
}

static double error_in(Raster result, Region region, double expected)
{
    double sum = 0, count = 0;
    FOR_PIXELS (result, x, y) {
        if (x >= region.left && x < region.right && y >= region.top && y < region.bottom) {
            sum += pow(pixel_of(result, x, y)[0] - expected, 2);
            count++;
        }
    }
    return sqrt(sum / count);
}

static double error_before_backdrop(const char *recipe, double level)
{
    const Frame frame = flat_frame(3 * SIDE, SIDE, 0.5);
    add_noise(frame.passes[ROLE_COLOR], 0.3);
    FOR_PIXELS (frame, x, y) {
        if (x < SIDE)
            continue;
        set_grey(frame.passes[ROLE_COLOR], x, y, level);
        set_grey(frame.passes[ROLE_NORMAL], x, y, 0);
        set_grey(frame.passes[ROLE_DEPTH], x, y, 0);
    }
    return error_in(denoised(&frame, "%s", recipe), (Region){0, 0, 16, SIDE}, 0.5);
}

static void a_backdrop_does_not_set_the_exposure(void **state)
{
    (void)state;
    FOR_FILTERS (filter) {
        const double usual = error_before_backdrop(*filter, 0.5);
        assert_at_most(error_before_backdrop(*filter, 1e-4), 2 * usual);
        assert_at_most(error_before_backdrop(*filter, 500), 2 * usual);
    }
}

static void a_frame_without_noise_comes_back(void **state)
{
    (void)state;
    const Frame frame = flat_frame(SIDE, SIDE, 0);
    const Raster color = frame.passes[ROLE_COLOR];
    FOR_PIXELS (frame, x, y)
        set_grey(color, x, y, hypot(x - 30, y - 33) < 11 ? 200 : 0.1 + 0.002 * x);
    assert_at_most(worst_difference(denoised(&frame, "auto"), color, 0.01), 2e-3);
}

/* Fire and lens flares add light and hide nothing, so their alpha is 0. */
static void a_glow_is_filtered_as_if_it_had_no_alpha(void **state)
{
    (void)state;
    const Frame frame = noisy_wall();
    Frame glowing = frame;
    const Raster color = glowing.passes[ROLE_COLOR] = filled_raster(SIDE, SIDE, 4, 0);
    FOR_PIXELS (frame, x, y) {
        memcpy(pixel_of(color, x, y), pixel_of(frame.passes[ROLE_COLOR], x, y), 3 * sizeof(float));
        pixel_of(color, x, y)[3] = (float)(x < SIDE / 2);
    }
    FOR_FILTERS (filter) {
        const Raster expected = denoised(&frame, "%s", *filter);
        const Raster result = denoised(&glowing, "%s", *filter);
        FOR_PIXELS (frame, x, y)
            assert_near(pixel_of(result, x, y)[0], pixel_of(expected, x, y)[0], 1e-3);
    }
}

static void a_clump_of_bad_values_leaves_no_dark_spot(void **state)
{
    (void)state;
    const Frame frame = noisy_wall();
    FOR_PIXELS (frame, x, y)
        if (x >= 20 && x < 40 && y >= 20 && y < 40)
            set_grey(frame.passes[ROLE_COLOR], x, y, NAN);
    FOR_FILTERS (filter)
        assert_near(mean_in(denoised(&frame, "%s", *filter), (Region){26, 26, 34, 34}), 0.5, 0.08);
}

static void a_lamp_that_overflowed_stays_bright(void **state)
{
    (void)state;
    const Frame frame = noisy_wall();
    FOR_PIXELS (frame, x, y)
        if ((x >= 8 && x < 20 && y >= 8 && y < 20) || (x == 56 && y == 56))
            set_grey(frame.passes[ROLE_COLOR], x, y, INFINITY);
    FOR_FILTERS (filter) {
        const Raster result = denoised(&frame, "%s", *filter);
        assert_between(mean_in(result, (Region){12, 12, 16, 16}), 1e4, 1e5);
        assert_at_most(pixel_of(result, 56, 56)[0], 1);
    }
}

/* Of the variation that the colour shares with the albedo, the share that is left. */
static double kept_grain(const Frame *frame, Raster clean, const char *quality)
{
    const Raster result = denoised(frame, "auto quality=%s", quality);
    double shared = 0, whole = 0;
    FOR_PIXELS (result, x, y) {
        const double mean = pixel_of(clean, x, y)[0];
        const double grain = pixel_of(frame->passes[ROLE_COLOR], x, y)[0] - mean;
        shared += grain * (pixel_of(result, x, y)[0] - mean);
        whole += grain * grain;
    }
    return shared / whole;
}

static void sand_keeps_its_grain(void **state)
{
    (void)state;
    const Frame frame = flat_frame(SIDE, SIDE, 0.5);
    FOR_PIXELS (frame, x, y) {
        const double grain = 1 + 0.15 * random_gaussian();
        set_grey(frame.passes[ROLE_ALBEDO], x, y, 0.6 * grain);
        set_grey(frame.passes[ROLE_COLOR], x, y, 0.5 * grain * (1 + 0.03 * random_gaussian()));
    }
    const Raster plain = filled_raster(SIDE, SIDE, 3, 0.5);
    assert_between(kept_grain(&frame, plain, "balanced"), 0.6, 1.05);
    assert_between(kept_grain(&frame, plain, "high"), 0.6, 1.05);
}

/* An albedo that follows glossy reflections counts the samples that met the lamp. */
static void a_reflected_lamp_loses_the_noise_that_its_albedo_shares(void **state)
{
    (void)state;
    enum { SAMPLES = 8 };
    const Frame frame = flat_frame(SIDE, SIDE, 0);
    const Raster clean = filled_raster(SIDE, SIDE, 3, 0);
    FOR_PIXELS (frame, x, y) {
        const double chance = exp(-pow(hypot(x - 30, y - 33) / 24, 2));
        double hits = 0;
        for (int i = 0; i < SAMPLES; i++)
            hits += (double)(random_between(0, 1) < chance) / SAMPLES;
        set_grey(frame.passes[ROLE_ALBEDO], x, y, 0.05 + 0.9 * hits);
        set_grey(frame.passes[ROLE_COLOR], x, y, 0.05 + hits);
        set_grey(clean, x, y, 0.05 + chance);
    }
    assert_at_most(kept_grain(&frame, clean, "balanced"), 0.15);
    assert_at_most(kept_grain(&frame, clean, "high"), 0.15);
}

/* Taps an even number of pixels apart cannot see it. */
static void sparse_passes_leave_no_checkerboard(void **state)
{
    (void)state;
    const Frame frame = flat_frame(SIDE, SIDE, 0);
    FOR_PIXELS (frame, x, y)
        set_grey(frame.passes[ROLE_COLOR], x, y, (x + y) % 2 ? 0.7 : 0.3);
    assert_at_most(error_in(denoised(&frame, "geometry"), (Region){24, 24, 40, 40}, 0.5) / 0.2,
                   0.1);
}

int test_contents(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_backdrop_does_not_set_the_exposure),
        TEST(a_frame_without_noise_comes_back),
        TEST(a_glow_is_filtered_as_if_it_had_no_alpha),
        TEST(a_clump_of_bad_values_leaves_no_dark_spot),
        TEST(a_lamp_that_overflowed_stays_bright),
        TEST(sand_keeps_its_grain),
        TEST(a_reflected_lamp_loses_the_noise_that_its_albedo_shares),
        TEST(sparse_passes_leave_no_checkerboard)};
    return cmocka_run_group_tests_name("contents", tests, NULL, NULL);
}
