/* Random materials, in the proportions that artists use them. */
#include "compose/compose.h"

#include "base/error.h"

Composer composer_draw(Scene *scene, Random *random)
{
    Composer c = {.scene = scene, .random = random};
    c.textured = uniform(random, 0.1f, 0.95f);
    c.glossy = chance(random, 0.15f) ? 0 : uniform(random, 0.2f, 1);
    c.metallic = log_uniform(random, 0.06f, 0.7f);
    c.glassy = chance(random, 0.28f) ? uniform(random, 0.5f, 1) : uniform(random, 0, 0.2f);
    c.bumpy = uniform(random, 0, 0.5f);
    c.saturation = uniform(random, 0.3f, 1);
    c.lights_by_power = chance(random, 0.65f);
    return c;
}

Vec3 random_color(const Composer *c)
{
    Random *r = c->random;
    if (chance(r, 0.2f))
        return blend(grey(uniform(r, 0.6f, 0.9f)), vec(0.85f, 0.78f, 0.62f), uniform(r, 0, 0.6f));
    const float hue = chance(r, 0.3f) ? uniform(r, 0, 1) : within(r, PI);
    const float saturation = chance(r, 0.15f) ? 0 : c->saturation * uniform(r, 0.2f, 1);
    const float level = chance(r, 0.15f) ? log_uniform(r, 0.01f, 0.2f) : uniform(r, 0.2f, 0.9f);
    float pure[3];
    for (int i = 0; i < 3; i++)
        pure[i] = fminf(fmaxf(0.4f + 0.8f * cosf(hue - 2 * PI * i / 3), 0), 1);
    const Vec3 shown = blend(grey(1), vec(pure[0], pure[1], pure[2]), saturation);
    return times(product(shown, shown), level);
}

static Pattern pattern_of(Random *r, int kind, float frequency)
{
    Pattern pattern = {.kind = kind, .frequency_u = frequency, .frequency_v = frequency};
    pattern.seed = random_bits(r);
    pattern.shape = uniform(r, 0, 1);
    if (chance(r, 0.2f))
        pattern.frequency_v *= log_uniform(r, 0.25f, 4);
    pattern.angle = chance(r, 0.25f) ? within(r, PI) : PI / 2 * integer(r, 0, 1);
    return pattern;
}

static Pattern any_pattern(Random *r, float size)
{
    const int kind = integer(r, PATTERN_CHECKS, PATTERN_KINDS - 1);
    return pattern_of(r, kind, log_uniform(r, 1.5f, kind >= PATTERN_PLANKS ? 15 : 30) / size);
}

static float random_roughness(Random *r)
{
    return chance(r, 0.2f) ? uniform(r, 0, 0.07f) : 0.07f + 0.65f * powf(uniform(r, 0, 1), 1.6f);
}

static void paint(const Composer *c, Material *m, Pattern pattern)
{
    Random *r = c->random;
    const float contrast = chance(r, 0.7f) ? 1 : log_uniform(r, 0.1f, 1);
    m->color_pattern = pattern;
    const Vec3 figure = chance(r, 0.3f) ? grey(uniform(r, 0.65f, 0.85f)) : random_color(c);
    m->figure_color = blend(m->color, figure, contrast);
    if (chance(r, 0.5f))
        m->cell_color = blend(m->color, random_color(c), contrast * uniform(r, 0, 1));
}

static void vary_roughness(Random *r, Material *m, float size)
{
    static const int kinds[] = {PATTERN_CHECKS, PATTERN_TILES, PATTERN_TILES, PATTERN_STRIPES,
                                PATTERN_CELLS,  PATTERN_WAVES, PATTERN_NOISE, PATTERN_NOISE};
    const int kind = kinds[integer(r, 0, COUNT_OF(kinds) - 1)];
    m->roughness_pattern = pattern_of(r, kind, log_uniform(r, 1, 10) / size);
    if (m->color_pattern.kind != PATTERN_NONE && chance(r, 0.5f))
        m->roughness_pattern = m->color_pattern;
    m->figure_roughness = uniform(r, 0.05f, 0.7f);
}

static void emboss(Random *r, Material *m, float size)
{
    const int kind = chance(r, 0.6f) ? PATTERN_WAVES : PATTERN_NOISE;
    const int own = m->color_pattern.kind;
    m->bump_pattern = pattern_of(r, kind, log_uniform(r, 3, 50) / size);
    m->bump = log_uniform(r, 0.02f, 0.4f) * (kind == PATTERN_NOISE ? 0.3f : 1);
    if (own > PATTERN_CHECKS && own != PATTERN_PRINT && chance(r, 0.5f)) {
        m->bump_pattern = m->color_pattern;
        m->bump = log_uniform(r, 0.003f, 0.03f);
    }
}

