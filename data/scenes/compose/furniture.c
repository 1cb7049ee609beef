/* Furniture and fittings, assembled from boxes and rods. */
#include "compose/compose.h"

static int panel_material(const Composer *c)
{
    return chance(c->random, 0.45f) ? wood_material(c) : opaque_material(c, 1);
}

Design design_draw(const Composer *c)
{
    Random *r = c->random;
    Design design = {.panel = panel_material(c)};
    design.frame = chance(r, 0.5f) ? metal_material(c, 1) : design.panel;
    design.leg_radius = log_uniform(r, 0.007f, 0.03f);
    design.splay = chance(r, 0.5f) ? 0 : uniform(r, 0, 0.08f);
    design.bevel = chance(r, 0.4f) ? 0 : uniform(r, 0.004f, 0.02f);
    design.slats = integer(r, 0, 6);
    return design;
}

static void add_legged_board(Place place, const Design *design, float half_x, float half_y,
                             float height)
{
    add_box(place, vec(0, 0, height - 0.018f), vec(half_x, half_y, 0.018f), design->bevel,
            design->panel);
    for (int side = -1; side <= 1; side += 2) {
        Vec3 braces[2];
        for (int end = 0; end < 2; end++) {
            const Vec3 signs = vec(side, 2 * end - 1, 1);
            const Vec3 top = product(signs, vec(half_x - 0.04f, half_y - 0.04f, height - 0.02f));
            const Vec3 foot = add(top, product(signs, vec(design->splay, design->splay, -top.z)));
            add_rod(place, foot, top, design->leg_radius, design->frame);
            braces[end] = blend(foot, top, 0.35f);
        }
        if (design->slats % 2 == 0)
            add_rod(place, braces[0], braces[1], 0.7f * design->leg_radius, design->frame);
    }
}

void add_table(Place place, const Design *design, float half_x, float half_y)
{
    add_legged_board(place, design, half_x, half_y, TABLE_HEIGHT);
}

void add_chair(Place place, const Design *design)
{
    add_legged_board(place, design, 0.21f, 0.21f, 0.45f);
    const Place back = tilted(moved(place, 0, 0.19f, 0.44f), -0.12f);
    const float rail = design->slats > 1 ? 0.035f : 0.1f;
    add_box(back, vec(0, 0, 0.47f - rail), vec(0.21f, 0.014f, rail), design->bevel, design->panel);
    for (int i = 0; i < design->slats + 2; i++) {
        const float x = 0.36f * i / (design->slats + 1) - 0.18f;
        add_rod(back, vec(x, 0, 0), vec(x, 0, 0.42f), fminf(design->leg_radius, 0.012f),
                design->frame);
    }
}

void add_sofa(const Composer *c, Place place)
{
    Random *r = c->random;
    const int cover = fabric_material(c), seats = integer(r, 1, 3);
    const float half = 0.32f * seats, bevel = uniform(r, 0.03f, 0.1f);
    add_box(place, vec(0, 0, 0.19f), vec(half, 0.4f, 0.12f), 0.02f, cover);
    for (int side = -1; side <= 1; side += 2)
        add_box(place, vec(side * (half + 0.09f), 0, 0.33f), vec(0.1f, 0.42f, 0.3f), bevel, cover);
    for (int i = 0; i < seats; i++) {
        const Place seat = moved(place, 0.64f * i + 0.32f - half, 0, 0);
        add_box(seat, vec(0, -0.05f, 0.39f), vec(0.315f, 0.38f, 0.08f), bevel, cover);
        add_box(tilted(seat, -0.15f), vec(0, 0.2f, 0.68f), vec(0.315f, 0.1f, 0.26f), bevel, cover);
        if (chance(r, 0.5f))
            add_box(tilted(turned(moved(seat, 0, 0.05f, 0.62f), within(r, 0.5f)), -0.4f),
                    vec(0, 0, 0), vec(0.19f, 0.07f, 0.18f), 0.07f, fabric_material(c));
    }
}

static void add_books(const Composer *c, Place place, float half_width)
{
    Random *r = c->random;
    int covers[5];
    for (int i = 0; i < 5; i++)
        covers[i] = opaque_material(c, 0.3f);
    for (int i = 0, count = (int)(uniform(r, 0.4f, 1) * half_width / 0.02f); i < count; i++) {
        const Vec3 half =
            add(vec(0.016f, 0.09f, 0.115f), random_in_box(r, vec(0.004f, 0.02f, 0.03f)));
        add_box(place, vec(0.04f * i + 0.02f - half_width, 0, half.z), half, 0,
                covers[integer(r, 0, 4)]);
    }
}

