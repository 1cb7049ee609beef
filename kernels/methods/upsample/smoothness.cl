/* Finds the small pixels whose light is smooth, or stays even where their albedo varies, as fog
 * does. smooth.h enlarges those without the network. */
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

/* `plane` is DESCRIPTOR_COLOR, or DESCRIPTOR_TINT for the modulation. */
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

/* An edge through the pixel's middle looks like a slope until the next pixels. */
INLINE vf smoothness_of(const Args *args, const Parents *own, Variation light)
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
    const vf allowance = SLOPE_ALLOWANCE * slope + LIGHT_ALLOWANCE * light.centre;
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
    const vf smoothness = smoothness_of(args, &own, light);
    const vf following = following_of(light.width, albedo.width);
    const int at = y * grid->pitch + x;
    store(grid, args->smoothing, SMOOTHING_SHARE, at, greater(smoothness, 1.0f - following));
    store(grid, args->smoothing, SMOOTHING_PARABOLA, at, smoothness);
    store(grid, args->smoothing, SMOOTHING_TEXTURE, at,
          following * following_of(light.bend * reciprocal(light.centre),
                                   albedo.bend * reciprocal(albedo.centre)));
}

#include "schedules/point.h"
