/* What comes out, for each kind of input and each layout. */
#include "base/image.h"
#include "base/srgb.h"
#include "fixture.h"

#include <string.h>

static Picture result, expected, input;

static void assert_cleaner(const Picture *after, const Picture *before, const Picture *truth)
{
    assert_true(distance(after, truth) < distance(before, truth) / 3);
}

TEST(each_quality_gives_lobecls_own_picture)
{
    static const char *const NAMES[] = {"fast", "balanced", "high"};
    const lobecl_layout rgb = lobecl_packed_layout(WIDTH, HEIGHT, 3);
    lobecl_context *context = NULL;
    lobecl_filter *own = NULL;
    assert_false(lobecl_context_create(NULL, NULL, NULL, &context) ||
                 lobecl_filter_create(context, NULL, &own) ||
                 lobecl_filter_input(own, "color", &noisy.color, &rgb) ||
                 lobecl_filter_input(own, "albedo", &noisy.albedo, &rgb) ||
                 lobecl_filter_input(own, "normal", &noisy.normal, &rgb) ||
                 lobecl_filter_output(own, "color", &expected, &rgb));
    OidnFilter *filter = new_guided_filter(&result);
    for (int i = 0; i < 3; i++) {
        assert_false(lobecl_filter_set(own, "quality", NAMES[i]) || lobecl_filter_run(own));
        oidnSetFilterInt(filter, "quality", OIDN_FAST + i);
        oidnRetainFilter(filter);
        finish(filter);
        assert_true(distance(&result, &expected) == 0);
        assert_cleaner(&result, &noisy.color, &clean.color);
    }
    oidnReleaseFilter(filter);
    lobecl_filter_destroy(own);
    lobecl_context_destroy(context);
}

/* As Cycles keeps its passes, but with the bottom row first. */
TEST(interleaved_passes_are_filtered_in_place)
{
    static struct {
        float color[3], alpha, albedo[3], normal[3];
    } film[HEIGHT][WIDTH + 1];
    for (int i = 0; i < COUNT; i++) {
        const int y = HEIGHT - 1 - i / 3 / WIDTH, x = i / 3 % WIDTH;
        film[y][x].color[i % 3] = noisy.color.values[i];
        film[y][x].albedo[i % 3] = noisy.albedo.values[i];
        film[y][x].normal[i % 3] = noisy.normal.values[i];
        film[y][x].alpha = -7;
    }
    finish(new_guided_filter(&expected));
    OidnFilter *filter = new_guided_filter(&result);
    OidnBuffer *buffer = oidnNewSharedBuffer(device, film, sizeof film);
    const char *const keys[] = {"color", "output", "albedo", "normal"};
    const size_t offsets[] = {0, 0, 16, 28};
    for (int i = 0; i < 4; i++)
        oidnSetFilterImage(filter, keys[i], buffer, FLOAT3, WIDTH, HEIGHT,
                           (HEIGHT - 1) * sizeof *film + offsets[i], sizeof **film, -sizeof *film);
    oidnReleaseBuffer(buffer);
    finish(filter);
    for (int i = 0; i < COUNT; i++) {
        const int y = HEIGHT - 1 - i / 3 / WIDTH, x = i / 3 % WIDTH;
        assert_true(film[y][x].color[i % 3] == expected.values[i] && film[y][x].alpha == -7 &&
                    film[y][x].albedo[i % 3] == noisy.albedo.values[i]);
    }
}

TEST(half_floats_and_fewer_channels)
{
    static uint16_t halves[COUNT];
    for (int channels = 1; channels <= 3; channels++) {
        for (int i = 0; i < COUNT; i++)
            halves[i] = lcl_float_to_half(noisy.color.values[i]);
        OidnFilter *filter = new_guided_filter(&result);
        for (const char *const *key = (const char *[]){"color", "output", NULL}; *key; key++)
            oidnSetSharedFilterImage(filter, *key, halves, OIDN_HALVES + channels, WIDTH, HEIGHT, 0,
                                     6, 0);
        oidnSetSharedFilterImage(filter, "albedo", &clean.albedo, channels, WIDTH, HEIGHT, 0, 12,
                                 0);
        oidnSetSharedFilterImage(filter, "normal", &clean.normal, channels, WIDTH, HEIGHT, 0, 12,
                                 0);
        finish(filter);
        input = result = clean.color;
        for (int i = 0; i < COUNT; i++) {
            if (i % 3 < channels) {
                input.values[i] = noisy.color.values[i];
                result.values[i] = lcl_half_to_float(halves[i]);
            } else {
                assert_int_equal(halves[i], lcl_float_to_half(noisy.color.values[i]));
            }
        }
        assert_cleaner(&result, &input, &clean.color);
    }
}

