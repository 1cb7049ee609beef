#include "compose/animation.h"

enum { PROBE_SIDE = 8, PROBE_PIXELS = PROBE_SIDE * PROBE_SIDE };

#define SKY_DEPTH 1e5f

/* By Rodrigues' formula. */
static Vec3 spun(Vec3 v, Vec3 spin, float time)
{
    const Vec3 axis = unit(spin);
    const float angle = time * length(spin);
    return add(add(times(v, cosf(angle)), times(cross(axis, v), sinf(angle))),
               times(axis, dot(axis, v) * (1 - cosf(angle))));
}

/* Where a point that moves so is at the time `to`. */
static Vec3 carried(const Motion *motion, Vec3 point, float from, float to)
{
    const Vec3 arm = sub(point, add(motion->pivot, times(motion->velocity, from)));
    return add(add(motion->pivot, times(motion->velocity, to)), spun(arm, motion->spin, to - from));
}

static Camera camera_at(const Animation *animation, float time)
{
    const Motion *motion = &animation->camera;
    Camera camera = animation->stage.camera;
    camera.position = carried(motion, camera.position, 0, time);
    camera.right = spun(camera.right, motion->spin, time);
    camera.up = spun(camera.up, motion->spin, time);
    camera.back = spun(camera.back, motion->spin, time);
    const Vec3 later = carried(motion, camera.position, time, time + animation->shutter);
    camera.shutter_travel = sub(later, camera.position);
    camera.shutter_spin = times(motion->spin, animation->shutter);
    return camera;
}

/* `x` and `y` are in half widths of the image from its centre, y down. */
static Vec3 point_seen(const Camera *camera, float x, float y, float depth)
{
    const Vec3 right = times(camera->right, x * camera->tan_half_fov + camera->shift_x);
    const Vec3 down = times(camera->up, -y * camera->tan_half_fov - camera->shift_y);
    return add(camera->position, times(sub(add(right, down), camera->back), depth));
}

/* Its x and y are as in point_seen. */
static Vec3 place_in_image(const Camera *camera, Vec3 point)
{
    const Vec3 arm = sub(point, camera->position);
    const float depth = fmaxf(-dot(arm, camera->back), 1e-6f);
    return times(vec(dot(arm, camera->right) / depth - camera->shift_x,
                     -dot(arm, camera->up) / depth - camera->shift_y, 0),
                 1 / camera->tan_half_fov);
}

/* It pans, travels, circles its subject, or does several of these. `pixel` is in radians. */
static Motion draw_camera_motion(Random *r, const Camera *camera, float depth, float pixel)
{
    Motion motion = {.pivot = camera->position};
    if (chance(r, 0.17f))
        return motion;
    const float speed =
        pixel * (chance(r, 0.2f) ? log_uniform(r, 0.05f, 1) : log_uniform(r, 1, 10));
    const Vec3 axis = unit(add(times(camera->up, within(r, 2)), random_direction(r)));
    const float kind = uniform(r, 0, 1);
    if (kind < 0.45f) {
        motion.pivot = point_seen(camera, 0, 0, depth * log_uniform(r, 0.8f, 1.5f));
        motion.spin = times(axis, fminf(speed * log_uniform(r, 1, 4), 0.04f));
    } else if (kind < 0.7f) {
        motion.spin = times(axis, speed);
    }
    if (kind > 0.6f || chance(r, 0.3f))
        motion.velocity = times(random_direction(r), speed * depth * uniform(r, 0.3f, 1.5f));
    return motion;
}

/* It lies in front of a point of the probe. */
static Mover draw_mover(Random *r, const Camera *camera, const float *depths, float pixel)
{
    const int column = integer(r, 1, PROBE_SIDE - 2), row = integer(r, 1, PROBE_SIDE - 2);
    const float behind = depths[row * PROBE_SIDE + column];
    const float depth = (behind > 0 ? behind : camera->focus_depth) * uniform(r, 0.7f, 0.98f);
    Mover mover = {.seed = random_bits(r)};
    mover.size = depth * camera->tan_half_fov * log_uniform(r, 0.1f, 1.2f);
    mover.motion.pivot = point_seen(camera, (2 * column + 1.0f) / PROBE_SIDE - 1,
                                    (2 * row + 1.0f) / PROBE_SIDE - 1, depth);
    const float speed = depth * pixel * log_uniform(r, 0.3f, 16);
    mover.motion.velocity = times(random_direction(r), speed);
    const float turn = chance(r, 0.6f) ? log_uniform(r, 0.005f, 0.15f) : 0;
    mover.motion.spin = times(random_direction(r), turn);
    return mover;
}

static Lamp draw_lamp(Random *r, const Light *light, Vec3 subject)
{
    Lamp lamp = {.after = 1};
    const float distance = light->kind == LIGHT_SUN ? 1 : length(sub(light->position, subject));
    const float speed = chance(r, 0.5f) ? distance * log_uniform(r, 0.002f, 0.06f) : 0;
    lamp.velocity = times(random_direction(r), speed);
    lamp.stops = chance(r, 0.25f) ? within(r, 0.3f) : 0;
    lamp.switched = within(r, 3);
    lamp.after = chance(r, 0.15f) ? log_uniform(r, 0.2f, 4) : 1;
    return lamp;
}

