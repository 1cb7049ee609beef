/* Each large pixel is a mean of the 3x3 small pixels around it, under weights that the network
 * steers. The network also sharpens the mean, and says how far it takes the pixel's own texture. */
#include "methods/upsample/params.h"
#include "net/layer.h"

typedef LearnedParams Params;
#define IMAGES(args) (args)->params.images
// clang-format off
#define BUFFERS(IN, OUT)                                                                           \
    IN(color) IN(diffuse) IN(emission) IN(albedo) IN(normal) IN(depth) IN(position) IN(roughness) \
    IN(variance) IN(descriptors) IN(source) OUT(result) IN(weights) OUT(bad_counts) IN(smoothing)
// clang-format on
#include "lib/args.h"

#include "lib/inputs.h"
#include "methods/upsample/coverage.h"
#include "methods/upsample/differences.h"
#include "methods/upsample/plain.h"
#include "methods/upsample/smooth.h"

#define FAINTEST_CONTRAST 4e-4f /* in squared stops */
#define SAME_SURFACE 1e-3f      /* in units of difference */

/* The source has a block of planes for each of a pixel's four children. */
INLINE void load_own_block(const Args *args, int x, int y, vf *values)
{
    const Grid *grid = &args->params.activations;
    const int at = y / 2 * grid->pitch + x / 2;
    load_block(grid, args->source, y % 2 * 2 + x % 2, at, values);
#if LANES > 1
    vf odd[BLOCK];
    load_block(grid, args->source, y % 2 * 2 + 1, at, odd);
    UNROLLED
    for (int i = 0; i < BLOCK; i++)
        values[i] = shuffle2(values[i], odd[i], as_vu(LANE_INDEX / 2 + LANE_INDEX % 2 * LANES));
#endif
}

/* Or a GPU would begin to load it only when the guides have come. */
INLINE void ask_for_own_block(const Args *args, int x, int y)
{
#if ACTIVATIONS == HALF_BLOCKS
    const Grid *grid = &args->params.activations;
    ask_for((global const uint4 *)args->source + plane_start(grid, y % 2 * 2 + x % 2) +
            (y / 2 * grid->pitch + x / 2));
#else
    (void)args, (void)x, (void)y;
#endif
}

/* `trust` is from 0 to 1. */
INLINE void find_steering(const Args *args, int x, int y, vf trust, vf *steering)
{
    vf planes[BLOCK];
    load_own_block(args, x, y, planes);
    start_sums(steering, STEERING_PITCH, WEIGHTS_OF(args));
    UNROLLED
    for (int i = 0; i < BLOCK; i++)
        accumulate(steering, STEERING_PITCH, planes[i],
                   WEIGHTS_OF(args) + (i + 1) * STEERING_PITCH);
    UNROLLED
    for (int i = 0; i < STEERING_OUTPUTS; i++)
        steering[i] *= trust;
}

/* Nears `most` either way. */
INLINE vf limited(vf value, float most)
{
    return value * reciprocal(1.0f + fabs(value) * (1.0f / most));
}

/* The taps' light and modulation, summed under some weights. */
typedef struct Sums {
    vf3 color, modulation;
} Sums;

INLINE void add_tap(Sums *sums, vf3 color, vf3 modulation, vf weight)
{
    sums->color = add_scaled3(sums->color, color, weight);
    sums->modulation = add_scaled3(sums->modulation, modulation, weight);
}

INLINE void scale_sums(Sums *sums, vf factor)
{
    sums->color = scale3(sums->color, factor);
    sums->modulation = scale3(sums->modulation, factor);
}

/* A tap's squared offset along one axis, less the part that a slope would show under the spline. */
INLINE vf reach_of(vf offset, vf own)
{
    return offset * (offset - own * (1.0f - 4.0f * square(own)));
}

/* The terms of a tap's weight, as the network has set them. */
typedef struct Weighing {
    const vf *shape;
    vf sharpness[DIFFERENCES], brighter, power;
    vf parent_level, parabola_share;
} Weighing;

