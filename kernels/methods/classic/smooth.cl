/* One pass of the geometry, distribution, lobe or custom filter, as WEIGHT chooses: a normalised
 * weighted sum of colour and albedo alike. DENSE makes it the whole Gaussian, not one sparse pass
 * of several; TOTAL adds up the weights for the weight map. */
#include "lib/light.h"
#include "lib/planes.h"
#include "lib/weights/custom.h"
#include "lib/weights/gaussian.h"
#include "lib/weights/lobe.h"
#include "methods/classic/adaptive.h"
#include "methods/classic/params.h"

typedef SmoothParams Params;
// clang-format off
#define BUFFERS(IN, OUT)                                                                           \
    IN(light) IN(statistics) IN(guides) IN(lobes) IN(noise)                                        \
    OUT(next_light) OUT(next_statistics) OUT(total)
// clang-format on
#include "lib/args.h"

#if WEIGHT != WEIGHT_CUSTOM
#define USES (WEIGHT == WEIGHT_DISTRIBUTION ? USES_STATISTICS : WEIGHT == WEIGHT_SG ? USES_LOBE : 0)
#endif

#define WEIGHS_FIRST (LANES > 1 && !DENSE && WEIGHT != WEIGHT_CUSTOM)

typedef struct Tap {
    vf3 color, albedo, normal;
    vf nearness;
#if USES & USES_STATISTICS
    vf3 mean;
    vf variance;
#endif
#if USES & USES_LOBE
    vf3 axis;
    vf lobe_variance;
#endif
#if USES & USES_ROUGHNESS
    vf roughness;
#elif WEIGHT == WEIGHT_DISTRIBUTION
    vf normal_variance;
#elif WEIGHT == WEIGHT_ASG
    Lobe lobe;
#endif
} Tap;

typedef struct Sums {
    Tap centre;
    Surface surface;
    vf x_sharpness, y_sharpness, normal_sharpness, albedo_sharpness;
    vf beta, smoothing, normal_smoothing;
#if WEIGHT == WEIGHT_ASG
    TangentLobe lobe;
#elif WEIGHT == WEIGHT_CUSTOM
    const Args *args;
    vf scale;
#endif
#if WEIGHS_FIRST
    vf exponents[2 * REACH + 1][2 * REACH + 1];
#endif
    vf3 color, albedo;
    vf weight, variance;
} Sums;

INLINE Tap fetch(const Args *args, int at)
{
    const Grid *grid = &args->grid;
    Tap tap;
    tap.color = load3(grid, args->light, LIGHT_COLOR, at);
    tap.albedo = load3(grid, args->light, LIGHT_ALBEDO, at);
    tap.normal = load3(grid, args->guides, GUIDE_NORMAL, at);
    tap.nearness = load(grid, args->guides, GUIDE_NEARNESS, at);
#if USES & USES_STATISTICS
    tap.mean = load3(grid, args->statistics, STATISTIC_MEAN, at);
    tap.variance = load(grid, args->statistics, STATISTIC_VARIANCE, at);
#endif
#if USES & USES_LOBE
    tap.axis = load3(grid, args->lobes, LOBE_AXIS, at);
    tap.lobe_variance = load(grid, args->lobes, LOBE_VARIANCE, at);
#endif
#if USES & USES_ROUGHNESS
    tap.roughness = load(grid, args->lobes, LOBE_ROUGHNESS, at);
#elif WEIGHT == WEIGHT_DISTRIBUTION
    tap.normal_variance = normal_variance(tap.normal);
#elif WEIGHT == WEIGHT_ASG
    tap.lobe.axis = load3(grid, args->lobes, LOBE_AXIS, at);
    tap.lobe.variance = load(grid, args->lobes, LOBE_VARIANCE, at);
    tap.lobe.stretch = load3(grid, args->lobes, LOBE_STRETCH, at);
#endif
    return tap;
}

/* Of the rows of taps, all but the lowest have been read before. */
INLINE void fetch_ahead(const Args *args, int at)
{
    const Grid *grid = &args->grid;
    const int lowest = at + REACH * grid->spacing * grid->pitch;
    load_planes_ahead(grid, args->light, 0, LIGHT_PLANES, lowest);
    load_planes_ahead(grid, args->guides, 0, GUIDE_SLOPE_X, lowest);
    load_planes_ahead(grid, args->guides, GUIDE_SLOPE_X, 2, at);
    load_planes_ahead(grid, args->noise, NOISE_COLOR, 3, at);
    load_planes_ahead(grid, args->next_light, 0, LIGHT_PLANES, at);
    if (USES & USES_STATISTICS) {
        load_planes_ahead(grid, args->statistics, 0, STATISTIC_PLANES, lowest);
        load_planes_ahead(grid, args->next_statistics, 0, STATISTIC_PLANES, at);
    }
    if (WEIGHT == WEIGHT_ASG || USES & USES_LOBE)
        load_planes_ahead(grid, args->lobes, 0, WEIGHT == WEIGHT_ASG ? ASG_PLANES : SG_PLANES,
                          lowest);
}

