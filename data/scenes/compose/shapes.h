/* Triangle meshes with smooth normals and texture coordinates. */
#ifndef TRACE_SHAPES_H
#define TRACE_SHAPES_H

#include "render/scene.h"

/* Where a shape goes: right-handed unit axes, then a scale. Textures scale with the shape. */
typedef struct Place {
    Scene *scene;
    Vec3 origin, x, y, z;
    float scale;
} Place;

Place place_world(Scene *scene);
Vec3 place_point(Place place, Vec3 local);
Place moved(Place place, float x, float y, float z);
Place scaled(Place place, float factor);
Place turned(Place place, float angle); /* radians about z */
Place tilted(Place place, float angle); /* radians about x */

/* A point of an outline that is turned about z. */
typedef struct Ring {
    float radius, z;
} Ring;

typedef struct Lathe {
    int segments; /* around the axis, at most MAX_GRID_SIDE - 1 */
    int rounding; /* times the outline's corners are cut; 0 keeps them sharp */
    int flutes;
    float flute_depth; /* share of the radius */
} Lathe;

enum { MAX_GRID_SIDE = 65 };

/* Rows of points, at least 2 x 2. The front is where columns run right and rows run up. A repeated
 * row makes a crease, and a last column that meets the first leaves no seam. */
typedef struct Grid {
    int rows, columns;
    Vec3 points[MAX_GRID_SIDE][MAX_GRID_SIDE];
} Grid;

void add_grid(Place place, const Grid *grid, int material);

/* `side1` and `side2` are half sides; the front is side1 x side2. */
void add_quad(Place place, Vec3 centre, Vec3 side1, Vec3 side2, int material);

/* `bevel` is the radius of the edges: 0 for sharp ones. */
void add_box(Place place, Vec3 centre, Vec3 half_size, float bevel, int material);

/* The outline runs from the bottom upwards along the outside. */
void add_lathe(Place place, const Ring *outline, int count, Lathe lathe, int material);

/* An open pipe through 2 to MAX_GRID_SIDE points. */
void add_tube(Place place, const Vec3 *path, int count, float radius, int material);
void add_rod(Place place, Vec3 from, Vec3 to, float radius, int material);

/* Radius 1, about the origin. */
void add_sphere(Place place, int segments, int material);
void add_torus(Place place, float thickness, int material);

#endif
