/* A seed's scene: setting, camera and renderer's settings, checked by a small trial render. */
#include "compose/compose.h"
#include "compose/scenes.h"

#include <stdlib.h>

enum { PROBE_SIDE = 24, PROBE_PIXELS = PROBE_SIDE * PROBE_SIDE, PROBE_SAMPLES = 32, ATTEMPTS = 64 };

static View compose_setting(const Composer *c, const char **name)
{
    static const struct {
        View (*compose)(const Composer *);
        const char *name;
        int percent;
    } settings[] = {{compose_room, "room", 30},           {compose_still_life, "still life", 17},
                    {compose_showpiece, "showpiece", 18}, {compose_outdoors, "outdoors", 17},
                    {compose_plates, "plates", 9},        {compose_clutter, "clutter", 9}};
    int pick = c->indirect ? 0 : integer(c->random, 0, 99);
    size_t i = 0;
    for (; i + 1 < COUNT_OF(settings) && pick >= settings[i].percent; i++)
        pick -= settings[i].percent;
    *name = settings[i].name;
    return settings[i].compose(c);
}

/* Half the small views are close crops, since a small image stands for a part of a large frame. */
static Camera draw_camera(Random *r, View view, bool large)
{
    const float zoom = large || chance(r, 0.5f) ? 1 : log_uniform(r, 1.2f, 4);
    const float half_width = view.half_width / zoom, slack = 0.6f * (view.half_width - half_width);
    const Vec3 target = add(view.target, random_in_box(r, vec(slack, slack, 0.35f * slack)));
    const float distance = length(sub(target, view.position));
    Camera camera = camera_looking_at(view.position, target, 2 * atanf(half_width / distance));
    if (chance(r, 0.2f)) {
        const float roll = within(r, 0.5f);
        camera.right = add(times(camera.right, cosf(roll)), times(camera.up, sinf(roll)));
        camera.up = cross(camera.back, camera.right);
    }
    /* Over half_width, this is the diameter of the blur at infinity as a share of the image. */
    if (chance(r, 0.25f))
        camera.lens_radius = half_width * log_uniform(r, 0.015f, 0.22f) * (large ? 0.15f : 1);
    return camera;
}

static Integrator draw_integrator(Random *r)
{
    Integrator integrator = {.filter = chance(r, 0.45f) ? FILTER_BOX : FILTER_BELL};
    if (chance(r, 0.12f))
        integrator.filter = FILTER_TENT;
    integrator.white_noise = chance(r, 0.2f);
    integrator.max_bounces = integer(r, 5, 10);
    integrator.max_diffuse_bounces = chance(r, 0.06f) ? 0 : integer(r, 1, 4);
    integrator.clamp_indirect = chance(r, 0.8f) ? 10 : chance(r, 0.5f) ? 0 : log_uniform(r, 2, 50);
    /* Without either remedy, caustics leave fireflies even in the reference. */
    integrator.blur_glossy = integrator.clamp_indirect > 0 && chance(r, 0.12f) ? 0 : 1;
    integrator.follow_roughness = chance(r, 0.75f) ? 0.274f : chance(r, 0.6f) ? 0.07f : 0;
    integrator.plain_specular_albedo = chance(r, 0.5f);
    return integrator;
}

/* As renderers without Cycles' remedies do. The glossy blur stays, for the reference's sake. */
static void leave_noisy(Random *r, Integrator *integrator)
{
    integrator->white_noise = chance(r, 0.8f);
    integrator->clamp_indirect = 0;
    integrator->blur_glossy = 1;
    integrator->max_diffuse_bounces = integer(r, 3, 6);
}

static int compare_floats(const void *a, const void *b)
{
    const float x = *(const float *)a, y = *(const float *)b;
    return (x > y) - (x < y);
}

lobecl_status measure_exposure(const float *color, size_t pixels, float *exposure)
{
    float *levels = malloc(pixels * sizeof(float));
    if (!levels)
        return FAIL_MEMORY();
    for (size_t i = 0; i < pixels; i++)
        levels[i] = (color[i] + color[pixels + i] + color[2 * pixels + i]) / 3;
    qsort(levels, pixels, sizeof(float), compare_floats);
    /* The median becomes mid grey, unless that would burn out more than a tenth of the image. */
    const float white = fmaxf(levels[pixels / 2] / 0.22f, levels[pixels * 9 / 10] / 0.8f);
    free(levels);
    *exposure = white > 1e-6f ? 1 / white : 0;
    return LOBECL_OK;
}

