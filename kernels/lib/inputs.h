/* The user's guides, decoded. For steps whose IMAGES are PackParams and whose buffers have the same
 * names; they include this after lib/args.h. */
#pragma once
#include "lib/light.h"
#include "lib/weights/gaussian.h"

INLINE vf exposed(const PackParams *params, vf light)
{
    return exposed_by(light, params->exposure);
}

/* The exposed root of the variance pass. */
INLINE vf3 read_deviation(const Args *args, int x, int y, vi *bad)
{
    vf3 value = read_triple(RAW(args, variance), x, y, bad);
    value = EACH(positive_part, value);
    value = scale3(EACH(square_root, value), IMAGES(args).exposure);
    return EACH2(lesser, value, all3(BRIGHTEST));
}

/* At most of unit length. */
INLINE vf3 decode_normal(vf3 stored, float scale, float offset)
{
    stored = EACH2(lesser, stored, all3(1e6f));
    stored = EACH2(greater, stored, all3(-1e6f));
    /* Black is background in the offset encoding too. */
    const vf shift = dot3(stored, stored) > 0.0f ? (vf)offset : (vf)0.0f;
    const vf3 normal = add_scaled3(all3(shift), stored, scale);
    return scale3(normal, reciprocal(square_root(greater(dot3(normal, normal), 1.0f))));
}

INLINE vf3 read_normal(const Args *args, int x, int y, vi *bad)
{
    return decode_normal(read_triple(RAW(args, normal), x, y, bad), IMAGES(args).normal_scale,
                         IMAGES(args).normal_offset);
}

INLINE vf read_depth(const Args *args, int x, int y)
{
    if (IMAGES(args).depth.channels)
        return read_unchecked(RAW(args, depth), x, y, 0);
    const vf3 point = read_unchecked_triple(RAW(args, position), x, y);
    const float *plane = IMAGES(args).depth_plane;
    const vf depth = dot3(point, make3(plane[0], plane[1], plane[2])) + plane[3];
    return dot3(point, point) == 0.0f ? (vf)0.0f : depth;
}

INLINE vf nearness_of(const Args *args, vf depth)
{
    const vf scaled = depth * IMAGES(args).depth_scale;
    const vi solid = (scaled > 0.0f) & is_surface(depth);
    return solid ? reciprocal(between(scaled, 1e-6f, 1e9f)) : (vf)BACKGROUND_NEARNESS;
}

typedef struct Nearness {
    vf centre, left, right, above, below;
} Nearness;

INLINE Nearness read_nearness(const Args *args, int x, int y, vi *bad)
{
    const vf depth = read_depth(args, x, y);
    const Nearness around = {nearness_of(args, depth),
                             nearness_of(args, read_depth(args, x - 1, y)),
                             nearness_of(args, read_depth(args, x + 1, y)),
                             nearness_of(args, read_depth(args, x, y - 1)),
                             nearness_of(args, read_depth(args, x, y + 1))};
    /* Infinity is a fault only where no background adjoins it. */
    const vi column = LANE_INDEX + x, row = y;
    const vi alone = ((column == 0) | (around.left > 0.0f)) &
                     ((column == args->grid.width - 1) | (around.right > 0.0f)) &
                     ((row == 0) | (around.above > 0.0f)) &
                     ((row == args->grid.height - 1) | (around.below > 0.0f));
    *bad |= IS_BAD(as_vi(depth)) & (alone | (fabs(depth) != INFINITY));
    return around;
}

/* Of unit length, in the normals' space. */
INLINE vf3 ray_through(const Args *args, int x, int y)
{
    const Rays *rays = &IMAGES(args).rays;
    vf3 ray = make3(rays->origin[0], rays->origin[1], rays->origin[2]);
    ray = add_scaled3(ray, make3(rays->down[0], rays->down[1], rays->down[2]), (float)y);
    return normalize3(add_scaled3(ray, make3(rays->right[0], rays->right[1], rays->right[2]),
                                  convert_vf(LANE_INDEX + x)));
}

INLINE void count_bad(const Args *args, int x, int y, vi bad)
{
    const int *counted = IMAGES(args).counted;
    if (!any_lane(bad) || y < counted[1] || y >= counted[3])
        return;
    float counts[LANES];
    store_lanes((bad & (LANE_INDEX + x >= counted[0]) &
                 (LANE_INDEX + x < min(args->grid.width, counted[2])))
                    ? (vf)1.0f
                    : (vf)0.0f,
                counts);
    for (int lane = 0; lane < LANES; lane++)
        if (counts[lane] > 0.0f)
            atomic_inc((global int *)args->bad_counts + IMAGES(args).part);
}