/* Adds the fine detail that photographed textures have, and puts the material in the scene. */
static int finish(const Composer *c, Material m, float size)
{
    Random *r = c->random;
    if (m.kind != MATERIAL_GLASS && chance(r, 0.5f * c->textured)) {
        const int kind = chance(r, 0.75f) ? PATTERN_NOISE : PATTERN_PLAID;
        m.grain_pattern = pattern_of(r, kind, log_uniform(r, 5, 120) / size);
        m.grain = log_uniform(r, 0.1f, 0.8f);
    }
    if (m.kind != MATERIAL_LAMBERT && chance(r, 0.1f + 0.3f * c->textured))
        vary_roughness(r, &m, size);
    if (chance(r, c->bumpy))
        emboss(r, &m, size);
    return scene_add_material(c->scene, m);
}

static Material dielectric(const Composer *c, Vec3 color, float gloss_chance)
{
    const int kind = chance(c->random, gloss_chance) ? MATERIAL_PLASTIC : MATERIAL_LAMBERT;
    Material m = plain_material(kind, color, random_roughness(c->random));
    m.ior = chance(c->random, 0.8f) ? 1.5f : uniform(c->random, 1.25f, 2.2f);
    return m;
}

static Material bare_metal(const Composer *c)
{
    static const Vec3 metals[] = {{0.92f, 0.92f, 0.93f}, {0.6f, 0.6f, 0.62f},
                                  {0.8f, 0.8f, 0.8f},    {1, 0.76f, 0.34f},
                                  {0.95f, 0.62f, 0.48f}, {0.3f, 0.3f, 0.32f}};
    Random *r = c->random;
    const Vec3 color =
        chance(r, 0.25f) ? random_color(c) : metals[integer(r, 0, COUNT_OF(metals) - 1)];
    return plain_material(MATERIAL_METAL, color, random_roughness(r));
}

int metal_material(const Composer *c, float size)
{
    Material m = bare_metal(c);
    if (chance(c->random, 0.25f * c->textured))
        paint(c, &m, any_pattern(c->random, size));
    return finish(c, m, size);
}

int glass_material(const Composer *c, float size)
{
    Random *r = c->random;
    const Vec3 tint = blend(grey(1), random_color(c), chance(r, 0.6f) ? 0 : uniform(r, 0.1f, 0.7f));
    Material m =
        plain_material(MATERIAL_GLASS, tint, chance(r, 0.6f) ? 0 : uniform(r, 0.05f, 0.45f));
    m.ior = uniform(r, 1.3f, 1.65f);
    return chance(r, 0.5f) ? finish(c, m, size) : scene_add_material(c->scene, m);
}

int opaque_material(const Composer *c, float size)
{
    if (chance(c->random, c->metallic))
        return metal_material(c, size);
    Material m = dielectric(c, random_color(c), c->glossy);
    if (chance(c->random, 0.7f * c->textured))
        paint(c, &m, any_pattern(c->random, size));
    return finish(c, m, size);
}

int any_material(const Composer *c, float size)
{
    if (chance(c->random, 0.015f))
        return glowing_material(c, size);
    return chance(c->random, c->glassy) ? glass_material(c, size) : opaque_material(c, size);
}

static Material wood(const Composer *c, int kind)
{
    Random *r = c->random;
    const float red = uniform(r, 0.12f, 0.75f), green = uniform(r, 0.3f, 0.75f);
    Material m = dielectric(c, times(vec(1, green, green * green * 0.8f), red), c->glossy);
    m.cell_color = times(m.color, uniform(r, 0.5f, 1));
    m.figure_color = times(m.color, uniform(r, 0.1f, 0.6f));
    m.color_pattern = pattern_of(r, kind, log_uniform(r, 3, 14));
    return m;
}

int wood_material(const Composer *c)
{
    return finish(c, wood(c, PATTERN_WOOD), 1);
}

