/* Small objects: vessels, solids, wire and machinery. */
#include "compose/compose.h"

enum { VESSEL_RINGS = 6 };

static Lathe lathe_draw(Random *r)
{
    Lathe lathe = {.segments = 20, .rounding = chance(r, 0.8f) ? 1 : 0};
    if (chance(r, 0.2f)) {
        lathe.flutes = integer(r, 5, 10);
        lathe.segments = 4 * lathe.flutes;
        lathe.flute_depth = uniform(r, 0.02f, 0.08f);
    }
    return lathe;
}

static void add_handle(Place place, Vec3 centre, float radius, int material)
{
    Vec3 path[9];
    for (int i = 0; i < 9; i++)
        path[i] = add(centre, times(heading(0, (i - 4) * 0.45f), radius));
    add_tube(place, path, 9, 0.16f * radius, material);
}

/* Cups, bowls, bottles and vases, with an inner wall so that glass ones refract rightly. */
static void add_vessel(const Composer *c, Place place, int material)
{
    Random *r = c->random;
    const float height = chance(r, 0.25f) ? uniform(r, 0.15f, 0.5f) : uniform(r, 0.6f, 1.3f);
    const float width = height < 0.5f ? 0.5f : uniform(r, 0.2f, 0.4f);
    const float wall = uniform(r, 0.012f, 0.035f), flare = uniform(r, 0, 0.5f);
    const float swell = chance(r, 0.3f) ? 0 : uniform(r, 0.15f, 0.45f);
    const float waves = uniform(r, 3, 9), phase = within(r, PI);
    Ring outline[2 * VESSEL_RINGS + 2] = {{0, 0.002f}};
    for (int i = 0; i < VESSEL_RINGS; i++) {
        const float t = (float)i / (VESSEL_RINGS - 1);
        const float radius =
            wall + width * (1 - flare * (1 - t)) * (1 - swell + swell * sinf(phase + waves * t));
        outline[1 + i] = (Ring){radius, 0.002f + t * height};
        outline[2 * VESSEL_RINGS - i] = (Ring){radius - wall, 0.002f + fmaxf(t, 0.1f) * height};
    }
    outline[2 * VESSEL_RINGS + 1] = (Ring){0, 0.002f + 0.1f * height};
    add_lathe(place, outline, 2 * VESSEL_RINGS + 2, lathe_draw(r), material);
    if (chance(r, 0.3f))
        add_handle(place, vec(outline[4].radius, 0, 0.55f * height), 0.25f * height, material);
}

/* Chessmen, candlesticks, nozzles. */
static void add_spindle(const Composer *c, Place place, float width, int material)
{
    Random *r = c->random;
    const int count = integer(r, 5, 11);
    Ring outline[11] = {{0, 0.002f}, {width, 0.002f}};
    for (int i = 2; i < count - 1; i++)
        outline[i] =
            (Ring){width * uniform(r, 0.25f, 1), (i - 1 - uniform(r, 0, 0.8f)) / (count - 3)};
    outline[count - 1] = (Ring){0, 1};
    add_lathe(place, outline, count, lathe_draw(r), material);
}

/* Stones, fruit and sculpture: a sphere displaced by waves. */
static void add_blob(const Composer *c, Place place, int material)
{
    enum { WAVES = 7 };
    Random *r = c->random;
    const float depth = uniform(r, 0.03f, 0.14f), detail = log_uniform(r, 3, 14);
    Vec3 waves[WAVES];
    for (int i = 0; i < WAVES; i++)
        waves[i] = times(random_direction(r), uniform(r, 2, detail));
    const Vec3 half_size = add(grey(0.4f), random_in_box(r, grey(0.13f)));
    Grid grid;
    grid.rows = detail > 7 ? 25 : 15;
    grid.columns = detail > 7 ? 41 : 25;
    for (int row = 0; row < grid.rows; row++) {
        for (int column = 0; column < grid.columns; column++) {
            const Vec3 out =
                heading(2 * PI * column / (grid.columns - 1), PI * row / (grid.rows - 1) - PI / 2);
            float radius = 1;
            for (int i = 0; i < WAVES; i++)
                radius += depth * sinf(dot(out, waves[i]) + i) * 4 / (2 + length(waves[i]));
            grid.points[row][column] = times(product(out, half_size), radius);
        }
    }
    add_grid(moved(place, 0, 0, half_size.z), &grid, material);
}

/* Knots and springs. */
static void add_wire(const Composer *c, Place place, int material)
{
    Random *r = c->random;
    const int turns = integer(r, 2, 4), twists = 2 * integer(r, 1, 3) + 1;
    const bool spring = chance(r, 0.4f);
    Vec3 path[MAX_GRID_SIDE];
    for (int i = 0; i < MAX_GRID_SIDE; i++) {
        const float t = (float)i / (MAX_GRID_SIDE - 1), twist = 2 * PI * twists * t;
        path[i] = times(heading(2 * PI * turns * t, 0), 0.32f + (spring ? 0 : 0.13f * cosf(twist)));
        path[i].z = spring ? t : 0.35f + 0.3f * sinf(twist);
    }
    add_tube(place, path, MAX_GRID_SIDE, log_uniform(r, 0.008f, 0.08f), material);
}

