/* Follows each pixel into one frame, and fills its track. Taking one pixel there, not a blend of
 * four, keeps each pixel's noise its own. The frame's own track has only colour and albedo. */
#include "methods/temporal/gather.h"
#include "methods/temporal/tracks.h"

typedef TrackParams Params;
// clang-format off
#define BUFFERS(IN, OUT)                                                                           \
    IN(color) IN(albedo) IN(normal) IN(depth) IN(position) IN(motion) IN(own_normal) \
    IN(own_depth) IN(own_track) IN(earlier_places) OUT(places) OUT(track) IN(own_color)
// clang-format on
#include "lib/args.h"

typedef struct Place {
    vf x, y;
} Place;

INLINE Place place_of(vf x, vf y)
{
    const Place place = {x, y};
    return place;
}

INLINE Place either(vi condition, Place first, Place second)
{
    return place_of(condition ? first.x : second.x, condition ? first.y : second.y);
}

INLINE vi is_within(const Args *args, Place place)
{
    const float left = (float)args->params.origin[0] - 0.5f,
                top = (float)args->params.origin[1] - 0.5f;
    return (place.x > left) & (place.y > top) & (place.x < left + (float)args->grid.width) &
           (place.y < top + (float)args->grid.height);
}

/* Outside the tile it is the first pixel's. */
INLINE vi index_at(const Args *args, Place place)
{
    return is_within(args, place)
               ? nearest_index(&args->grid, args->params.origin, place.x, place.y)
               : (vi)0;
}

/* `place`, moved `sign` times by the vector at `where`. */
INLINE Place moved(const Args *args, Place place, float sign, Place where)
{
    const Params *params = &args->params;
    vf stored[4];
    gather(RAW(args, motion), index_at(args, where), stored);
    const vf x = (params->motion_channel ? stored[2] : stored[0]) - params->motion_centre;
    const vf y = (params->motion_channel ? stored[3] : stored[1]) - params->motion_centre;
    return either(is_within(args, where),
                  place_of(place.x + sign * params->motion_scale[0] * x,
                           place.y + sign * params->motion_scale[1] * y),
                  where);
}

INLINE Place projected(const float rows[12], vf3 point)
{
    vf parts[3];
#pragma unroll
    for (int i = 0; i < 3; i++)
        parts[i] =
            dot3(point, make3(rows[4 * i], rows[4 * i + 1], rows[4 * i + 2])) + rows[4 * i + 3];
    return either(parts[2] > 0.0f, place_of(parts[0] / parts[2], parts[1] / parts[2]),
                  place_of(LOST, LOST));
}

/* From its place in the frame before. */
INLINE Place follow(const Args *args, Place place, vi own)
{
    const Params *params = &args->params;
    if (params->position.channels) {
        const vf3 point = gather_triple(RAW(args, position), own);
        const Place to = projected(params->projection, point);
        const Place from = projected(params->earlier_projection, point);
        return either(dot3(point, point) == 0.0f, place,
                      place_of(place.x + to.x - from.x, place.y + to.y - from.y));
    }
    if (!params->motion.channels)
        return place;
    const Place next = moved(args, place, params->is_reversed ? -1.0f : 1.0f, place);
    return params->is_reversed ? moved(args, place, -1.0f, next) : next;
}

/* What is not finite becomes 0. */
INLINE vf limited(vf value, float least, float most)
{
    return IS_BAD(as_vi(value)) ? (vf)0.0f : between(value, least, most);
}

INLINE vf3 limited3(vf3 value, float least, float most)
{
    return make3(limited(value.x, least, most), limited(value.y, least, most),
                 limited(value.z, least, most));
}

INLINE vf3 normal_at(const Args *args, global const float *image, vi pixels)
{
    const Params *params = &args->params;
    const vf3 stored = gather_triple(raw_image(image, params->normal, &args->grid), pixels);
    return limited3(add_scaled3(all3(params->normal_offset), stored, params->normal_scale), -1.0f,
                    1.0f);
}

/* 0 on the background. */
INLINE vf depth_at(const Args *args, global const float *image, vi pixels)
{
    const vf depth = gather_triple(raw_image(image, args->params.depth, &args->grid), pixels).x;
    return is_surface(depth) ? fabs(depth) : (vf)0.0f;
}

INLINE vf alpha_at(const Args *args, global const float *color, vi pixels)
{
    vf channels[4];
    gather(raw_image(color, args->params.color, &args->grid), pixels, channels);
    return channels[3];
}

INLINE void process(const Args *args, int x, int y)
{
    const Grid *grid = &args->grid;
    const Params *params = &args->params;
    const int at = y * grid->pitch + x;
    const vi own = own_index(grid, x, y);
    Place place = place_of(convert_vf(LANE_INDEX + (x + params->origin[0])),
                           (vf)(float)(y + params->origin[1]));
    if (args->earlier_places) {
        load_planes_ahead(grid, args->earlier_places, 0, PLACE_PLANES, at);
        place = place_of(load(grid, args->earlier_places, PLACE_X, at),
                         load(grid, args->earlier_places, PLACE_Y, at));
    }
    place = follow(args, place, own);
    const vi other = index_at(args, place);
    vi is_found = is_within(args, place);
    /* Alpha stays the frame's own, so light must come only from pixels that are covered alike. */
    if (args->own_color) {
        const vf mine = alpha_at(args, args->own_color, own),
                 theirs = alpha_at(args, args->color, other);
        is_found &= fabs(theirs - mine) <= ALPHA_TOLERANCE * greater(fabs(theirs), fabs(mine));
    }
    const vf3 light = scale3(gather_triple(RAW(args, color), other), params->exposure);
    const vf3 color = limited3(light, 0.0f, BRIGHTEST_TRACKED);
    const vf3 albedo = limited3(gather_triple(RAW(args, albedo), other), 0.0f, 1.0f);
    vf planes[TRACK_PLANES] = {color.x, color.y, color.z, albedo.x, albedo.y, albedo.z, 0.0f, 0.0f};
    if (args->own_normal)
        planes[TRACK_NORMAL_DISTANCE] = squared_distance3(normal_at(args, args->own_normal, own),
                                                          normal_at(args, args->normal, other));
    if (args->own_depth) {
        const vf near = depth_at(args, args->own_depth, own);
        const vf far = depth_at(args, args->depth, other);
        planes[TRACK_DEPTH_DISTANCE] = square((far - near) * reciprocal(far + near + 1e-30f));
    }
    if (args->own_track && any_lane(!is_found)) {
        vf owns[TRACK_PLANES];
        load_block(grid, args->own_track, 0, at, owns);
        UNROLLED
        for (int i = 0; i < TRACK_PLANES; i++)
            planes[i] = is_found ? planes[i] : owns[i];
    }
    load_activations_ahead(grid, args->track, 0, TRACK_PLANES, at);
    store_block(grid, args->track, 0, x, at, planes);
    if (args->places) {
        load_planes_ahead(grid, args->places, 0, PLACE_PLANES, at);
        store(grid, args->places, PLACE_X, at, is_found ? place.x : (vf)LOST);
        store(grid, args->places, PLACE_Y, at, is_found ? place.y : (vf)LOST);
    }
}

#include "schedules/point.h"
