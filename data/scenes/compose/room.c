/* Furnished interiors, lit through windows or by lamps. */
#include "compose/compose.h"

typedef struct Room {
    float half_x, half_y, height;
    int walls, trim;   /* materials */
    bool window_lamps; /* area lamps in the openings, the usual cure for noise */
} Room;

#define WALL_HALF_THICKNESS 0.1f

/* Walls lie beyond y = 0 and the room lies towards -y. */
static void add_wall_piece(Place wall, float left, float right, float bottom, float top,
                           int material)
{
    add_box(wall, vec((left + right) / 2, WALL_HALF_THICKNESS, (bottom + top) / 2),
            vec((right - left) / 2, WALL_HALF_THICKNESS, (top - bottom) / 2), 0, material);
}

/* `sill` is at the middle of the opening's lower edge. */
static void fit_window(const Composer *c, const Room *room, Place sill, float half, float height)
{
    Random *r = c->random;
    const int columns = integer(r, 1, 3), rows = integer(r, 1, 4);
    const float bar = uniform(r, 0.008f, 0.03f);
    for (int i = 0; i <= columns; i++)
        add_box(sill, vec(half * (2.0f * i / columns - 1), 0.1f, height / 2),
                vec(bar, 0.02f, height / 2), 0, room->trim);
    for (int i = 0; i <= rows; i++)
        add_box(sill, vec(0, 0.1f, height * i / rows), vec(half, 0.018f, bar), 0, room->trim);
    add_box(sill, vec(0, 0, 0), vec(half + 0.06f, 0.08f, 0.02f), 0.008f, room->trim);
    if (chance(r, 0.2f))
        for (int i = 0, slats = (int)(uniform(r, 0.3f, 1) * height / 0.07f); i < slats; i++)
            add_box(tilted(moved(sill, 0, 0.04f, height - 0.07f * i), 0.4f), vec(0, 0, 0),
                    vec(half, 0.028f, 0.002f), 0, room->trim);
    if (chance(r, 0.4f))
        add_curtain(c, moved(sill, half, -0.14f, -0.4f), uniform(r, 0.2f, 0.4f), height + 0.55f);
    if (room->window_lamps)
        scene_add_light(c->scene, quad_lamp(place_point(sill, vec(0, 0.19f, height / 2)),
                                            place_point(sill, vec(0, -2, height / 2)), half,
                                            height / 2, light_color(c, 0.5f)));
}

static void add_window_wall(const Composer *c, const Room *room, Place wall, float half_length)
{
    Random *r = c->random;
    const int count = integer(r, 1, 3);
    const float bay = half_length / count, half = bay * uniform(r, 0.3f, 0.8f);
    const float bottom = uniform(r, 0.2f, 1), top = room->height - uniform(r, 0.2f, 0.6f);
    add_wall_piece(wall, -half_length, half_length, 0, bottom, room->walls);
    add_wall_piece(wall, -half_length, half_length, top, room->height, room->walls);
    for (int i = 0; i < count; i++) {
        const float x = bay * (2 * i + 1) - half_length;
        add_wall_piece(wall, x - bay, x - half, bottom, top, room->walls);
        add_wall_piece(wall, x + half, x + bay, bottom, top, room->walls);
        fit_window(c, room, moved(wall, x, 0, bottom), half, top - bottom);
    }
}

static void add_plain_wall(const Composer *c, const Room *room, Place wall, float half_length)
{
    Random *r = c->random;
    add_wall_piece(wall, -half_length, half_length, 0, room->height,
                   chance(r, 0.25f) ? wall_material(c) : room->walls);
    if (chance(r, 0.25f))
        for (int i = 0, panels = (int)(half_length / 0.3f); i < panels; i++)
            add_box(wall, vec(0.6f * i + 0.3f - half_length, 0, 0.55f), vec(0.26f, 0.02f, 0.38f),
                    0.015f, room->trim);
    for (int i = 0, count = integer(r, 0, 3); i < count; i++)
        add_picture(c, moved(wall, half_length * (i - 1) * 0.6f, -0.02f, uniform(r, 1.4f, 1.8f)),
                    uniform(r, 0.1f, 0.26f) * half_length, uniform(r, 0.2f, 0.55f));
}

static void line_wall(const Composer *c, Place wall, float half_length)
{
    Random *r = c->random;
    const int slots = (int)(half_length / 0.9f);
    for (int i = 0; i < slots; i++) {
        const Place slot = moved(wall, half_length * ((2.0f * i + 1) / slots - 1), -0.45f, 0);
        const int kind = integer(r, 0, 8);
        if (kind < 2)
            add_sofa(c, slot);
        else if (kind == 2)
            add_shelves(c, slot);
        else if (kind < 5)
            add_cabinet(c, slot);
        else if (kind == 5)
            add_plant(c, scaled(slot, uniform(r, 0.8f, 1.6f)));
        else if (kind == 6)
            add_bars(c, slot, 0.7f, uniform(r, 0.8f, 2), log_uniform(r, 0.05f, 0.2f));
        else if (kind == 7)
            add_prop(c, scaled(slot, uniform(r, 0.5f, 1)));
    }
}

static void add_dining_set(const Composer *c, Place place)
{
    Random *r = c->random;
    const Design design = design_draw(c);
    const float half_x = uniform(r, 0.4f, 0.8f), half_y = uniform(r, 0.3f, 0.5f);
    add_table(place, &design, half_x, half_y);
    scatter_props(c, moved(place, 0, 0, TABLE_HEIGHT), half_x - 0.1f, half_y - 0.1f, 0.22f,
                  integer(r, 1, 6));
    for (int side = 0; side < 4; side++)
        if (chance(r, 0.55f))
            add_chair(turned(moved(turned(place, side * PI / 2), 0,
                                   (side % 2 ? half_x : half_y) + 0.15f, 0),
                             within(r, 0.5f)),
                      &design);
}

