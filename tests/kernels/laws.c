/* What every filter keeps to with its defaults, however those are fitted. */
#include "check/denoise.h"
#include "check/scene.h"
#include "groups.h"

static Frame noisy_scene(double deviation, Raster *clean)
{
    const Shot shot = usual_shot(96, 64);
    const Frame frame = render_shot(&shot);
    if (clean)
        *clean = mapped_raster(frame.passes[ROLE_COLOR], 1, 0);
    add_noise(frame.passes[ROLE_COLOR], deviation);
    return frame;
}

static void noise_falls_and_energy_stays(void **state)
{
    (void)state;
    for (int is_split = 0; is_split < 2; is_split++) {
        Raster clean;
        Frame frame = noisy_scene(0.4, &clean);
        const Raster color = frame.passes[ROLE_COLOR];
        if (is_split) {
            frame.passes[ROLE_DIFFUSE] = mapped_raster(color, 0.7, 0);
            frame.passes[ROLE_SPECULAR_ALBEDO] = frame.passes[ROLE_ALBEDO];
        }
        FOR_LISTED (filter) {
            const Raster result = denoised(&frame, "%s", *filter);
            assert_at_most(rms_difference(result, clean) / rms_difference(color, clean),
                           takes_option(*filter, "window") || is_learned(*filter) ? 0.5 : 0.7);
            assert_near(mean_in(result, whole(color)) / mean_in(color, whole(color)), 1, 0.03);
        }
    }
}

static void filtering_fades_with_the_noise(void **state)
{
    (void)state;
    Raster clean;
    const Frame frame = noisy_scene(0.002, &clean);
    const double noise = rms_difference(frame.passes[ROLE_COLOR], clean);
    assert_at_most(rms_difference(denoised(&frame, "distribution"), clean), 1.5 * noise);
}

static void check_exposures(const char *const *filters, double tolerance)
{
    static const double GAINS[] = {1e-6, 0.37, 3e5};
    static const Role LIGHT[] = {ROLE_COLOR, ROLE_DIFFUSE, ROLE_EMISSION};
    Frame frame = noisy_scene(0.4, NULL);
    split_light(&frame);
    frame.passes[ROLE_VARIANCE] = variance_of_noise(frame.passes[ROLE_COLOR], 0.4);
    FOR_RECIPES (filters, filter) {
        const Raster expected = denoised(&frame, "%s", *filter);
        for (size_t i = 0; i < COUNT_OF(GAINS); i++) {
            Frame other = frame;
            for (size_t k = 0; k < COUNT_OF(LIGHT); k++)
                other.passes[LIGHT[k]] = mapped_raster(frame.passes[LIGHT[k]], GAINS[i], 0);
            other.passes[ROLE_VARIANCE] =
                mapped_raster(frame.passes[ROLE_VARIANCE], GAINS[i] * GAINS[i], 0);
            const Raster result = mapped_raster(denoised(&other, "%s", *filter), 1 / GAINS[i], 0);
            assert_at_most(worst_difference(result, expected, 0.01), tolerance);
        }
    }
}

static void exposure_does_not_matter(void **state)
{
    (void)state;
    check_exposures(CLASSIC_FILTERS, 1e-3);
    check_exposures((const char *const[]){"auto schedule=direct", NULL}, 1e-3);
    /* A change in the light's last bit can round an activation to the next half. */
    check_exposures((const char *const[]){"auto", NULL}, 3e-3);
}

/* Nor does it matter whether depth and view are given, or come from the position. */
static void scene_units_do_not_matter(void **state)
{
    (void)state;
    static const double UNITS[] = {1e-4, 39.37, 1e6};
    const Frame frame = noisy_scene(0.4, NULL);
    FOR_LISTED (filter) {
        const Raster expected = denoised(&frame, "%s", *filter);
        for (size_t i = 0; i < COUNT_OF(UNITS); i++) {
            Frame other = frame;
            other.passes[ROLE_POSITION] = mapped_raster(frame.passes[ROLE_POSITION], UNITS[i], 0);
            other.passes[ROLE_DEPTH] =
                mapped_raster(frame.passes[ROLE_DEPTH], i == 1 ? -UNITS[i] : UNITS[i], 0);
            assert_at_most(worst_difference(denoised(&other, "%s", *filter), expected, 0.01), 1e-3);
            other.passes[ROLE_DEPTH] = (Raster){0};
            other.camera = (lobecl_camera){0};
            assert_at_most(worst_difference(denoised(&other, "%s", *filter), expected, 0.01), 1e-3);
        }
    }
}

/* The share of the step in brightness that the two columns beside an edge have lost. */
static double leak(const char *recipe, Vector far_normal, double far_depth)
{
    const Frame frame = flat_frame(64, 96, 0.2);
    const Raster color = frame.passes[ROLE_COLOR];
    FOR_PIXELS (frame, x, y) {
        if (x < 33)
            continue;
        set_grey(color, x, y, 1);
        set_vector(frame.passes[ROLE_NORMAL], x, y, far_normal);
        set_grey(frame.passes[ROLE_DEPTH], x, y, far_depth);
    }
    add_noise(color, 0.3);
    const Raster result = denoised(&frame, "%s", recipe);
    const double near_side =
        mean_in(result, (Region){32, 0, 33, 96}) - mean_in(result, (Region){0, 0, 8, 96});
    const double far_side =
        mean_in(result, (Region){33, 0, 34, 96}) - mean_in(result, (Region){56, 0, 64, 96});
    return (near_side - far_side) / 0.8;
}

