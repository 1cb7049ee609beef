/* Scenes under the sky or studio lamps. The camera stands towards -y. */
#include "compose/compose.h"

static View view_from_front(Random *r, Vec3 target, float half_width, float highest_elevation)
{
    const Vec3 back = heading(within(r, 0.8f) - PI / 2, uniform(r, 0.05f, highest_elevation));
    return (View){add(target, times(back, half_width * log_uniform(r, 2, 6))), target, half_width};
}

static void add_ground(Place place, float reach, int material)
{
    add_quad(place, vec(0, 0, 0), vec(reach, 0, 0), vec(0, reach, 0), material);
}

/* A photographer's paper, which curves from the floor up into a wall at y = 1. */
static void add_sweep(Place place, int material)
{
    Grid grid;
    grid.rows = 11;
    grid.columns = 2;
    for (int row = 0; row < grid.rows; row++) {
        const float angle = PI / 2 * fminf(fmaxf(row - 1, 0), 8) / 8;
        const float y = row == 0 ? -6 : sinf(angle), z = row == 10 ? 4 : 1 - cosf(angle);
        grid.points[row][0] = vec(-6, y, z);
        grid.points[row][1] = vec(6, y, z);
    }
    add_grid(place, &grid, material);
}

/* Floor and background for a subject of radius 1. */
static void add_backdrop(const Composer *c, Place place)
{
    Random *r = c->random;
    const int kind = integer(r, 0, 9), floor = floor_material(c);
    const Place behind = moved(place, 0, uniform(r, 1.3f, 2.5f), 0);
    if (kind < 2) {
        add_sweep(behind, floor);
        return;
    }
    add_ground(place, log_uniform(r, 4, 30), floor);
    if (kind < 7)
        add_quad(behind, vec(0, 0, 2), vec(6, 0, 0), vec(0, 0, 2), wall_material(c));
    if (kind == 6) {
        const float side = chance(r, 0.5f) ? 1 : -1;
        add_quad(place, vec(4 * side, 0, 2), vec(0, -4 * side, 0), vec(0, 0, 2), wall_material(c));
    }
    if (kind == 7)
        add_curtain(c, behind, 3, 3);
}

View compose_still_life(const Composer *c)
{
    Random *r = c->random;
    const Place world = place_world(c->scene), top = moved(world, 0, 0, TABLE_HEIGHT + 0.004f);
    const Design design = design_draw(c);
    const float half_x = uniform(r, 0.5f, 1), half_y = uniform(r, 0.35f, 0.7f);
    add_backdrop(c, scaled(world, 0.8f));
    add_table(world, &design, half_x, half_y);
    if (chance(r, 0.6f))
        add_box(top, vec(0, 0, -0.06f), vec(half_x + 0.012f, half_y + 0.012f, 0.06f), 0.01f,
                fabric_material(c));
    for (int side = -1; side <= 1; side++)
        if (chance(r, 0.5f))
            add_chair(moved(turned(world, side * PI / 2), 0, (side ? half_x : half_y) + 0.1f, 0),
                      &design);
    scatter_props(c, top, 0.7f * half_x, 0.7f * half_y, 0.24f, integer(r, 4, 14));
    const Vec3 target =
        add(vec(0, 0, TABLE_HEIGHT + 0.09f), random_in_box(r, vec(0.15f, 0.1f, 0.03f)));
    light_open_set(c, target, 0.6f);
    return view_from_front(r, target, uniform(r, 0.3f, 0.8f), 0.7f);
}

View compose_showpiece(const Composer *c)
{
    Random *r = c->random;
    const Place world = place_world(c->scene);
    add_backdrop(c, world);
    if (chance(r, 0.55f)) {
        add_machine(c, scaled(turned(world, within(r, PI)), 1.5f));
        scatter_props(c, world, 1.5f, 1, 0.35f, integer(r, 0, 4));
    } else {
        scatter_props(c, world, 1, 0.8f, 0.8f, integer(r, 3, 8));
    }
    const Vec3 target = vec(0, 0, uniform(r, 0.15f, 0.55f));
    light_open_set(c, target, 1);
    return view_from_front(r, target, uniform(r, 0.8f, 1.6f), 0.8f);
}