int fabric_material(const Composer *c)
{
    Random *r = c->random;
    Material m = dielectric(c, random_color(c), 0.3f * c->glossy);
    m.roughness = m.figure_roughness = uniform(r, 0.35f, 0.9f);
    if (chance(r, 0.25f + 0.7f * c->textured))
        paint(c, &m,
              chance(r, 0.5f) ? any_pattern(r, 0.7f)
                              : pattern_of(r, integer(r, PATTERN_CHECKS, PATTERN_STRIPES),
                                           log_uniform(r, 4, 40)));
    return finish(c, m, 0.7f);
}

int wall_material(const Composer *c)
{
    Random *r = c->random;
    Material m =
        dielectric(c, blend(random_color(c), grey(0.8f), uniform(r, 0, 1)), 0.3f * c->glossy);
    if (chance(r, c->textured))
        paint(c, &m, any_pattern(r, 2));
    return finish(c, m, 2);
}

int floor_material(const Composer *c)
{
    Random *r = c->random;
    if (chance(r, 0.22f))
        return finish(c, wood(c, PATTERN_PLANKS), 2);
    const Vec3 color = blend(random_color(c), grey(uniform(r, 0.1f, 0.7f)), uniform(r, 0, 1));
    Material m =
        chance(r, 0.1f + 0.4f * c->metallic) ? bare_metal(c) : dielectric(c, color, c->glossy);
    if (m.kind != MATERIAL_LAMBERT && chance(r, m.kind == MATERIAL_METAL ? 0.6f : 0.25f))
        vary_roughness(r, &m, 2.5f);
    else if (chance(r, 0.35f + c->textured))
        paint(c, &m, any_pattern(r, 2));
    return finish(c, m, 2);
}

int picture_material(const Composer *c, float size)
{
    Random *r = c->random;
    Material m = dielectric(c, random_color(c), c->glossy);
    const bool text = chance(r, 0.25f);
    m.color_pattern = pattern_of(r, text ? PATTERN_PRINT : PATTERN_PICTURE,
                                 log_uniform(r, 1.5f, 6) * (text ? 4 : 1) / size);
    m.cell_color = random_color(c);
    m.figure_color = random_color(c);
    m.grain_pattern = pattern_of(r, PATTERN_PICTURE, log_uniform(r, 2, 20) / size);
    m.grain = uniform(r, 0, 0.8f);
    return scene_add_material(c->scene, m);
}

int leaf_material(const Composer *c)
{
    Random *r = c->random;
    const Vec3 green =
        times(vec(uniform(r, 0.2f, 0.9f), 1, uniform(r, 0.05f, 0.3f)), uniform(r, 0.08f, 0.45f));
    Material m = dielectric(c, chance(r, 0.15f) ? random_color(c) : green, 0.6f * c->glossy);
    m.roughness = m.figure_roughness = uniform(r, 0.25f, 0.6f);
    m.cell_color = product(m.color, vec(uniform(r, 0.4f, 1.1f), uniform(r, 0.4f, 1), 0.6f));
    m.color_pattern = pattern_of(r, PATTERN_CHECKS, log_uniform(r, 1, 10));
    return scene_add_material(c->scene, m);
}

/* No shadow rays seek these, so they stay dim. */
int glowing_material(const Composer *c, float size)
{
    Random *r = c->random;
    Material m = plain_material(MATERIAL_EMITTER, light_color(c, log_uniform(r, 0.7f, 10)), 1);
    if (chance(r, 0.5f))
        paint(c, &m, any_pattern(r, size));
    return scene_add_material(c->scene, m);
}

void patch_roughness(const Composer *c, float size)
{
    static const int kinds[] = {PATTERN_CHECKS, PATTERN_STRIPES, PATTERN_TILES, PATTERN_CELLS,
                                PATTERN_DOTS};
    Random *r = c->random;
    for (int i = 0; i < c->scene->material_count; i++) {
        Material *m = &c->scene->materials[i];
        if (m->kind == MATERIAL_EMITTER || m->kind == MATERIAL_GLASS || chance(r, 0.25f))
            continue;
        /* A coat shows best over a dark base. */
        *m = chance(r, 0.55f) ? bare_metal(c)
                              : dielectric(c, times(m->color, log_uniform(r, 0.1f, 1)), 1);
        m->roughness = log_uniform(r, 0.08f, 0.4f);
        m->figure_roughness = fminf(m->roughness * log_uniform(r, 1.3f, 4), 0.9f);
        const int kind = kinds[integer(r, 0, COUNT_OF(kinds) - 1)];
        m->roughness_pattern = pattern_of(r, kind, log_uniform(r, 8, 50) / size);
    }
}
