/* A guide that does not belong to the picture is set aside, and a true one never is. */
#include "check/denoise.h"
#include "check/scene.h"
#include "groups.h"

#include <lobecl/lobecl_upsample.h>
#include <string.h>

enum { WIDTH = 192, HEIGHT = 128, BOXES = 120 };
#define RECIPE "auto quality=fast"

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

/* Pixel (x, y) comes from (across * x + shift, down * y), which wraps around. */
static Raster displaced(Raster raster, int across, int down, int shift)
{
    const Raster copy = mapped_raster(raster, 1, 0);
    FOR_PIXELS (raster, x, y)
        set_vector(copy, x, y,
                   vector_of(raster, ((across > 0 ? x : WIDTH - 1 - x) + shift) % WIDTH,
                             down > 0 ? y : HEIGHT - 1 - y));
    return copy;
}

static Frame with_pass(Frame frame, Role role, Raster pass)
{
    frame.passes[role] = pass;
    return frame;
}

static Frame without(Frame frame, Role role)
{
    return with_pass(frame, role, (Raster){0});
}

static void assert_set_aside(Frame frame, Role role, Raster pass, const char *warning)
{
    const Frame lacking = without(frame, role), wrong = with_pass(frame, role, pass);
    const Raster expected = denoised(&lacking, RECIPE), found = denoised(&wrong, RECIPE);
    describe("%s: %s", lcl_role_name(role), warning);
    assert_that(was_warned(warning));
    assert_near(rms_difference(found, expected), 0, 0);
}

static void assert_used(Frame frame, Role role)
{
    const Frame lacking = without(frame, role);
    const Raster plain = denoised(&lacking, RECIPE), found = denoised(&frame, RECIPE);
    describe("%s", lcl_role_name(role));
    assert_that(!was_warned("not used"));
    assert_at_least(rms_difference(found, plain), 1e-6);
}

static void true_guides_are_used_in_any_encoding(void **state)
{
    (void)state;
    const Frame frame = boxes();
    const Raster albedo = frame.passes[ROLE_ALBEDO], normal = frame.passes[ROLE_NORMAL];
    assert_used(frame, ROLE_ALBEDO);
    assert_used(without(frame, ROLE_NORMAL), ROLE_ALBEDO);
    assert_used(
        with_pass(without(frame, ROLE_ALBEDO), ROLE_NORMAL, mapped_raster(normal, 0.5, 0.5)),
        ROLE_NORMAL);
    assert_used(with_pass(with_pass(frame, ROLE_ALBEDO, mapped_raster(albedo, 0, 1)), ROLE_NORMAL,
                          mapped_raster(normal, 100, 0)),
                ROLE_NORMAL);
}

static void true_guides_are_used_where_the_picture_hides_their_edges(void **state)
{
    (void)state;
    const Frame frame = boxes();
    const Raster color = frame.passes[ROLE_COLOR];
    const Raster fog = filled_raster(WIDTH, HEIGHT, 3, 0.4), sparse = mapped_raster(color, 20, 0);
    const Raster evenly_lit = mapped_raster(frame.passes[ROLE_ALBEDO], 1, 0);
    add_noise(fog, 0.3);
    add_noise(evenly_lit, 0.3);
    FOR_PIXELS (frame, x, y)
        if (random_between(0, 20) > 1)
            set_grey(sparse, x, y, 0);
    const Raster pictures[] = {fog, sparse, evenly_lit};
    for (size_t i = 0; i < COUNT_OF(pictures); i++)
        assert_used(with_pass(frame, ROLE_COLOR, pictures[i]), ROLE_NORMAL);
}

static void mislabelled_guides_are_set_aside(void **state)
{
    (void)state;
    const Frame frame = boxes();
    const Raster color = frame.passes[ROLE_COLOR];
    assert_set_aside(frame, ROLE_ALBEDO, frame.passes[ROLE_NORMAL], "albedo pass has negative");
    assert_set_aside(frame, ROLE_NORMAL, frame.passes[ROLE_ALBEDO], "normal pass holds colours");
    assert_set_aside(frame, ROLE_ALBEDO, color, "albedo pass is a copy");
    assert_set_aside(frame, ROLE_NORMAL, color, "normal pass is a copy");
    assert_set_aside(frame, ROLE_EMISSION, color, "emission pass is a copy");
}

static void a_true_guide_does_not_hide_a_wrong_one(void **state)
{
    (void)state;
    const Frame frame = boxes(), other = boxes();
    for (Role role = ROLE_ALBEDO; role <= ROLE_NORMAL; role++) {
        const Raster guide = frame.passes[role];
        assert_set_aside(frame, role, other.passes[role], "none of the picture's edges");
        assert_set_aside(frame, role, displaced(guide, 1, -1, 0), "upside down");
        assert_set_aside(frame, role, displaced(guide, -1, 1, 0), "mirrored");
        assert_set_aside(frame, role, displaced(guide, -1, -1, 0), "rotated");
        assert_set_aside(frame, role, displaced(guide, 1, 1, 4), "shifted");
    }
    assert_set_aside(frame, ROLE_EMISSION, other.passes[ROLE_ALBEDO], "emission pass is brighter");
}

