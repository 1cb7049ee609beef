/* Finds the small pixels whose light is smooth, or stays even where their albedo varies, as fog
 * does. smooth.h enlarges those without the network, unless a guide explains their light. */
#include "methods/upsample/range.h"

typedef LearnedParams Params;
#define BUFFERS(IN, OUT) IN(descriptors) OUT(smoothing)
#include "lib/args.h"

#define LEAST_FOLLOWING 0.4f  /* the light's relative variation, as a share of the albedo's */
#define FAINTEST_DEMAND 1e-3f /* relative */
/* The second difference at which light ceases to be smooth is the sum of these shares of its slope
 * and of itself. At any edge that is a pixel wide, one reaches half of the slope. */
#define SLOPE_ALLOWANCE 0.45f
#define LIGHT_ALLOWANCE 0.04f
/* The squared correlations between which a guide comes to explain the light. */
#define LEAST_CORRELATION 0.8f
#define FULL_CORRELATION 0.95f

/* DESCRIPTOR_TINT gives the modulation. */
INLINE vf3 value_at(const Args *args, const Parents *own, int plane, int dx, int dy)
{
    const Grid *small = &args->params.small;
    const vf3 value = gather3(small, args->descriptors, plane, place_at(small, own, dx, dy));
    return plane == DESCRIPTOR_TINT ? mul3(value, value) : value;
}

INLINE vf magnitude_of(vf3 value)
{
    return sum3(EACH(fabs, value));
}

INLINE vf bend_of(vf3 before, vf3 middle, vf3 after)
{
    return magnitude_of(add_scaled3(add3(before, after), middle, -2.0f));
}

/* Over 3x3 pixels. */
typedef struct Variation {
    vf centre, bend; /* the second is the greatest second difference */
    vf width;        /* relative */
} Variation;

INLINE Variation variation_of(const Args *args, const Parents *own, int plane)
{
    const vf3 centre = value_at(args, own, plane, 0, 0);
    Range range = {sum3(centre), sum3(centre)};
    vf bend = 0.0f;
#pragma unroll
    for (int tap = 0; tap < UPSAMPLE_TAPS / 2; tap++) {
        const int dx = tap % 3 - 1, dy = tap / 3 - 1;
        const vf3 before = value_at(args, own, plane, dx, dy);
        const vf3 after = value_at(args, own, plane, -dx, -dy);
        bend = greater(bend, bend_of(before, centre, after));
        widen_range(&range, sum3(before));
        widen_range(&range, sum3(after));
    }
    const Variation variation = {magnitude_of(centre) + 1e-20f, bend,
                                 (range.most - range.least) *
                                     reciprocal(fabs(range.most) + fabs(range.least) + 1e-30f)};
    return variation;
}

/* Sums over 3x3 pixels of a guide less the centre's, and of its products with the light's. */
typedef struct GuideSums {
    vf3 values, by_red, by_green, by_blue;
    vf squares;
} GuideSums;

INLINE void add_guide(GuideSums *sums, vf3 guide, vf3 light)
{
    sums->values = add3(sums->values, guide);
    sums->squares += dot3(guide, guide);
    sums->by_red = add_scaled3(sums->by_red, guide, light.x);
    sums->by_green = add_scaled3(sums->by_green, guide, light.y);
    sums->by_blue = add_scaled3(sums->by_blue, guide, light.z);
}

/* The part of the light's sum of squares, about its mean, that the guide explains. */
INLINE vf explained_by(const GuideSums *sums, vf3 lights)
{
    const vf3 mean = scale3(sums->values, 1.0f / UPSAMPLE_TAPS);
    const vf3 red = add_scaled3(sums->by_red, mean, -lights.x);
    const vf3 green = add_scaled3(sums->by_green, mean, -lights.y);
    const vf3 blue = add_scaled3(sums->by_blue, mean, -lights.z);
    return (dot3(red, red) + dot3(green, green) + dot3(blue, blue)) *
           reciprocal(sums->squares - dot3(sums->values, mean) + 1e-5f);
}

/* Squared, between the light and the albedo or the normals, whichever is greater. It is 1 at an
 * edge that both show. */
