/* Each option moves the result the way that its help says, and the weight map shows it. */
#include "check/denoise.h"
#include "check/models.h"
#include "check/scene.h"
#include "groups.h"

#include <stdio.h>
#include <string.h>

/* With the second value, the filter averages over more. */
static const struct {
    const char *key, *narrow, *wide, *others;
} TRENDS[] = {{"radius", "2", "14", "sigma-spatial=8"},
              {"sigma-spatial", "0.7", "4", ""},
              {"sigma-x", "0.3", "4", "sigma-y=0.3"},
              {"sigma-y", "0.3", "4", "sigma-x=0.3"},
              {"sigma-depth", "1e-4", "1", ""},
              {"sigma-normal", "0.01", "1", ""},
              {"sigma-albedo", "0.01", "10", ""},
              {"tau", "0", "10", "beta=4"},
              {"beta", "1000", "0.1", ""},
              {"kappa", "1e6", "1", "beta=100"},
              {"fixed-roughness", "0.05", "0.8", "beta=100 kappa=1e4"}};

/* These have tests of their own; "schedule" is held to the twins. */
static const char *const OTHER_OPTIONS[] = {"window",
                                            "lobe",
                                            "texture",
                                            "split",
                                            "fireflies",
                                            "schedule",
                                            "firefly-threshold",
                                            "quality",
                                            "model",
                                            "weight-file",
                                            "smoother",
                                            "strength",
                                            "sigma-color",
                                            "iterations",
                                            "patch-radius",
                                            "phi-color",
                                            "phi-normal",
                                            "phi-depth",
                                            "critical-value",
                                            "alpha",
                                            "temporal-radius",
                                            "max-memory",
                                            "layer-weights",
                                            "wrap",
                                            "fade"};

static void every_option_is_tested(void **state)
{
    (void)state;
    const lobecl_option_info *option;
    for (size_t i = 0; (option = lobecl_option_at(NULL, i)); i++) {
        bool is_tested = false;
        for (size_t k = 0; k < COUNT_OF(TRENDS); k++)
            is_tested |= strcmp(option->key, TRENDS[k].key) == 0;
        for (size_t k = 0; k < COUNT_OF(OTHER_OPTIONS); k++)
            is_tested |= strcmp(option->key, OTHER_OPTIONS[k]) == 0;
        describe("%s", option->key);
        assert_that(is_tested);
    }
}

static Frame noisy_close_up(void)
{
    const Shot shot = {48, 40, {0.5, 2, 2.5}, {0, 1, 0}, .fov_x = 50};
    const Frame frame = render_shot(&shot);
    add_noise(frame.passes[ROLE_COLOR], 0.4);
    return frame;
}

static void wider_settings_average_more(void **state)
{
    (void)state;
    const Frame frame = noisy_close_up();
    const Raster color = frame.passes[ROLE_COLOR];
    FOR_FILTERS (filter) {
        for (size_t i = 0; i < COUNT_OF(TRENDS); i++) {
            if (!takes_option(*filter, TRENDS[i].key))
                continue;
            double weights[2], changes[2];
            for (int k = 0; k < 2; k++) {
                const char *key = TRENDS[i].key, *value = k ? TRENDS[i].wide : TRENDS[i].narrow;
                const char *others = TRENDS[i].others;
                weights[k] = mean_in(weight_map(&frame, "%s %s %s=%s", *filter, others, key, value),
                                     whole(color));
                changes[k] = rms_difference(
                    denoised(&frame, "%s %s %s=%s", *filter, others, key, value), color);
            }
            assert_at_least(weights[1] / weights[0], 1.05);
            assert_at_least(changes[1] / changes[0], 1.001);
        }
    }
}

/* Of the response to one bright pixel. */
typedef struct Blur {
    double sigma_x, sigma_y;
    int reach;
} Blur;

static Blur blur_of(const char *options)
{
    enum { MIDDLE = 70 };
    const Frame frame = flat_frame(2 * MIDDLE + 1, 2 * MIDDLE + 1, 0);
    set_grey(frame.passes[ROLE_COLOR], MIDDLE, MIDDLE, 1);
    const Raster result = denoised(&frame, "geometry %s", options);
    Blur blur = {0};
    FOR_PIXELS (frame, x, y) {
        const double value = pixel_of(result, x, y)[0];
        blur.sigma_x += value * pow(x - MIDDLE, 2);
        blur.sigma_y += value * pow(y - MIDDLE, 2);
        if (value != 0)
            blur.reach = (int)fmax(blur.reach, fmax(abs(x - MIDDLE), abs(y - MIDDLE)));
    }
    return (Blur){sqrt(blur.sigma_x), sqrt(blur.sigma_y), blur.reach};
}

