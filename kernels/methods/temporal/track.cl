/* Follows each pixel into one neighbouring frame, and compares it with the nearest pixel there.
 * Taking one pixel, not a blend of four, keeps each pixel's noise its own. */
#include "lib/planes.h"
#include "lib/weights/distribution.h"
#include "lib/weights/gaussian.h"
#include "methods/temporal/tone.h"

typedef TrackParams Params;
// clang-format off
#define BUFFERS(IN, OUT)                                                                           \
    IN(color) IN(position) IN(motion) IN(descriptors) IN(other_descriptors) IN(earlier_places) \
    OUT(places) OUT(track)
// clang-format on
#include "lib/args.h"

#if LANES == 1

/* The tile's pixel that is nearest to a place in the frame. */
INLINE int2 nearest_pixel(const Args *args, float2 place)
{
    return (int2)((int)rint(place.x) - args->params.origin[0],
                  (int)rint(place.y) - args->params.origin[1]);
}

INLINE float2 motion_at(const Args *args, float2 place)
{
    const int2 pixel = nearest_pixel(args, place);
    const int x = pixel.x, y = pixel.y, first = args->params.motion_channel;
    const float2 stored = (float2)(read_unchecked(RAW(args, motion), x, y, first),
                                   read_unchecked(RAW(args, motion), x, y, first + 1));
    return (stored - args->params.motion_centre) *
           (float2)(args->params.motion_scale[0], args->params.motion_scale[1]);
}

INLINE float2 projected(const float rows[12], vf3 point)
{
    float parts[3];
    for (int i = 0; i < 3; i++)
        parts[i] =
            dot3(point, make3(rows[4 * i], rows[4 * i + 1], rows[4 * i + 2])) + rows[4 * i + 3];
    return parts[2] > 0.0f ? (float2)(parts[0], parts[1]) / parts[2] : (float2)LOST;
}

INLINE bool is_within(const Args *args, float2 place)
{
    const float left = (float)args->params.origin[0] - 0.5f,
                top = (float)args->params.origin[1] - 0.5f;
    return place.x > left && place.y > top && place.x < left + (float)args->grid.width &&
           place.y < top + (float)args->grid.height;
}

/* From its place in the frame before. */
INLINE float2 follow(const Args *args, int x, int y, int at)
{
    const Grid *grid = &args->grid;
    const Params *params = &args->params;
    const float2 place =
        args->earlier_places
            ? (float2)(load(grid, args->earlier_places, PLACE_X, at),
                       load(grid, args->earlier_places, PLACE_Y, at))
            : (float2)((float)(x + params->origin[0]), (float)(y + params->origin[1]));
    if (params->position.channels) {
        const vf3 point = read_unchecked_triple(RAW(args, position), x, y);
        return dot3(point, point) == 0.0f ? place
                                          : place + projected(params->projection, point) -
                                                projected(params->earlier_projection, point);
    }
    if (!params->motion.channels || !is_within(args, place))
        return place;
    if (!params->is_reversed)
        return place + motion_at(args, place);
    const float2 guess = place - motion_at(args, place);
    return is_within(args, guess) ? place - motion_at(args, guess) : guess;
}

INLINE float surface_penalty(const Args *args, int at, int other)
{
    const Grid *grid = &args->grid;
    const Params *params = &args->params;
    float penalty =
        gaussian_sharpness(params->sigma_normal) *
        squared_distance3(load3(grid, args->descriptors, DESCRIPTOR_NORMAL, at),
                          load3(grid, args->other_descriptors, DESCRIPTOR_NORMAL, other));
    penalty += gaussian_sharpness(params->sigma_albedo) *
               squared_distance3(load3(grid, args->descriptors, DESCRIPTOR_TINT, at),
                                 load3(grid, args->other_descriptors, DESCRIPTOR_TINT, other));
    const float own = load(grid, args->descriptors, DESCRIPTOR_NEARNESS, at),
                theirs = load(grid, args->other_descriptors, DESCRIPTOR_NEARNESS, other);
    penalty += mutual_depth_penalty(own, theirs > 0.0f ? theirs * params->nearness_scale : theirs,
                                    gaussian_sharpness(params->sigma_depth));
    if (params->beta > 0.0f)
        penalty +=
            params->beta *
            overlap_penalty(
                squared_distance3(load3(grid, args->descriptors, DESCRIPTOR_AXIS, at),
                                  load3(grid, args->other_descriptors, DESCRIPTOR_AXIS, other)),
                load(grid, args->descriptors, DESCRIPTOR_VARIANCE, at) + params->smoothing,
                load(grid, args->other_descriptors, DESCRIPTOR_VARIANCE, other) + params->smoothing,
                2.0f);
    return penalty;
}

