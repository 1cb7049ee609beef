/* The shipped sample. */
#include "compose/compose.h"
#include "compose/scenes.h"

static int add_plain(Scene *scene, int kind, Vec3 color, float roughness)
{
    return scene_add_material(scene, plain_material(kind, color, roughness));
}

static Pattern square_pattern(int kind, float frequency, float shape)
{
    return (Pattern){.kind = kind,
                     .seed = 7,
                     .frequency_u = frequency,
                     .frequency_v = frequency,
                     .shape = shape};
}

static void add_floor_and_wall(Place world)
{
    Material oak = plain_material(MATERIAL_PLASTIC, vec(0.5f, 0.28f, 0.13f), 0.2f);
    oak.cell_color = vec(0.33f, 0.17f, 0.075f);
    oak.figure_color = vec(0.12f, 0.055f, 0.025f);
    oak.color_pattern = square_pattern(PATTERN_PLANKS, 3.2f, 0.6f);
    add_quad(turned(world, 0.5f), vec(0, 0, 0), vec(9, 0, 0), vec(0, 9, 0),
             scene_add_material(world.scene, oak));

    Material paper = plain_material(MATERIAL_LAMBERT, vec(0.1f, 0.22f, 0.27f), 1);
    paper.cell_color = vec(0.13f, 0.27f, 0.32f);
    paper.figure_color = vec(0.5f, 0.52f, 0.42f);
    paper.color_pattern = square_pattern(PATTERN_WALLPAPER, 2.6f, 0.3f);
    add_quad(world, vec(0, 1.7f, 2), vec(7, 0, 0), vec(0, 0, 2),
             scene_add_material(world.scene, paper));
    add_box(world, vec(0, 1.7f, 0.08f), vec(7, 0.03f, 0.08f), 0.015f,
            add_plain(world.scene, MATERIAL_PLASTIC, grey(0.8f), 0.4f));
}

/* Plates of rising roughness, each turned to mirror three small lamps towards the camera. */
static void add_plates(Place world, Vec3 eye)
{
    static const float roughness[] = {0.07f, 0.14f, 0.22f, 0.33f};
    static const Vec3 tints[] = {{1, 0.45f, 0.2f}, {1, 0.95f, 0.85f}, {0.3f, 0.6f, 1}};
    const Vec3 lamps = vec(0, -0.4f, 2.6f);
    for (int i = 0; i < 3; i++)
        scene_add_light(world.scene,
                        sphere_lamp(add(lamps, vec(0.95f * (i - 1), 0, 0)), vec(0, 0.8f, 0.5f),
                                    0.04f + 0.05f * i, times(tints[i], 0.045f)));
    for (int i = 0; i < 4; i++) {
        Place plate = moved(world, 0, 1.15f - 0.17f * i, 1.02f - 0.23f * i);
        plate.z = unit(add(unit(sub(eye, plate.origin)), unit(sub(lamps, plate.origin))));
        plate.x = unit(cross(vec(0, 0, 1), plate.z));
        plate.y = cross(plate.z, plate.x);
        add_box(plate, vec(0, 0, -0.015f), vec(0.9f, 0.115f, 0.015f), 0.008f,
                add_plain(world.scene, MATERIAL_METAL, grey(0.4f), roughness[i]));
    }
    const int stand = add_plain(world.scene, MATERIAL_METAL, vec(0.9f, 0.68f, 0.35f), 0.3f);
    for (int side = -1; side <= 1; side += 2) {
        const Vec3 top = vec(0.75f * side, 1.27f, 1.08f);
        add_rod(world, vec(top.x, 0.47f, 0), top, 0.018f, stand);
        add_rod(world, vec(top.x, 1.55f, 0), top, 0.018f, stand);
    }
}

static void add_ball(Place world, float x, float y, float radius, int material)
{
    add_sphere(scaled(moved(world, x, y, radius), radius), 64, material);
}

static void add_ornaments(Place world)
{
    Scene *scene = world.scene;
    const Lathe smooth = {.segments = 48, .rounding = 2};
    const Ring vase[] = {{0, 0},         {0.14f, 0},     {0.17f, 0.04f},
                         {0.3f, 0.4f},   {0.07f, 0.62f}, {0.08f, 0.74f},
                         {0.14f, 0.82f}, {0.06f, 0.76f}, {0, 0.6f}};
    const Place corner = moved(world, -1.45f, 0.75f, 0);
    add_lathe(corner, vase, COUNT_OF(vase), smooth,
              add_plain(scene, MATERIAL_PLASTIC, vec(0.82f, 0.8f, 0.74f), 0.12f));
    Random random = random_stream(3, 0);
    add_foliage(&random, moved(corner, 0, 0, 1.08f), vec(0.42f, 0.35f, 0.36f), 0.055f, 520,
                add_plain(scene, MATERIAL_PLASTIC, vec(0.12f, 0.3f, 0.04f), 0.45f));

    const Ring goblet[] = {{0, 0.002f},    {0.19f, 0.002f}, {0.19f, 0.025f}, {0.025f, 0.04f},
                           {0.025f, 0.3f}, {0.25f, 0.42f},  {0.2f, 0.85f},   {0.185f, 0.85f},
                           {0.23f, 0.44f}, {0, 0.35f}};
    const int clear = add_plain(scene, MATERIAL_GLASS, grey(1), 0);
    add_lathe(moved(world, 1.45f, 0.55f, 0), goblet, COUNT_OF(goblet), smooth, clear);

    Material marble = plain_material(MATERIAL_PLASTIC, vec(0.6f, 0.06f, 0.04f), 0.1f);
    marble.figure_color = vec(0.85f, 0.75f, 0.65f);
    marble.color_pattern = square_pattern(PATTERN_MARBLE, 4, 0.3f);
    add_ball(world, -1, -0.25f, 0.25f,
             add_plain(scene, MATERIAL_METAL, vec(1, 0.76f, 0.34f), 0.2f));
    add_ball(world, -0.35f, -0.6f, 0.17f, scene_add_material(scene, marble));
    add_ball(world, 0.3f, -0.5f, 0.21f, clear);
    add_ball(world, 0.95f, -0.3f, 0.18f,
             add_plain(scene, MATERIAL_GLASS, vec(0.65f, 0.92f, 0.85f), 0.3f));
}

void compose_studio(Scene *scene)
{
    scene_clear(scene);
    const Place world = place_world(scene);
    const Vec3 eye = vec(0.25f, -4.6f, 1.55f), target = vec(0, 0.3f, 0.53f);
    scene->stage.camera = camera_looking_at(eye, target, 0.72f);
    scene->stage.integrator.filter = FILTER_BOX;
    add_floor_and_wall(world);
    add_plates(world, eye);
    add_ornaments(world);
    Light key = quad_lamp(vec(-3.2f, -1.8f, 2.8f), target, 1, 0.8f, vec(1.1f, 1.02f, 0.9f));
    key.share = 3;
    scene_add_light(scene, key);
    Sky *sky = &scene->stage.sky;
    sky->zenith = sky->horizon = sky->ground = vec(0.16f, 0.18f, 0.22f);
}
