/* Light stays within the charts of a lightmap. */
#include "check/denoise.h"
#include "check/inputs.h"
#include "check/models.h"
#include "check/steps.h"
#include "groups.h"

static const Size SIZE = {49, 33};

/* Slanted bands, a gutter of one pixel, and a chart of a single pixel. */
static int chart_at(int x, int y)
{
    return x == 30 && y == 11 ? 4 : y == 20 ? 0 : 1 + (x + y / 3) / 13 % 3;
}

static Raster chart_pass(int channels)
{
    const Raster charts = filled_raster(SIZE.width, SIZE.height, channels, 0.5);
    FOR_PIXELS (charts, x, y)
        pixel_of(charts, x, y)[channels - 1] = (float)chart_at(x, y);
    return charts;
}

static void check_twins(const char *schedule, const char *recipe, unsigned traits, int channels)
{
    const Raster charts = chart_pass(channels);
    const lobecl_layout layout = layout_of(charts);
    lobecl_filter *filter = filter_with_inputs(schedule, recipe, SIZE, traits);
    assert_ok(lobecl_filter_input(filter, "charts", charts.values, &layout));
    check_filter(filter, is_learned(recipe) ? network_of(shipped_model("fast")) : NULL);
    release_everything();
}

static void every_filter_equals_its_twins(void **state)
{
    (void)state;
    FOR_LISTED (recipe)
        check_twins("auto", is_learned(*recipe) ? "auto quality=fast" : *recipe, NOISY, 1);
    check_twins("auto", "geometry fireflies=spread", NOISY | FIREFLIES, 3);
}

static void so_does_the_tiled_schedule(void **state)
{
    (void)state;
    check_twins("tiled", "auto quality=fast", NOISY | SPLIT, 1);
    check_twins("tiled", "geometry", NOISY, 1);
}

/* Each chart has light in one channel, and the gutter and the single pixel have none. */
static void no_light_crosses(void **state)
{
    (void)state;
    Frame frame = flat_frame(SIZE.width, SIZE.height, 0);
    const Raster color = frame.passes[ROLE_COLOR];
    FOR_PIXELS (frame, x, y)
        if (chart_at(x, y) % 4)
            pixel_of(color, x, y)[chart_at(x, y) - 1] = 0.5F;
    const Raster clean = mapped_raster(color, 1, 0);
    add_noise(color, 0.4);
    frame.passes[ROLE_CHARTS] = chart_pass(1);
    FOR_LISTED (recipe) {
        const Raster result = denoised(&frame, "%s", *recipe);
        for (size_t i = 0; i < sample_count(result); i++)
            assert_that(clean.values[i] > 0 || result.values[i] == 0);
        assert_at_most(rms_difference(result, clean), 0.7 * rms_difference(color, clean));
    }
}

/* The step between them is far smaller than the noise, so no filter sees an edge there. */
static void charts_of_nearly_one_brightness_keep_their_own(void **state)
{
    (void)state;
    Frame frame = {64, 192, {filled_raster(64, 192, 3, 0)}, {0}};
    frame.passes[ROLE_CHARTS] = filled_raster(64, 192, 1, 0);
    FOR_PIXELS (frame, x, y) {
        set_grey(frame.passes[ROLE_COLOR], x, y, x < 31 ? 0.4 : 0.5);
        set_grey(frame.passes[ROLE_CHARTS], x, y, x < 31);
    }
    add_noise(frame.passes[ROLE_COLOR], 0.4);
    const Raster result = denoised(&frame, "auto");
    assert_near(mean_in(result, (Region){30, 0, 31, 192}), 0.4, 0.015);
    assert_near(mean_in(result, (Region){31, 0, 32, 192}), 0.5, 0.015);
}

int test_charts(void)
{
    const struct CMUnitTest tests[] = {TEST(every_filter_equals_its_twins),
                                       TEST(so_does_the_tiled_schedule), TEST(no_light_crosses),
                                       TEST(charts_of_nearly_one_brightness_keep_their_own)};
    return cmocka_run_group_tests_name("charts", tests, NULL, NULL);
}