/* Flat and gently curved glossy panels, turned so that they mirror lamps towards the camera. */
View compose_plates(const Composer *c)
{
    Random *r = c->random;
    Composer shiny = *c;
    shiny.metallic = uniform(r, 0.5f, 1);
    shiny.glossy = 1;
    shiny.bumpy = 0.3f;
    const Place world = place_world(c->scene);
    add_backdrop(c, world);
    const View view = view_from_front(r, vec(0, 0, 0.45f), uniform(r, 0.8f, 1.3f), 0.6f);
    const Vec3 lamps = vec(within(r, 1), uniform(r, -1.5f, 0.8f), uniform(r, 1.4f, 3));
    const int lamp_count = integer(r, 1, 5), rows = integer(r, 1, 5), columns = integer(r, 1, 3);
    for (int i = 0; i < lamp_count; i++)
        add_lamp(c, add(lamps, random_in_box(r, vec(1.3f, 0.3f, 0.2f))), view.target,
                 log_uniform(r, 0.1f, 0.6f));
    if (chance(r, 0.6f))
        add_sky(c, log_uniform(r, 0.02f, 0.4f));
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            const float s = (2 * column + 1.0f) / columns - 1, t = (2 * row + 1.0f) / rows - 1;
            Place plate = moved(world, s, 0.55f * t, 0.45f + 0.35f * t);
            const Vec3 mirror =
                add(unit(sub(view.position, plate.origin)), unit(sub(lamps, plate.origin)));
            plate.z = unit(add(unit(mirror), random_in_box(r, grey(0.07f))));
            plate.x = unit(cross(vec(0, 1, 1), plate.z));
            plate.y = cross(plate.z, plate.x);
            const float thickness = log_uniform(r, 0.01f, 0.1f);
            add_box(plate, vec(0, 0, -thickness), vec(0.95f / columns, 0.55f / rows, thickness),
                    chance(r, 0.5f) ? 0 : thickness, opaque_material(&shiny, 1));
        }
    }
    scatter_props(c, moved(world, 0, -0.9f, 0), 1.2f, 0.2f, 0.3f, integer(r, 0, 3));
    return view;
}

/* Objects adrift at all sizes and depths: the edges and overlaps that no other setting foresees. */
View compose_clutter(const Composer *c)
{
    Random *r = c->random;
    const Place world = place_world(c->scene);
    const Vec3 centre = vec(0, 0, 0.9f);
    if (chance(r, 0.8f))
        add_backdrop(c, world);
    for (int count = integer(r, 8, 30); count > 0; count--) {
        const Vec3 at = add(centre, random_in_box(r, vec(1.3f, 1, 0.9f)));
        const Place place =
            tilted(turned(moved(world, at.x, at.y, at.z), within(r, PI)), within(r, PI));
        if (chance(r, 0.08f))
            add_bars(c, place, 0.6f, 1, log_uniform(r, 0.04f, 0.2f));
        else if (chance(r, 0.1f))
            add_picture(c, place, 0.5f, 0.4f);
        else
            add_prop(c, scaled(place, log_uniform(r, 0.2f, 1.2f)));
    }
    light_open_set(c, centre, 1.2f);
    if (chance(r, 0.3f))
        add_lamp(c, add(centre, random_in_box(r, grey(0.7f))), vec(0, 0, 0), 0.3f);
    return view_from_front(r, centre, uniform(r, 1, 1.5f), 0.9f);
}