INLINE Weighing weighing_of(const Args *args, const LargePixel *own, const vf *steering)
{
    const Grid *small = &args->params.small;
    Weighing weighing = {.shape = steering + STEER_SHAPE,
                         .brighter = limited(steering[STEER_BRIGHTER], 2.0f),
                         .power = power_of_two(limited(steering[STEER_POWER], 2.0f)),
                         .parent_level = gather(small, args->descriptors, DESCRIPTOR_LEVEL,
                                                place_of(small, &own->parents, PARENT_TAP)),
                         .parabola_share = smoothing_at(args, own, SMOOTHING_PARABOLA)};
    UNROLLED
    for (int i = 0; i < USED_DIFFERENCES; i++)
        weighing.sharpness[i] =
            in_units(power_of_two(limited(4.0f * steering[STEER_SHARPNESS + i], 24.0f) - 4.0f), i);
    return weighing;
}

/* Sums under the taps' weights, which become means. */
typedef struct Taps {
    vi matches; /* a bit for each tap that has the large pixel's very surface */
    vf total;
    Sums mean, outer; /* the second under the weights times the taps' reach */
    vf reach, alpha, coverage;
    vf level;    /* less the parent's, and a mean from the start */
    vf contrast; /* 0 if the chosen taps agree with each other and with the large pixel */
    Sums smooth; /* under weights by distance alone, and a mean from the start */
} Taps;

/* A running variance, in which nothing cancels and no tap is kept. */
INLINE void add_level(Taps *taps, vf level, vf weight)
{
    const vf step = level - taps->level, before = taps->total;
    taps->total += weight;
    const vf shift = step * weight * reciprocal(taps->total);
    taps->level += shift;
    taps->contrast += before * shift * step;
}

INLINE void weigh_tap(const Args *args, const LargePixel *own, const Weighing *weighing, int column,
                      int row, Taps *taps)
{
    const Grid *small = &args->params.small;
    const Place place = place_at(small, &own->parents, column - 1, row - 1);
    vf differences[DIFFERENCES], unlikeness = 1.0f, difference = 0.0f;
    find_differences(args, &own->descriptor, place, differences);
    UNROLLED
    for (int i = 0; i < USED_DIFFERENCES; i++) {
        unlikeness += weighing->sharpness[i] * differences[i];
        difference += in_units(differences[i], i);
        if (i == DEPTH_DIFFERENCE)
            taps->matches |= difference < SAME_SURFACE ? (vi)(1 << (3 * row + column)) : (vi)0;
    }
    const vf dx = (float)(column - 1) * own->step_x - own->x;
    const vf dy = (float)(row - 1) * own->step_y - own->y;
    const vf level =
        gather(small, args->descriptors, DESCRIPTOR_LEVEL, place) - weighing->parent_level;
    /* In this order, a row or a column shares most of the quadratic. */
    const vf *shape = weighing->shape, across = dx * (shape[0] + shape[2] * dx);
    const vf exponent = across + dy * (shape[1] + shape[3] * dy + shape[4] * dx) +
                        weighing->brighter * level - weighing->power * binary_log(unlikeness);
    const vf weight = part_of(own->across, column) * part_of(own->down, row) *
                      power_of_two(between(exponent, -60.0f, 30.0f));
    const vf3 color = gather3(small, args->descriptors, DESCRIPTOR_COLOR, place);
    const vf3 tint = gather3(small, args->descriptors, DESCRIPTOR_TINT, place);
    const vf reach = weight * (reach_of(dx, own->x) + reach_of(dy, own->y));
    add_tap(&taps->mean, color, mul3(tint, tint), weight);
    add_tap(&taps->outer, color, mul3(tint, tint), reach);
    add_tap(&taps->smooth, color, mul3(tint, tint),
            interpolating_weight(dx, column == 1, weighing->parabola_share) *
                interpolating_weight(dy, row == 1, weighing->parabola_share));
    taps->reach += reach;
    taps->contrast += weight * lesser(0.01f * difference, 1.0f);
    add_level(taps, level, weight);
    if (args->params.has_alpha) {
        taps->alpha += weight * gather(small, args->descriptors, DESCRIPTOR_ALPHA, place);
        taps->coverage += weight * gather(small, args->descriptors, DESCRIPTOR_COVERAGE, place);
    }
}

