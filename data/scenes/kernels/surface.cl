/* From a hit to the normals and textured material at that point. */

typedef struct Surface {
    float3 position;
    float3 face, normal; /* geometric and shading normal, both on the ray's side */
    float3 color;
    float roughness;
    float eta; /* index of refraction beyond the surface over that before it */
    int kind;
} Surface;

enum { LOOK_COLOR, LOOK_ROUGHNESS, LOOK_GRAIN, LOOK_BUMP, LOOK_BUMP_U, LOOK_BUMP_V, LOOKS };

#define BUMP_STEP 0.02f /* cells between the heights that give a slope */

/* What a material's patterns hold at a point. */
typedef struct Texel {
    float2 paint, wear;
    float grain;
    float2 slope; /* change of height a metre along u and v */
} Texel;

/* One loop makes every look-up, so that the code of the patterns exists once. Unless `detailed`,
 * costly patterns give way to a typical value: light that has bounced off a diffuse surface cannot
 * show them. */
Texel texel_at(__global const Material *material, float2 uv, bool detailed)
{
    Texel texel = {(float2)(0.0f), (float2)(0.0f), 0.5f, (float2)(0.0f)};
    const int looks = !detailed ? LOOK_GRAIN : material->bump > 0.0f ? LOOKS : LOOK_BUMP;
    for (int look = 0; look < looks; look++) {
        __global const Pattern *pattern = look == LOOK_COLOR       ? &material->color_pattern
                                          : look == LOOK_ROUGHNESS ? &material->roughness_pattern
                                          : look == LOOK_GRAIN     ? &material->grain_pattern
                                                                   : &material->bump_pattern;
        float2 at = uv, value = (float2)(0.3f, 0.5f);
        if (look == LOOK_BUMP_U)
            at.x += BUMP_STEP / pattern->frequency_u;
        if (look == LOOK_BUMP_V)
            at.y += BUMP_STEP / pattern->frequency_u;
        if (detailed || pattern->kind < PATTERN_FIRST_COSTLY)
            value = pattern_at(pattern, at);
        texel.paint = look == LOOK_COLOR ? value : texel.paint;
        texel.wear = look == LOOK_ROUGHNESS ? value : texel.wear;
        texel.grain = look == LOOK_GRAIN ? value.x : texel.grain;
        texel.slope.x += look == LOOK_BUMP ? value.x : look == LOOK_BUMP_U ? -value.x : 0.0f;
        texel.slope.y += look == LOOK_BUMP ? value.x : look == LOOK_BUMP_V ? -value.x : 0.0f;
    }
    texel.slope *= material->bump / BUMP_STEP;
    return texel;
}

float3 tilt_normal(float3 normal, float2 slope, float3 edge1, float3 edge2, float2 uv1, float2 uv2)
{
    const float handedness = sign(uv1.x * uv2.y - uv1.y * uv2.x);
    const float3 along_u = unit(uv2.y * edge1 - uv1.y * edge2);
    const float3 along_v = unit(uv1.x * edge2 - uv2.x * edge1);
    return unit(normal - handedness * (slope.x * along_u + slope.y * along_v));
}

Surface surface_at(const World *world, Ray ray, Hit hit, bool detailed)
{
    __global const float4 *triangle = world->triangles + 3 * hit.triangle;
    __global const Vertex *vertices = world->shadings[hit.triangle].vertices;
    __global const Material *material = world->materials + world->shadings[hit.triangle].material;
    const float3 edge1 = triangle[1].xyz, edge2 = triangle[2].xyz;
    const float2 b = hit.barycentric;
    const float2 uv0 = (float2)(vertices[0].u, vertices[0].v);
    const float2 uv1 = (float2)(vertices[1].u, vertices[1].v) - uv0;
    const float2 uv2 = (float2)(vertices[2].u, vertices[2].v) - uv0;
    const float2 uv = uv0 + b.x * uv1 + b.y * uv2;
    const Texel texel = texel_at(material, uv, detailed);

    float3 normal = unit((1.0f - b.x - b.y) * vec(vertices[0].normal) +
                         b.x * vec(vertices[1].normal) + b.y * vec(vertices[2].normal));
    if (detailed && material->bump > 0.0f)
        normal = tilt_normal(normal, texel.slope, edge1, edge2, uv1, uv2);
    const float3 face = unit(cross(edge1, edge2));
    const float side = dot(face, ray.direction) < 0.0f ? 1.0f : -1.0f;
    normal *= side;
    /* Near outlines an interpolated normal may point away from the viewer. */
    const float shortfall = fmax(0.02f + dot(normal, ray.direction), 0.0f);

    Surface surface;
    surface.position = triangle[0].xyz + b.x * edge1 + b.y * edge2;
    surface.face = side * face;
    surface.normal = unit(normal - shortfall * ray.direction);
    surface.kind = material->kind;
    surface.eta =
        side > 0.0f || material->kind != MATERIAL_GLASS ? material->ior : 1.0f / material->ior;
    surface.color = mix(mix(vec(material->color), vec(material->cell_color), texel.paint.y),
                        vec(material->figure_color), texel.paint.x);
    surface.color *= 1.0f - material->grain * texel.grain;
    surface.roughness = 1.0f;
    if (material->kind != MATERIAL_LAMBERT && material->kind != MATERIAL_EMITTER) {
        const float2 wear = texel.wear;
        const int kind = material->roughness_pattern.kind;
        const bool by_cell = kind == PATTERN_TILES || kind == PATTERN_CELLS;
        surface.roughness = mix(material->roughness, material->figure_roughness,
                                by_cell ? fmax(wear.x, wear.y) : wear.x);
    }
    return surface;
}

/* Starts clear of the surface, by more than the rounding error of its position. */
Ray leave_surface(const Surface *surface, float3 direction)
{
    const float clearance = 1e-5f * (2.0f + max3(fabs(surface->position)));
    Ray ray;
    ray.origin =
        surface->position + copysign(clearance, dot(direction, surface->face)) * surface->face;
    ray.direction = direction;
    return ray;
}
