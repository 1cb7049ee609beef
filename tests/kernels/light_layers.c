/* Layers that are filtered with the colour's weights. */
#include "check/denoise.h"
#include "check/scene.h"
#include "groups.h"

static void bind_in_place(lobecl_filter *filter, size_t index, Raster layer)
{
    const lobecl_layout layout = layout_of(layer);
    assert_ok(lobecl_filter_layer(filter, index, layer.values, &layout, layer.values, &layout));
}

static void check_sum(const Frame *frame, const char *recipe)
{
    const Raster color = frame->passes[ROLE_COLOR];
    const Raster first = mapped_raster(color, 0.4, 0), second = mapped_raster(color, 1, 0);
    add_noise(first, 0.5);
    for (size_t i = 0; i < sample_count(color); i++)
        second.values[i] -= first.values[i];
    describe("%s", recipe);
    lobecl_filter *filter = make_filter(frame, recipe);
    const Raster result = bind_output(filter, "color", frame, 3);
    bind_in_place(filter, 0, first);
    bind_in_place(filter, 1, second);
    run_filter(filter);
    assert_at_least(worst_difference(first, mapped_raster(result, 0.4, 0), 0.01), 1e-3);
    for (size_t i = 0; i < sample_count(color); i++)
        first.values[i] += second.values[i];
    assert_at_most(worst_difference(first, result, 0.1), 1e-5);
    assert_at_least(worst_difference(result, color, 0.1), 0.1);
}

static Frame noisy_frame(void)
{
    const Shot shot = usual_shot(70, 45);
    const Frame frame = render_shot(&shot);
    add_noise(frame.passes[ROLE_COLOR], 0.4);
    set_grey(frame.passes[ROLE_COLOR], 20, 38, 50);
    return frame;
}

static void layers_add_up_to_the_colour(void **state)
{
    (void)state;
    Frame frame = noisy_frame();
    split_light(&frame);
    FOR_LISTED (filter)
        check_sum(&frame, *filter);
    check_sum(&frame, "distribution smoother=tv");
    check_sum(&frame, "distribution fireflies=spread");
    check_sum(&frame, "auto fireflies=replace");
}

static void layers_leave_the_colour_as_it_is_unsplit(void **state)
{
    (void)state;
    const Frame frame = noisy_frame();
    FOR_LISTED (recipe) {
        const Raster alone = denoised(&frame, "%s", *recipe);
        lobecl_filter *filter = make_filter(&frame, *recipe);
        const Raster result = bind_output(filter, "color", &frame, 3);
        bind_in_place(filter, 0, filled_raster(frame.width, frame.height, 1, 1));
        run_filter(filter);
        assert_at_most(worst_difference(result, alone, 0.01), 1e-6);
    }
}

static void noisy_alpha_is_filtered_and_the_colour_follows_it(void **state)
{
    (void)state;
    static const float TINT[] = {0.9F, 0.4F, 0.1F, 1};
    Frame frame = {96, 64, {filled_raster(96, 64, 4, 0)}, {0}};
    const Raster color = frame.passes[ROLE_COLOR];
    FOR_PIXELS (frame, x, y) {
        const float alpha = x < 12 ? 0 : x > 84 ? 1 : floorf((float)random_between(0, 5)) / 4;
        for (int channel = 0; channel < 4; channel++)
            pixel_of(color, x, y)[channel] = TINT[channel] * alpha;
    }
    FOR_FILTERS (filter) {
        if (uses_lobes(*filter))
            continue;
        const Raster result = denoised(&frame, "%s", *filter),
                     kept = denoised(&frame, "%s alpha=keep", *filter);
        double noise = 0;
        FOR_PIXELS (frame, x, y) {
            const float *pixel = pixel_of(result, x, y);
            assert_near(pixel[1], TINT[1] * pixel[3], pixel[3] < 0.95 ? 1e-5 : 0.02);
            assert_between(pixel[3], 0, 1);
            assert_that(pixel_of(kept, x, y)[3] == pixel_of(color, x, y)[3]);
            noise += x >= 30 && x < 60 ? pow(pixel[3] - 0.5, 2) / (30 * 64) : 0;
        }
        assert_at_most(sqrt(noise), 0.15);
    }
}

static void bad_layers_are_refused(void **state)
{
    (void)state;
    const Frame frame = noisy_frame();
    lobecl_filter *filter = make_filter(&frame, "geometry");
    const Raster small = filled_raster(3, 3, 3, 0);
    const lobecl_layout layout = layout_of(small), grey = lobecl_packed_layout(3, 3, 1);
    float *data = small.values;
    bind_output(filter, "color", &frame, 3);
    assert_int_equal(lobecl_filter_layer(filter, 1, data, &layout, data, &layout),
                     LOBECL_ERROR_ARGUMENT);
    assert_int_equal(lobecl_filter_layer(filter, 0, data, &layout, NULL, NULL),
                     LOBECL_ERROR_ARGUMENT);
    assert_int_equal(lobecl_filter_layer(filter, 0, data, &layout, data, &grey),
                     LOBECL_ERROR_ARGUMENT);
    bind_in_place(filter, 0, small);
    assert_int_equal(lobecl_filter_run(filter), LOBECL_ERROR_ARGUMENT);
    assert_ok(lobecl_filter_layer(filter, 0, NULL, NULL, NULL, NULL));
    run_filter(filter);
}

int test_light_layers(void)
{
    const struct CMUnitTest tests[] = {
        TEST(layers_add_up_to_the_colour), TEST(layers_leave_the_colour_as_it_is_unsplit),
        TEST(noisy_alpha_is_filtered_and_the_colour_follows_it), TEST(bad_layers_are_refused)};
    return cmocka_run_group_tests_name("light_layers", tests, NULL, NULL);
}