INLINE Taps weigh_taps(const Args *args, const LargePixel *own, const vf *steering)
{
    const Weighing weighing = weighing_of(args, own, steering);
    /* The parent's weight is at least 2^-62. */
    Taps taps = {.total = 1e-30f};
    /* Unrolled, a GPU's compiler would hold several taps in registers at once. */
#pragma unroll 1
    for (int row = 0; row < 3; row++) {
#pragma unroll 1
        for (int column = 0; column < 3; column++)
            weigh_tap(args, own, &weighing, column, row, &taps);
    }
    const vf share = reciprocal(taps.total);
    scale_sums(&taps.mean, share);
    scale_sums(&taps.outer, share);
    taps.reach *= share;
    taps.alpha *= share;
    taps.coverage *= share;
    taps.contrast *= share;
    return taps;
}

INLINE vf over_light(vf value, vf light)
{
    return value * reciprocal(fabs(light) + DARKEST);
}

/* How much brighter the far taps are than the near ones, apart from their texture. */
INLINE vf3 curvature_of(const Taps *taps, vf texture)
{
    const vf3 light = add_scaled3(taps->outer.color, taps->mean.color, -taps->reach);
    const vf3 albedo = sub3(mul3(taps->outer.modulation, EACH(reciprocal, taps->mean.modulation)),
                            all3(taps->reach));
    const vf3 both = add_scaled3(EACH2(over_light, light, taps->mean.color), albedo, -texture);
    return make3(limited(both.x, 0.5f), limited(both.y, 0.5f), limited(both.z, 0.5f));
}

INLINE void process(const Args *args, int x, int y)
{
    const Params *params = &args->params;
    const int width = args->grid.width;
    vf steering[STEERING_PITCH];
    ask_for_own_block(args, x, y);
    read_ahead(RAW(args, albedo), x, y);
    read_ahead(RAW(args, emission), x, y);
    vi bad = 0; /* compare.cl has counted them */
    const LargePixel own = read_large_pixel(args, x, y, &bad);
    /* The network knows nothing of alpha, so it does not steer at silhouettes. */
    const Range range = alpha_range(args, &own.parents);
    const vf trust = positive_part(1.0f - 8.0f * (range.most - range.least));
    find_steering(args, x, y, trust, steering);
    const Taps taps = weigh_taps(args, &own, steering);

    const vf following = smoothing_at(args, &own, SMOOTHING_FOLLOWING);
    /* How far the result may depart from the mean: not at all at a factor of 1. */
    const vf freedom = trust * following * fmax(params->spline_x, params->spline_y) *
                       taps.contrast * reciprocal(taps.contrast + FAINTEST_CONTRAST);
    Alpha alpha = {1.0f, 1.0f};
    if (params->has_alpha)
        alpha = enlarged_alpha(&own.descriptor, range, taps.alpha, taps.coverage);
    const vf odds_against = power_of_two(lesser(-3.0f - 2.0f * steering[STEER_TEXTURE], 60.0f));
    const vf texture = lesser(following, reciprocal(1.0f + odds_against));
    const vf sharpening = freedom * (2.0f + limited(2.0f * steering[STEER_SHARPENING], 8.0f));
    /* Without these bounds the network would turn faint grain into specks. */
    const vf gain = between(freedom * limited(0.5f * steering[STEER_GAIN], 3.0f), -taps.contrast,
                            taps.contrast);
    const vf3 stops =
        within_range(add_scaled3(all3(gain), curvature_of(&taps, texture), -sharpening),
                     square_root(taps.contrast));
    vf3 color = taps.mean.color, modulation = taps.mean.modulation;
    vf3 own_modulation = mul3(own.descriptor.tint, own.descriptor.tint);
    if (params->has_alpha)
        follow_alpha(args, &alpha, &color, &modulation, &own_modulation);
    color = make3(textured(color.x, modulation.x, own_modulation.x, texture),
                  textured(color.y, modulation.y, own_modulation.y, texture),
                  textured(color.z, modulation.z, own_modulation.z, texture));
    color = mul3(color, EACH(power_of_two, stops));
    color =
        keep_smooth(args, &own, trust, color, texture, taps.smooth.color, taps.smooth.modulation);
    color = keep_plain(args, &own, trust == 1.0f ? taps.matches : (vi)0, color);
    write_triple(args->result, params->result, width, x, y,
                 add_scaled3(read_triple(RAW(args, emission), x, y, &bad), color,
                             1.0f / params->images.exposure));
    if (params->result.channels == 4)
        write_channel(args->result, params->result, width, x, y, 3, alpha.own);
}

#include "schedules/point.h"
