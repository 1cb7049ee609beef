/* Turns the user's images into working planes for one part of the light. */
#include "lib/light.h"
#include "lib/planes.h"
#include "weights/gaussian.h"
#include "weights/lobe.h"

typedef PackParams Params;
// clang-format off
#define BUFFERS(IN, OUT)                                                                           \
    IN(color) IN(diffuse) IN(emission) IN(albedo) IN(normal) IN(depth) IN(position) IN(roughness) \
    IN(variance) OUT(light) OUT(guides) OUT(lobes) OUT(deviation) OUT(bad_counts)
// clang-format on
#include "lib/job.h"

/* Exposed values stop here, so that their squares and sums stay finite. */
#define BRIGHTEST 1e18f

INLINE vf exposed_part(const Params *params, vf color, vf diffuse, vf emission)
{
    const vf reflected = color - unfiltered(color, emission);
    diffuse = lesser(diffuse, positive_part(reflected));
    const vf part = params->part == PART_DIFFUSE ? diffuse : reflected - diffuse;
    return between(part * params->exposure, -BRIGHTEST, BRIGHTEST);
}

INLINE void pack_light(const Job *job, int x, int y, int at, vi *bad)
{
    const Params *params = &job->params;
    const vf3 color = read_triple(RAW(job, color), x, y, bad);
    const vf3 diffuse = read_triple(RAW(job, diffuse), x, y, bad);
    const vf3 emission = read_triple(RAW(job, emission), x, y, bad);
    vf covered = 1.0f;
    if (params->color.channels == 4)
        covered = coverage(color, read_channel(RAW(job, color), x, y, 3, bad));
    store3(&job->grid, job->light, LIGHT_COLOR, at,
           make3(exposed_part(params, color.x, diffuse.x, emission.x),
                 exposed_part(params, color.y, diffuse.y, emission.y),
                 exposed_part(params, color.z, diffuse.z, emission.z)));
    store3(&job->grid, job->light, LIGHT_ALBEDO, at,
           read_modulation(RAW(job, albedo), x, y, covered, bad));

    if (params->variance.channels) {
        vf3 value = read_triple(RAW(job, variance), x, y, bad);
        value = EACH(positive_part, value);
        value = scale3(EACH(square_root, value), params->exposure);
        store3(&job->grid, job->deviation, 0, at, EACH2(lesser, value, all3(BRIGHTEST)));
    }
}

/* At most of unit length. */
INLINE vf3 read_normal(const Job *job, int x, int y, vi *bad)
{
    vf3 stored = read_triple(RAW(job, normal), x, y, bad);
    stored = EACH2(lesser, stored, all3(1e6f));
    stored = EACH2(greater, stored, all3(-1e6f));
    /* Black is background in the offset encoding too. */
    const vf offset = dot3(stored, stored) > 0.0f ? (vf)job->params.normal_offset : (vf)0.0f;
    const vf3 normal = add_scaled3(all3(offset), stored, job->params.normal_scale);
    return scale3(normal, reciprocal(square_root(greater(dot3(normal, normal), 1.0f))));
}

INLINE vf read_depth(const Job *job, int x, int y)
{
    if (job->params.depth.channels)
        return read_unchecked(RAW(job, depth), x, y, 0);
    const vf3 point = read_unchecked_triple(RAW(job, position), x, y);
    const float *plane = job->params.depth_plane;
    const vf depth = dot3(point, make3(plane[0], plane[1], plane[2])) + plane[3];
    return dot3(point, point) == 0.0f ? (vf)0.0f : depth;
}

/* Renderers mark the background with 0, 1e10, infinity or the largest half. */
INLINE vf nearness_of(const Job *job, vf depth)
{
    const vf scaled = depth * job->params.depth_scale;
    const vi solid = (scaled > 0.0f) & (fabs(depth) < 1e10f) & (fabs(depth) != 65504.0f);
    return solid ? reciprocal(between(scaled, 1e-6f, 1e9f)) : (vf)BACKGROUND_NEARNESS;
}