#if WEIGHT == WEIGHT_CUSTOM
/* The colour comes from the statistics, which light layers share. */
INLINE Pixel pixel_of(const Tap *tap)
{
    Pixel pixel = blank_pixel();
    pixel.albedo = as_triple(tap->albedo);
    pixel.normal = as_triple(tap->normal);
    pixel.depth = depth_of(tap->nearness);
#if USES & USES_STATISTICS
    const vf3 color = EACH2(expand, tap->mean, tap->albedo);
    pixel.color = as_triple(color);
    pixel.mean = as_triple(tap->mean);
    pixel.variance = tap->variance;
#endif
#if USES & USES_LOBE
    pixel.lobe_axis = as_triple(tap->axis);
    pixel.lobe_variance = tap->lobe_variance;
#endif
#if USES & USES_ROUGHNESS
    pixel.roughness = tap->roughness;
#endif
    return pixel;
}
#endif

INLINE vf spatial_sharpness(const Args *args, vf sigma)
{
    return DENSE ? gaussian_sharpness(sigma)
                 : sparse_sharpness(sigma, args->params.covered, args->grid.spacing);
}

INLINE Sums begin(const Args *args, const Tap *centre, int at)
{
    const Grid *grid = &args->grid;
    const Params *params = &args->params;
    fetch_ahead(args, at);
    const vf3 noise = load3(grid, args->noise, NOISE_COLOR, at);
    LobeTraits lobe = {0.0f, 0.0f};
#if WEIGHT == WEIGHT_SG
    lobe.breadth = lobe_breadth(centre->lobe_variance);
#elif WEIGHT == WEIGHT_ASG
    lobe.breadth = lobe_breadth(centre->lobe.variance +
                                0.5f * dot3(centre->lobe.stretch, centre->lobe.stretch));
#endif
    if (WEIGHT == WEIGHT_SG || WEIGHT == WEIGHT_ASG)
        lobe.refracts = load(grid, args->lobes, LOBE_REFRACTS(WEIGHT), at);
    Sums sums;
    sums.centre = *centre;
    sums.surface = surface_at(centre->nearness,
                              load(grid, args->guides, GUIDE_SLOPE_X, at) * (float)grid->spacing,
                              load(grid, args->guides, GUIDE_SLOPE_Y, at) * (float)grid->spacing,
                              adapt_to_lobe(params->sigma_depth, noise, lobe));
    sums.x_sharpness = spatial_sharpness(args, adapt_to_lobe(params->sigma_x, noise, lobe));
    sums.y_sharpness = spatial_sharpness(args, adapt_to_lobe(params->sigma_y, noise, lobe));
    const vf sigma_normal = adapt_to_lobe(params->sigma_normal, noise, lobe);
    sums.normal_sharpness = gaussian_sharpness(sigma_normal);
    sums.normal_smoothing = square(sigma_normal); /* of both: the same weight, for point values */
    sums.albedo_sharpness = gaussian_sharpness(adapt_to_lobe(params->sigma_albedo, noise, lobe));
    sums.beta = adapt_to_lobe(params->beta, noise, lobe);
    sums.smoothing = square(adapt_to_lobe(params->tau, noise, lobe));
#if WEIGHT == WEIGHT_ASG
    sums.lobe = tangent_lobe(&centre->lobe, sums.smoothing);
#elif WEIGHT == WEIGHT_CUSTOM
    const Pixel pixel = pixel_of(centre);
    sums.args = args;
    sums.scale = custom_scale(&pixel, &params->custom);
#endif
#if USES & USES_STATISTICS
    sums.variance = centre->variance;
#endif
    sums.color = centre->color;
    sums.albedo = centre->albedo;
    sums.weight = 1.0f;
    return sums;
}

/* A sparse pass keeps to a disc: the 12 taps outside it gain little for their time. */
INLINE bool is_tap(float dx, float dy)
{
    return DENSE || dx * dx + dy * dy <= 4.0f;
}

INLINE vf with_distance(const Sums *sums, float dx, float dy, vf penalty)
{
    return penalty + sums->x_sharpness * (dx * dx) + sums->y_sharpness * (dy * dy);
}