static void true_emission_is_used(void **state)
{
    (void)state;
    const Frame frame = boxes();
    const Raster color = frame.passes[ROLE_COLOR], emission = boxes().passes[ROLE_ALBEDO];
    for (size_t i = 0; i < sample_count(color); i++)
        color.values[i] += emission.values[i];
    assert_used(with_pass(frame, ROLE_EMISSION, emission), ROLE_EMISSION);
    /* An unlit texture is all emission, and is its own albedo. */
    assert_used(with_pass(with_pass(frame, ROLE_ALBEDO, color), ROLE_EMISSION, color),
                ROLE_EMISSION);
}

/* The pixels change under the filter, as a renderer's do. */
static void every_frame_is_checked(void **state)
{
    (void)state;
    const Frame frame = boxes(), lacking = without(frame, ROLE_ALBEDO);
    const Raster bound = frame.passes[ROLE_ALBEDO], right = mapped_raster(bound, 1, 0);
    const Raster wrong[] = {displaced(right, 1, -1, 0), displaced(right, 1, 1, 4)};
    const Raster guided = denoised(&frame, RECIPE), plain = denoised(&lacking, RECIPE);
    for (size_t kind = 0; kind < COUNT_OF(wrong); kind++) {
        lobecl_filter *filter = make_filter(&frame, RECIPE);
        const Raster result = bind_output(filter, "color", &frame, 3);
        for (int number = 0; number < 6; number++) {
            const bool is_wrong = number == 2 || number == 3 || number == 5;
            memcpy(bound.values, (is_wrong ? wrong[kind] : right).values,
                   sample_count(bound) * sizeof(float));
            assert_ok(lobecl_filter_start(filter));
            assert_ok(lobecl_filter_finish(filter));
            describe("kind %zu, frame %d", kind, number);
            assert_near(rms_difference(result, is_wrong ? plain : guided), 0, 0);
            assert_that(was_warned("not used") == (number >= 2));
        }
    }
}

static void tiles_and_the_lobe_filter_do_without_a_wrong_guide(void **state)
{
    (void)state;
    const Frame frame = boxes(), lacking = without(frame, ROLE_NORMAL);
    const Frame wrong =
        with_pass(frame, ROLE_NORMAL, displaced(frame.passes[ROLE_NORMAL], 1, -1, 0));
    assert_at_most(
        rms_difference(denoised(&wrong, "geometry max-memory=2M"), denoised(&lacking, "geometry")),
        1e-6);
    const Frame empty = with_pass(frame, ROLE_NORMAL, filled_raster(WIDTH, HEIGHT, 3, 0));
    assert_at_most(rms_difference(denoised(&wrong, "lobe"), denoised(&empty, "lobe")), 1e-6);
}

static Raster upsampled(const Frame *frame, Raster small)
{
    const Raster result = filled_raster(WIDTH, HEIGHT, 3, 0);
    const lobecl_layout layout = layout_of(result), small_layout = layout_of(small);
    lobecl_upsampler *upsampler;
    assert_ok(lobecl_upsampler_create(shared_context(), "auto", &upsampler));
    assert_ok(lobecl_upsampler_set(upsampler, "quality", "fast"));
    assert_ok(lobecl_upsampler_input(upsampler, "color", small.values, &small_layout));
    for (Role role = ROLE_ALBEDO; role <= ROLE_NORMAL; role++)
        if (frame->passes[role].values)
            assert_ok(lobecl_upsampler_guide(upsampler, lcl_role_name(role),
                                             frame->passes[role].values, &layout));
    assert_ok(lobecl_upsampler_output(upsampler, "color", result.values, &layout));
    assert_ok(lobecl_upsampler_run(upsampler));
    lobecl_upsampler_destroy(upsampler);
    return result;
}

static void an_upsampler_does_without_a_wrong_guide(void **state)
{
    (void)state;
    const Frame frame = boxes(), lacking = without(frame, ROLE_ALBEDO);
    const Frame wrong =
        with_pass(frame, ROLE_ALBEDO, displaced(frame.passes[ROLE_ALBEDO], 1, -1, 0));
    const Raster small = filled_raster(WIDTH / 2, HEIGHT / 2, 3, 0);
    FOR_PIXELS (small, x, y)
        set_vector(small, x, y, vector_of(frame.passes[ROLE_COLOR], 2 * x, 2 * y));
    assert_at_most(rms_difference(upsampled(&wrong, small), upsampled(&lacking, small)), 1e-6);
}

int test_wrong_guides(void)
{
    const struct CMUnitTest tests[] = {
        TEST(true_guides_are_used_in_any_encoding),
        TEST(true_guides_are_used_where_the_picture_hides_their_edges),
        TEST(true_emission_is_used),
        TEST(mislabelled_guides_are_set_aside),
        TEST(a_true_guide_does_not_hide_a_wrong_one),
        TEST(every_frame_is_checked),
        TEST(tiles_and_the_lobe_filter_do_without_a_wrong_guide),
        TEST(an_upsampler_does_without_a_wrong_guide)};
    return cmocka_run_group_tests_name("wrong_guides", tests, NULL, NULL);
}
