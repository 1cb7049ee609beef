#include "ref/temporal.h"

enum { POSITION, FIRST_VECTORS, FIRST_TRACK = FIRST_VECTORS + 4 };

static bool lies_within(const Call *call, Vector place)
{
    return place.x > -0.5 && place.y > -0.5 && place.x < call->grid.width - 0.5 &&
           place.y < call->grid.height - 0.5;
}

Pixel nearest(Vector place)
{
    return (Pixel){(int)rint(place.x), (int)rint(place.y)};
}

/* Single precision may take such a place to another pixel. */
static bool is_borderline(Vector place)
{
    return fabs(fabs(place.x - rint(place.x)) - 0.5) < 1e-3 ||
           fabs(fabs(place.y - rint(place.y)) - 0.5) < 1e-3;
}

static Vector motion_at(const Call *call, int index, Vector place)
{
    const Hop *hop = &PARAMS_OF(call, TrackParams)->hops[index];
    double parts[3] = {0};
    for (int i = 0; i < 2; i++)
        parts[i] =
            hop->motion.units.scale[i] * (sample_at(call, FIRST_VECTORS + index, hop->vectors,
                                                    nearest(place), hop->channel + i) -
                                          hop->motion.units.centre);
    return vector_from(parts);
}

Vector seen_by(const float *row, Vector point)
{
    double parts[3];
    for (int i = 0; i < 3; i++, row += 4)
        parts[i] = dot((Vector){row[0], row[1], row[2]}, point) + row[3];
    return (Vector){parts[0] / parts[2], parts[1] / parts[2], 0};
}

/* From its place in the frame before. */
static Vector followed(const Call *call, int index, Pixel pixel, Vector place)
{
    const Hop *hop = &PARAMS_OF(call, TrackParams)->hops[index];
    if (hop->position.channels) {
        const Vector point = triple_at(call, POSITION, hop->position, pixel);
        if (length_of(point) == 0)
            return place;
        return moved(moved(place, seen_by(hop->motion.to, point), 1),
                     seen_by(hop->motion.from, point), -1);
    }
    if (!hop->vectors.channels || !lies_within(call, place))
        return place;
    const Vector next = moved(place, motion_at(call, index, place), hop->is_reversed ? -1 : 1);
    return hop->is_reversed && lies_within(call, next)
               ? moved(place, motion_at(call, index, next), -1)
               : next;
}

void twin_track(const Call *call, Pixel pixel)
{
    Vector place = {pixel.x, pixel.y, 0};
    double doubt = ROUNDING + 2e-4;
    for (int i = 0; i < 4 && call->step->tensors[FIRST_TRACK + i]; i++) {
        place = followed(call, i, pixel, place);
        doubt = is_borderline(place) ? 2e6 : doubt;
        place = lies_within(call, place) ? place : (Vector){LOST, LOST, 0};
        expect_plane(call, FIRST_TRACK + i, PLACE_X, pixel, (Estimate){place.x, doubt});
        expect_plane(call, FIRST_TRACK + i, PLACE_Y, pixel, (Estimate){place.y, doubt});
    }
}

Vector triple_at(const Call *call, int argument, Format format, Pixel pixel)
{
    double parts[3] = {0};
    for (int i = 0; i < 3 && format.channels; i++)
        parts[i] = sample_at(call, argument, format, pixel, format.channels < 3 ? 0 : i);
    return vector_from(parts);
}

Vector limited(Vector value, double least, double most)
{
    double parts[] = {value.x, value.y, value.z};
    for (int i = 0; i < 3; i++)
        parts[i] = isfinite(parts[i]) ? clamped(parts[i], least, most) : 0;
    return vector_from(parts);
}

Format format_named(const Call *call, const char *name)
{
    const int code = define_of(call, name);
    return (Format){code >> 1, code & 1};
}

static Vector modulation_at(const Call *call, int argument, Pixel pixel)
{
    const Vector albedo = triple_at(call, argument, format_named(call, "ALBEDO_FORMAT"), pixel);
    return moved(limited(albedo, 0, 1), (Vector){1, 1, 1}, 0.04);
}

void twin_prefilter(const Call *call, Pixel pixel)
{
    enum { COLOR, ALBEDO, RESULT };
    const PrefilterParams *params = PARAMS_OF(call, PrefilterParams);
    Vector light = {0}, albedo = {0};
    for (int i = 0; i < 25; i++) {
        const Pixel tap = {pixel.x + i % 5 - 2, pixel.y + i / 5 - 2};
        if (!is_inside(call, tap))
            continue;
        const Vector stored = triple_at(call, COLOR, format_named(call, "COLOR_FORMAT"), tap);
        const Vector color = limited(scaled(stored, params->exposure), 0, 1e4);
        const double weight = 1 / (1 + (color.x + color.y + color.z) / 3);
        light = moved(light, color, weight / params->exposure);
        albedo = moved(albedo, modulation_at(call, ALBEDO, tap), weight);
    }
    const Vector own = modulation_at(call, ALBEDO, pixel);
    const double parts[] = {light.x * own.x / albedo.x, light.y * own.y / albedo.y,
                            light.z * own.z / albedo.z};
    for (int i = 0; i < 3; i++)
        expect_sample(call, RESULT, params->result, pixel, i, exactly(parts[i]));
}
