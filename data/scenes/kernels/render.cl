/* The entry points. `lanes` adjacent work-items share a pixel, so that small images fill a GPU;
 * each adds to its own sums, [plane][pixel][lane], and `resolve` turns those into means. */

#define TRACE_PARAMETERS                                                                           \
    __global const Stage *stage, __global const float4 *nodes, __global const float4 *triangles,   \
        __global const Shading *shadings, __global const Material *materials,                      \
        __global float *sums, uint width, uint height, uint lanes, uint seed, uint first_sample,   \
        uint end_sample

/* `point` is in pixels from the image's centre, y down; `lens` lies in the unit disc. The shutter
 * is open from `time` -0.5 to 0.5. */
Ray camera_ray(__global const Camera *camera, float2 point, uint width, float2 lens, float time)
{
    const float3 right = vec(camera->right), up = vec(camera->up);
    const float2 slope = point * (2.0f * camera->tan_half_fov / (float)width) +
                         (float2)(camera->shift_x, camera->shift_y);
    const float3 shift = camera->lens_radius * (lens.x * right + lens.y * up);
    Ray ray;
    ray.origin = vec(camera->position) + shift + time * vec(camera->shutter_travel);
    const float3 ahead =
        slope.x * right - slope.y * up - vec(camera->back) - shift / camera->focus_depth;
    ray.direction = unit(ahead + time * cross(vec(camera->shutter_spin), ahead));
    return ray;
}

float2 filter_centre(__global const Stage *stage, uint pixel, uint width, uint height)
{
    return (float2)(convert_float(pixel % width) + 0.5f - 0.5f * (float)width,
                    convert_float(pixel / width) + 0.5f - 0.5f * (float)height) +
           (float2)(stage->integrator.offset_x, stage->integrator.offset_y);
}

/* One loop serves all samples, so a work-item whose path ends starts its next without waiting for
 * the longest path among its neighbours. */
__attribute__((always_inline)) Passes trace_samples(const World *world, uint width, uint height,
                                                    uint lanes, uint seed, uint first, uint end)
{
    __global const Stage *stage = world->stage;
    const uint item = (uint)get_global_id(0), pixel = item / lanes;
    const float2 centre = filter_centre(stage, pixel, width, height);
    const float3 zero = (float3)(0.0f);
    Passes passes = {zero, zero, zero, zero, zero, zero, zero, zero, zero, zero, zero, 0.0f};
    Sampler sampler = {hash_pair(hash(seed), pixel), first + item % lanes,
                       stage->integrator.white_noise};
    const Ray nowhere = {zero, zero};
    Path path = start_path(nowhere);
    bool alive = false;
    while (sampler.index < end) {
        if (!alive) {
            const float2 offset =
                sample_filter(stage->integrator.filter, sample_pair(&sampler, PAIR_PIXEL));
            const float2 lens = sample_disc(sample_pair(&sampler, PAIR_LENS));
            const float time = to_unit(hash_pair(~sampler.pixel_seed, sampler.index)) - 0.5f;
            path = start_path(camera_ray(&stage->camera, centre + offset, width, lens, time));
        }
        alive = extend_path(world, &sampler, &path, &passes);
        if (!alive) {
            passes.color += path.color;
            passes.color_squared += path.color * path.color;
            sampler.index += lanes;
        }
    }
    return passes;
}

/* As in Cycles, the ray goes through a random point of the lens, so blur makes depth noisy.
 * Gives the depth and the material. */
float2 centre_hit(const World *world, uint pixel, uint width, uint height, uint seed)
{
    __global const Camera *camera = &world->stage->camera;
    const float2 centre = filter_centre(world->stage, pixel, width, height);
    const Sampler sampler = {hash_pair(hash(seed), pixel), 0, true};
    const Ray ray =
        camera_ray(camera, centre, width, sample_disc(sample_pair(&sampler, PAIR_LENS)), 0.0f);
    float distance = FAR;
    visible_lamp(world->stage, ray, &distance);
    const Hit hit = intersect(world, ray, distance, false);
    const float depth = -hit.distance * dot(ray.direction, vec(camera->back));
    return (float2)(hit.distance < FAR ? depth : 0.0f,
                    hit.triangle < 0 ? -1.0f : (float)world->shadings[hit.triangle].material);
}

