#include "check/scene.h"

typedef struct Hit {
    double depth; /* infinite for the sky */
    Vector normal;
} Hit;

Shot usual_shot(int width, int height)
{
    return (Shot){width, height, {1.5, 2.2, 5}, {0, 1, 0}, .roll = 0.1, .fov_x = 60, .fov_y = 45};
}

Matrix world_to_camera(const Shot *shot)
{
    const Vector back = unit(moved(shot->eye, shot->target, -1));
    const Vector level =
        unit(cross(fabs(back.y) < 1 ? (Vector){0, 1, 0} : (Vector){0, 0, -1}, back));
    const Vector right = moved(scaled(level, cos(shot->roll)), cross(back, level), sin(shot->roll));
    return (Matrix){{right, cross(back, right), back}};
}

Vector ray_through(const Shot *shot, double x, double y)
{
    const Matrix axes = world_to_camera(shot);
    const double half_width = tan(shot->fov_x * PI / 360);
    const double half_height =
        shot->fov_y > 0 ? tan(shot->fov_y * PI / 360) : half_width * shot->height / shot->width;
    const Vector level =
        moved(scaled(axes.rows[2], -1), axes.rows[0], half_width * ((2 * x + 1) / shot->width - 1));
    return moved(level, axes.rows[1], half_height * (1 - (2 * y + 1) / shot->height));
}

static void keep_nearer(Hit *hit, double depth, Vector normal)
{
    if (depth > 0 && depth < hit->depth)
        *hit = (Hit){depth, normal};
}

static Hit cast(const Shot *shot, Vector ray)
{
    const Vector eye = shot->eye;
    Hit hit = {.depth = INFINITY};
    if (-eye.y / ray.y < 40)
        keep_nearer(&hit, -eye.y / ray.y, (Vector){0, 1, 0});
    if (shot->floor_only)
        return hit;
    const double to_wall = (-2 - eye.z) / ray.z;
    if (moved(eye, ray, to_wall).y < 2.5)
        keep_nearer(&hit, to_wall, (Vector){0, 0, 1});
    const Vector from_ball = moved(eye, (Vector){0, 1, 0}, -1);
    const double middle = -dot(from_ball, ray) / dot(ray, ray);
    const double inside = middle * middle - (dot(from_ball, from_ball) - 1) / dot(ray, ray);
    if (inside > 0)
        keep_nearer(&hit, middle - sqrt(inside), moved(from_ball, ray, middle - sqrt(inside)));
    return hit;
}

static void shade(const Frame *frame, int x, int y, Hit hit, Vector point)
{
    const bool is_dark = (lround(point.x + 0.3) + lround(point.y + 0.3) + lround(point.z)) % 2;
    const Vector albedo = is_dark ? (Vector){0.1, 0.25, 0.3} : (Vector){0.8, 0.7, 0.5};
    const double light = 0.3 + fmax(dot(hit.normal, unit((Vector){-1, 3, 1})), 0);
    set_vector(frame->passes[ROLE_COLOR], x, y, scaled(albedo, light));
    set_vector(frame->passes[ROLE_ALBEDO], x, y, albedo);
    set_vector(frame->passes[ROLE_NORMAL], x, y, hit.normal);
    set_vector(frame->passes[ROLE_POSITION], x, y, point);
    set_grey(frame->passes[ROLE_DEPTH], x, y, hit.depth);
    set_grey(frame->passes[ROLE_ROUGHNESS], x, y, 0.5 + 0.5 * sin(2 * point.x));
}

static lobecl_camera camera_of(const Shot *shot)
{
    const Matrix axes = world_to_camera(shot);
    const Vector columns[4] = {axes.rows[0], axes.rows[1], axes.rows[2], shot->eye};
    lobecl_camera camera = {sizeof camera, 0, shot->fov_x, shot->fov_y,
                            .camera_to_world = {[15] = 1}};
    for (int i = 0; i < 4; i++) {
        camera.camera_to_world[i] = columns[i].x;
        camera.camera_to_world[4 + i] = columns[i].y;
        camera.camera_to_world[8 + i] = columns[i].z;
    }
    return camera;
}

Frame render_shot(const Shot *shot)
{
    static const Role ROLES[] = {ROLE_COLOR, ROLE_ALBEDO,   ROLE_NORMAL,
                                 ROLE_DEPTH, ROLE_POSITION, ROLE_ROUGHNESS};
    Frame frame = {shot->width, shot->height, .camera = camera_of(shot)};
    for (size_t i = 0; i < COUNT_OF(ROLES); i++)
        frame.passes[ROLES[i]] = filled_raster(shot->width, shot->height,
                                               lcl_role_kind(ROLES[i]) == KIND_SCALAR ? 1 : 3, 0);
    FOR_PIXELS (frame, x, y) {
        const Vector ray = ray_through(shot, x, y);
        const Hit hit = cast(shot, ray);
        if (isinf(hit.depth))
            set_vector(frame.passes[ROLE_COLOR], x, y, (Vector){0.5, 0.7, 1.2});
        else
            shade(&frame, x, y, hit, moved(shot->eye, ray, hit.depth));
    }
    return frame;
}

static Raster random_share(Raster raster, double least, double most)
{
    const Raster share = with_channels(raster, raster.channels < 3 ? 1 : 3);
    for (size_t i = 0; i < sample_count(share); i++)
        share.values[i] *= (float)random_between(least, most);
    return share;
}

void put_motion(const Frame *frame, const Shot *other, int first_channel)
{
    const Matrix to_camera = world_to_camera(other);
    const double focal_x = frame->width / (2 * tan(other->fov_x * PI / 360));
    const double focal_y = frame->height / (2 * tan(other->fov_y * PI / 360));
    FOR_PIXELS (*frame, x, y) {
        const Vector point = vector_of(frame->passes[ROLE_POSITION], x, y);
        const Vector seen = transformed(&to_camera, moved(point, other->eye, -1));
        float *values = pixel_of(frame->passes[ROLE_MOTION], x, y) + first_channel;
        if (length_of(point) == 0)
            continue;
        values[0] = (float)((frame->width - 1) / 2.0 + focal_x * seen.x / -seen.z - x);
        values[1] = (float)((frame->height - 1) / 2.0 - focal_y * seen.y / -seen.z - y);
    }
}

void split_light(Frame *frame)
{
    Raster *passes = frame->passes;
    /* The shares sometimes exceed the whole, as passes that were rounded apart do. */
    passes[ROLE_DIFFUSE] = random_share(passes[ROLE_COLOR], 0.4, 0.9);
    passes[ROLE_EMISSION] = random_share(passes[ROLE_COLOR], 0, 0.15);
    passes[ROLE_DIFFUSE_ALBEDO] = random_share(passes[ROLE_ALBEDO], 0.8, 0.82);
    passes[ROLE_SPECULAR_ALBEDO] = random_share(passes[ROLE_ALBEDO], 0.1, 0.3);
}