/* Catmull and Rom's weights for the four pixels around a place, `rest` past the second. */
INLINE float4 cubic_weights(float rest)
{
    return (((float4)(-0.5f, 1.5f, -1.5f, 0.5f) * rest + (float4)(1.0f, -2.5f, 2.0f, -0.5f)) *
                rest +
            (float4)(-0.5f, 0.0f, 0.5f, 0.0f)) *
               rest +
           (float4)(0.0f, 1.0f, 0.0f, 0.0f);
}

/* Of a plane of the neighbour. */
INLINE float value_at(const Args *args, int plane, float2 place)
{
    const Grid *grid = &args->grid;
    const float2 corner = floor(place);
    const float4 across = cubic_weights(place.x - corner.x),
                 down = cubic_weights(place.y - corner.y);
    const int4 columns = clamp((int)corner.x - args->params.origin[0] + (int4)(-1, 0, 1, 2),
                               (int4)0, (int4)(grid->width - 1));
    float rows[4];
#pragma unroll
    for (int i = 0; i < 4; i++) {
        global const float *row =
            args->other_descriptors + plane_start(grid, plane) +
            clamp((int)corner.y - args->params.origin[1] + i - 1, 0, grid->height - 1) *
                grid->pitch;
        rows[i] = across.x * row[columns.x] + across.y * row[columns.y] +
                  across.z * row[columns.z] + across.w * row[columns.w];
    }
    return down.x * rows[0] + down.y * rows[1] + down.z * rows[2] + down.w * rows[3];
}

/* Against the nearest pixel's. Aliased guides cannot be interpolated, but the frame's own are
 * exact. */
INLINE float ratio_at(const Args *args, int plane, float2 place, int at, int other, float darkest)
{
    const float value = args->params.is_aliased ? load(&args->grid, args->descriptors, plane, at)
                                                : value_at(args, plane, place);
    return greater(value, darkest) /
           greater(load(&args->grid, args->other_descriptors, plane, other), darkest);
}

/* Carries the nearest pixel's texture to the place itself: by the albedo's ratio, as far as the
 * denoised colour's bears it out. */
INLINE float texture_gain(const Args *args, int channel, float2 place, int at, int other)
{
    const float by_albedo =
        square(ratio_at(args, DESCRIPTOR_TINT + channel, place, at, other, 0.2f));
    const float by_color =
        ratio_at(args, DESCRIPTOR_COLOR + channel, place, at, other, 1e-6f / args->params.exposure);
    return between(by_color, lesser(by_albedo, 1.0f), greater(by_albedo, 1.0f));
}

INLINE void process(const Args *args, int x, int y)
{
    const Grid *grid = &args->grid;
    const int at = y * grid->pitch + x;
    const float2 place = follow(args, x, y, at);
    const bool is_found = is_within(args, place);
    const int2 nearest = is_found ? nearest_pixel(args, place) : (int2)(x, y);
    const int other = nearest.y * grid->pitch + nearest.x;
    const float exposure = args->params.exposure;
    vi bad = 0;
    const vf3 own = toned(load3(grid, args->descriptors, DESCRIPTOR_COLOR, at), exposure);
    const vf3 theirs =
        toned(load3(grid, args->other_descriptors, DESCRIPTOR_COLOR, other), exposure);
    const vf3 noisy = toned(read_triple(RAW(args, color), x, y, &bad), exposure);
    const float likeness = is_found ? power_of_two(-surface_penalty(args, at, other)) : 0.0f;
    store(grid, args->places, PLACE_X, at, is_found ? place.x : LOST);
    store(grid, args->places, PLACE_Y, at, is_found ? place.y : LOST);
    for (int channel = 0; channel < 3; channel++)
        store(grid, args->places, PLACE_GAIN + channel, at,
              is_found ? texture_gain(args, channel, place, at, other) : 1.0f);
    store(grid, args->track, TRACK_LIKENESS, at, likeness);
    store(grid, args->track, TRACK_CHANGE, at, squared_distance3(own, theirs));
    store(grid, args->track, TRACK_NOISE, at, squared_distance3(own, noisy));
    store(grid, args->track, TRACK_DRIFT, at, sum3(sub3(own, theirs)) * (1.0f / 3));
}

#include "schedules/point.h"

#endif
