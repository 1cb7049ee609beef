/* Guides that are not what they are called are never used in silence. */
#include "check/denoise.h"
#include "check/scene.h"
#include "groups.h"

enum { WIDTH = 192, HEIGHT = 128, BOXES = 120 };

/* Boxes of random colours that face random ways. */
static Frame boxes(void)
{
    const Frame frame = flat_frame(WIDTH, HEIGHT, 0.3);
    for (int i = 0; i < BOXES; i++) {
        const int left = (int)random_between(0, WIDTH), top = (int)random_between(0, HEIGHT);
        const Vector albedo = {random_between(0.1, 0.9), random_between(0.1, 0.9),
                               random_between(0.1, 0.9)};
        const Vector normal = unit((Vector){random_between(-1, 1), random_between(-1, 1), 1});
        for (int y = top; y < top + 15 && y < HEIGHT; y++) {
            for (int x = left; x < left + 21 && x < WIDTH; x++) {
                set_vector(frame.passes[ROLE_ALBEDO], x, y, albedo);
                set_vector(frame.passes[ROLE_NORMAL], x, y, normal);
                set_vector(frame.passes[ROLE_COLOR], x, y, scaled(albedo, 1 + normal.x));
            }
        }
    }
    add_noise(frame.passes[ROLE_COLOR], 0.5);
    return frame;
}

static Raster upside_down(Raster raster)
{
    const Raster flipped = mapped_raster(raster, 1, 0);
    FOR_PIXELS (raster, x, y)
        set_vector(flipped, x, y, vector_of(raster, x, raster.height - 1 - y));
    return flipped;
}

static bool warns(Frame frame, Raster albedo, Raster normal, const char *text)
{
    frame.passes[ROLE_ALBEDO] = albedo;
    frame.passes[ROLE_NORMAL] = normal;
    denoised(&frame, "auto quality=fast");
    return was_warned(text);
}

static void true_guides_pass_in_any_encoding(void **state)
{
    (void)state;
    const Frame frame = boxes();
    const Raster albedo = frame.passes[ROLE_ALBEDO], normal = frame.passes[ROLE_NORMAL];
    assert_false(warns(frame, albedo, normal, "worse"));
    assert_false(warns(frame, albedo, (Raster){0}, "worse"));
    assert_false(warns(frame, (Raster){0}, mapped_raster(normal, 0.5, 0.5), "worse"));
    assert_false(warns(frame, mapped_raster(albedo, 0, 1), mapped_raster(normal, 100, 0), "worse"));
}

static void mislabelled_guides_are_named(void **state)
{
    (void)state;
    const Frame frame = boxes();
    const Raster albedo = frame.passes[ROLE_ALBEDO], normal = frame.passes[ROLE_NORMAL];
    assert_true(warns(frame, normal, albedo, "albedo pass has negative values"));
    assert_true(warns(frame, frame.passes[ROLE_COLOR], normal, "albedo pass is a copy"));
    assert_true(warns(frame, albedo, frame.passes[ROLE_COLOR], "normal pass is a copy"));
}

static void guides_of_another_picture_are_reported(void **state)
{
    (void)state;
    const Frame frame = boxes(), other = boxes();
    const Raster albedo = frame.passes[ROLE_ALBEDO], normal = frame.passes[ROLE_NORMAL];
    assert_true(warns(frame, upside_down(albedo), normal, "albedo pass is upside down"));
    assert_true(warns(frame, albedo, upside_down(normal), "normal pass is upside down"));
    assert_true(warns(frame, other.passes[ROLE_ALBEDO], other.passes[ROLE_NORMAL], "no edges"));
}

int test_wrong_guides(void)
{
    const struct CMUnitTest tests[] = {TEST(true_guides_pass_in_any_encoding),
                                       TEST(mislabelled_guides_are_named),
                                       TEST(guides_of_another_picture_are_reported)};
    return cmocka_run_group_tests_name("wrong_guides", tests, NULL, NULL);
}
