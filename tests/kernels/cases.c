/* Inputs that have broken other denoisers. */
#include "check/denoise.h"
#include "check/scene.h"
#include "groups.h"

/* A network may be 1% off on a constant. */
static double tolerance_of(const char *recipe, double value, double hand_set)
{
    return is_learned(recipe) ? fmax(0.01 * fabs(value), hand_set) : hand_set;
}

static void assert_constant(const char *recipe, Raster raster, double value)
{
    const double tolerance = tolerance_of(recipe, value, 1e-5 * fabs(value));
    for (size_t i = 0; i < sample_count(raster); i++)
        assert_near(raster.values[i], value, tolerance);
}

static Frame flat_frame_with(Role role)
{
    Frame frame = flat_frame(21, 13, 0.5);
    if (role == ROLE_POSITION) {
        frame.passes[ROLE_DEPTH] = (Raster){0};
        frame.passes[role] = filled_raster(frame.width, frame.height, 3, 0);
        FOR_PIXELS (frame, x, y)
            set_vector(frame.passes[role], x, y, (Vector){x, -y, -40});
    }
    if (role == ROLE_DIFFUSE_ALBEDO || role == ROLE_SPECULAR_ALBEDO)
        frame.passes[ROLE_DIFFUSE] = filled_raster(frame.width, frame.height, 3, 0.3);
    /* A larger variance would not match this frame, and go unread. */
    const double value = role == ROLE_VARIANCE ? 1e-12 : 0.2;
    if (!frame.passes[role].values)
        frame.passes[role] = filled_raster(frame.width, frame.height, 3, value);
    return frame;
}

static bool reads(const char *recipe, Role role)
{
    if (is_learned(recipe))
        return role == ROLE_COLOR || role == ROLE_ALBEDO || role == ROLE_NORMAL ||
               role == ROLE_DIFFUSE || role == ROLE_DIFFUSE_ALBEDO || role == ROLE_EMISSION;
    return role == ROLE_ROUGHNESS ? uses_lobes(recipe) : role != ROLE_FOLLOWED_NORMAL;
}

static void check_bad_value(const char *recipe, Role role, int x, int y, float value)
{
    describe("%s, %g in %s at (%d, %d)", recipe, value, lcl_role_name(role), x, y);
    const Frame frame = flat_frame_with(role);
    pixel_of(frame.passes[role], x, y)[0] = value;
    lobecl_filter *filter = make_filter(&frame, recipe);
    const Raster result = bind_output(filter, "color", &frame, 3);
    run_filter(filter);
    assert_constant(recipe, result, 0.5);
    const bool is_read = reads(recipe, role);
    assert_near(lobecl_filter_last_run(filter)->bad_pixels, is_read, 0);
    assert_that(was_warned("1 pixel held NaN") == is_read);
    release_everything();
}

static void one_bad_value_is_mended_and_counted(void **state)
{
    (void)state;
    static const float VALUES[] = {NAN, INFINITY, -INFINITY};
    FOR_LISTED (filter) {
        for (Role role = 0; role < STILL_ROLES; role++) {
            for (size_t i = 0; i < COUNT_OF(VALUES); i++) {
                check_bad_value(*filter, role, 9, 6, VALUES[i]);
                check_bad_value(*filter, role, 0, 0, VALUES[i]);
                check_bad_value(*filter, role, 20, 12, VALUES[i]);
            }
        }
    }
}

static void constants_stay_at_any_size_and_level(void **state)
{
    (void)state;
    static const int SIZES[][2] = {{1, 1}, {1, 40}, {40, 1}, {4, 4}, {129, 20}};
    static const double LEVELS[] = {0.5, -0.25, 0, 1e-20, 1e20};
    FOR_LISTED (filter) {
        for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
            for (size_t k = 0; k < COUNT_OF(LEVELS); k++) {
                const Frame frame = flat_frame(SIZES[i][0], SIZES[i][1], LEVELS[k]);
                assert_constant(*filter, denoised(&frame, "%s", *filter), LEVELS[k]);
                assert_constant(*filter, denoised(&frame, "%s fireflies=spread", *filter),
                                LEVELS[k]);
            }
        }
    }
}

static void assert_within_window(Raster result, Raster color, int radius)
{
    FOR_PIXELS (color, x, y) {
        for (int channel = 0; channel < 3; channel++) {
            float least = INFINITY, most = -INFINITY;
            FOR_PIXELS (color, u, v) {
                if (abs(u - x) <= radius && abs(v - y) <= radius) {
                    least = fminf(least, pixel_of(color, u, v)[channel]);
                    most = fmaxf(most, pixel_of(color, u, v)[channel]);
                }
            }
            assert_between(pixel_of(result, x, y)[channel], least - 1e-5, most + 1e-5);
        }
    }
}