static void sigmas_are_in_pixels(void **state)
{
    (void)state;
    const Blur dense = blur_of("window=dense radius=4 sigma-spatial=1.1 sigma-y=0.8");
    assert_near(dense.sigma_x, 1.1, 0.005);
    assert_near(dense.sigma_y, 0.8, 0.005);
    const Blur sparse = blur_of("sigma-spatial=2 sigma-x=6");
    assert_near(sparse.sigma_x / 6, 1, 0.15);
    assert_near(sparse.sigma_y / 2, 1, 0.15);
    assert_near(blur_of("sigma-spatial=14").sigma_x / 14, 1, 0.15);
}

static void radius_is_the_furthest_reach(void **state)
{
    (void)state;
    assert_near(blur_of("sigma-spatial=100 radius=1").reach, 1, 0);
    assert_near(blur_of("sigma-spatial=100 radius=7").reach, 7, 0);
    assert_near(blur_of("sigma-spatial=100 radius=20").reach, 20, 0);
    assert_between(blur_of("sigma-spatial=100 radius=21").reach, 20, 21);
    assert_near(blur_of("sigma-spatial=100 radius=4 window=dense").reach, 4, 0);
}

static void the_weight_map_is_the_sum_of_weights(void **state)
{
    (void)state;
    Frame frame = flat_frame(24, 16, 0.5);
    set_grey(frame.passes[ROLE_DEPTH], 20, 12, 0);
    double half = 0;
    for (int offset = 1; offset <= 4; offset++)
        half += exp(-offset * offset / (2.0 * 2 * 2));
    for (int is_split = 0; is_split < 2; is_split++) {
        const Raster weights = weight_map(&frame, "geometry window=dense radius=4 sigma-spatial=2");
        assert_near(*pixel_of(weights, 8, 8), pow(1 + 2 * half, 2), 1e-3);
        assert_near(*pixel_of(weights, 0, 0), pow(1 + half, 2), 1e-3);
        FOR_CLASSIC (filter)
            assert_near(*pixel_of(weight_map(&frame, "%s", *filter), 20, 12), 1, 1e-6);
        frame.passes[ROLE_DIFFUSE] = filled_raster(24, 16, 3, 0.3);
    }
}

/* At a grazing view, an anisotropic lobe is the wider in the plane of incidence and the narrower
 * across it. */
static void anisotropic_lobes_tell_directions_apart(void **state)
{
    (void)state;
    for (int across = 0; across < 2; across++) {
        Frame frame = flat_frame(24, 24, 0.5);
        frame.camera.fov_x = 0.1;
        frame.passes[ROLE_DEPTH] = (Raster){0};
        FOR_PIXELS (frame, x, y) {
            const double tilt = (x + y) % 2 ? 0.1 : 0;
            set_vector(frame.passes[ROLE_NORMAL], x, y,
                       unit((Vector){across ? 2 * tilt : 0, 1, across ? 0.2 : 0.2 + tilt}));
        }
        const char *options = "sigma-spatial=3 sigma-normal=100 beta=2 kappa=1e6 radius=2";
        const double gain = *pixel_of(weight_map(&frame, "lobe lobe=asg %s", options), 12, 12) /
                            *pixel_of(weight_map(&frame, "lobe lobe=sg %s", options), 12, 12);
        assert_between(gain, across ? 0 : 1.03, across ? 0.97 : 2);
    }
}

static void texture_is_put_back_in_proportion(void **state)
{
    (void)state;
    const Frame frame = flat_frame(40, 40, 0);
    FOR_PIXELS (frame, x, y) {
        set_grey(frame.passes[ROLE_ALBEDO], x, y, x % 2 ? 0.8 : 0.3);
        set_grey(frame.passes[ROLE_COLOR], x, y, x % 2 ? 0.84 : 0.34);
    }
    FOR_CLASSIC (filter) {
        const char *others = takes_option(*filter, "tau") ? "sigma-albedo=100" : "";
        for (int quarters = 0; quarters <= 4; quarters++) {
            const Raster result = denoised(&frame, "%s %s sigma-spatial=3 texture=%g", *filter,
                                           others, quarters / 4.0);
            assert_near((*pixel_of(result, 21, 20) - *pixel_of(result, 20, 20)) / 0.5,
                        quarters / 4.0, 0.05);
        }
    }
}