#if WEIGHT == WEIGHT_CUSTOM

INLINE vf tap_weight(const Sums *sums, const Tap *tap, float dx, float dy, vf penalty)
{
    const Pixel centre = pixel_of(&sums->centre);
    Pixel neighbour = pixel_of(tap);
    neighbour.dx = dx * (float)sums->args->grid.spacing;
    neighbour.dy = dy * (float)sums->args->grid.spacing;
    neighbour.off_plane = behind_plane(&sums->surface, tap->nearness, dx, dy) *
                          reciprocal(depth_unit(sums->centre.nearness));
    return power_of_two(-with_distance(sums, dx, dy, penalty)) *
           custom_weight(&centre, &neighbour, &sums->args->params.custom, sums->scale);
}

#else

/* Every term but those of distance and depth. */
INLINE vf likeness_penalty(const Sums *sums, const Tap *tap)
{
    const Tap *centre = &sums->centre;
    const vf turn = squared_distance3(tap->normal, centre->normal);
#if WEIGHT == WEIGHT_GEOMETRY
    return sums->normal_sharpness * turn;
#elif WEIGHT == WEIGHT_DISTRIBUTION
    return separation_penalty(turn, reciprocal(centre->normal_variance + sums->normal_smoothing +
                                               tap->normal_variance)) +
           sums->albedo_sharpness * squared_distance3(tap->albedo, centre->albedo) +
           sums->beta * overlap_penalty(squared_distance3(tap->mean, centre->mean),
                                        centre->variance + sums->smoothing,
                                        tap->variance + sums->smoothing, 3.0f);
#elif WEIGHT == WEIGHT_SG
    return sums->normal_sharpness * turn +
           sums->beta * overlap_penalty(squared_distance3(tap->axis, centre->axis),
                                        centre->lobe_variance + sums->smoothing,
                                        tap->lobe_variance + sums->smoothing, 2.0f);
#else
    return sums->normal_sharpness * turn +
           sums->beta * anisotropic_penalty(&sums->lobe, &tap->lobe);
#endif
}

INLINE vf exponent_of(const Sums *sums, const Tap *tap, float dx, float dy, vf penalty)
{
    penalty =
        with_distance(sums, dx, dy, penalty) + depth_penalty(&sums->surface, tap->nearness, dx, dy);
    return -penalty - likeness_penalty(sums, tap);
}

#if WEIGHS_FIRST
#define EXPONENT(sums, dx, dy) (sums)->exponents[(int)(dy) + REACH][(int)(dx) + REACH]

INLINE void weigh(Sums *sums, const Tap *tap, float dx, float dy, vf penalty)
{
    if (is_tap(dx, dy))
        EXPONENT(sums, dx, dy) = exponent_of(sums, tap, dx, dy, penalty);
}

#define tap_weight(sums, tap, dx, dy, penalty)                                                     \
    ((void)(penalty), power_of_two(EXPONENT(sums, dx, dy)))
#else
#define tap_weight(sums, tap, dx, dy, penalty) power_of_two(exponent_of(sums, tap, dx, dy, penalty))
#endif

#endif

INLINE void add(Sums *sums, const Tap *tap, float dx, float dy, vf penalty)
{
    if (!is_tap(dx, dy))
        return;
    const vf weight = tap_weight(sums, tap, dx, dy, penalty);
    sums->color = add_scaled3(sums->color, tap->color, weight);
    sums->albedo = add_scaled3(sums->albedo, tap->albedo, weight);
    sums->weight += weight;
#if USES & USES_STATISTICS
    sums->variance += weight * weight * tap->variance;
#endif
}

INLINE void finish(const Args *args, const Sums *sums, int at)
{
    const Grid *grid = &args->grid;
    const vf share = reciprocal(sums->weight);
    const vf3 color = scale3(sums->color, share), albedo = scale3(sums->albedo, share);
    store3(grid, args->next_light, LIGHT_COLOR, at, color);
    store3(grid, args->next_light, LIGHT_ALBEDO, at, albedo);
#if USES & USES_STATISTICS
    if (!args->params.is_last) {
        store3(grid, args->next_statistics, STATISTIC_MEAN, at, EACH2(compress, color, albedo));
        store(grid, args->next_statistics, STATISTIC_VARIANCE, at, sums->variance * square(share));
    }
#endif
    if (TOTAL) {
        const vf earlier = args->params.is_first ? (vf)0.0f : load(grid, args->total, 0, at);
        store(grid, args->total, 0, at, earlier + (sums->weight - 1.0f));
    }
}

#include "schedules/window.h"