static Vec3 probe_value(const float *probe, int pass, int pixel)
{
    const float *value = probe + (size_t)pass * PROBE_PIXELS + pixel;
    return vec(value[0], value[PROBE_PIXELS], value[(size_t)2 * PROBE_PIXELS]);
}

/* False for views that are dark, empty, blocked from close by, or of one flat surface. */
static bool worth_rendering(const float *probe, float exposure, float focus_depth)
{
    int dark = 0, empty = 0, blocked = 0, edges = 0;
    for (int i = 0; i < PROBE_PIXELS; i++) {
        const float depth = probe[PASS_DEPTH * PROBE_PIXELS + i];
        const Vec3 normal = probe_value(probe, PASS_NORMAL, i);
        const Vec3 left = probe_value(probe, PASS_NORMAL, i % PROBE_SIDE ? i - 1 : i);
        dark += exposure * length(probe_value(probe, PASS_COLOR, i)) < 0.01f;
        empty += depth == 0;
        blocked += depth > 0 && depth < 0.25f * focus_depth;
        edges += length(sub(normal, left)) > 0.15f;
    }
    return exposure > 0.02f && exposure < 50 && dark < 0.5f * PROBE_PIXELS &&
           empty < 0.65f * PROBE_PIXELS && blocked < 0.25f * PROBE_PIXELS &&
           edges > 0.07f * PROBE_PIXELS;
}

/* Tries a few cameras, which cost far less than another scene. */
static lobecl_status find_camera(Renderer *renderer, Random *r, View view, Framing framing,
                                 Stage *stage, Drawn *drawn, bool *found)
{
    float probe[PASS_PLANES * PROBE_PIXELS], exposure = 0;
    for (int attempt = 0; attempt < 3 && !*found; attempt++) {
        stage->camera = draw_camera(r, view, framing.large);
        /* The probe is a square of the image's area. */
        Stage square = *stage;
        square.camera.tan_half_fov *= sqrtf(framing.aspect);
        TRY(renderer_set_stage(renderer, &square));
        TRY(render_passes(renderer, (Shot){PROBE_SIDE, PROBE_SIDE, PROBE_SAMPLES, 0}, probe));
        TRY(measure_exposure(probe, PROBE_PIXELS, &exposure));
        *found = worth_rendering(probe, exposure, stage->camera.focus_depth);
    }
    /* Artists light for an exposure near 1, and that decides how much the clamp takes. */
    stage->light_gain = exposure * log_uniform(r, 0.5f, 3);
    drawn->exposure = *found ? exposure / stage->light_gain : 0;
    return renderer_set_stage(renderer, stage);
}

lobecl_status load_random_scene(Renderer *renderer, uint32_t seed, Framing framing, Scene *scene,
                                Drawn *drawn)
{
    Random random = random_stream(seed, 0);
    /* Drawn once, so that the shares do not depend on how often a kind is rejected. */
    const bool patched = framing.large && chance(&random, 0.2f);
    const bool indirect = framing.large && !patched && chance(&random, 0.3f);
    const bool noisy = indirect || (framing.large && chance(&random, 0.2f));
    bool found = false;
    for (int attempt = 0; attempt < ATTEMPTS && !found; attempt++) {
        scene_clear(scene);
        Composer composer = composer_draw(scene, &random);
        composer.indirect = indirect;
        const View view = compose_setting(&composer, &drawn->kind);
        scene->stage.integrator = draw_integrator(&random);
        if (noisy)
            leave_noisy(&random, &scene->stage.integrator);
        if (patched) {
            drawn->kind = "roughness";
            patch_roughness(&composer, 2 * view.half_width);
            /* Guides that follow the smoother patches would give them away. */
            if (chance(&random, 0.6f))
                scene->stage.integrator.follow_roughness = 0.07f;
        }
        TRY(renderer_load(renderer, scene));
        TRY(find_camera(renderer, &random, view, framing, &scene->stage, drawn, &found));
    }
    if (!found)
        return FAIL(LOBECL_ERROR_DEVICE, "seed %lu gave no usable view in %d scenes",
                    (unsigned long)seed, ATTEMPTS);
    return LOBECL_OK;
}