static void split_off_ignores_the_parts_of_the_light(void **state)
{
    (void)state;
    const Frame unsplit = noisy_close_up();
    Frame frame = unsplit;
    split_light(&frame);
    FOR_FILTERS (filter) {
        const Raster expected = denoised(&unsplit, "%s", *filter);
        assert_near(rms_difference(denoised(&frame, "%s split=off", *filter), expected), 0, 0);
        assert_at_least(rms_difference(denoised(&frame, "%s", *filter), expected), 1e-3);
    }
}

static void fireflies_are_replaced_or_spread(void **state)
{
    (void)state;
    const Frame frame = flat_frame(21, 21, 0.5);
    const Raster color = frame.passes[ROLE_COLOR];
    add_noise(color, 0.2);
    set_grey(color, 10, 10, 10);
    const double mean = mean_in(color, whole(color));
    FOR_CLASSIC (filter) {
        const char *no_blur = "sigma-spatial=0.01";
        const Raster kept = denoised(&frame, "%s %s fireflies=off", *filter, no_blur);
        assert_at_most(worst_difference(kept, color, 0.1), 0.01);
        const Raster replaced = denoised(&frame, "%s %s fireflies=replace", *filter, no_blur);
        assert_near(*pixel_of(replaced, 10, 10), 0.5, 0.1);
        const Raster spread = denoised(&frame, "%s %s fireflies=spread", *filter, no_blur);
        assert_at_most(*pixel_of(spread, 10, 10), 1);
        assert_near(mean_in(spread, whole(color)), mean, 1e-5);
        const Raster tolerated =
            denoised(&frame, "%s %s fireflies=replace firefly-threshold=100", *filter, no_blur);
        assert_near(*pixel_of(tolerated, 10, 10), 10, 0.01);
    }
}

static bool heeds(const char *recipe, const Frame *frame, Role role)
{
    Frame without = *frame;
    without.passes[role] = (Raster){0};
    const double change =
        rms_difference(denoised(frame, "%s", recipe), denoised(&without, "%s", recipe));
    describe("%s, without %s", recipe, lcl_role_name(role));
    assert_that(isfinite(change));
    return change > 0;
}

/* The twins take their guides from the plan, so they would not miss one that it left out. */
static void each_guide_reaches_the_network(void **state)
{
    (void)state;
    Frame frame = noisy_close_up();
    split_light(&frame);
    frame.passes[ROLE_VARIANCE] = variance_of_noise(frame.passes[ROLE_COLOR], 0.4);
    frame.passes[ROLE_FOLLOWED_NORMAL] = frame.passes[ROLE_NORMAL];
    frame.camera = (lobecl_camera){0}; /* so that the position gives the view */
    char any[1024];                    /* a network with weights for every guide */
    snprintf(any, sizeof any, "auto model=%s",
             saved_model(random_listed_model(EVERY_OPERATION, EVERY_OPERATION_COUNT)));
    for (Role role = ROLE_COLOR + 1; role < STILL_ROLES; role++) {
        assert_that(heeds(any, &frame, role) == (role != ROLE_SPECULAR_ALBEDO));
        const bool is_idle = role == ROLE_SPECULAR_ALBEDO || role == ROLE_POSITION ||
                             role == ROLE_VARIANCE || role == ROLE_FOLLOWED_NORMAL ||
                             role == ROLE_DEPTH || role == ROLE_ROUGHNESS;
        assert_that(heeds("auto", &frame, role) == !is_idle);
    }
    FOR_CLASSIC (filter)
        assert_that(!heeds(*filter, &frame, ROLE_FOLLOWED_NORMAL));
    frame.passes[ROLE_NORMAL] = frame.passes[ROLE_DEPTH] = (Raster){0};
    assert_that(!heeds(any, &frame, ROLE_FOLLOWED_NORMAL));
    assert_that(heeds(any, &frame, ROLE_POSITION));
}

int test_options(void)
{
    const struct CMUnitTest tests[] = {TEST(every_option_is_tested),
                                       TEST(wider_settings_average_more),
                                       TEST(sigmas_are_in_pixels),
                                       TEST(radius_is_the_furthest_reach),
                                       TEST(the_weight_map_is_the_sum_of_weights),
                                       TEST(anisotropic_lobes_tell_directions_apart),
                                       TEST(texture_is_put_back_in_proportion),
                                       TEST(split_off_ignores_the_parts_of_the_light),
                                       TEST(fireflies_are_replaced_or_spread),
                                       TEST(each_guide_reaches_the_network)};
    return cmocka_run_group_tests_name("options", tests, NULL, NULL);
}