void add_shelves(const Composer *c, Place place)
{
    Random *r = c->random;
    const int material = panel_material(c), levels = integer(r, 3, 6);
    const float half = uniform(r, 0.35f, 0.7f), pitch = 0.36f, middle = pitch * levels / 2;
    for (int side = -1; side <= 1; side += 2)
        add_box(place, vec(side * half, 0.2f, middle), vec(0.015f, 0.17f, middle + 0.03f), 0,
                material);
    for (int i = 0; i <= levels; i++) {
        const Place shelf = moved(place, 0, 0.2f, pitch * i + 0.025f);
        add_box(shelf, vec(0, 0, -0.012f), vec(half, 0.16f, 0.012f), 0, material);
        if (chance(r, 0.55f))
            add_books(c, shelf, half - 0.02f);
        else
            scatter_props(c, shelf, half - 0.1f, 0.03f, 0.2f, integer(r, 0, 2));
    }
}

void add_cabinet(const Composer *c, Place place)
{
    Random *r = c->random;
    const int material = panel_material(c), handles = metal_material(c, 0.2f);
    const int columns = integer(r, 1, 4), rows = integer(r, 1, 3);
    const float height = uniform(r, 0.5f, 1.3f), half = 0.22f * columns, door = height / rows / 2;
    add_box(place, vec(0, 0.1f, height / 2), vec(half, 0.25f, height / 2), 0, material);
    for (int column = 0; column < columns; column++) {
        for (int row = 0; row < rows; row++) {
            const Place front =
                moved(place, 0.44f * column + 0.22f - half, -0.16f, door * (2 * row + 1));
            add_box(front, vec(0, 0, 0), vec(0.21f, 0.012f, door - 0.01f), 0.006f, material);
            add_rod(front, vec(-0.07f, -0.03f, 0), vec(0.07f, -0.03f, 0), 0.007f, handles);
        }
    }
    scatter_props(c, moved(place, 0, 0.1f, height), half - 0.1f, 0.1f, 0.3f, integer(r, 1, 3));
}

void add_bars(const Composer *c, Place place, float half_width, float height, float spacing)
{
    Random *r = c->random;
    const int material = panel_material(c), bars = 1 + (int)(2 * half_width / spacing);
    const int rails = chance(r, 0.3f) ? 1 + (int)(height / spacing) : integer(r, 1, 3);
    const float radius = spacing * log_uniform(r, 0.04f, 0.25f);
    const bool flat = chance(r, 0.4f);
    for (int i = 0; i <= bars; i++) {
        const float x = half_width * (2.0f * i / bars - 1);
        if (flat)
            add_box(place, vec(x, 0, height / 2), vec(1.5f * radius, 0.4f * radius, height / 2), 0,
                    material);
        else
            add_rod(place, vec(x, 0, 0), vec(x, 0, height), radius, material);
    }
    for (int i = 1; i <= rails; i++)
        add_rod(moved(place, 0, 0, height * i / rails), vec(-half_width, 0, 0),
                vec(half_width, 0, 0), radius, material);
}

void add_curtain(const Composer *c, Place place, float half_width, float height)
{
    Random *r = c->random;
    const float folds = uniform(r, 3, 9), phase = within(r, PI);
    const float depth = uniform(r, 0.2f, 0.6f) * half_width / folds;
    Grid grid;
    grid.rows = 6;
    grid.columns = 57;
    for (int row = 0; row < grid.rows; row++) {
        for (int column = 0; column < grid.columns; column++) {
            const float s = (float)column / (grid.columns - 1), t = (float)row / (grid.rows - 1);
            const float wave = sinf(2 * PI * folds * s + 1.5f * sinf(phase + 9 * s + 2 * t));
            grid.points[row][column] = vec(half_width * (2 * s - 1), depth * wave, height * t);
        }
    }
    add_grid(place, &grid, fabric_material(c));
}

/* A painting, mirror or screen in a frame, centred on the origin. */
void add_picture(const Composer *c, Place place, float half_width, float half_height)
{
    Random *r = c->random;
    const int frame = panel_material(c), kind = integer(r, 0, 9);
    const int face =
        kind < 2    ? scene_add_material(c->scene, plain_material(MATERIAL_METAL, grey(0.9f), 0))
        : kind == 2 ? glowing_material(c, half_width)
                    : picture_material(c, 2 * half_width);
    const float rim = uniform(r, 0.01f, 0.04f);
    add_quad(place, vec(0, -0.012f, 0), vec(half_width, 0, 0), vec(0, 0, half_height), face);
    for (int side = -1; side <= 1; side += 2) {
        add_box(place, vec(side * half_width, 0, 0), vec(rim, 0.03f, half_height), 0.008f, frame);
        add_box(place, vec(0, 0, side * half_height), vec(half_width + rim, 0.032f, rim), 0.008f,
                frame);
    }
}
