/* Follows each pixel through the frames on one side, from the nearest on, and fills their tracks.
 */
#include "methods/temporal/gather.h"
#include "methods/temporal/places.h"
#include "methods/temporal/slots.h"

typedef TrackParams Params;
#define BUFFERS(IN, OUT) IN(position) FOR_SIDE(IN, vectors) FOR_SIDE(OUT, track)
#include "lib/args.h"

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

/* `place`, moved `sign` times by the vector at `where`. */
INLINE Place moved(const Args *args, const Hop *hop, global const float *vectors, Place place,
                   float sign, Place where)
{
    const Grid *grid = &args->grid;
    const MotionUnits *units = &hop->motion.units;
    const vi is_inside = is_within(args, where);
    vf stored[4];
    gather(raw_image(vectors, hop->vectors, grid),
           is_inside ? nearest_index(grid, args->params.origin, where) : (vi)0, stored);
    const vf x = (hop->channel ? stored[2] : stored[0]) - units->centre;
    const vf y = (hop->channel ? stored[3] : stored[1]) - units->centre;
    return either(
        is_inside,
        place_of(place.x + sign * units->scale[0] * x, place.y + sign * units->scale[1] * y),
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
INLINE Place follow(const Args *args, const Hop *hop, global const float *vectors, Place place,
                    vi own)
{
    if (hop->position.channels) {
        const vf3 point =
            gather_sample(raw_image(args->position, hop->position, &args->grid), own).value;
        const Place to = projected(hop->motion.to, point);
        const Place from = projected(hop->motion.from, point);
        return either(dot3(point, point) == 0.0f, place,
                      place_of(place.x + to.x - from.x, place.y + to.y - from.y));
    }
    if (!hop->vectors.channels)
        return place;
    const Place next = moved(args, hop, vectors, place, hop->is_reversed ? -1.0f : 1.0f, place);
    return hop->is_reversed ? moved(args, hop, vectors, place, -1.0f, next) : next;
}

INLINE void process(const Args *args, int x, int y)
{
    const Grid *grid = &args->grid;
    const Params *params = &args->params;
    const int at = y * grid->pitch + x;
    global const float *const vectors[] = {FOR_SIDE(SLOT_BUFFER, vectors)};
    global float *const tracks[] = {FOR_SIDE(SLOT_BUFFER, track)};
    Place place = place_of(convert_vf(LANE_INDEX + (x + params->origin[0])),
                           (vf)(float)(y + params->origin[1]));
    UNROLLED_IF_SCALAR
    for (int i = 0; i < LARGEST_RADIUS; i++) {
        if (!tracks[i])
            continue;
        place = follow(args, &params->hops[i], vectors[i], place, own_index(grid, x, y));
        place = either(is_within(args, place), place, place_of(LOST, LOST));
        load_planes_ahead(grid, tracks[i], 0, PLACE_PLANES, at);
        store(grid, tracks[i], PLACE_X, at, place.x);
        store(grid, tracks[i], PLACE_Y, at, place.y);
    }
}

#include "schedules/point.h"
