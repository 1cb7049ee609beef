#include "ref/temporal.h"

#include <methods/classic/svgf_params.h>

enum {
    LIGHT,
    GUIDES,
    MOTION,
    POSITION,
    EARLIER_LIGHT,
    EARLIER_GUIDES,
    EARLIER_MOMENTS,
    NEXT_LIGHT,
    NEXT_MOMENTS
};

/* The pixels of the frame before that make up one pixel's history. */
typedef struct Taps {
    int count;
    Pixel pixels[9];
    double weights[9], total;
    bool is_borderline; /* single precision may choose others */
} Taps;

static Vector earlier_place(const Call *call, Pixel pixel)
{
    const ReprojectParams *params = PARAMS_OF(call, ReprojectParams);
    const Vector place = {pixel.x, pixel.y, 0};
    double values[3] = {0};
    if (params->position.channels) {
        for (int i = 0; i < 3; i++)
            values[i] = sample_at(call, POSITION, params->position, pixel, i);
        const Vector point = vector_from(values);
        return length_of(point) == 0 ? place
                                     : moved(moved(place, seen_by(params->motion.to, point), 1),
                                             seen_by(params->motion.from, point), -1);
    }
    for (int i = 0; i < 2 && params->vectors.channels; i++)
        values[i] =
            params->motion.units.scale[i] *
            (sample_at(call, MOTION, params->vectors, pixel, i) - params->motion.units.centre);
    return moved(place, vector_from(values), 1);
}

static void offer(const Call *call, Pixel pixel, Pixel other, double weight, Taps *taps)
{
    if (!is_reachable(call, pixel, other))
        return;
    const double own = plane_at(call, GUIDES, GUIDE_NEARNESS, pixel);
    const double tolerance = 0.1 * (own > 0 ? own : 1) +
                             fabs(plane_at(call, GUIDES, GUIDE_SLOPE_X, pixel)) +
                             fabs(plane_at(call, GUIDES, GUIDE_SLOPE_Y, pixel));
    const double steps =
        fabs(plane_at(call, EARLIER_GUIDES, GUIDE_NEARNESS, other) - own) / tolerance;
    const double cosine =
        1 - squared(distance_between(vector_at(call, GUIDES, GUIDE_NORMAL, pixel),
                                     vector_at(call, EARLIER_GUIDES, GUIDE_NORMAL, other))) /
                2;
    taps->is_borderline |= fabs(steps - 1) < 1e-5 || fabs(cosine - 0.9) < 1e-5;
    if (steps > 1 || cosine < 0.9)
        return;
    taps->pixels[taps->count] = other;
    taps->weights[taps->count++] = weight;
    taps->total += weight;
}

static Taps taps_of(const Call *call, Pixel pixel)
{
    Taps taps = {0};
    if (call->step->tensors[EARLIER_LIGHT] == NO_TENSOR)
        return taps;
    const Vector place = earlier_place(call, pixel);
    for (int y = (int)floor(place.y); y < place.y + 1; y++)
        for (int x = (int)floor(place.x); x < place.x + 1; x++)
            offer(call, pixel, (Pixel){x, y}, (1 - fabs(x - place.x)) * (1 - fabs(y - place.y)),
                  &taps);
    taps.is_borderline |= fabs(taps.total - 0.01) < 1e-4;
    if (taps.total >= 0.01)
        return taps;
    const Pixel nearest = {(int)ceil(place.x - 0.5), (int)ceil(place.y - 0.5)};
    taps = (Taps){.is_borderline = taps.is_borderline || fmax(fabs(place.x - nearest.x),
                                                              fabs(place.y - nearest.y)) > 0.4999};
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            offer(call, pixel, (Pixel){nearest.x + dx, nearest.y + dy}, 1, &taps);
    return taps;
}

/* A place is known to about 1e-4 pixels if it comes from projections. */
static Estimate blend(const Taps *taps, double own, const double *earlier, double share)
{
    Estimate result = {share * own, taps->is_borderline ? 1e30 : 0};
    for (int i = 0; i < taps->count; i++) {
        result.value += (1 - share) * taps->weights[i] * earlier[i] / taps->total;
        result.doubt += 1e-4 * (fabs(earlier[i]) + fabs(own)) / taps->total;
    }
    return result;
}

static Estimate blend_plane(const Call *call, const Taps *taps, double own, int argument, int plane,
                            double share)
{
    double earlier[9] = {0};
    for (int i = 0; i < taps->count; i++)
        earlier[i] = plane_at(call, argument, plane, taps->pixels[i]);
    return blend(taps, own, earlier, share);
}

void twin_reproject(const Call *call, Pixel pixel)
{
    const Taps taps = taps_of(call, pixel);
    Estimate length = blend_plane(call, &taps, 0, EARLIER_MOMENTS, MOMENT_LENGTH, 0);
    length.value += 1;
    const double share = fmax(0.2, 1 / length.value);
    for (int plane = 0; plane < LIGHT_PLANES; plane++)
        expect_plane(call, NEXT_LIGHT, plane, pixel,
                     blend_plane(call, &taps, plane_at(call, LIGHT, plane, pixel), EARLIER_LIGHT,
                                 plane, share));
    if (call->step->tensors[NEXT_MOMENTS] == NO_TENSOR)
        return;
    const Vector color = vector_at(call, LIGHT, LIGHT_COLOR, pixel),
                 albedo = vector_at(call, LIGHT, LIGHT_ALBEDO, pixel);
    const double level = clamped(0.2126 * color.x / albedo.x + 0.7152 * color.y / albedo.y +
                                     0.0722 * color.z / albedo.z,
                                 -1e9, 1e9);
    double squares[9] = {0};
    for (int i = 0; i < taps.count; i++)
        squares[i] = plane_at(call, EARLIER_MOMENTS, MOMENT_VARIANCE, taps.pixels[i]) +
                     squared(plane_at(call, EARLIER_MOMENTS, MOMENT_MEAN, taps.pixels[i]));
    const Estimate first = blend_plane(call, &taps, level, EARLIER_MOMENTS, MOMENT_MEAN, share),
                   second = blend(&taps, squared(level), squares, share);
    expect_plane(call, NEXT_MOMENTS, MOMENT_MEAN, pixel, first);
    expect_plane(call, NEXT_MOMENTS, MOMENT_VARIANCE, pixel,
                 (Estimate){second.value - squared(first.value), second.doubt});
    expect_plane(call, NEXT_MOMENTS, MOMENT_LENGTH, pixel, length);
}
