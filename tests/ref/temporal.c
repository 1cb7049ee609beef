#include "ref/temporal.h"

#include "ref/window.h"

enum {
    COLOR,
    ALBEDO,
    NORMAL,
    DEPTH,
    POSITION,
    MOTION,
    OWN_NORMAL,
    OWN_DEPTH,
    OWN_TRACK,
    EARLIER,
    PLACES,
    TRACK,
    OWN_COLOR
};

static bool lies_within(const Call *call, Vector place)
{
    return place.x > -0.5 && place.y > -0.5 && place.x < call->grid.width - 0.5 &&
           place.y < call->grid.height - 0.5;
}

static Pixel nearest(Vector place)
{
    return (Pixel){(int)rint(place.x), (int)rint(place.y)};
}

/* Single precision may take such a place to another pixel. */
static bool is_borderline(Vector place)
{
    return fabs(fabs(place.x - rint(place.x)) - 0.5) < 1e-3 ||
           fabs(fabs(place.y - rint(place.y)) - 0.5) < 1e-3;
}

static Vector motion_at(const Call *call, Vector place)
{
    const TrackParams *params = PARAMS_OF(call, TrackParams);
    double parts[3] = {0};
    for (int i = 0; i < 2; i++)
        parts[i] =
            params->motion_scale[i] *
            (sample_at(call, MOTION, params->motion, nearest(place), params->motion_channel + i) -
             params->motion_centre);
    return vector_from(parts);
}

Vector seen_by(const float *row, Vector point)
{
    double parts[3];
    for (int i = 0; i < 3; i++, row += 4)
        parts[i] = dot((Vector){row[0], row[1], row[2]}, point) + row[3];
    return (Vector){parts[0] / parts[2], parts[1] / parts[2], 0};
}

static Vector followed(const Call *call, Pixel pixel)
{
    const TrackParams *params = PARAMS_OF(call, TrackParams);
    Vector place = {pixel.x, pixel.y, 0};
    if (call->step->tensors[EARLIER] != NO_TENSOR)
        place = (Vector){plane_at(call, EARLIER, PLACE_X, pixel),
                         plane_at(call, EARLIER, PLACE_Y, pixel), 0};
    if (params->position.channels) {
        double point[3];
        for (int i = 0; i < 3; i++)
            point[i] = sample_at(call, POSITION, params->position, pixel, i);
        if (length_of(vector_from(point)) == 0)
            return place;
        return moved(moved(place, seen_by(params->projection, vector_from(point)), 1),
                     seen_by(params->earlier_projection, vector_from(point)), -1);
    }
    if (!params->motion.channels || !lies_within(call, place))
        return place;
    const Vector next = moved(place, motion_at(call, place), params->is_reversed ? -1 : 1);
    return params->is_reversed && lies_within(call, next) ? moved(place, motion_at(call, next), -1)
                                                          : next;
}

/* Grey serves for every channel. An absent image is 0. */
static double channel_at(const Call *call, int argument, Format format, Pixel pixel, int channel)
{
    return format.channels
               ? sample_at(call, argument, format, pixel, format.channels < 3 ? 0 : channel)
               : 0;
}

static double limited(double value, double least, double most)
{
    return isfinite(value) ? clamped(value, least, most) : 0;
}

static double normal_distance(const Call *call, Pixel pixel, Pixel other)
{
    const TrackParams *params = PARAMS_OF(call, TrackParams);
    double sum = 0;
    for (int i = 0; i < 3 && call->step->tensors[OWN_NORMAL]; i++) {
        const double own = channel_at(call, OWN_NORMAL, params->normal, pixel, i);
        const double theirs = channel_at(call, NORMAL, params->normal, other, i);
        sum += squared(limited(own * params->normal_scale + params->normal_offset, -1, 1) -
                       limited(theirs * params->normal_scale + params->normal_offset, -1, 1));
    }
    return sum;
}

static double nearness_at(const Call *call, int argument, Pixel pixel)
{
    const double depth =
        fabs(channel_at(call, argument, PARAMS_OF(call, TrackParams)->depth, pixel, 0));
    return depth > 0 && depth < 1e10 && depth != 65504 ? 1 / depth : 0;
}

static double depth_distance(const Call *call, Pixel pixel, Pixel other)
{
    const double own = nearness_at(call, OWN_DEPTH, pixel),
                 theirs = nearness_at(call, DEPTH, other);
    return own == theirs ? 0 : squared((own - theirs) / (own + theirs));
}

