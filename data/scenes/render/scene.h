/* Everything that the renderer draws. */
#ifndef TRACE_SCENE_H
#define TRACE_SCENE_H

#include "render/vec.h"

enum { MAX_TRIANGLES = 1 << 18, MAX_MATERIALS = 1024 };

/* Some 30 MB, so keep it off the stack. Additions past a limit are dropped: a crowded random scene
 * is still a scene. */
typedef struct Scene {
    Stage stage;
    int triangle_count, material_count;
    Material materials[MAX_MATERIALS];
    Triangle triangles[MAX_TRIANGLES];
    Shading shadings[MAX_TRIANGLES];
} Scene;

/* Leaves no objects, a black sky, a camera that looks along +y and Cycles' default settings. */
void scene_clear(Scene *scene);

/* Returns the index by which triangles name the material. */
int scene_add_material(Scene *scene, Material material);

/* Corners run anticlockwise as seen from outside. */
void scene_add_triangle(Scene *scene, const Vec3 corners[3], const Vertex vertices[3],
                        int material);

void scene_add_light(Scene *scene, Light light);

/* An upright pinhole camera focused on `target`. `fov` is in radians across the width. */
Camera camera_looking_at(Vec3 position, Vec3 target, float fov);

/* An untextured material. */
Material plain_material(int kind, Vec3 color, float roughness);

#endif