static void without_albedo_results_stay_within_the_window(void **state)
{
    (void)state;
    const Shot shot = usual_shot(40, 24);
    Frame frame = render_shot(&shot);
    frame.passes[ROLE_ALBEDO] = (Raster){0};
    const Raster color = frame.passes[ROLE_COLOR];
    FOR_PIXELS (frame, x, y)
        for (int channel = 0; channel < 3; channel++)
            pixel_of(color, x, y)[channel] = (float)(0.8 * (x / 10 % 2) + random_between(0, 0.2));
    FOR_CLASSIC (filter) {
        assert_within_window(denoised(&frame, "%s radius=2", *filter), color, 2);
        assert_within_window(denoised(&frame, "%s window=dense radius=4", *filter), color, 4);
    }
}

static void spreading_fireflies_keeps_their_energy(void **state)
{
    (void)state;
    const Frame frame = flat_frame(200, 150, 0);
    const Raster color = frame.passes[ROLE_COLOR];
    FOR_PIXELS (frame, x, y)
        set_grey(color, x, y, random_between(0, 1) < 0.01 ? 100 : 0);
    const double mean = mean_in(color, whole(color));
    FOR_FILTERS (filter) {
        const Raster spread = denoised(&frame, "%s fireflies=spread", *filter);
        assert_near(mean_in(spread, whole(color)) / mean, 1, 0.06);
        const Raster replaced = denoised(&frame, "%s fireflies=replace", *filter);
        assert_at_most(mean_in(replaced, whole(color)) / mean, 0.2);
    }
    /* Weights that follow the picture are not symmetric, so only fixed ones keep it all. */
    FOR_CLASSIC (filter) {
        const Raster fixed = denoised(&frame, "%s fireflies=spread sigma-spatial=4 %s", *filter,
                                      takes_option(*filter, "beta") ? "beta=0" : "");
        assert_near(mean_in(fixed, whole(color)) / mean, 1, 0.02);
    }
}

static void premultiplied_colour_follows_alpha(void **state)
{
    (void)state;
    const Vector tint = {0.9, 0.5, 0.1};
    Frame frame = flat_frame(48, 24, 0);
    frame.passes[ROLE_ALBEDO] = (Raster){0};
    const Raster color = frame.passes[ROLE_COLOR] = filled_raster(48, 24, 4, 0);
    FOR_PIXELS (frame, x, y) {
        const double alpha = fmin(fmax((x - 12) / 24.0 + random_between(-0.3, 0.3), 0), 1);
        set_vector(color, x, y, scaled(tint, alpha));
        pixel_of(color, x, y)[3] = (float)alpha;
    }
    FOR_FILTERS (filter) {
        const Raster result = denoised(&frame, "%s", *filter);
        FOR_PIXELS (frame, x, y) {
            const double alpha = pixel_of(result, x, y)[3];
            assert_between(alpha, 0, x < 4 ? 0.01 : 1);
            assert_at_most(length_of(moved(vector_of(result, x, y), tint, -alpha)),
                           tolerance_of(*filter, alpha * length_of(tint), 1e-4));
        }
    }
}

static Frame noisy_scene(void)
{
    Shot shot = usual_shot(64, 48);
    shot.target.y = 0;
    const Frame frame = render_shot(&shot);
    add_noise(frame.passes[ROLE_COLOR], 0.4);
    return frame;
}

static void normal_encodings_give_one_result(void **state)
{
    (void)state;
    const Frame frame = noisy_scene();
    FOR_FILTERS (filter) {
        /* Half floats would enlarge the decoding's rounding to the size of the bound. */
        const char *words = is_learned(*filter) ? "schedule=direct" : "";
        const Raster expected = denoised(&frame, "%s %s", *filter, words);
        static const double ENCODINGS[][2] = {{0.5, 0.5}, {0.3, 0}};
        for (size_t i = 0; i < COUNT_OF(ENCODINGS); i++) {
            Frame other = frame;
            other.passes[ROLE_NORMAL] =
                mapped_raster(frame.passes[ROLE_NORMAL], ENCODINGS[i][0], ENCODINGS[i][1]);
            const Raster found = denoised(&other, "%s %s", *filter, words);
            assert_at_most(worst_difference(found, expected, 0.1), 1e-3);
        }
    }
}

