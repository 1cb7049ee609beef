/* What the parts of a random scene share. */
#ifndef TRACE_COMPOSE_H
#define TRACE_COMPOSE_H

#include "compose/random.h"
#include "compose/shapes.h"

/* The habits of a scene's imagined author, so that scenes differ more than their objects do. */
typedef struct Composer {
    Scene *scene;
    Random *random;
    float textured, glossy, metallic, glassy, bumpy; /* chances for a material */
    float saturation;                                /* 0 to 1 */
    bool lights_by_power; /* newer renderers pick lights so, older ones evenly */
    bool indirect;        /* rooms get no lamps in their windows, and lamps that face the ceiling */
} Composer;

/* ---- materials.c: each returns a material's index. `size` is that of the object. ---- */

Composer composer_draw(Scene *scene, Random *random);
Vec3 random_color(const Composer *c);
int any_material(const Composer *c, float size);
int opaque_material(const Composer *c, float size);
int metal_material(const Composer *c, float size);
int glass_material(const Composer *c, float size);
int wood_material(const Composer *c);
int fabric_material(const Composer *c);
int wall_material(const Composer *c);
int floor_material(const Composer *c);
int picture_material(const Composer *c, float size);
int leaf_material(const Composer *c);
int glowing_material(const Composer *c, float size);

/* Makes most of the scene's materials glossy and of one colour, in patches that differ only in
 * roughness. `size` is the width of the view. */
void patch_roughness(const Composer *c, float size);

/* ---- props.c: they stand on z = 0, about 1 high and 1 wide. ---- */

void add_prop(const Composer *c, Place place);
void add_machine(const Composer *c, Place place);
void add_plant(const Composer *c, Place place);

/* Props about `size` high on the rectangle of that half size. */
void scatter_props(const Composer *c, Place place, float half_x, float half_y, float size,
                   int count);

/* ---- plants.c ---- */

void add_foliage(Random *r, Place place, Vec3 half_size, float leaf_size, int leaves, int material);
void add_tree(const Composer *c, Place place);
void add_grass(const Composer *c, Place place, float reach, float height, int blades);

/* ---- furniture.c: life size, on z = 0, facing -y. ---- */

#define TABLE_HEIGHT 0.75f

/* Pieces of one design match. */
typedef struct Design {
    int frame, panel; /* materials */
    float leg_radius, splay, bevel;
    int slats;
} Design;

Design design_draw(const Composer *c);
void add_table(Place place, const Design *design, float half_x, float half_y);
void add_chair(Place place, const Design *design);
void add_sofa(const Composer *c, Place place);
void add_shelves(const Composer *c, Place place);
void add_cabinet(const Composer *c, Place place);

/* These lie in the plane y = 0, centred on x = 0. */
void add_bars(const Composer *c, Place place, float half_width, float height, float spacing);
void add_curtain(const Composer *c, Place place, float half_width, float height);
void add_picture(const Composer *c, Place place, float half_width, float half_height);

/* ---- lighting.c: `strength` is the irradiance at the target over pi. ---- */

Light sphere_lamp(Vec3 position, Vec3 target, float radius, Vec3 strength);
Light quad_lamp(Vec3 position, Vec3 target, float half_width, float half_height, Vec3 strength);
Vec3 light_color(const Composer *c, float strength);
void add_lamp(const Composer *c, Vec3 position, Vec3 target, float strength);
void add_sun(const Composer *c, Vec3 direction, float strength);
void add_sky(const Composer *c, float strength);

/* Lamps or daylight for an open set with its subject at `target`. */
void light_open_set(const Composer *c, Vec3 target, float size);

/* ---- Settings: each builds and lights a whole scene and says where the camera goes. ---- */

typedef struct View {
    Vec3 position, target;
    float half_width; /* of what is worth seeing, at the target */
} View;

View compose_room(const Composer *c);
View compose_outdoors(const Composer *c);
View compose_still_life(const Composer *c);
View compose_showpiece(const Composer *c);
View compose_plates(const Composer *c);
View compose_clutter(const Composer *c);

#endif