/* Cycles' camera space: x right, y up, z forward. */
float3 to_camera(__global const Camera *camera, float3 v)
{
    return (float3)(dot(v, vec(camera->right)), dot(v, vec(camera->up)),
                    -dot(v, vec(camera->back)));
}

void add_planes(__global float *sums, uint items, uint plane, float3 value)
{
    __global float *sum = sums + plane * items + get_global_id(0);
    sum[0] += value.x;
    sum[items] += value.y;
    sum[2 * items] += value.z;
}

/* The compiler drops the work for the other passes. */
__kernel void trace_reference(TRACE_PARAMETERS)
{
    const uint items = width * height * lanes;
    if (get_global_id(0) >= items)
        return;
    const World world = {stage, nodes, triangles, shadings, materials};
    const Passes passes =
        trace_samples(&world, width, height, lanes, seed, first_sample, end_sample);
    add_planes(sums, items, REFERENCE_COLOR, passes.color);
    add_planes(sums, items, REFERENCE_DIFFUSE, passes.diffuse);
    add_planes(sums, items, REFERENCE_EMISSION, passes.emission);
}

__kernel void trace_passes(TRACE_PARAMETERS)
{
    const uint items = width * height * lanes, item = (uint)get_global_id(0);
    if (item >= items)
        return;
    const World world = {stage, nodes, triangles, shadings, materials};
    const Passes passes =
        trace_samples(&world, width, height, lanes, seed, first_sample, end_sample);
    add_planes(sums, items, PASS_COLOR, passes.color);
    add_planes(sums, items, PASS_ALBEDO, passes.albedo);
    add_planes(sums, items, PASS_FOLLOWED_NORMAL,
               to_camera(&stage->camera, passes.followed_normal));
    add_planes(sums, items, PASS_NORMAL, passes.normal);
    add_planes(sums, items, PASS_VARIANCE, passes.color_squared);
    add_planes(sums, items, PASS_DIFFUSE, passes.diffuse);
    add_planes(sums, items, PASS_DIFFUSE_ALBEDO, passes.diffuse_albedo);
    add_planes(sums, items, PASS_SPECULAR_ALBEDO, passes.specular_albedo);
    add_planes(sums, items, PASS_EMISSION, passes.emission);
    add_planes(sums, items, PASS_TRANSMISSION, passes.transmission);
    add_planes(sums, items, PASS_TRANSMISSION_ALBEDO, passes.transmission_albedo);
    sums[PASS_ROUGHNESS * items + item] += passes.roughness;
    if (item % lanes == 0) {
        const float2 hit = centre_hit(&world, item / lanes, width, height, seed);
        sums[PASS_DEPTH * items + item] = hit.x;
        sums[PASS_MATERIAL * items + item] = hit.y;
    }
}

float sum_lanes(__global const float *sums, uint value, uint lanes)
{
    float sum = 0.0f;
    for (uint lane = 0; lane < lanes; lane++)
        sum += sums[value * lanes + lane];
    return sum;
}

__kernel void resolve(__global const float *sums, __global float *means, uint pixels, uint planes,
                      uint lanes, uint samples)
{
    const uint value = (uint)get_global_id(0), plane = value / pixels;
    if (plane >= planes)
        return;
    const float count = (float)samples;
    const bool is_one_ray = plane == PASS_DEPTH || plane == PASS_MATERIAL;
    float mean = sum_lanes(sums, value, lanes) / (is_one_ray ? 1.0f : count);
    if (plane >= PASS_VARIANCE && plane < PASS_VARIANCE + 3) {
        const uint color_value = value - (PASS_VARIANCE - PASS_COLOR) * pixels;
        const float color = sum_lanes(sums, color_value, lanes) / count;
        mean = samples > 1 ? fmax(mean - color * color, 0.0f) / (count - 1.0f) : 0.0f;
    }
    means[value] = mean;
}
