/* Light layers, which must still add up once they are filtered. */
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
    check_sum(&frame, "auto layer-weights=shared");
}

/* Two sets that each add up to the colour: a smooth light with a dim and very noisy one, and the
 * frame's left with its right. The dim light has an edge of its own. */
enum { BRIGHT, DIM, LEFT, RIGHT, SET_LAYERS };

typedef struct Sets {
    Frame frame;
    Raster layers[SET_LAYERS], clean_dim, result;
} Sets;

static Sets two_sets(void)
{
    Sets sets = {flat_frame(96, 64, 0), .clean_dim = filled_raster(96, 64, 3, 0)};
    for (int i = 0; i < SET_LAYERS; i++)
        sets.layers[i] = filled_raster(96, 64, 3, 0);
    FOR_PIXELS (sets.frame, x, y) {
        set_grey(sets.layers[BRIGHT], x, y, x / 6 % 2 ? 1 : 0.4);
        set_grey(sets.clean_dim, x, y, y < 30 ? 0.004 : 0.012);
    }
    sets.layers[DIM] = mapped_raster(sets.clean_dim, 1, 0);
    add_noise(sets.layers[BRIGHT], 0.03);
    add_noise(sets.layers[DIM], 0.8);
    FOR_PIXELS (sets.frame, x, y) {
        const Vector sum =
            moved(vector_of(sets.layers[BRIGHT], x, y), vector_of(sets.layers[DIM], x, y), 1);
        set_vector(sets.frame.passes[ROLE_COLOR], x, y, sum);
        set_vector(sets.layers[x < 40 ? LEFT : RIGHT], x, y, sum);
    }
    return sets;
}

static Sets filtered_sets(Sets sets, const char *recipe, int first, int end)
{
    lobecl_filter *filter = make_filter(&sets.frame, recipe);
    sets.result = bind_output(filter, "color", &sets.frame, 3);
    for (int i = first; i < end; i++) {
        sets.layers[i] = mapped_raster(sets.layers[i], 1, 0);
        bind_in_place(filter, (size_t)(i - first), sets.layers[i]);
    }
    run_filter(filter);
    return sets;
}

static void each_set_of_layers_adds_up(void **state)
{
    (void)state;
    const Sets sets = filtered_sets(two_sets(), "auto", 0, SET_LAYERS);
    for (size_t i = 0; i < sample_count(sets.result); i++) {
        for (int first = 0; first < SET_LAYERS; first += 2) {
            const float a = sets.layers[first].values[i], b = sets.layers[first + 1].values[i];
            assert_near(a + b, sets.result.values[i], 1e-5);
            assert_that(a >= 0 && b >= 0);
        }
    }
}

static void a_dim_layer_is_as_clean_as_a_picture_of_its_own(void **state)
{
    (void)state;
    const Sets sets = two_sets();
    Frame alone = sets.frame;
    alone.passes[ROLE_COLOR] = sets.layers[DIM];
    const double best = rms_difference(denoised(&alone, "auto"), sets.clean_dim);
    /* With the layer that completes its sum, with both sets, and by itself. */
    static const int RANGES[][2] = {{0, 2}, {0, SET_LAYERS}, {DIM, DIM + 1}};
    for (size_t i = 0; i < COUNT_OF(RANGES); i++) {
        const Raster dim = filtered_sets(sets, "auto", RANGES[i][0], RANGES[i][1]).layers[DIM];
        assert_at_most(rms_difference(dim, sets.clean_dim), 1.035 * best);
    }
    const Raster shared = filtered_sets(sets, "auto layer-weights=shared", 0, 2).layers[DIM];
    assert_at_least(rms_difference(shared, sets.clean_dim), 1.5 * best);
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
    const struct CMUnitTest tests[] = {TEST(layers_add_up_to_the_colour),
                                       TEST(each_set_of_layers_adds_up),
                                       TEST(a_dim_layer_is_as_clean_as_a_picture_of_its_own),
                                       TEST(layers_leave_the_colour_as_it_is_unsplit),
                                       TEST(noisy_alpha_is_filtered_and_the_colour_follows_it),
                                       TEST(bad_layers_are_refused)};
    return cmocka_run_group_tests_name("light_layers", tests, NULL, NULL);
}
