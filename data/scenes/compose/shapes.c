#include "compose/shapes.h"

#include <stdbool.h>
#include <string.h>

typedef struct Corner {
    Vec3 position;
    Vertex vertex;
} Corner;

Place place_world(Scene *scene)
{
    return (Place){scene, vec(0, 0, 0), vec(1, 0, 0), vec(0, 1, 0), vec(0, 0, 1), 1};
}

static Vec3 place_direction(Place place, Vec3 local)
{
    return add(add(times(place.x, local.x), times(place.y, local.y)), times(place.z, local.z));
}

Vec3 place_point(Place place, Vec3 local)
{
    return add(place.origin, times(place_direction(place, local), place.scale));
}

Place moved(Place place, float x, float y, float z)
{
    place.origin = place_point(place, vec(x, y, z));
    return place;
}

Place scaled(Place place, float factor)
{
    place.scale *= factor;
    return place;
}

Place turned(Place place, float angle)
{
    place.x = place_direction(place, vec(cosf(angle), sinf(angle), 0));
    place.y = cross(place.z, place.x);
    return place;
}

Place tilted(Place place, float angle)
{
    place.y = place_direction(place, vec(0, cosf(angle), sinf(angle)));
    place.z = cross(place.x, place.y);
    return place;
}

static Corner placed_corner(Place place, Vec3 position, Vec3 normal, float u, float v)
{
    return (Corner){place_point(place, position), {place_direction(place, unit(normal)), u, v}};
}

static void add_face(Scene *scene, Corner a, Corner b, Corner c, int material)
{
    scene_add_triangle(scene, (Vec3[]){a.position, b.position, c.position},
                       (Vertex[]){a.vertex, b.vertex, c.vertex}, material);
}

static void add_strip(Scene *scene, const Corner *lower, const Corner *upper, int count,
                      int material)
{
    for (int i = 0; i + 1 < count; i++) {
        add_face(scene, lower[i], lower[i + 1], upper[i + 1], material);
        add_face(scene, lower[i], upper[i + 1], upper[i], material);
    }
}

static Vec3 along_row(const Grid *grid, int row, int column)
{
    const Vec3 *points = grid->points[row];
    const int last = grid->columns - 1;
    const bool closed = length(sub(points[0], points[last])) < 1e-4f;
    const int before = column > 0 ? column - 1 : closed ? last - 1 : 0;
    const int after = column < last ? column + 1 : closed ? 1 : last;
    return sub(points[after], points[before]);
}

static Vec3 grid_normal(const Grid *grid, int row, int column)
{
    const int below = row > 0 ? row - 1 : row, above = row + 1 < grid->rows ? row + 1 : row;
    Vec3 right = along_row(grid, row, column);
    if (length(right) < 1e-6f) /* a pole */
        right = add(along_row(grid, below, column), along_row(grid, above, column));
    const Vec3 here = grid->points[row][column];
    return cross(right, add(unit(sub(grid->points[above][column], here)),
                            unit(sub(here, grid->points[below][column]))));
}

void add_grid(Place place, const Grid *grid, int material)
{
    /* A column takes its u from the widest step to it in any row, so that lines stay straight. */
    float u[MAX_GRID_SIDE] = {0}, v = 0;
    for (int column = 1; column < grid->columns; column++) {
        for (int row = 0; row < grid->rows; row++) {
            const Vec3 step = sub(grid->points[row][column], grid->points[row][column - 1]);
            u[column] = fmaxf(u[column], u[column - 1] + length(step));
        }
    }
    Corner corners[2][MAX_GRID_SIDE];
    for (int row = 0; row < grid->rows; row++) {
        if (row > 0)
            v += length(sub(grid->points[row][0], grid->points[row - 1][0]));
        for (int column = 0; column < grid->columns; column++)
            corners[row % 2][column] = placed_corner(place, grid->points[row][column],
                                                     grid_normal(grid, row, column), u[column], v);
        if (row > 0)
            add_strip(place.scene, corners[1 - row % 2], corners[row % 2], grid->columns, material);
    }
}

/* A face of a box whose edges are rounded in `steps` steps. Textures are projected along the
 * normal, so that they continue over neighbouring boxes. */
static void add_box_face(Place place, Vec3 centre, Vec3 core, float bevel, Vec3 right, Vec3 up,
                         int material)
{
    const int steps = bevel <= 0 ? 0 : bevel < 0.15f * length(core) ? 1 : 2, count = 2 * steps + 2;
    Corner corners[2][6];
    for (int row = 0; row < count; row++) {
        for (int column = 0; column < count; column++) {
            const float side_u = column > steps ? 1 : -1, side_v = row > steps ? 1 : -1;
            const float per_step = steps > 0 ? 1.0f / steps : 0;
            const float lean_u = (column - steps - (column > steps)) * per_step;
            const float lean_v = (row - steps - (row > steps)) * per_step;
            const Vec3 out = cross(right, up);
            const Vec3 normal = unit(add(out, add(times(right, lean_u), times(up, lean_v))));
            const Vec3 signs = add(out, add(times(right, side_u), times(up, side_v)));
            const Vec3 point = add(centre, add(product(signs, core), times(normal, bevel)));
            corners[row % 2][column] =
                placed_corner(place, point, normal, dot(point, right), dot(point, up));
        }
        if (row > 0)
            add_strip(place.scene, corners[1 - row % 2], corners[row % 2], count, material);
    }
}