static void hang_lamps(const Composer *c, const Room *room, int count)
{
    Random *r = c->random;
    for (int i = 0; i < count; i++) {
        Vec3 at = random_in_box(r, vec(0.8f * room->half_x, 0.8f * room->half_y, 0));
        at.z = room->height - log_uniform(r, 0.15f, 1.1f);
        const Vec3 below = vec(at.x, at.y, 0);
        const float strength = log_uniform(r, 0.2f, 1);
        if (c->indirect && chance(r, 0.8f)) {
            const Vec3 above = vec(at.x, at.y, room->height);
            const float drop = room->height - at.z, half = uniform(r, 0.05f, 0.3f);
            scene_add_light(c->scene, quad_lamp(at, above, half, half,
                                                light_color(c, 6 * strength / (drop * drop))));
            continue;
        }
        if (chance(r, 0.6f)) {
            add_lamp(c, at, below, strength);
            continue;
        }
        /* A bulb in a shade, which lights most of the room only indirectly. */
        Light bulb = sphere_lamp(at, below, uniform(r, 0.015f, 0.06f), light_color(c, strength));
        bulb.hidden = chance(r, 0.3f);
        scene_add_light(c->scene, bulb);
        const Place shade = moved(place_world(c->scene), at.x, at.y, at.z);
        const int material = opaque_material(c, 0.5f);
        const Ring outline[] = {{uniform(r, 0.1f, 0.25f), -0.08f},
                                {uniform(r, 0.03f, 0.2f), 0.12f}};
        add_lathe(shade, outline, 2, (Lathe){.segments = 20}, material);
        add_rod(shade, vec(0, 0, 0.1f), vec(0, 0, room->height - at.z), 0.005f, material);
    }
}

static View view_room(Random *r, const Room *room, Vec3 table)
{
    View view;
    view.position = vec(within(r, room->half_x - 1), uniform(r, 0.2f, 0.8f) - room->half_y,
                        uniform(r, 0.8f, 2));
    if (chance(r, 0.3f)) {
        view.target = add(table, vec(0, 0, TABLE_HEIGHT));
        view.half_width = log_uniform(r, 0.4f, 1.5f);
    } else {
        view.target = add(vec(0, 0.6f * room->half_y, 1.05f),
                          random_in_box(r, vec(room->half_x, 0.4f * room->half_y, 0.6f)));
        view.half_width = uniform(r, 1.5f, 4);
    }
    return view;
}

View compose_room(const Composer *c)
{
    Random *r = c->random;
    const Place world = place_world(c->scene);
    Room room = {.half_x = uniform(r, 1.8f, 3.5f)};
    room.half_y = uniform(r, 2, 3.5f);
    room.height = uniform(r, 2.4f, 3.6f);
    room.walls = wall_material(c);
    room.trim =
        chance(r, 0.3f)
            ? wood_material(c)
            : scene_add_material(c->scene, plain_material(MATERIAL_PLASTIC, grey(0.8f), 0.4f));
    room.window_lamps = chance(r, 0.7f) && !c->indirect;
    const Vec3 across = vec(room.half_x + 0.2f, 0, 0), along = vec(0, room.half_y + 0.2f, 0);
    add_quad(world, vec(0, 0, 0), across, along, floor_material(c));
    add_quad(world, vec(0, 0, room.height), along, across,
             chance(r, 0.7f) ? room.trim : room.walls);

    const int window_side = chance(r, 0.75f) ? integer(r, 0, 3) : -1;
    for (int side = 0; side < 4; side++) {
        const float half_length = side % 2 ? room.half_y : room.half_x;
        const Place wall =
            moved(turned(world, side * PI / 2), 0, side % 2 ? room.half_x : room.half_y, 0);
        if (side == window_side || (window_side >= 0 && chance(r, 0.15f)))
            add_window_wall(c, &room, wall, half_length + 0.01f);
        else
            add_plain_wall(c, &room, wall, half_length + 0.01f);
        add_box(wall, vec(0, 0, 0.05f), vec(half_length, 0.018f, 0.05f), 0, room.trim);
        add_box(wall, vec(0, 0, room.height), vec(half_length, 0.07f, 0.07f), 0.04f, room.trim);
        if (side != 2) /* behind the camera */
            line_wall(c, wall, half_length);
    }
    const Vec3 table = vec(within(r, room.half_x - 1.6f), uniform(r, 0, room.half_y - 1.7f), 0);
    const Place middle = turned(moved(world, table.x, table.y, 0), within(r, 0.8f));
    add_dining_set(c, middle);
    if (chance(r, 0.35f))
        add_box(middle, vec(0, 0, 0), vec(1.3f, 1, 0.01f), 0, fabric_material(c));

    if (window_side >= 0) {
        add_sky(c, room.window_lamps ? log_uniform(r, 0.5f, 2) : log_uniform(r, 1.5f, 8));
        if (chance(r, 0.35f))
            add_sun(c, heading((window_side + 1) * PI / 2 + within(r, 1), uniform(r, 0.2f, 0.9f)),
                    log_uniform(r, 1, 10));
    }
    if (window_side < 0 || chance(r, room.window_lamps ? 0.35f : 0.8f))
        hang_lamps(c, &room, integer(r, 1, 3));
    return view_room(r, &room, table);
}
