/* One bounce of a path, and what it adds to the passes. */

/* Sums over a work-item's samples. */
typedef struct Passes {
    float3 color, color_squared;
    float3 albedo, followed_normal, normal;
    float3 diffuse, diffuse_albedo, specular_albedo, emission;
    float3 transmission, transmission_albedo;
    float roughness;
} Passes;

typedef struct Path {
    Ray ray;
    float3 throughput, color;
    float3 diffuse_share; /* of the throughput that left the first hit by its diffuse lobe */
    float3 guide_tint;    /* of the surfaces looked through; 0 once the guides are written */
    float pdf;            /* of the ray's direction; 0 from the camera */
    float least_pdf;      /* along the path: low once it has been scattered widely */
    float transmitted;    /* 1 if the first hit refracted it, else 0 */
    int bounces, diffuse_bounces;
} Path;

Path start_path(Ray ray)
{
    Path path;
    path.ray = ray;
    path.throughput = path.guide_tint = (float3)(1.0f);
    path.color = path.diffuse_share = (float3)(0.0f);
    path.pdf = path.transmitted = 0.0f;
    path.least_pdf = FAR;
    path.bounces = path.diffuse_bounces = 0;
    return path;
}

float3 share_of(float3 part, float3 whole)
{
    return part / fmax(whole, 1e-20f);
}

/* Returns what was added, after gain and clamp. */
float3 add_light(__global const Stage *stage, Path *path, float3 radiance, bool indirect)
{
    float3 light = path->throughput * radiance * stage->light_gain;
    const float level = mean3(light), limit = stage->integrator.clamp_indirect;
    if (!(level < FAR)) /* NaN too */
        return (float3)(0.0f);
    if (indirect && limit > 0.0f && level > limit)
        light *= limit / level;
    path->color += light;
    return light;
}

/* Cycles counts emitted light as albedo, so that pass is unbounded on lamps and background. */
void add_emitted(__global const Stage *stage, Path *path, Passes *passes, float3 radiance)
{
    const float3 light = add_light(stage, path, radiance, path->bounces > 1);
    passes->diffuse += path->diffuse_share * light;
    passes->transmission += path->transmitted * light;
    passes->albedo += path->guide_tint * light;
    if (path->bounces == 0)
        passes->emission += light;
}

void end_on_emitter(__global const Stage *stage, Path *path, Passes *passes, float3 radiance,
                    float3 normal)
{
    add_emitted(stage, path, passes, radiance);
    if (max3(path->guide_tint) > 0.0f)
        passes->followed_normal += normal;
    if (path->bounces == 0) {
        passes->normal += normal;
        passes->roughness += 1.0f;
    }
}

void record_guides(__global const Integrator *integrator, Path *path, Passes *passes,
                   const Surface *surface, const Bsdf *bsdf)
{
    if (path->bounces == 0) {
        const bool plain = integrator->plain_specular_albedo && surface->kind == MATERIAL_PLASTIC;
        passes->normal += surface->normal;
        passes->roughness += surface->roughness;
        passes->diffuse_albedo += plain ? surface->color : bsdf->diffuse_albedo;
        passes->transmission_albedo += bsdf->transmission_albedo;
        passes->specular_albedo += plain ? (float3)(1.0f) : bsdf->specular_albedo;
    }
    if (max3(path->guide_tint) <= 0.0f)
        return;
    /* As in Cycles, a surface is looked through when sharp lobes make up three quarters of it. */
    const bool sharp = surface->roughness < integrator->follow_roughness;
    if (sharp && bsdf->specular_chance > 0.75f) {
        path->guide_tint *= bsdf->specular_albedo;
        return;
    }
    const float3 rough_albedo =
        sharp ? bsdf->diffuse_albedo : bsdf->diffuse_albedo + bsdf->specular_albedo;
    const bool coated = sharp && surface->kind == MATERIAL_PLASTIC;
    passes->albedo += path->guide_tint * (coated ? surface->color : rough_albedo);
    passes->followed_normal += surface->normal;
    path->guide_tint = (float3)(0.0f);
}

/* Shading normals must not let light through a surface, nor turn a refraction back. */
bool sides_agree(const Surface *surface, float3 direction)
{
    return dot(direction, surface->face) * dot(direction, surface->normal) > 0.0f;
}