INLINE vf correlation_of(const Args *args, const Parents *own)
{
    const vf3 own_light = value_at(args, own, DESCRIPTOR_COLOR, 0, 0);
    const vf3 own_albedo = value_at(args, own, DESCRIPTOR_TINT, 0, 0);
    const vf3 own_normal = value_at(args, own, DESCRIPTOR_NORMAL, 0, 0);
    GuideSums albedo = {.squares = 0.0f}, normal = albedo;
    vf3 lights = all3(0.0f);
    vf squares = 0.0f;
    UNROLLED_IF_SCALAR
    for (int tap = 0; tap < UPSAMPLE_TAPS; tap++) {
        const int dx = tap % 3 - 1, dy = tap / 3 - 1;
        /* Scaled so that the sums of squares cannot overflow. */
        const vf3 light =
            scale3(sub3(value_at(args, own, DESCRIPTOR_COLOR, dx, dy), own_light), 1e-3f);
        lights = add3(lights, light);
        squares += dot3(light, light);
        add_guide(&albedo, sub3(value_at(args, own, DESCRIPTOR_TINT, dx, dy), own_albedo), light);
        add_guide(&normal, sub3(value_at(args, own, DESCRIPTOR_NORMAL, dx, dy), own_normal), light);
    }
    return greater(explained_by(&albedo, lights), explained_by(&normal, lights)) *
           reciprocal(squares - dot3(lights, lights) * (1.0f / UPSAMPLE_TAPS) + 1e-20f);
}

/* An edge through the pixel's middle looks like a slope until the next pixels. */
INLINE vf smoothness_of(const Args *args, const Parents *own, Variation light, vf unexplained)
{
    vf slope = 0.0f, bend = light.bend;
#pragma unroll
    for (int axis = 0; axis < 2; axis++) {
        vf3 line[5];
#pragma unroll
        for (int i = 0; i < 5; i++)
            line[i] = value_at(args, own, DESCRIPTOR_COLOR, axis ? 0 : i - 2, axis ? i - 2 : 0);
        slope = greater(slope, magnitude_of(sub3(line[3], line[1])));
        bend = greater(bend, bend_of(line[0], line[1], line[2]));
        bend = greater(bend, bend_of(line[2], line[3], line[4]));
    }
    const vf allowance =
        SLOPE_ALLOWANCE * slope + LIGHT_ALLOWANCE * (0.05f + 0.95f * unexplained) * light.centre;
    return between(2.0f - 2.0f * bend * reciprocal(allowance), 0.0f, 1.0f);
}

/* From 0, where only the albedo varies, to 1. The square keeps grain from passing for a texture. */
INLINE vf following_of(vf light_variation, vf albedo_variation)
{
    const vf demand = LEAST_FOLLOWING * albedo_variation;
    const vf missing = positive_part(demand - light_variation);
    return square(1.0f - missing * reciprocal(greater(demand, FAINTEST_DEMAND)));
}

INLINE void process(const Args *args, int x, int y)
{
    const Grid *grid = &args->grid;
    const Parents own = {x, y, LANE_INDEX + x};
    const Variation light = variation_of(args, &own, DESCRIPTOR_COLOR);
    const Variation albedo = variation_of(args, &own, DESCRIPTOR_TINT);
    const vf correlation = correlation_of(args, &own);
    const vf unexplained =
        between((FULL_CORRELATION - correlation) * (1.0f / (FULL_CORRELATION - LEAST_CORRELATION)),
                0.0f, 1.0f);
    const vf smoothness = smoothness_of(args, &own, light, unexplained);
    const vf following = following_of(light.width, albedo.width);
    const int at = y * grid->pitch + x;
    store(grid, args->smoothing, SMOOTHING_SHARE, at,
          greater(smoothness, unexplained * (1.0f - following)));
    store(grid, args->smoothing, SMOOTHING_PARABOLA, at, smoothness);
    store(grid, args->smoothing, SMOOTHING_TEXTURE, at,
          following_of(light.bend * reciprocal(light.centre),
                       albedo.bend * reciprocal(albedo.centre)));
    store(grid, args->smoothing, SMOOTHING_FOLLOWING, at, following);
}

#include "schedules/point.h"