TEST(srgb_is_filtered_as_linear_light)
{
    finish(new_filter("RT", "color", &noisy.color, &expected));
    for (int i = 0; i < COUNT; i++) {
        input.values[i] = 255 * linear_to_srgb(noisy.color.values[i]);
        expected.values[i] = 255 * linear_to_srgb(expected.values[i]);
    }
    OidnFilter *filter = new_filter("RT", "color", &input, &result);
    oidnSetFilterBool(filter, "srgb", true);
    oidnSetFilterFloat(filter, "inputScale", 1.0F / 255);
    finish(filter);
    assert_true(distance(&result, &expected) < 0.1);
}

static float largest_result(const char *type, bool is_hdr)
{
    OidnFilter *filter = new_filter(type, "color", &input, &result);
    oidnSetFilterBool(filter, "hdr", is_hdr);
    finish(filter);
    float largest = 0;
    for (int i = 0; i < COUNT; i++) {
        assert_true(isfinite(result.values[i]) && result.values[i] >= 0);
        largest = fmaxf(largest, result.values[i]);
    }
    return largest;
}

TEST(results_keep_to_their_range)
{
    for (int i = 0; i < COUNT; i++)
        input.values[i] = (i < COUNT / 2 ? 10.0F : -10.0F) * noisy.color.values[i];
    input.values[100] = NAN;
    input.values[2000] = INFINITY;
    assert_true(largest_result("RT", false) == 1);
    assert_true(largest_result("RT", true) > 3);
    assert_true(largest_result("RTLightmap", false) > 3);
}

TEST(a_directional_lightmap_keeps_its_signs)
{
    for (int i = 0; i < COUNT; i++) {
        input.values[i] = 4 * noisy.normal.values[i];
        expected.values[i] = 4 * clean.normal.values[i];
    }
    OidnFilter *filter = new_filter("RTLightmap", "color", &input, &result);
    oidnSetFilterBool(filter, "directional", true);
    oidnSetFilterFloat(filter, "inputScale", 0.25F);
    finish(filter);
    assert_cleaner(&result, &input, &expected);
}

static void denoise_with(Scene *guides)
{
    OidnFilter *filter = new_guided_filter(&result);
    set_picture(filter, "albedo", &guides->albedo);
    set_picture(filter, "normal", &guides->normal);
    oidnSetFilterBool(filter, "cleanAux", true);
    finish(filter);
}

TEST(guides_are_prefiltered_but_the_raw_ones_guide)
{
    static Scene guides, moved;
    guides = noisy;
    finish(new_filter("RT", "albedo", &guides.albedo, &guides.albedo));
    finish(new_filter("RT", "normal", &guides.normal, &guides.normal));
    assert_true(distance(&guides.albedo, &clean.albedo) <
                distance(&noisy.albedo, &clean.albedo) / 2);
    assert_cleaner(&guides.normal, &noisy.normal, &clean.normal);

    finish(new_guided_filter(&expected));
    moved = guides;
    denoise_with(&moved);
    assert_true(distance(&result, &expected) == 0);
    /* A guide that the program has changed since is taken as it is. */
    moved.albedo.values[COUNT - 1] += 0.001F;
    denoise_with(&moved);
    assert_true(distance(&result, &expected) > 1e-3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_quality_gives_lobecls_own_picture),
        cmocka_unit_test(interleaved_passes_are_filtered_in_place),
        cmocka_unit_test(half_floats_and_fewer_channels),
        cmocka_unit_test(srgb_is_filtered_as_linear_light),
        cmocka_unit_test(results_keep_to_their_range),
        cmocka_unit_test(a_directional_lightmap_keeps_its_signs),
        cmocka_unit_test(guides_are_prefiltered_but_the_raw_ones_guide),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