static bool is_found_at(const Call *call, Pixel pixel, Vector place)
{
    const Format format = PARAMS_OF(call, TrackParams)->color;
    if (!lies_within(call, place))
        return false;
    if (format.channels < 4 || !call->step->tensors[PLACES])
        return true;
    const double own = sample_at(call, OWN_COLOR, format, pixel, 3);
    const double theirs = sample_at(call, COLOR, format, nearest(place), 3);
    return fabs(theirs - own) <= 0.13 * fmax(fabs(own), fabs(theirs));
}

void twin_track(const Call *call, Pixel pixel)
{
    const TrackParams *params = PARAMS_OF(call, TrackParams);
    const Vector place = followed(call, pixel);
    double planes[TRACK_PLANES] = {0};
    const bool is_found = is_found_at(call, pixel, place);
    if (is_found) {
        const Pixel other = nearest(place);
        for (int i = 0; i < 3; i++) {
            planes[TRACK_COLOR + i] = limited(
                params->exposure * channel_at(call, COLOR, params->color, other, i), 0, 1e4);
            planes[TRACK_ALBEDO + i] =
                limited(channel_at(call, ALBEDO, params->albedo, other, i), 0, 1);
        }
        planes[TRACK_NORMAL_DISTANCE] = normal_distance(call, pixel, other);
        planes[TRACK_DEPTH_DISTANCE] = depth_distance(call, pixel, other);
    } else {
        for (int plane = TRACK_COLOR; plane < TRACK_ALBEDO + 3; plane++)
            planes[plane] = plane_at(call, OWN_TRACK, plane, pixel);
    }
    const double doubt = is_borderline(place) ? 2e6 : ROUNDING;
    for (int plane = 0; plane < TRACK_PLANES; plane++)
        expect_bordered(call, TRACK, plane, pixel, (Estimate){planes[plane], doubt});
    const Vector stored = is_found ? place : (Vector){LOST, LOST, 0};
    for (int axis = 0; axis < 2 && call->step->tensors[PLACES]; axis++)
        expect_plane(call, PLACES, axis, pixel,
                     (Estimate){axis ? stored.y : stored.x, doubt + 2e-4});
}

void twin_prefilter(const Call *call, Pixel pixel)
{
    enum { OWN, RESULT };
    const PrefilterParams *params = PARAMS_OF(call, PrefilterParams);
    static Window window;
    window_around(call, pixel, &window);
    for (int i = 0; i < window.count; i++) {
        const Vector color = vector_at(call, OWN, TRACK_COLOR, window.taps[i].pixel);
        window.taps[i].weight = exactly(1 / (1 + (color.x + color.y + color.z) / 3));
    }
    for (int i = 0; i < 3; i++) {
        const double ratio = (plane_at(call, OWN, TRACK_ALBEDO + i, pixel) + 0.04) /
                             (window_mean(call, &window, OWN, TRACK_ALBEDO + i).value + 0.04);
        expect_sample(call, RESULT, params->result, pixel, i,
                      product(window_mean(call, &window, OWN, TRACK_COLOR + i),
                              exactly(ratio / params->exposure)));
    }
}

void twin_merge(const Call *call, Pixel pixel)
{
    enum { RESULT, WEIGHTS, OWN, FIRST_PLACES, SLOTS = 8, FIRST_IMAGE = FIRST_PLACES + SLOTS };
    const MergeParams *params = PARAMS_OF(call, MergeParams);
    const Format result = {params->own.channels, false};
    const int power = params->is_variance ? 2 : 1;
    for (int channel = 0; channel < result.channels; channel++) {
        double sum = sample_at(call, OWN, params->own, pixel, channel), total = 1;
        for (int slot = 0; slot < SLOTS && channel < 3; slot++) {
            const int places = FIRST_PLACES + slot;
            const double weight =
                call->step->tensors[places] ? plane_at(call, WEIGHTS, slot, pixel) : 0;
            if (weight == 0)
                continue;
            const Pixel other = nearest((Vector){plane_at(call, places, PLACE_X, pixel),
                                                 plane_at(call, places, PLACE_Y, pixel), 0});
            sum += pow(weight, power) *
                   sample_at(call, FIRST_IMAGE + slot, params->own, other, channel);
            total += weight;
        }
        const double gain = params->has_texture && channel < 3
                                ? plane_at(call, WEIGHTS, SLOTS + channel, pixel)
                                : 1;
        expect_sample(call, RESULT, result, pixel, channel,
                      (Estimate){sum * pow(gain / total, power), ROUNDING});
    }
}