void gather_direct(const World *world, Path *path, Passes *passes, const Surface *surface,
                   const Basis *basis, const Bsdf *bsdf, float2 u)
{
    __global const Stage *stage = world->stage;
    float pick = u.x;
    __global const Light *light = pick_light(stage, &pick);
    const Ray ray =
        leave_surface(surface, direction_to_light(light, surface->position, (float2)(pick, u.y)));
    const bool distant = light->kind == LIGHT_SUN || light->kind == LIGHT_SKY;
    const float distance = lamp_distance(light, ray);
    const Scatter scatter = bsdf_evaluate(bsdf, to_local(basis, ray.direction));
    const float3 value = scatter.diffuse + scatter.specular;
    if ((!distant && distance >= FAR) || max3(value) <= 0.0f ||
        !sides_agree(surface, ray.direction))
        return;
    if (intersect(world, ray, 0.9999f * distance, true).triangle >= 0)
        return;
    const float pdf = light_pdf(light, ray, distance);
    const float3 radiance =
        light->kind == LIGHT_SKY ? sky_radiance(&stage->sky, ray.direction) : vec(light->radiance);
    const float3 added = add_light(
        stage, path, value * radiance * (mis_weight(pdf, scatter.pdf) / pdf), path->bounces > 0);
    passes->diffuse +=
        added * (path->bounces == 0 ? share_of(scatter.diffuse, value) : path->diffuse_share);
    const float refracted = dot(ray.direction, surface->normal) < 0.0f ? 1.0f : 0.0f;
    passes->transmission += added * (path->bounces == 0 ? refracted : path->transmitted);
}

bool scatter_path(Path *path, const Surface *surface, const Basis *basis, const Bsdf *bsdf,
                  float2 u, float branch)
{
    float3 light;
    bool diffuse;
    if (!bsdf_sample(bsdf, u, branch, &light, &diffuse))
        return false;
    const Scatter scatter = bsdf_evaluate(bsdf, light);
    const float3 value = scatter.diffuse + scatter.specular;
    const float3 direction = unit(to_world(basis, light));
    if (!(scatter.pdf > 1e-12f) || !sides_agree(surface, direction))
        return false;
    if (path->bounces == 0) {
        path->diffuse_share = share_of(scatter.diffuse, value);
        path->transmitted = light.z < 0.0f ? 1.0f : 0.0f;
    }
    path->ray = leave_surface(surface, direction);
    path->throughput *= value / scatter.pdf;
    path->pdf = scatter.pdf;
    path->least_pdf = fmin(path->least_pdf, scatter.pdf);
    path->bounces++;
    path->diffuse_bounces += diffuse ? 1 : 0;
    return true;
}

/* Cycles' Filter Glossy: caustics become blurs instead of rare bright samples. */
float least_alpha(__global const Integrator *integrator, const Path *path)
{
    const float blur = integrator->blur_glossy;
    return path->least_pdf < blur ? 0.5f * sqrt(1.0f - path->least_pdf / blur) : 0.0f;
}

/* False once the path has ended. */
bool extend_path(const World *world, const Sampler *sampler, Path *path, Passes *passes)
{
    __global const Stage *stage = world->stage;
    __global const Integrator *integrator = &stage->integrator;
    const Ray ray = path->ray;
    const Hit hit = intersect(world, ray, FAR, false);
    if (path->bounces > 0) {
        add_emitted(stage, path, passes, lamps_along(stage, ray, hit.distance, path->pdf));
    } else {
        float reach = hit.distance;
        const int lamp = visible_lamp(stage, ray, &reach);
        if (lamp >= 0) {
            end_on_emitter(stage, path, passes, vec(stage->lights[lamp].radiance),
                           lamp_normal(stage->lights + lamp, ray.origin + reach * ray.direction));
            return false;
        }
    }
    if (hit.triangle < 0) {
        add_emitted(stage, path, passes, background(stage, ray, path->pdf));
        return false;
    }
    const Surface surface = surface_at(world, ray, hit, path->diffuse_bounces == 0);
    if (surface.kind == MATERIAL_EMITTER) {
        end_on_emitter(stage, path, passes, surface.color, surface.normal);
        return false;
    }

    const int pairs = PAIR_FIRST_BOUNCE + PAIRS_PER_BOUNCE * path->bounces;
    const float2 choices = sample_pair(sampler, pairs + PAIR_CHOICES);
    const float survival = path->bounces < 2 ? 1.0f : fmin(sqrt(max3(path->throughput)), 1.0f);
    if (path->bounces > integrator->max_bounces ||
        path->diffuse_bounces > integrator->max_diffuse_bounces || !(choices.y < survival))
        return false;
    path->throughput /= survival;

    const Basis basis = basis_around(surface.normal);
    const Bsdf bsdf =
        bsdf_at(&surface, to_local(&basis, -ray.direction), least_alpha(integrator, path));
    record_guides(integrator, path, passes, &surface, &bsdf);
    if (stage->light_count > 0)
        gather_direct(world, path, passes, &surface, &basis, &bsdf,
                      sample_pair(sampler, pairs + PAIR_LIGHT));
    return scatter_path(path, &surface, &basis, &bsdf, sample_pair(sampler, pairs + PAIR_SCATTER),
                        choices.x);
}
