/* Where images lie in memory, and what a filter ran before, do not change the picture. */
#include "base/image.h"
#include "check/denoise.h"
#include "check/scene.h"
#include "groups.h"

#include <string.h>

static Frame noisy_frame(int width, int height, bool is_split)
{
    const Shot shot = usual_shot(width, height);
    Frame frame = render_shot(&shot);
    add_noise(frame.passes[ROLE_COLOR], 0.4);
    if (is_split)
        split_light(&frame);
    return frame;
}

static void assert_same(Raster found, Raster expected)
{
    assert_near(worst_difference(found, expected, 1), 0, 0);
}

static void the_output_may_be_the_input(void **state)
{
    (void)state;
    FOR_FILTERS (recipe) {
        for (int is_split = 0; is_split < 2; is_split++) {
            const Frame frame = noisy_frame(45, 23, is_split);
            const Raster expected = denoised(&frame, "%s", *recipe);
            const Raster color = frame.passes[ROLE_COLOR];
            const lobecl_layout layout = layout_of(color);
            lobecl_filter *filter = make_filter(&frame, *recipe);
            assert_ok(lobecl_filter_output(filter, "color", color.values, &layout));
            run_filter(filter);
            assert_same(color, expected);
        }
    }
}

typedef enum Arrangement { PADDED, PLANAR, REVERSED, TRANSPOSED, ARRANGEMENTS } Arrangement;

/* A raster's samples, among gaps that hold NaN. Strides count floats. */
typedef struct Scattered {
    Raster memory;
    float *first;
    ptrdiff_t channel, pixel, row;
    lobecl_layout layout;
} Scattered;

static float *sample_in(const Scattered *image, int x, int y, int channel)
{
    return image->first + y * image->row + x * image->pixel + channel * image->channel;
}

static Scattered scatter(Raster raster, Arrangement arrangement)
{
    const ptrdiff_t width = raster.width, height = raster.height, channels = raster.channels;
    const ptrdiff_t strides[ARRANGEMENTS][3] = {
        [PADDED] = {1, channels + 1, (channels + 1) * width + 3},
        [PLANAR] = {width * height + 1, 1, width},
        [REVERSED] = {-1, -channels, -channels * width},
        [TRANSPOSED] = {1, channels * height, channels}};
    const ptrdiff_t *own = strides[arrangement], bytes = sizeof(float);
    Scattered image = {filled_raster(raster.width + 3, raster.height, raster.channels + 1, NAN),
                       NULL,
                       own[0],
                       own[1],
                       own[2],
                       layout_of(raster)};
    image.first = image.memory.values + (own[0] < 0 ? sample_count(raster) : 1);
    image.layout.channel_stride = image.channel * bytes;
    image.layout.pixel_stride = image.pixel * bytes;
    image.layout.row_stride = image.row * bytes;
    FOR_PIXELS (raster, x, y)
        for (int channel = 0; channel < raster.channels; channel++)
            *sample_in(&image, x, y, channel) = pixel_of(raster, x, y)[channel];
    return image;
}

static void strided_images_equal_packed_ones(void **state)
{
    (void)state;
    const Frame frame = noisy_frame(45, 23, true);
    FOR_FILTERS (recipe) {
        const Raster expected = denoised(&frame, "%s", *recipe);
        for (Arrangement arrangement = 0; arrangement < ARRANGEMENTS; arrangement++) {
            describe("%s, arrangement %d", *recipe, (int)arrangement);
            lobecl_filter *filter = make_filter(&frame, *recipe);
            for (Role role = 0; role < STILL_ROLES; role++) {
                if (!frame.passes[role].values)
                    continue;
                const Scattered input = scatter(frame.passes[role], arrangement);
                assert_ok(
                    lobecl_filter_input(filter, lcl_role_name(role), input.first, &input.layout));
            }
            const Scattered output = scatter(mapped_raster(expected, 0, 0), arrangement);
            assert_ok(lobecl_filter_output(filter, "color", output.first, &output.layout));
            run_filter(filter);
            assert_memory_equal(output.memory.values, scatter(expected, arrangement).memory.values,
                                sample_count(output.memory) * sizeof(float));
        }
    }
}