void add_box(Place place, Vec3 centre, Vec3 half_size, float bevel, int material)
{
    bevel = fminf(bevel, fminf(half_size.x, fminf(half_size.y, half_size.z)));
    const Vec3 core = sub(half_size, grey(bevel));
    for (int side = -1; side <= 1; side += 2) {
        add_box_face(place, centre, core, bevel, vec(side, 0, 0), vec(0, 1, 0), material);
        add_box_face(place, centre, core, bevel, vec(side, 0, 0), vec(0, 0, 1), material);
        add_box_face(place, centre, core, bevel, vec(0, side, 0), vec(0, 0, 1), material);
    }
}

void add_quad(Place place, Vec3 centre, Vec3 side1, Vec3 side2, int material)
{
    const Vec3 right = unit(side1), up = unit(side2), normal = cross(right, up);
    Corner corners[2][2];
    for (int row = 0; row < 2; row++) {
        for (int column = 0; column < 2; column++) {
            const Vec3 point =
                add(centre, add(times(side1, 2 * column - 1), times(side2, 2 * row - 1)));
            corners[row][column] =
                placed_corner(place, point, normal, dot(point, right), dot(point, up));
        }
    }
    add_strip(place.scene, corners[0], corners[1], 2, material);
}

/* Replaces each inner point by two, `cut` of the way to its neighbours: Chaikin's rounding at 0.25,
 * a crease at 0. Leaves an outline alone that would outgrow a grid. */
static int cut_corners(Ring *outline, int count, float cut)
{
    if (2 * count - 2 > MAX_GRID_SIDE)
        return count;
    Ring old[MAX_GRID_SIDE];
    memcpy(old, outline, count * sizeof(Ring));
    int next = 1;
    for (int i = 1; i + 1 < count; i++)
        for (int j = i - 1; j <= i + 1; j += 2)
            outline[next++] = (Ring){old[i].radius + cut * (old[j].radius - old[i].radius),
                                     old[i].z + cut * (old[j].z - old[i].z)};
    outline[next++] = old[count - 1];
    return next;
}

void add_lathe(Place place, const Ring *outline, int count, Lathe lathe, int material)
{
    Ring rings[MAX_GRID_SIDE];
    memcpy(rings, outline, count * sizeof(Ring));
    if (lathe.rounding == 0)
        count = cut_corners(rings, count, 0);
    for (int i = 0; i < lathe.rounding; i++)
        count = cut_corners(rings, count, 0.25f);
    Grid grid;
    grid.rows = count;
    grid.columns = lathe.segments + 1;
    for (int column = 0; column < grid.columns; column++) {
        const float angle = 2 * PI * (column % lathe.segments) / lathe.segments;
        const Vec3 out =
            times(heading(angle, 0), 1 + lathe.flute_depth * cosf(lathe.flutes * angle));
        for (int row = 0; row < count; row++)
            grid.points[row][column] = add(times(out, rings[row].radius), vec(0, 0, rings[row].z));
    }
    add_grid(place, &grid, material);
}

void add_tube(Place place, const Vec3 *path, int count, float radius, int material)
{
    const int segments = radius < 0.012f ? 5 : 8;
    Grid grid;
    grid.rows = count;
    grid.columns = segments + 1;
    Vec3 side = perpendicular(sub(path[1], path[0]));
    for (int row = 0; row < count; row++) {
        const Vec3 ahead = unit(sub(path[row + (row + 1 < count)], path[row - (row > 0)]));
        side = unit(sub(side, times(ahead, dot(side, ahead))));
        for (int column = 0; column <= segments; column++) {
            const Vec3 turn = times(heading(2 * PI * (column % segments) / segments, 0), radius);
            grid.points[row][column] =
                add(path[row], add(times(side, turn.x), times(cross(ahead, side), turn.y)));
        }
    }
    add_grid(place, &grid, material);
}

void add_rod(Place place, Vec3 from, Vec3 to, float radius, int material)
{
    add_tube(place, (Vec3[]){from, to}, 2, radius, material);
}

void add_sphere(Place place, int segments, int material)
{
    Grid grid;
    grid.rows = segments / 2 + 1;
    grid.columns = segments + 1;
    for (int row = 0; row < grid.rows; row++)
        for (int column = 0; column < grid.columns; column++)
            grid.points[row][column] = heading(2 * PI * (column % segments) / segments,
                                               PI * row / (grid.rows - 1) - PI / 2);
    add_grid(place, &grid, material);
}

void add_torus(Place place, float thickness, int material)
{
    const float inner = 1 - thickness, outer = 1 + thickness, t = thickness;
    const Ring outline[] = {{inner, 0}, {inner, -t}, {outer, -t},
                            {outer, t}, {inner, t},  {inner, 0}};
    add_lathe(place, outline, 6, (Lathe){.segments = 24, .rounding = 1}, material);
}
