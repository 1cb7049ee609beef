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

#include "lib/inputs.h"

INLINE vf exposed_part(const Params *params, vf color, vf diffuse, vf emission)
{
    const vf reflected = color - unfiltered(color, emission);
    diffuse = lesser(diffuse, positive_part(reflected));
    const vf part = params->part == PART_DIFFUSE ? diffuse : reflected - diffuse;
    return exposed(params, part);
}

INLINE void pack_light(const Job *job, int x, int y, int at, vi *bad)
{
    const Params *params = &job->params;
    const vf3 color = read_triple(RAW(job, color), x, y, bad);
    const vf3 diffuse = read_triple(RAW(job, diffuse), x, y, bad);
    const vf3 emission = read_triple(RAW(job, emission), x, y, bad);
    vf covered = 1.0f;
    if (params->color.channels == 4 && params->follows_alpha)
        covered = coverage(color, read_channel(RAW(job, color), x, y, 3, bad));
    store3(&job->grid, job->light, LIGHT_COLOR, at,
           make3(exposed_part(params, color.x, diffuse.x, emission.x),
                 exposed_part(params, color.y, diffuse.y, emission.y),
                 exposed_part(params, color.z, diffuse.z, emission.z)));
    store3(&job->grid, job->light, LIGHT_ALBEDO, at,
           read_modulation(RAW(job, albedo), x, y, covered, bad));

    if (params->variance.channels)
        store3(&job->grid, job->deviation, 0, at, read_deviation(job, x, y, bad));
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
        const Nearness around = read_nearness(job, x, y, bad);
        nearness = around.centre;
        const vi column = LANE_INDEX + x, row = y;
        slope_x =
            slope(around.left, nearness, around.right, column == 0, column == grid->width - 1);
        slope_y = slope(around.above, nearness, around.below, row == 0, row == grid->height - 1);
    }
    store(grid, job->guides, GUIDE_NEARNESS, at, nearness);
    store(grid, job->guides, GUIDE_SLOPE_X, at, slope_x);
    store(grid, job->guides, GUIDE_SLOPE_Y, at, slope_y);
}

INLINE void pack_lobe(const Job *job, vf3 normal, int x, int y, int at, vi *bad)
{
    vf roughness = job->params.fixed_roughness;
    if (job->params.roughness.channels)
        roughness = read_channel(RAW(job, roughness), x, y, 0, bad);
    const Lobe lobe =
        specular_lobe(normalize3(normal), ray_through(job, x, y), roughness, WEIGHT == WEIGHT_ASG);
    store3(&job->grid, job->lobes, LOBE_AXIS, at, lobe.axis);
    store(&job->grid, job->lobes, LOBE_VARIANCE, at, lobe.variance);
    if (WEIGHT == WEIGHT_ASG)
        store3(&job->grid, job->lobes, LOBE_STRETCH, at, lobe.stretch);
    if (WEIGHT == WEIGHT_CUSTOM)
        store(&job->grid, job->lobes, LOBE_ROUGHNESS, at, between(roughness, 0.0f, 1.0f));
}

INLINE void process(const Job *job, int x, int y)
{
    const int at = y * job->grid.pitch + x;
    vi bad = 0;
    pack_light(job, x, y, at, &bad);
    pack_depth(job, x, y, at, &bad);
    const vf3 normal = read_normal(job, x, y, &bad);
    store3(&job->grid, job->guides, GUIDE_NORMAL, at,
           job->params.has_unit_normals ? normalize3(normal) : normal);
    if (WEIGHT != WEIGHT_GEOMETRY)
        pack_lobe(job, normal, x, y, at, &bad);
    count_bad(job, x, y, bad);
}

#include "schedules/point.h"