static void add_stack(const Composer *c, Place place, int material)
{
    Random *r = c->random;
    const int count = integer(r, 1, 4);
    const float bevel = chance(r, 0.3f) ? 0 : log_uniform(r, 0.01f, 0.15f);
    for (int i = 0; i < count; i++) {
        const Vec3 half =
            add(vec(0.3f, 0.3f, 0.3f / count), random_in_box(r, vec(0.15f, 0.15f, 0.05f)));
        add_box(place, vec(0, 0, half.z + 0.002f), half, bevel, material);
        place = turned(moved(place, 0, 0, 2 * half.z + 0.002f), within(r, 0.6f));
        material = chance(r, 0.3f) ? picture_material(c, 1) : any_material(c, 1);
    }
}

/* A hull with mirrored parts: vehicles, engines and instruments at a glance. */
void add_machine(const Composer *c, Place place)
{
    Random *r = c->random;
    const int materials[] = {opaque_material(c, 1), metal_material(c, 1), metal_material(c, 1),
                             any_material(c, 1)};
    place = moved(place, 0, 0, 0.42f);
    if (chance(r, 0.5f))
        add_box(place, vec(0, 0, 0), vec(0.2f, 0.45f, 0.16f), uniform(r, 0.02f, 0.16f),
                materials[0]);
    else
        add_spindle(c, moved(tilted(place, PI / 2), 0, 0, -0.5f), 0.3f, materials[0]);
    for (int parts = integer(r, 5, 14); parts > 0; parts--) {
        const Vec3 at = add(vec(0.2f, 0, 0), random_in_box(r, vec(0.15f, 0.45f, 0.25f)));
        const float size = log_uniform(r, 0.08f, 0.4f),
                    tilt = chance(r, 0.7f) ? PI / 2 : within(r, PI);
        const int kind = integer(r, 0, 5), material = materials[integer(r, 0, 3)];
        const Random before = *r;
        for (int side = -1; side <= 1; side += 2) {
            *r = before;
            const Place part = scaled(tilted(moved(place, side * at.x, at.y, at.z), tilt), size);
            add_rod(place, vec(0, 0.7f * at.y, 0), vec(side * at.x, at.y, at.z), 0.01f,
                    materials[1]);
            if (kind <= 1)
                add_spindle(c, part, 0.35f, material);
            else if (kind == 2)
                add_torus(scaled(part, 0.5f), uniform(r, 0.06f, 0.3f), material);
            else if (kind == 3)
                add_sphere(scaled(part, 0.4f), 16, material);
            else
                for (int fin = integer(r, 0, 5); fin >= 0; fin--)
                    add_box(part, vec(0, 0, 0.14f * fin), vec(0.5f, 0.35f, 0.03f), 0, material);
        }
    }
}

void add_plant(const Composer *c, Place place)
{
    Random *r = c->random;
    add_vessel(c, scaled(place, 0.4f), opaque_material(c, 1));
    const int stem = leaf_material(c);
    for (int i = 0; i < 6; i++)
        add_rod(place, vec(0, 0, 0.1f), add(vec(0, 0, 0.8f), random_in_box(r, grey(0.25f))), 0.005f,
                stem);
    const float leaf_size = log_uniform(r, 0.025f, 0.12f);
    add_foliage(r, moved(place, 0, 0, 0.75f), grey(0.4f), leaf_size, (int)(12 / leaf_size), stem);
}

void add_prop(const Composer *c, Place place)
{
    Random *r = c->random;
    place = turned(place, within(r, PI));
    const int kind = integer(r, 0, 19), material = any_material(c, 1);
    if (kind < 6)
        add_vessel(c, place, material);
    else if (kind < 8)
        add_spindle(c, place, uniform(r, 0.15f, 0.45f), material);
    else if (kind < 11)
        add_sphere(scaled(moved(place, 0, 0, 0.4f), 0.4f), 28, material);
    else if (kind < 13)
        add_blob(c, place, material);
    else if (kind < 16)
        add_stack(c, place, material);
    else if (kind == 16)
        add_wire(c, place, material);
    else if (kind == 17)
        add_torus(scaled(tilted(moved(place, 0, 0, 0.42f), within(r, 2)), 0.35f),
                  uniform(r, 0.08f, 0.45f), material);
    else if (kind == 18)
        add_plant(c, place);
    else
        add_machine(c, place);
}

void scatter_props(const Composer *c, Place place, float half_x, float half_y, float size,
                   int count)
{
    enum { MOST = 48 };
    Vec3 taken[MOST];
    int placed = 0;
    for (int tries = 6 * count; tries > 0 && placed < count && placed < MOST; tries--) {
        const Vec3 at = random_in_box(c->random, vec(half_x, half_y, 0));
        bool vacant = true;
        for (int i = 0; i < placed; i++)
            vacant = vacant && length(sub(at, taken[i])) > 0.8f * size;
        if (!vacant)
            continue;
        taken[placed++] = at;
        add_prop(c, scaled(moved(place, at.x, at.y, 0), size * log_uniform(c->random, 0.5f, 1.3f)));
    }
}