static void zero_normals_are_reported_and_still_denoised(void **state)
{
    (void)state;
    Frame frame = flat_frame(48, 32, 0.5);
    const Raster clean = mapped_raster(frame.passes[ROLE_COLOR], 1, 0);
    add_noise(frame.passes[ROLE_COLOR], 0.4);
    frame.passes[ROLE_NORMAL] = filled_raster(48, 32, 3, 0);
    Frame without = frame;
    without.passes[ROLE_NORMAL] = (Raster){0};
    FOR_FILTERS (filter) {
        const Raster result = denoised(&frame, "%s", *filter);
        assert_that(was_warned("normal pass is empty"));
        assert_at_most(rms_difference(result, clean),
                       rms_difference(frame.passes[ROLE_COLOR], clean) / 2);
        if (!uses_lobes(*filter))
            assert_at_most(worst_difference(denoised(&without, "%s", *filter), result, 0.1), 1e-5);
    }
}

static void clipped_normals_are_reported_and_still_denoised(void **state)
{
    (void)state;
    const Shot close_up = {64, 48, {-1.5, 1, 1.5}, {0, 1, 0}, .fov_x = 60};
    const Frame frame = render_shot(&close_up);
    const Raster clean = mapped_raster(frame.passes[ROLE_COLOR], 1, 0);
    add_noise(frame.passes[ROLE_COLOR], 0.4);
    const Raster normal = frame.passes[ROLE_NORMAL];
    for (size_t i = 0; i < sample_count(normal); i++)
        normal.values[i] = roundf(255 * fmaxf(normal.values[i], 0)) / 255;
    FOR_FILTERS (filter) {
        const Raster result = denoised(&frame, "%s", *filter);
        assert_that(was_warned("negative parts"));
        assert_at_most(rms_difference(result, clean),
                       rms_difference(frame.passes[ROLE_COLOR], clean) / 2);
    }
}

static void nothing_bleeds_across_a_silhouette(void **state)
{
    (void)state;
    static const float MARKS[] = {0, 1e10F, 65504, INFINITY};
    const Frame frame = flat_frame(48, 24, 0);
    for (size_t i = 0; i < COUNT_OF(MARKS); i++) {
        FOR_PIXELS (frame, x, y) {
            const bool is_sky = x + y > 30;
            set_grey(frame.passes[ROLE_DEPTH], x, y, is_sky ? MARKS[i] : 4);
            set_grey(frame.passes[ROLE_COLOR], x, y, is_sky ? 50 : random_between(0.1, 0.9));
        }
        FOR_FILTERS (filter) {
            const Raster result = denoised(&frame, "%s", *filter);
            assert_that(!was_warned("NaN"));
            /* The network takes a staircase for aliasing, and dims the sky's outermost pixels. */
            double rim = 0;
            FOR_PIXELS (frame, x, y) {
                const double value = pixel_of(result, x, y)[0];
                const double share = x + y == 31 ? 0.3 : 0.02;
                if (x + y > 30)
                    assert_near(value, 50, is_learned(*filter) ? share * 50 : 1e-3);
                else
                    assert_near(value, 0.5, 0.4);
                rim += x + y == 28 || x + y == 27 ? value / (2 * frame.height) : 0;
            }
            assert_near(rim, 0.5, 0.1);
        }
    }
}

static void an_eight_bit_picture_keeps_its_brightness(void **state)
{
    (void)state;
    Frame frame = noisy_scene();
    frame.passes[ROLE_ALBEDO] = (Raster){0};
    const Raster color = frame.passes[ROLE_COLOR];
    for (size_t i = 0; i < sample_count(color); i++)
        color.values[i] = roundf(255 * powf(fminf(color.values[i], 1), 1 / 2.2F)) / 255;
    FOR_LISTED (filter)
        assert_near(mean_in(denoised(&frame, "%s", *filter), whole(color)) /
                        mean_in(color, whole(color)),
                    1, 0.02);
}

int test_cases(void)
{
    const struct CMUnitTest tests[] = {TEST(one_bad_value_is_mended_and_counted),
                                       TEST(constants_stay_at_any_size_and_level),
                                       TEST(without_albedo_results_stay_within_the_window),
                                       TEST(spreading_fireflies_keeps_their_energy),
                                       TEST(premultiplied_colour_follows_alpha),
                                       TEST(normal_encodings_give_one_result),
                                       TEST(zero_normals_are_reported_and_still_denoised),
                                       TEST(clipped_normals_are_reported_and_still_denoised),
                                       TEST(nothing_bleeds_across_a_silhouette),
                                       TEST(an_eight_bit_picture_keeps_its_brightness)};
    return cmocka_run_group_tests_name("cases", tests, NULL, NULL);
}
