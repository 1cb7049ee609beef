/* Turns the user's images into working planes for one part of the light. */
#include "lib/light.h"
#include "lib/planes.h"
#include "lib/weights/gaussian.h"
#include "lib/weights/lobe.h"

typedef PackParams Params;
// clang-format off
#define BUFFERS(IN, OUT)                                                                           \
    IN(color) IN(diffuse) IN(emission) IN(albedo) IN(normal) IN(depth) IN(position) IN(roughness) \
    IN(variance) IN(transmission_albedo) OUT(light) OUT(guides) OUT(lobes) OUT(deviation) OUT(bad_counts)
// clang-format on
#include "lib/args.h"

#include "lib/inputs.h"

INLINE vf exposed_part(const Params *params, vf color, vf diffuse, vf emission)
{
    const vf reflected = color - unfiltered(color, emission);
    diffuse = lesser(diffuse, positive_part(reflected));
    const vf part = params->part == PART_DIFFUSE ? diffuse : reflected - diffuse;
    return exposed(params, part);
}

INLINE void pack_light(const Args *args, int x, int y, int at, vi *bad)
{
    const Params *params = &args->params;
    const vf3 color = read_triple(RAW(args, color), x, y, bad);
    const vf3 diffuse = read_triple(RAW(args, diffuse), x, y, bad);
    const vf3 emission = read_triple(RAW(args, emission), x, y, bad);
    vf covered = 1.0f;
    if (params->color.channels == 4 && params->follows_alpha)
        covered = coverage(color, read_channel(RAW(args, color), x, y, 3, bad));
    store3(&args->grid, args->light, LIGHT_COLOR, at,
           make3(exposed_part(params, color.x, diffuse.x, emission.x),
                 exposed_part(params, color.y, diffuse.y, emission.y),
                 exposed_part(params, color.z, diffuse.z, emission.z)));
    store3(&args->grid, args->light, LIGHT_ALBEDO, at,
           read_modulation(RAW(args, albedo), x, y, covered, bad));

    if (params->variance.channels)
        store3(&args->grid, args->deviation, 0, at, read_deviation(args, x, y, bad));
}

/* The gentler of the steps to either side, or 0 if they disagree: an edge is no slope. */
INLINE vf slope(vf before, vf centre, vf after, vi is_first, vi is_last)
{
    const vf behind = is_first ? after - centre : centre - before;
    const vf ahead = is_last ? centre - before : after - centre;
    const vf gentler = positive_part(lesser(behind, ahead)) + lesser(greater(behind, ahead), 0.0f);
    return fabs(gentler) < centre ? gentler : (vf)0.0f;
}

INLINE void pack_depth(const Args *args, int x, int y, int at, vi *bad)
{
    const Grid *grid = &args->grid;
    vf nearness = 1.0f, slope_x = 0.0f, slope_y = 0.0f;
    if (args->params.depth.channels || args->params.position.channels) {
        const Nearness around = read_nearness(args, x, y, bad);
        nearness = around.centre;
        const vi column = LANE_INDEX + x, row = y;
        slope_x =
            slope(around.left, nearness, around.right, column == 0, column == grid->width - 1);
        slope_y = slope(around.above, nearness, around.below, row == 0, row == grid->height - 1);
    }
    store(grid, args->guides, GUIDE_NEARNESS, at, nearness);
    store(grid, args->guides, GUIDE_SLOPE_X, at, slope_x);
    store(grid, args->guides, GUIDE_SLOPE_Y, at, slope_y);
}

INLINE vf3 choose3(vi condition, vf3 a, vf3 b)
{
    return make3(condition ? a.x : b.x, condition ? a.y : b.y, condition ? a.z : b.z);
}

/* The stronger of the reflected and the refracted lobe. */
INLINE void pack_lobe(const Args *args, vf3 mean_normal, int x, int y, int at, vi *bad)
{
    const Grid *grid = &args->grid;
    vf roughness = args->params.fixed_roughness;
    if (args->params.roughness.channels)
        roughness = read_channel(RAW(args, roughness), x, y, 0, bad);
    const vf widened = widened_roughness(roughness, mean_normal, args->params.spread_gain);
    const vf3 normal = normalize3(mean_normal), ray = ray_through(args, x, y);
    Lobe lobe = specular_lobe(normal, ray, widened, WEIGHT == WEIGHT_ASG);
    vi refracts = 0;
    if (args->params.transmission_albedo.channels) {
        const vf3 albedo = read_triple(RAW(args, transmission_albedo), x, y, bad);
        const Lobe other = refracted_lobe(normal, ray, widened, WEIGHT == WEIGHT_ASG);
        refracts = mostly_refracts(normal, ray, sum3(scale3(albedo, 1.0f / 3)));
        lobe.axis = choose3(refracts, other.axis, lobe.axis);
        lobe.variance = refracts ? other.variance : lobe.variance;
        lobe.stretch = choose3(refracts, other.stretch, lobe.stretch);
    }
    store3(grid, args->lobes, LOBE_AXIS, at, lobe.axis);
    store(grid, args->lobes, LOBE_VARIANCE, at, lobe.variance);
    if (WEIGHT == WEIGHT_ASG)
        store3(grid, args->lobes, LOBE_STRETCH, at, lobe.stretch);
    if (WEIGHT == WEIGHT_CUSTOM)
        store(grid, args->lobes, LOBE_ROUGHNESS, at, between(roughness, 0.0f, 1.0f));
    else
        store(grid, args->lobes, LOBE_REFRACTS(WEIGHT), at, refracts ? (vf)1.0f : (vf)0.0f);
}

INLINE void process(const Args *args, int x, int y)
{
    const int at = y * args->grid.pitch + x;
    vi bad = 0;
    pack_light(args, x, y, at, &bad);
    pack_depth(args, x, y, at, &bad);
    const vf3 normal = read_normal(args, x, y, &bad);
    store3(&args->grid, args->guides, GUIDE_NORMAL, at,
           args->params.has_unit_normals ? normalize3(normal) : normal);
    if (WEIGHT != WEIGHT_GEOMETRY)
        pack_lobe(args, normal, x, y, at, &bad);
    count_bad(args, x, y, bad);
}

#include "schedules/point.h"
