#include "render/scene.h"

void scene_clear(Scene *scene)
{
    scene->triangle_count = scene->material_count = 0;
    scene->stage = (Stage){
        .camera = camera_looking_at(vec(0, 0, 0), vec(0, 1, 0), 0.7f),
        .integrator = {.filter = FILTER_BELL,
                       .max_bounces = 12,
                       .max_diffuse_bounces = 4,
                       .clamp_indirect = 10,
                       .blur_glossy = 1,
                       .follow_roughness = 0.274f},
        .light_gain = 1,
    };
}

int scene_add_material(Scene *scene, Material material)
{
    if (scene->material_count < MAX_MATERIALS)
        scene->materials[scene->material_count++] = material;
    return scene->material_count - 1;
}

void scene_add_triangle(Scene *scene, const Vec3 corners[3], const Vertex vertices[3], int material)
{
    const Vec3 edge1 = sub(corners[1], corners[0]), edge2 = sub(corners[2], corners[0]);
    const float twice_area = length(cross(edge1, edge2));
    if (scene->triangle_count == MAX_TRIANGLES || !(twice_area > 1e-11f))
        return;
    const int i = scene->triangle_count++;
    scene->triangles[i] = (Triangle){.corner = corners[0], .edge1 = edge1, .edge2 = edge2};
    scene->shadings[i] = (Shading){{vertices[0], vertices[1], vertices[2]}, material};
}

void scene_add_light(Scene *scene, Light light)
{
    if (scene->stage.light_count < MAX_LIGHTS)
        scene->stage.lights[scene->stage.light_count++] = light;
}

Camera camera_looking_at(Vec3 position, Vec3 target, float fov)
{
    const Vec3 back = unit(sub(position, target)), right = perpendicular(back);
    return (Camera){.position = position,
                    .right = right,
                    .up = cross(back, right),
                    .back = back,
                    .tan_half_fov = tanf(fov / 2),
                    .focus_depth = length(sub(position, target))};
}

Material plain_material(int kind, Vec3 color, float roughness)
{
    return (Material){.kind = kind,
                      .color = color,
                      .cell_color = color,
                      .figure_color = color,
                      .roughness = roughness,
                      .figure_roughness = roughness,
                      .ior = 1.5f};
}