static Raster widened(const uint16_t *halves, Raster shape)
{
    const Raster raster = mapped_raster(shape, 0, 0);
    for (size_t i = 0; i < sample_count(raster); i++)
        raster.values[i] = lcl_half_to_float(halves[i]);
    return raster;
}

static void halves_equal_floats_of_the_same_value(void **state)
{
    (void)state;
    Frame frame = noisy_frame(45, 23, false);
    for (Role role = 0; role < STILL_ROLES; role++)
        if (frame.passes[role].values)
            frame.passes[role] = widened(halves_of(frame.passes[role]), frame.passes[role]);
    FOR_FILTERS (recipe) {
        const Raster expected = denoised(&frame, "%s", *recipe);
        lobecl_filter *filter = make_filter(&frame, *recipe);
        for (Role role = 0; role < STILL_ROLES; role++) {
            lobecl_layout layout = layout_of(frame.passes[role]);
            layout.sample_type = LOBECL_FLOAT16;
            if (frame.passes[role].values)
                assert_ok(lobecl_filter_input(filter, lcl_role_name(role),
                                              halves_of(frame.passes[role]), &layout));
        }
        uint16_t *output = halves_of(mapped_raster(expected, 0, 0));
        lobecl_layout layout = layout_of(expected);
        layout.sample_type = LOBECL_FLOAT16;
        assert_ok(lobecl_filter_output(filter, "color", output, &layout));
        run_filter(filter);
        assert_same(widened(output, expected), widened(halves_of(expected), expected));
    }
}

static void grey_and_opaque_images_equal_rgb_ones(void **state)
{
    (void)state;
    Frame frame = noisy_frame(45, 23, false);
    FOR_PIXELS (frame, x, y) {
        set_grey(frame.passes[ROLE_COLOR], x, y, *pixel_of(frame.passes[ROLE_COLOR], x, y));
        set_grey(frame.passes[ROLE_ALBEDO], x, y, *pixel_of(frame.passes[ROLE_ALBEDO], x, y));
    }
    FOR_FILTERS (recipe) {
        const Raster expected = denoised(&frame, "%s", *recipe);
        for (int channels = 1; channels <= 4; channels += 3) {
            Frame other = frame;
            other.passes[ROLE_COLOR] = with_channels(frame.passes[ROLE_COLOR], channels);
            other.passes[ROLE_ALBEDO] = with_channels(frame.passes[ROLE_ALBEDO], channels);
            assert_same(denoised(&other, "%s", *recipe), with_channels(expected, channels));
        }
    }
}

/* Buffers are kept from frame to frame, and the padding of their rows is never cleared. */
static void a_frame_leaves_nothing_behind(void **state)
{
    (void)state;
    FOR_FILTERS (recipe) {
        const Frame frame = noisy_frame(45, 23, true);
        const Raster expected = denoised(&frame, "%s", *recipe);
        const Raster color = frame.passes[ROLE_COLOR], saved = mapped_raster(color, 1, 0);
        lobecl_filter *filter = make_filter(&frame, *recipe);
        const Raster result = bind_output(filter, "color", &frame, 3);
        for (size_t i = 0; i < sample_count(color); i++)
            color.values[i] = i % 7 ? (float)exp2(random_between(-120, 127)) : NAN;
        run_filter(filter);
        memcpy(color.values, saved.values, sample_count(color) * sizeof(float));
        run_filter(filter);
        assert_same(result, expected);
        assert_near(lobecl_filter_last_run(filter)->bad_pixels, 0, 0);
    }
}

int test_layouts(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_output_may_be_the_input), TEST(strided_images_equal_packed_ones),
        TEST(halves_equal_floats_of_the_same_value), TEST(grey_and_opaque_images_equal_rgb_ones),
        TEST(a_frame_leaves_nothing_behind)};
    return cmocka_run_group_tests_name("layouts", tests, NULL, NULL);
}
