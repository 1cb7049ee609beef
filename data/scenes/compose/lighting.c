/* Lamps, sun and sky. */
#include "compose/compose.h"

Light sphere_lamp(Vec3 position, Vec3 target, float radius, Vec3 strength)
{
    const float remoteness = length(sub(target, position)) / radius;
    return (Light){.kind = LIGHT_SPHERE,
                   .hidden = true,
                   .position = position,
                   .radius = radius,
                   .radiance = times(strength, remoteness * remoteness),
                   .share = 1};
}

Light quad_lamp(Vec3 position, Vec3 target, float half_width, float half_height, Vec3 strength)
{
    const Vec3 ahead = sub(target, position), side = perpendicular(ahead);
    const float area = 4 * half_width * half_height;
    return (Light){.kind = LIGHT_QUAD,
                   .hidden = true,
                   .position = position,
                   .side1 = times(side, half_width),
                   .side2 = times(cross(unit(ahead), side), half_height),
                   .radiance = times(strength, 1 + PI * dot(ahead, ahead) / area),
                   .share = 1};
}

Vec3 light_color(const Composer *c, float strength)
{
    Random *r = c->random;
    if (chance(r, 0.12f))
        return times(add(grey(0.8f), random_in_box(r, grey(0.75f))), strength);
    const float warmth = chance(r, 0.3f) ? 0 : uniform(r, -0.35f, 0.55f);
    return times(vec(1 + 0.6f * warmth, 1, 1 - warmth), strength);
}

static void add_light(const Composer *c, Light light, float strength)
{
    light.share = c->lights_by_power ? strength : 1;
    scene_add_light(c->scene, light);
}

void add_lamp(const Composer *c, Vec3 position, Vec3 target, float strength)
{
    Random *r = c->random;
    const Vec3 color = light_color(c, strength);
    const float size =
        length(sub(target, position)) *
        (chance(r, 0.3f) ? log_uniform(r, 0.006f, 0.05f) : log_uniform(r, 0.05f, 0.5f));
    Light lamp = chance(r, 0.45f)
                     ? sphere_lamp(position, target, 0.6f * size, color)
                     : quad_lamp(position, target, size, size * log_uniform(r, 0.2f, 1.5f), color);
    lamp.hidden = chance(r, 0.6f);
    add_light(c, lamp, strength);
}

void add_sun(const Composer *c, Vec3 direction, float strength)
{
    const float radius = log_uniform(c->random, 0.005f, 0.15f);
    const Vec3 radiance = light_color(c, strength / (radius * radius));
    add_light(c,
              (Light){.kind = LIGHT_SUN,
                      .hidden = true,
                      .position = direction,
                      .radius = radius,
                      .radiance = radiance},
              strength);
}

/* Clouds, a skyline and bright patches stand in for a photographed environment. */
static void vary_sky(const Composer *c, Sky *sky, float strength)
{
    Random *r = c->random;
    sky->horizon = blend(sky->zenith, light_color(c, 1.5f * strength), uniform(r, 0.3f, 1));
    sky->ground = times(random_color(c), 0.6f * strength);
    sky->cloud = light_color(c, uniform(r, 0.7f, 2.2f) * strength);
    sky->cloud_cover = chance(r, 0.5f) ? 0 : uniform(r, 0.3f, 0.8f);
    sky->cloud_frequency = log_uniform(r, 1, 6);
    sky->skyline = chance(r, 0.5f) ? 0 : uniform(r, 0.05f, 0.4f);
    sky->seed = random_bits(r);
    sky->glow_count = chance(r, 0.5f) ? 0 : integer(r, 1, MAX_GLOWS);
    for (int i = 0; i < sky->glow_count; i++) {
        Glow *glow = &sky->glows[i];
        glow->direction = heading(within(r, PI), uniform(r, 0.1f, 1.3f));
        glow->size = log_uniform(r, 0.01f, 0.2f);
        glow->softness = uniform(r, 0.05f, 1);
        glow->radiance = light_color(c, strength * uniform(r, 0.05f, 0.4f) / glow->size);
    }
}

void add_sky(const Composer *c, float strength)
{
    Random *r = c->random;
    Sky *sky = &c->scene->stage.sky;
    const Vec3 blue = times(vec(0.45f, 0.8f, 1.6f), strength);
    sky->zenith = blend(light_color(c, strength), blue, chance(r, 0.4f) ? 0 : uniform(r, 0, 1));
    sky->horizon = sky->ground = sky->zenith;
    const bool varied = chance(r, 0.5f);
    if (varied)
        vary_sky(c, sky, strength);
    /* Cycles sends no shadow rays towards a world of one colour. */
    if (chance(r, varied ? 0.5f : 0.1f))
        add_light(c, (Light){.kind = LIGHT_SKY}, 0.3f * fminf(strength, 1));
}

void light_open_set(const Composer *c, Vec3 target, float size)
{
    Random *r = c->random;
    if (chance(r, 0.25f)) {
        add_sky(c, log_uniform(r, 0.15f, 0.8f));
        if (chance(r, 0.7f))
            add_sun(c, heading(uniform(r, -PI - 0.3f, 0.3f), uniform(r, 0.25f, 1.3f)), 1);
        return;
    }
    if (chance(r, 0.75f))
        add_sky(c, log_uniform(r, 0.04f, 0.8f));
    for (int i = 0, count = chance(r, 0.45f) ? 1 : integer(r, 2, 4); i < count; i++) {
        /* The key lamp and most others stay on the camera's side of any backdrop. */
        const float azimuth =
            i == 0 || chance(r, 0.6f) ? uniform(r, -PI - 0.2f, 0.2f) : within(r, PI);
        const Vec3 offset =
            times(heading(azimuth, uniform(r, 0.25f, 1.4f)), size * uniform(r, 1.5f, 5));
        add_lamp(c, add(target, offset), target, i == 0 ? 1 : log_uniform(r, 0.1f, 1));
    }
}