static void add_building(const Composer *c, Place place)
{
    Random *r = c->random;
    const int floors = integer(r, 1, 3), bays = integer(r, 2, 5), frame = opaque_material(c, 1);
    const int pane =
        scene_add_material(c->scene, plain_material(MATERIAL_METAL, grey(uniform(r, 0.05f, 0.4f)),
                                                    uniform(r, 0, 0.15f)));
    const Vec3 window = vec(uniform(r, 0.3f, 0.7f), 0.04f, uniform(r, 0.5f, 0.9f));
    add_box(place, vec(0, 2, 1.3f * floors), vec(0.9f * bays, 2, 1.3f * floors), 0,
            wall_material(c));
    for (int level = 0; level < floors; level++) {
        add_box(place, vec(0, 2, 2.6f * (level + 1)), vec(0.9f * bays + 0.15f, 2.25f, 0.07f), 0,
                frame);
        for (int bay = 0; bay < bays; bay++) {
            const Vec3 at = vec(0.9f * (2 * bay + 1 - bays), 0, 2.6f * level + 1.4f);
            add_box(place, at, window, 0, pane);
            add_box(place, at, add(window, vec(0.07f, -0.01f, 0.07f)), 0, frame);
            add_box(place, at, vec(0.025f, 0.06f, window.z), 0, frame);
        }
    }
}

static void add_seating(const Composer *c, Place place)
{
    Random *r = c->random;
    const Design design = design_draw(c);
    const int rows = integer(r, 1, 4), columns = integer(r, 1, 4);
    const float disorder = log_uniform(r, 0.03f, 1), half = uniform(r, 0.3f, 0.55f);
    const bool tables = chance(r, 0.7f);
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            const Place spot =
                turned(moved(place, (tables ? 0.75f : 0.35f) * (2 * column + 1 - columns),
                             0.75f * (2 * row + 1 - rows), 0),
                       within(r, disorder));
            add_chair(moved(spot, 0, 0.45f, 0), &design);
            if (tables)
                add_table(spot, &design, half, 0.28f);
            if (tables && chance(r, 0.25f))
                add_prop(c, scaled(moved(spot, 0, 0, TABLE_HEIGHT), 0.25f));
        }
    }
}

View compose_outdoors(const Composer *c)
{
    Random *r = c->random;
    const Place world = place_world(c->scene);
    add_ground(world, 60, chance(r, 0.5f) ? floor_material(c) : wall_material(c));
    if (chance(r, 0.65f))
        add_seating(c, turned(world, within(r, PI)));
    else
        scatter_props(c, world, 2.5f, 2, 1.1f, integer(r, 3, 10));
    if (chance(r, 0.3f))
        add_grass(c, world, uniform(r, 1.5f, 3.5f), log_uniform(r, 0.1f, 0.4f),
                  integer(r, 2000, 7000));
    if (chance(r, 0.6f))
        add_bars(c, turned(moved(world, 0, uniform(r, 2, 4), 0), within(r, 0.5f)), 6,
                 uniform(r, 0.9f, 2.5f), log_uniform(r, 0.1f, 0.35f));
    for (int trees = integer(r, 0, 6); trees > 0; trees--)
        add_tree(c, moved(world, within(r, 5), uniform(r, 1.5f, 6), 0));
    for (int side = -1; side <= 1; side++)
        if (chance(r, 0.35f))
            add_building(c, turned(moved(world, 6 * side, uniform(r, 5, 9), 0), -0.5f * side));

    const Vec3 target = add(vec(0, 0.8f, 0.9f), random_in_box(r, vec(1, 1.5f, 0.5f)));
    if (chance(r, 0.15f)) {
        light_open_set(c, target, 1.5f);
    } else {
        add_sky(c, log_uniform(r, 0.15f, 0.8f));
        if (chance(r, 0.85f))
            add_sun(c, heading(within(r, PI), uniform(r, 0.15f, 1.3f)), log_uniform(r, 0.4f, 1.5f));
    }
    View view = view_from_front(r, target, uniform(r, 1.5f, 3.5f), 0.45f);
    view.position = blend(view.position, target, 0.25f);
    return view;
}
