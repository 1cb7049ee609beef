/* Laws of light transport that the path tracer must keep. */
#include "compose/compose.h"
#include "compose/scenes.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

enum { SIDE = 16, PIXELS = SIDE * SIDE, CENTRE = PIXELS / 2 + SIDE / 2 };

typedef float Passes[PASS_PLANES][PIXELS];

static Renderer *renderer;
static Scene scene;
static Passes first, second;

#define assert_near(value, expected, tolerance)                                                    \
    do {                                                                                           \
        const double got = (value), wanted = (expected);                                           \
        if (!(fabs(got - wanted) <= (tolerance)))                                                  \
            fail_msg("%s is %g; expected %g", #value, got, wanted);                                \
    } while (0)

static void render(int samples, uint32_t seed, Passes passes)
{
    assert_int_equal(renderer_load(renderer, &scene), LOBECL_OK);
    assert_int_equal(render_passes(renderer, (Shot){SIDE, SIDE, samples, seed}, (float *)passes),
                     LOBECL_OK);
}

static double mean(const float *plane)
{
    double sum = 0;
    for (int i = 0; i < PIXELS; i++)
        sum += plane[i];
    return sum / PIXELS;
}

static int add_plain(int kind, float level, float roughness)
{
    return scene_add_material(&scene, plain_material(kind, grey(level), roughness));
}

/* Leaves no objects and no shortcuts that lose light. The camera is 4 from the origin, along -y. */
static Place start_scene(float sky, float fov)
{
    scene_clear(&scene);
    scene.stage.camera = camera_looking_at(vec(0, -4, 0), vec(0, 0, 0), fov);
    scene.stage.integrator = (Integrator){.filter = FILTER_BOX,
                                          .max_bounces = 40,
                                          .max_diffuse_bounces = 40,
                                          .follow_roughness = 0.274f};
    scene.stage.sky.zenith = scene.stage.sky.horizon = scene.stage.sky.ground = grey(sky);
    return place_world(&scene);
}

static void add_facing_wall(Place world, float y, int material)
{
    add_quad(world, vec(0, y, 0), vec(9, 0, 0), vec(0, 0, 9), material);
}

static void white_objects_vanish_in_a_furnace(void **state)
{
    (void)state;
    /* Rough facets lose the light that would scatter among them. */
    static const struct {
        int kind;
        float roughness, loss;
    } cases[] = {{MATERIAL_LAMBERT, 1, 0.01f},  {MATERIAL_METAL, 0, 0.01f},
                 {MATERIAL_METAL, 0.4f, 0.06f}, {MATERIAL_GLASS, 0, 0.01f},
                 {MATERIAL_GLASS, 0.3f, 0.05f}, {MATERIAL_PLASTIC, 0.2f, 0.01f}};
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        const Place world = start_scene(1, 0.4f);
        add_sphere(world, 48, add_plain(cases[i / 2].kind, 1, cases[i / 2].roughness));
        if (i % 2)
            scene_add_light(&scene, (Light){.kind = LIGHT_SKY, .share = 1});
        render(128, 1, first);
        assert_near(mean(first[PASS_COLOR]), 1 - cases[i / 2].loss / 2,
                    cases[i / 2].loss / 2 + 0.004);
    }
}

static void lamps_and_sun_have_their_stated_strength(void **state)
{
    (void)state;
    const Light lights[] = {sphere_lamp(vec(0, -3, 0), vec(0, 0, 0), 0.5f, grey(1)),
                            quad_lamp(vec(0, -3, 0), vec(0, 0, 0), 0.1f, 0.2f, grey(1)),
                            {.kind = LIGHT_SUN,
                             .position = {0, -1, 0},
                             .radius = 0.05f,
                             .radiance = grey(400),
                             .share = 1}};
    for (size_t i = 0; i < COUNT_OF(lights); i++) {
        const Place world = start_scene(0, 0.01f);
        add_facing_wall(world, 0, add_plain(MATERIAL_LAMBERT, 0.5f, 1));
        scene_add_light(&scene, lights[i]);
        render(16, 1, first);
        assert_near(mean(first[PASS_COLOR]), 0.5, 0.005);
    }
}

/* An emitting mesh is found only by scattered rays, a lamp of the same shape by shadow rays too. */
static void shadow_rays_agree_with_scattered_rays(void **state)
{
    (void)state;
    for (int kind = MATERIAL_LAMBERT; kind <= MATERIAL_GLASS; kind++) {
        const Place world = start_scene(0, 0.1f);
        add_facing_wall(world, 0, add_plain(kind, 0.7f, 0.6f));
        const Vec3 centre = vec(1.2f, kind == MATERIAL_GLASS ? 3 : -2, 0);
        Light lamp = sphere_lamp(centre, vec(0, 0, 0), 0.9f, grey(1));
        scene_add_light(&scene, lamp);
        render(256, 1, first);
        scene.stage.light_count = 0;
        add_sphere(scaled(moved(world, centre.x, centre.y, 0), lamp.radius), 64,
                   add_plain(MATERIAL_EMITTER, lamp.radiance.x, 1));
        render(1024, 2, second);
        assert_true(mean(first[PASS_COLOR]) > 0.01);
        assert_near(mean(first[PASS_COLOR]) / mean(second[PASS_COLOR]), 1, 0.02);
    }
}