static void hard_edges_do_not_leak(void **state)
{
    (void)state;
    FOR_FILTERS (filter) {
        assert_near(leak(*filter, (Vector){1, 0, 0}, 4), 0, 0.08);
        assert_near(leak(*filter, (Vector){0, 0, 1}, 12), 0, 0.08);
    }
    assert_at_least(leak("geometry", (Vector){0, 0, 1}, 4), 0.3);
}

/* 1 / depth is linear across a plane, and here falls steeply. */
static void grazing_floors_are_filtered_like_walls(void **state)
{
    (void)state;
    const Frame wall = flat_frame(40, 40, 0.5);
    add_noise(wall.passes[ROLE_COLOR], 0.4);
    Frame floor = wall;
    floor.passes[ROLE_DEPTH] = filled_raster(40, 40, 1, 0);
    FOR_PIXELS (floor, x, y)
        set_grey(floor.passes[ROLE_DEPTH], x, y, 100 / (3 + y + 0.3 * x));
    /* Lobes, and a network, would rightly see that the two face the eye differently. */
    FOR_CLASSIC (filter)
        if (!uses_lobes(*filter))
            assert_at_most(worst_difference(denoised(&floor, "%s", *filter),
                                            denoised(&wall, "%s", *filter), 0.1),
                           1e-3);
}

static double stripe_contrast(Raster raster)
{
    double sum = 0;
    for (int x = 0; x < raster.width; x++)
        sum += mean_in(raster, (Region){x, 0, x + 1, raster.height}) * (x % 2 ? 1 : -1);
    return 2 * sum / raster.width;
}

static void textures_survive(void **state)
{
    (void)state;
    const Frame frame = flat_frame(64, 64, 0);
    const Raster color = frame.passes[ROLE_COLOR], albedo = frame.passes[ROLE_ALBEDO];
    FOR_PIXELS (frame, x, y) {
        set_grey(albedo, x, y, x % 2 ? 0.8 : 0.3);
        set_grey(color, x, y, x % 2 ? 0.8 : 0.3);
    }
    add_noise(color, 0.3);
    FOR_FILTERS (filter) {
        const Raster result = denoised(&frame, "%s", *filter);
        /* Defaults are fitted to albedos that are often noisy, and hold some of it back. */
        assert_between(stripe_contrast(result) / 0.5, 0.6, 1.05);
        assert_at_most(rms_difference(result, albedo) / rms_difference(color, albedo), 0.7);
        if (takes_option(*filter, "texture"))
            assert_near(stripe_contrast(denoised(&frame, "%s texture=1", *filter)) / 0.5, 1, 0.1);
    }
}

static void noise_in_the_albedo_is_not_put_back(void **state)
{
    (void)state;
    const Frame frame = flat_frame(64, 64, 0.5);
    const Raster clean = mapped_raster(frame.passes[ROLE_COLOR], 1, 0);
    add_noise(frame.passes[ROLE_COLOR], 0.1);
    add_noise(frame.passes[ROLE_ALBEDO], 0.3);
    FOR_CLASSIC (filter)
        assert_at_most(rms_difference(denoised(&frame, "%s", *filter), clean) /
                           rms_difference(denoised(&frame, "%s texture=1", *filter), clean),
                       0.7);
    assert_at_most(rms_difference(denoised(&frame, "auto"), clean),
                   rms_difference(frame.passes[ROLE_COLOR], clean));
}

/* The auto filter only takes it as a guide. */
static void emission_is_left_alone(void **state)
{
    (void)state;
    Frame frame = noisy_scene(0.4, NULL);
    const Raster color = frame.passes[ROLE_EMISSION] = frame.passes[ROLE_COLOR];
    /* On surfaces that reflect light, such a pass would be set aside as a copy of the colour. */
    frame.passes[ROLE_ALBEDO] = filled_raster(frame.width, frame.height, 3, 0);
    FOR_CLASSIC (filter)
        assert_at_most(worst_difference(denoised(&frame, "%s", *filter), color, 0.01), 1e-6);
}

/* Two halves alike in all but roughness. */
static void only_lobes_see_an_edge_in_roughness(void **state)
{
    (void)state;
    const Frame frame = flat_frame(32, 16, 0);
    FOR_PIXELS (frame, x, y) {
        set_grey(frame.passes[ROLE_COLOR], x, y, x >= 16);
        set_grey(frame.passes[ROLE_ROUGHNESS], x, y, x >= 16 ? 0.1 : 0.8);
    }
    const Region beside = {15, 0, 16, 16};
    assert_at_least(mean_in(denoised(&frame, "geometry sigma-spatial=3"), beside), 0.3);
    assert_at_most(mean_in(denoised(&frame, "lobe sigma-spatial=3 beta=20 kappa=100"), beside),
                   1e-4);
    assert_at_most(
        mean_in(denoised(&frame, "lobe lobe=asg sigma-spatial=3 beta=20 kappa=100"), beside), 1e-4);
}

int test_laws(void)
{
    const struct CMUnitTest tests[] = {TEST(noise_falls_and_energy_stays),
                                       TEST(filtering_fades_with_the_noise),

                                       TEST(exposure_does_not_matter),
                                       TEST(scene_units_do_not_matter),
                                       TEST(hard_edges_do_not_leak),
                                       TEST(grazing_floors_are_filtered_like_walls),
                                       TEST(textures_survive),
                                       TEST(noise_in_the_albedo_is_not_put_back),
                                       TEST(emission_is_left_alone),
                                       TEST(only_lobes_see_an_edge_in_roughness)};
    return cmocka_run_group_tests_name("laws", tests, NULL, NULL);
}
