/* Lamps, sun and sky: their radiance, and directions drawn towards them. Shares add up to 1. */

float3 sky_radiance(__global const Sky *sky, float3 d)
{
    float3 radiance = mix(vec(sky->zenith), vec(sky->horizon), square(square(1.0f - fabs(d.z))));
    if (sky->cloud_cover > 0.0f && d.z > 0.0f) {
        const float2 p = d.xy * (sky->cloud_frequency / (d.z + 0.3f));
        const float density = fractal_noise(p, sky->seed, 4, 0.55f) + sky->cloud_cover - 0.5f;
        radiance = mix(radiance, vec(sky->cloud), saturate(3.0f * density));
    }
    const uint block = hash_cell(floor(d.xy * 9.0f), sky->seed);
    if (d.z < sky->skyline * to_unit(block))
        radiance = vec(sky->ground) * (d.z > 0.0f ? 0.4f + to_unit(block << 24) : 1.0f);
    for (int i = 0; i < sky->glow_count; i++) {
        __global const Glow *glow = sky->glows + i;
        const float inside = 1.0f - (1.0f - dot(d, vec(glow->direction))) / glow->size;
        radiance += vec(glow->radiance) * square(saturate(inside / glow->softness));
    }
    return radiance;
}

/* 1 - cosine of the half angle that a sphere, the sun or the sky covers as seen from a point. */
float cone_size(__global const Light *light, float3 from)
{
    if (light->kind == LIGHT_SKY)
        return 1.0f;
    if (light->kind == LIGHT_SUN)
        return 0.5f * square(light->radius);
    const float3 offset = vec(light->position) - from;
    const float sine_squared = saturate(square(light->radius) / dot(offset, offset));
    return sine_squared / (1.0f + sqrt(1.0f - sine_squared));
}

/* Density over solid angle of a shadow ray that reaches the light after `distance`. */
float light_pdf(__global const Light *light, Ray ray, float distance)
{
    if (light->kind != LIGHT_QUAD)
        return light->share / (2.0f * M_PI_F * cone_size(light, ray.origin));
    const float3 area = 4.0f * cross(vec(light->side1), vec(light->side2));
    return light->share * square(distance) / fmax(-dot(area, ray.direction), 1e-12f);
}

/* FAR for a miss. Lamps cannot be seen from behind or from within. */
float lamp_distance(__global const Light *light, Ray ray)
{
    const float3 offset = vec(light->position) - ray.origin;
    if (light->kind == LIGHT_SPHERE) {
        const float along = dot(offset, ray.direction);
        const float3 aside = offset - along * ray.direction;
        const float inside = square(light->radius) - dot(aside, aside);
        const float distance = along - sqrt(fmax(inside, 0.0f));
        return inside >= 0.0f && distance > 0.0f ? distance : FAR;
    }
    if (light->kind != LIGHT_QUAD)
        return FAR;
    const float3 side1 = vec(light->side1), side2 = vec(light->side2), normal = cross(side1, side2);
    const float facing = dot(normal, ray.direction), distance = dot(normal, offset) / facing;
    const float3 p = distance * ray.direction - offset;
    const bool within =
        fabs(dot(p, side1)) <= dot(side1, side1) && fabs(dot(p, side2)) <= dot(side2, side2);
    return facing < 0.0f && distance > 0.0f && within ? distance : FAR;
}

/* The index of the nearest lamp that the camera sees before *reach, which it shortens; or -1. */
int visible_lamp(__global const Stage *stage, Ray ray, float *reach)
{
    int nearest = -1;
    for (int i = 0; i < stage->light_count; i++) {
        const float found = stage->lights[i].hidden ? FAR : lamp_distance(stage->lights + i, ray);
        if (found < *reach) {
            *reach = found;
            nearest = i;
        }
    }
    return nearest;
}

float3 lamp_normal(__global const Light *light, float3 position)
{
    return unit(light->kind == LIGHT_QUAD ? cross(vec(light->side1), vec(light->side2))
                                          : position - vec(light->position));
}

/* Stretches *u back over [0, 1), to be used again. */
__global const Light *pick_light(__global const Stage *stage, float *u)
{
    int i = 0;
    for (; i < stage->light_count - 1 && *u >= stage->lights[i].share; i++)
        *u -= stage->lights[i].share;
    *u = fmin(*u / stage->lights[i].share, 0.999999f);
    return stage->lights + i;
}

float3 direction_to_light(__global const Light *light, float3 from, float2 u)
{
    const float3 position = vec(light->position);
    if (light->kind == LIGHT_QUAD)
        return unit(position + (2.0f * u.x - 1.0f) * vec(light->side1) +
                    (2.0f * u.y - 1.0f) * vec(light->side2) - from);
    const Basis basis = basis_around(light->kind == LIGHT_SPHERE ? unit(position - from)
                                     : light->kind == LIGHT_SUN  ? position
                                                                 : (float3)(0.0f, 0.0f, 1.0f));
    const float drop = u.x * cone_size(light, from);
    return unit(
        to_world(&basis, (float3)(sqrt(drop * (2.0f - drop)) * on_circle(u.y), 1.0f - drop)));
}

/* Veach's power heuristic. */
float mis_weight(float pdf, float other_pdf)
{
    return 1.0f / (1.0f + square(other_pdf / pdf));
}

/* The lamps that a scattered ray passes before `reach`, weighted against shadow rays. */
float3 lamps_along(__global const Stage *stage, Ray ray, float reach, float pdf)
{
    float3 radiance = (float3)(0.0f);
    for (int i = 0; i < stage->light_count; i++) {
        __global const Light *light = stage->lights + i;
        const float found = lamp_distance(light, ray);
        if (found < reach)
            radiance += mis_weight(pdf, light_pdf(light, ray, found)) * vec(light->radiance);
    }
    return radiance;
}

/* What a ray that leaves the scene finds, weighted against shadow rays unless `pdf` is 0, which
 * marks a camera ray. */
float3 background(__global const Stage *stage, Ray ray, float pdf)
{
    float3 sky = sky_radiance(&stage->sky, ray.direction), suns = (float3)(0.0f);
    for (int i = 0; i < stage->light_count; i++) {
        __global const Light *light = stage->lights + i;
        const float3 off_axis = ray.direction - vec(light->position);
        const bool in_sky = light->kind == LIGHT_SKY && ray.direction.z > 0.0f;
        const bool in_sun =
            light->kind == LIGHT_SUN && dot(off_axis, off_axis) < square(light->radius);
        if (!in_sky && !in_sun)
            continue;
        const float weight = pdf > 0.0f ? mis_weight(pdf, light_pdf(light, ray, FAR)) : 1.0f;
        if (in_sky)
            sky *= weight;
        else if (pdf > 0.0f || !light->hidden)
            suns += weight * vec(light->radiance);
    }
    return sky + suns;
}