static void guides_follow_a_mirror(void **state)
{
    (void)state;
    const Place world = start_scene(1, 0.5f);
    add_facing_wall(world, 0, add_plain(MATERIAL_METAL, 0.8f, 0.01f));
    add_facing_wall(world, -5, add_plain(MATERIAL_LAMBERT, 0.25f, 1));
    render(8, 1, first);
    assert_near(mean(first[PASS_ALBEDO]), 0.8 * 0.25, 1e-3);
    assert_near(mean(first[PASS_FOLLOWED_NORMAL + 2]), 1, 1e-3);
    assert_near(mean(first[PASS_NORMAL + 1]), -1, 1e-3);
    assert_near(first[PASS_DEPTH][0], 4, 1e-3);
    assert_near(mean(first[PASS_ROUGHNESS]), 0.01, 1e-5);
    assert_near(mean(first[PASS_SPECULAR_ALBEDO]), 0.8, 1e-3);
    assert_near(mean(first[PASS_DIFFUSE_ALBEDO]), 0, 0);
}

/* An emitter covers the top right quarter, from the corner of the pixel at CENTRE. */
static void offsets_move_the_samples(void **state)
{
    (void)state;
    const Place world = start_scene(0, 0.5f);
    add_quad(world, vec(5, 0, 5), vec(5, 0, 0), vec(0, 0, 5), add_plain(MATERIAL_EMITTER, 1, 1));
    scene.stage.integrator.offset_y = -0.25f;
    render(256, 1, first);
    assert_near(first[PASS_COLOR][CENTRE], 0.25, 0.01);
    assert_near(first[PASS_DEPTH][CENTRE], 0, 0);
    scene.stage.integrator.filter = FILTER_POINT;
    scene.stage.integrator.offset_y = -0.55f;
    render(4, 1, first);
    assert_near(first[PASS_COLOR][CENTRE], 1, 0);
    assert_near(first[PASS_COLOR][CENTRE - 1], 0, 0);
}

/* Only glossy surfaces leave a remainder, and it is never negative. */
static void passes_add_up(void **state)
{
    (void)state;
    assert_int_equal(load_random_scene(renderer, 7, (Framing){1, false}, &scene, &(Drawn){0}),
                     LOBECL_OK);
    render(16, 1, first);
    for (int i = 0; i < scene.material_count; i++)
        if (scene.materials[i].kind != MATERIAL_EMITTER)
            scene.materials[i].kind = MATERIAL_LAMBERT;
    render(16, 1, second);
    for (int i = 0; i < PIXELS; i++) {
        assert_true(first[PASS_DIFFUSE][i] + first[PASS_EMISSION][i] +
                        first[PASS_TRANSMISSION][i] <=
                    1.0001f * first[PASS_COLOR][i]);
        assert_near(second[PASS_DIFFUSE][i] + second[PASS_EMISSION][i], second[PASS_COLOR][i],
                    1e-4 * second[PASS_COLOR][i]);
    }
}

/* Squared error over its prediction, from pairs of independent renders. */
static double error_over_variance(void)
{
    double error = 0, variance = 0;
    for (uint32_t seed = 0; seed < 16; seed += 2) {
        render(16, seed, first);
        render(16, seed + 1, second);
        for (int i = 0; i < PIXELS; i++) {
            error += pow((double)first[PASS_COLOR][i] - second[PASS_COLOR][i], 2);
            variance += first[PASS_VARIANCE][i] + second[PASS_VARIANCE][i];
        }
    }
    return error / variance;
}

static void variance_predicts_the_error_and_sobol_points_beat_it(void **state)
{
    (void)state;
    const Place world = start_scene(1, 0.5f);
    scene.stage.sky.ground = grey(0);
    add_facing_wall(world, 0, add_plain(MATERIAL_LAMBERT, 0.5f, 1));
    assert_true(error_over_variance() < 0.5);
    scene.stage.integrator.white_noise = true;
    assert_near(error_over_variance(), 1, 0.1);
}

static void the_reference_traces_the_same_paths(void **state)
{
    (void)state;
    compose_studio(&scene);
    render(8, 5, first);
    assert_int_equal(render_reference(renderer, (Shot){SIDE, SIDE, 8, 5}, (float *)second),
                     LOBECL_OK);
    assert_near(mean(second[REFERENCE_COLOR]) / mean(first[PASS_COLOR]), 1, 0.01);
    assert_near(mean(second[REFERENCE_DIFFUSE]) / mean(first[PASS_DIFFUSE]), 1, 0.01);
}

int main(void)
{
    if (renderer_create(DEVICE_BEST, &renderer) != LOBECL_OK) {
        fprintf(stderr, "%s\n", lobecl_last_error());
        return 1;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(white_objects_vanish_in_a_furnace),
        cmocka_unit_test(lamps_and_sun_have_their_stated_strength),
        cmocka_unit_test(shadow_rays_agree_with_scattered_rays),
        cmocka_unit_test(guides_follow_a_mirror),
        cmocka_unit_test(offsets_move_the_samples),
        cmocka_unit_test(passes_add_up),
        cmocka_unit_test(variance_predicts_the_error_and_sobol_points_beat_it),
        cmocka_unit_test(the_reference_traces_the_same_paths),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    renderer_destroy(renderer);
    return failures != 0;
}