lobecl_status draw_animation(Renderer *renderer, uint32_t seed, const Scene *scene, Crop crop,
                             Animation *animation)
{
    Random random = random_stream(seed, 4), *r = &random;
    *animation = (Animation){scene->stage, scene->triangle_count, scene->material_count,
                             .mover_count = chance(r, 0.45f) ? integer(r, 1, MAX_MOVERS) : 0};
    const Camera *camera = &scene->stage.camera;
    float probe[PASS_PLANES * PROBE_PIXELS], nearness = 0;
    TRY(render_passes(renderer, (Shot){PROBE_SIDE, PROBE_SIDE, 1, 0}, probe));
    const float *depths = probe + (size_t)PASS_DEPTH * PROBE_PIXELS;
    for (int i = 0; i < PROBE_PIXELS; i++)
        nearness += 1 / (depths[i] > 0 ? depths[i] : camera->focus_depth) / PROBE_PIXELS;
    const float pixel = 2 * camera->tan_half_fov / crop.width;
    animation->camera = draw_camera_motion(r, camera, 1 / nearness, pixel);
    animation->shutter = chance(r, 0.25f) ? 0.5f : 0;
    for (int i = 0; i < animation->mover_count; i++)
        animation->movers[i] = draw_mover(r, camera, depths, pixel);
    const bool lamps_change = chance(r, 0.3f);
    for (int i = 0; i < scene->stage.light_count; i++)
        animation->lamps[i] = lamps_change ? draw_lamp(r, &scene->stage.lights[i],
                                                       point_seen(camera, 0, 0, 1 / nearness))
                                           : (Lamp){.after = 1};
    return LOBECL_OK;
}

static void add_mover(Scene *scene, Mover *mover, float time)
{
    const Motion *motion = &mover->motion;
    Random random = random_stream(mover->seed, 0);
    const Composer composer = composer_draw(scene, &random);
    const Place place = {scene,
                         carried(motion, motion->pivot, 0, time),
                         spun(vec(1, 0, 0), motion->spin, time),
                         spun(vec(0, 1, 0), motion->spin, time),
                         spun(vec(0, 0, 1), motion->spin, time),
                         mover->size};
    mover->first_material = scene->material_count;
    add_prop(&composer, moved(place, 0, 0, -0.5f));
}

lobecl_status load_moment(Renderer *renderer, Animation *animation, float time, Scene *scene)
{
    scene->stage = animation->stage;
    scene->stage.camera = camera_at(animation, time);
    for (int i = 0; i < scene->stage.light_count; i++) {
        const Lamp *lamp = &animation->lamps[i];
        Light *light = &scene->stage.lights[i];
        const Vec3 position = add(light->position, times(lamp->velocity, time));
        light->position = light->kind == LIGHT_SUN ? unit(position) : position;
        const float gain = exp2f(lamp->stops * time) * (time < lamp->switched ? 1 : lamp->after);
        light->radiance = times(light->radiance, gain);
    }
    if (!animation->mover_count)
        return renderer_set_stage(renderer, &scene->stage);
    scene->triangle_count = animation->triangle_count;
    scene->material_count = animation->material_count;
    for (int i = 0; i < animation->mover_count; i++)
        add_mover(scene, &animation->movers[i], time);
    return renderer_load(renderer, scene);
}

void find_vectors(const Animation *animation, float time, Crop crop, const float *passes,
                  float *vectors)
{
    const size_t pixels = (size_t)crop.width * crop.height;
    const Camera cameras[] = {camera_at(animation, time - 1), camera_at(animation, time + 1)};
    const Camera camera = camera_at(animation, time);
    for (size_t i = 0; i < pixels; i++) {
        const int column = (int)(i % crop.width), row = (int)(i / crop.width);
        const float x = (2.0f * column + 1 - crop.width) / crop.width;
        const float y = (2.0f * row + 1 - crop.height) / crop.width;
        const float depth = passes[PASS_DEPTH * pixels + i];
        const Vec3 point = point_seen(&camera, x, y, depth > 0 ? depth : SKY_DEPTH);
        const Motion *motion = NULL;
        for (int k = 0; k < animation->mover_count; k++)
            if (passes[PASS_MATERIAL * pixels + i] >= animation->movers[k].first_material)
                motion = &animation->movers[k].motion;
        for (int side = 0; side < 2; side++) {
            const Vec3 then = motion ? carried(motion, point, time, time + 2 * side - 1) : point;
            const Vec3 place = place_in_image(&cameras[side], then);
            vectors[pixels * 2 * side + i] = (place.x - x) * crop.width / 2;
            vectors[pixels * (2 * side + 1) + i] = (place.y - y) * crop.width / 2;
        }
    }
}