/* The gentler of the steps to either side, or 0 if they disagree: an edge is no slope. */
INLINE vf slope(vf before, vf centre, vf after, vi is_first, vi is_last)
{
    const vf behind = is_first ? after - centre : centre - before;
    const vf ahead = is_last ? centre - before : after - centre;
    const vf gentler = positive_part(lesser(behind, ahead)) + lesser(greater(behind, ahead), 0.0f);
    return fabs(gentler) < centre ? gentler : (vf)0.0f;
}

INLINE void pack_depth(const Job *job, int x, int y, int at, vi *bad)
{
    const Grid *grid = &job->grid;
    vf nearness = 1.0f, slope_x = 0.0f, slope_y = 0.0f;
    if (job->params.depth.channels || job->params.position.channels) {
        const vf depth = read_depth(job, x, y);
        const vf left = nearness_of(job, read_depth(job, x - 1, y));
        const vf right = nearness_of(job, read_depth(job, x + 1, y));
        const vf above = nearness_of(job, read_depth(job, x, y - 1));
        const vf below = nearness_of(job, read_depth(job, x, y + 1));
        nearness = nearness_of(job, depth);
        const vi column = LANE_INDEX + x, row = y;
        const vi at_left = column == 0, at_right = column == grid->width - 1;
        const vi at_top = row == 0, at_bottom = row == grid->height - 1;
        slope_x = slope(left, nearness, right, at_left, at_right);
        slope_y = slope(above, nearness, below, at_top, at_bottom);
        /* Infinity is a fault only where no background adjoins it. */
        const vi alone = (at_left | (left > 0.0f)) & (at_right | (right > 0.0f)) &
                         (at_top | (above > 0.0f)) & (at_bottom | (below > 0.0f));
        *bad |= IS_BAD(as_vi(depth)) & (alone | (fabs(depth) != INFINITY));
    }
    store(grid, job->guides, GUIDE_NEARNESS, at, nearness);
    store(grid, job->guides, GUIDE_SLOPE_X, at, slope_x);
    store(grid, job->guides, GUIDE_SLOPE_Y, at, slope_y);
}

INLINE void pack_lobe(const Job *job, vf3 normal, int x, int y, int at, vi *bad)
{
    const Rays *rays = &job->params.rays;
    vf3 ray = make3(rays->origin[0], rays->origin[1], rays->origin[2]);
    ray = add_scaled3(ray, make3(rays->down[0], rays->down[1], rays->down[2]), (float)y);
    ray = add_scaled3(ray, make3(rays->right[0], rays->right[1], rays->right[2]),
                      convert_vf(LANE_INDEX + x));
    vf roughness = job->params.fixed_roughness;
    if (job->params.roughness.channels)
        roughness = read_channel(RAW(job, roughness), x, y, 0, bad);
    const Lobe lobe =
        specular_lobe(normalize3(normal), normalize3(ray), roughness, WEIGHT == WEIGHT_ASG);
    store3(&job->grid, job->lobes, LOBE_AXIS, at, lobe.axis);
    store(&job->grid, job->lobes, LOBE_VARIANCE, at, lobe.variance);
    if (WEIGHT == WEIGHT_ASG)
        store3(&job->grid, job->lobes, LOBE_STRETCH, at, lobe.stretch);
}

INLINE void count_bad(const Job *job, int x, vi bad)
{
    float counts[LANES];
    store_lanes((bad & (LANE_INDEX + x < job->grid.width)) ? (vf)1.0f : (vf)0.0f, counts);
    for (int lane = 0; lane < LANES; lane++)
        if (counts[lane] > 0.0f)
            atomic_inc((global int *)job->bad_counts + job->params.part);
}

INLINE void process(const Job *job, int x, int y)
{
    const int at = y * job->grid.pitch + x;
    vi bad = 0;
    pack_light(job, x, y, at, &bad);
    pack_depth(job, x, y, at, &bad);
    const vf3 normal = read_normal(job, x, y, &bad);
    store3(&job->grid, job->guides, GUIDE_NORMAL, at, normal);
    if (WEIGHT == WEIGHT_SG || WEIGHT == WEIGHT_ASG)
        pack_lobe(job, normal, x, y, at, &bad);
    if (any_lane(bad))
        count_bad(job, x, bad);
}

#include "schedules/point.h"
