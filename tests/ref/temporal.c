#include "ref/temporal.h"

#include "methods/temporal/evidence.h"
#include "ref/images.h"
#include "ref/weights.h"

enum { COLOR, POSITION, MOTION, DESCRIPTORS, OTHER_DESCRIPTORS, EARLIER, PLACES, TRACK };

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

static Vector seen_by(const float *row, Vector point)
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

static Vector tone_of(const Call *call, Vector light)
{
    const double gain = 8 * PARAMS_OF(call, TrackParams)->exposure;
    return (Vector){log1p(gain * fmax(light.x, 0)), log1p(gain * fmax(light.y, 0)),
                    log1p(gain * fmax(light.z, 0))};
}

static double between_descriptors(const Call *call, int plane, Pixel pixel, Pixel other)
{
    return distance_between(vector_at(call, DESCRIPTORS, plane, pixel),
                            vector_at(call, OTHER_DESCRIPTORS, plane, other));
}

static double likeness_of(const Call *call, Pixel pixel, Pixel other)
{
    const TrackParams *params = PARAMS_OF(call, TrackParams);
    const double own = plane_at(call, DESCRIPTORS, DESCRIPTOR_NEARNESS, pixel);
    double theirs = plane_at(call, OTHER_DESCRIPTORS, DESCRIPTOR_NEARNESS, other);
    theirs *= theirs > 0 ? params->nearness_scale : 1;
    double likeness =
        gaussian(between_descriptors(call, DESCRIPTOR_NORMAL, pixel, other), params->sigma_normal)
            .value *
        gaussian(between_descriptors(call, DESCRIPTOR_TINT, pixel, other), params->sigma_albedo)
            .value *
        gaussian((own - theirs) / fmax(fmax(own, theirs), 1e-9), params->sigma_depth).value;
    if (params->beta > 0)
        likeness *= exp(
            params->beta *
            log_spherical_overlap(
                between_descriptors(call, DESCRIPTOR_AXIS, pixel, other),
                1 / (plane_at(call, DESCRIPTORS, DESCRIPTOR_VARIANCE, pixel) + params->smoothing),
                1 / (plane_at(call, OTHER_DESCRIPTORS, DESCRIPTOR_VARIANCE, other) +
                     params->smoothing)));
    return likeness;
}

static double catmull_rom(double distance)
{
    const double d = fabs(distance);
    return d < 1 ? 1 - 2.5 * d * d + 1.5 * d * d * d : -0.5 * (d - 1) * squared(d - 2);
}

static double ratio_at(const Call *call, int plane, Pixel pixel, Vector place, double darkest)
{
    const Pixel corner = {(int)floor(place.x), (int)floor(place.y)};
    double value = 0;
    for (int dy = -1; dy <= 2; dy++)
        for (int dx = -1; dx <= 2; dx++)
            value += catmull_rom(corner.x + dx - place.x) * catmull_rom(corner.y + dy - place.y) *
                     plane_at(call, OTHER_DESCRIPTORS, plane, beside(call, corner, dx, dy));
    if (PARAMS_OF(call, TrackParams)->is_aliased)
        value = plane_at(call, DESCRIPTORS, plane, pixel);
    return fmax(value, darkest) /
           fmax(plane_at(call, OTHER_DESCRIPTORS, plane, nearest(place)), darkest);
}

void twin_track(const Call *call, Pixel pixel)
{
    const Vector place = followed(call, pixel);
    const bool is_found = lies_within(call, place);
    const Pixel other = is_found ? nearest(place) : pixel;
    const double doubt = is_borderline(place) ? 1e7 : 0;
    Reader reader = {call, pixel, false};
    double noisy[3];
    for (int channel = 0; channel < 3; channel++)
        noisy[channel] = repaired(&reader, COLOR, PARAMS_OF(call, TrackParams)->color, channel);
    const Vector own = tone_of(call, vector_at(call, DESCRIPTORS, DESCRIPTOR_COLOR, pixel));
    const Vector change =
        moved(own, tone_of(call, vector_at(call, OTHER_DESCRIPTORS, DESCRIPTOR_COLOR, other)), -1);
    expect_plane(call, PLACES, PLACE_X, pixel, (Estimate){is_found ? place.x : LOST, doubt + 5e-4});
    expect_plane(call, PLACES, PLACE_Y, pixel, (Estimate){is_found ? place.y : LOST, doubt + 5e-4});
    for (int channel = 0; channel < 3; channel++) {
        const double darkest = 1e-6 / PARAMS_OF(call, TrackParams)->exposure;
        const double a =
            is_found ? squared(ratio_at(call, DESCRIPTOR_TINT + channel, pixel, place, 0.2)) : 1;
        const double b =
            is_found ? ratio_at(call, DESCRIPTOR_COLOR + channel, pixel, place, darkest) : 1;
        const double median = 1 + a + b - fmin(1, fmin(a, b)) - fmax(1, fmax(a, b));
        expect_plane(call, PLACES, PLACE_GAIN + channel, pixel,
                     (Estimate){median, doubt + 1e-3 * fmax(median, 1)});
    }
    expect_plane(call, TRACK, TRACK_LIKENESS, pixel,
                 (Estimate){is_found ? likeness_of(call, pixel, other) : 0, doubt + ROUNDING});
    expect_plane(call, TRACK, TRACK_CHANGE, pixel,
                 (Estimate){dot(change, change), doubt + 10 * ROUNDING});
    expect_plane(call, TRACK, TRACK_DRIFT, pixel,
                 (Estimate){(change.x + change.y + change.z) / 3, doubt + 10 * ROUNDING});
    expect_plane(call, TRACK, TRACK_NOISE, pixel,
                 (Estimate){squared(distance_between(own, tone_of(call, vector_from(noisy)))),
                            10 * ROUNDING});
}

void twin_trust(const Call *call, Pixel pixel)
{
    enum { GIVEN, WEIGHTS };
    const TrustParams *params = PARAMS_OF(call, TrustParams);
    Window window;
    window_around(call, pixel, &window);
    for (int i = 0; i < window.count; i++)
        window.taps[i].weight =
            exactly(plane_at(call, GIVEN, TRACK_LIKENESS, window.taps[i].pixel));
    const double total = window_weight(&window).value + 1e-9;
    const double unexplained =
        params->drift_scale * squared(window_sum(call, &window, GIVEN, TRACK_DRIFT).value / total) +
        params->around_scale * window_sum(call, &window, GIVEN, TRACK_CHANGE).value / total +
        params->own_scale * plane_at(call, GIVEN, TRACK_CHANGE, pixel);
    const double noise = window_sum(call, &window, GIVEN, TRACK_NOISE).value / total + 1e-12;
    const double excess = unexplained / noise;
    expect_plane(call, WEIGHTS, 0, pixel,
                 (Estimate){window.taps[0].weight.value / (1 + pow(excess, 2) + pow(excess, 4) / 2),
                            ROUNDING});
}

enum {
    TALLY_COLOR,
    TALLY_OTHER_COLOR,
    TALLY_DESCRIPTORS,
    TALLY_OTHER_DESCRIPTORS,
    TALLY_PLACES,
    TALLY_WEIGHTS,
    TALLY_EARLIER,
    TALLY_EVIDENCE
};

static double tallied(const Call *call, int plane, Pixel pixel)
{
    if (call->step->tensors[TALLY_EARLIER] == NO_TENSOR)
        return plane == EVIDENCE_WEIGHT;
    return plane_at(call, TALLY_EARLIER, plane, pixel);
}

static double denoised_grey(const Call *call, int descriptors, Pixel pixel)
{
    const Vector parts = tone_of(call, vector_at(call, descriptors, DESCRIPTOR_COLOR, pixel));
    return parts.x + parts.y + parts.z;
}

static double noisy_tone(const Call *call, int image, Pixel pixel, int channel, double gain)
{
    Reader reader = {call, pixel, false};
    const double light =
        gain * repaired(&reader, image, PARAMS_OF(call, TrackParams)->color, channel);
    return tone_of(call, (Vector){light, 0, 0}).x;
}

void twin_tally(const Call *call, Pixel pixel)
{
    const double weight = plane_at(call, TALLY_WEIGHTS, 0, pixel);
    const double before = tallied(call, EVIDENCE_WEIGHT, pixel), total = before + weight;
    const Vector place = weight > 0 ? (Vector){plane_at(call, TALLY_PLACES, PLACE_X, pixel),
                                               plane_at(call, TALLY_PLACES, PLACE_Y, pixel), 0}
                                    : (Vector){pixel.x, pixel.y, 0};
    const Pixel other = nearest(place);
    double planes[EVIDENCE_PLANES] = {[EVIDENCE_WEIGHT] = total, [EVIDENCE_PIXELS] = 1 - 1 / total};
    for (int channel = 0; channel < 3; channel++) {
        const double gain = plane_at(call, TALLY_PLACES, PLACE_GAIN + channel, pixel);
        const double change = noisy_tone(call, TALLY_COLOR, pixel, channel, 1) -
                              noisy_tone(call, TALLY_OTHER_COLOR, other, channel, gain);
        const double mean = tallied(call, EVIDENCE_CHANGE + channel, pixel);
        const double square = tallied(call, EVIDENCE_VARIANCE + channel, pixel) + squared(mean);
        planes[EVIDENCE_CHANGE + channel] = (before * mean + weight * change) / total;
        planes[EVIDENCE_VARIANCE + channel] = (before * square + weight * squared(change)) / total -
                                              squared(planes[EVIDENCE_CHANGE + channel]);
    }
    const double grain =
        planes[EVIDENCE_CHANGE] + planes[EVIDENCE_CHANGE + 1] + planes[EVIDENCE_CHANGE + 2];
    double gradient[2];
    for (int axis = 0; axis < 2; axis++)
        gradient[axis] =
            (denoised_grey(call, TALLY_DESCRIPTORS, beside(call, pixel, !axis, axis)) -
             denoised_grey(call, TALLY_DESCRIPTORS, beside(call, pixel, -!axis, -axis))) /
            2;
    const double change =
        define_of(call, "DIRECTION") * (denoised_grey(call, TALLY_DESCRIPTORS, pixel) -
                                        denoised_grey(call, TALLY_OTHER_DESCRIPTORS, other));
    planes[EVIDENCE_GRADIENT_SQUARE] =
        before * tallied(call, EVIDENCE_GRADIENT_SQUARE, pixel) / total;
    for (int axis = 0; axis < 2; axis++) {
        planes[EVIDENCE_SLIDE + axis] = (before * tallied(call, EVIDENCE_SLIDE + axis, pixel) +
                                         weight * change * gradient[axis]) /
                                        total;
        planes[EVIDENCE_SLIDE_SQUARE] +=
            squared(planes[EVIDENCE_SLIDE + axis]) + GRAIN_SHARE * squared(grain * gradient[axis]);
        planes[EVIDENCE_GRADIENT_SQUARE] += weight * squared(gradient[axis]) / total;
    }
    for (int plane = 0; plane < EVIDENCE_PLANES; plane++)
        expect_plane(call, TALLY_EVIDENCE, plane, pixel, (Estimate){planes[plane], 10 * ROUNDING});
}

void twin_widen(const Call *call, Pixel pixel)
{
    enum { NARROW, WIDE };
    Window window;
    window_around(call, pixel, &window);
    double sums[EVIDENCE_SUMS];
    for (int plane = 0; plane < EVIDENCE_SUMS; plane++) {
        const Estimate sum = window_sum(call, &window, NARROW, plane);
        expect_plane(call, WIDE, plane, pixel, sum);
        sums[plane] = sum.value;
    }
    const double area = sums[EVIDENCE_PIXELS];
    const double slide = squared(hypot(sums[EVIDENCE_SLIDE], sums[EVIDENCE_SLIDE + 1]));
    const double certainty = slide / (SIGNIFICANT_SLIDE * sums[EVIDENCE_SLIDE_SQUARE] + 1e-12);
    const double size = slide / (squared(HARMFUL_SHIFT * sums[EVIDENCE_GRADIENT_SQUARE]) + 1e-12);
    double strongest =
        fmax(plane_at(call, NARROW, EVIDENCE_SIGNIFICANCE, pixel), fmin(certainty, size));
    for (int channel = 0; channel < 3; channel++) {
        const double variance = sums[EVIDENCE_VARIANCE + channel] * (1 + area / MOST_PIXELS);
        strongest = fmax(strongest, squared(sums[EVIDENCE_CHANGE + channel]) /
                                        (SIGNIFICANT_CHANGE * variance + 1e-6));
    }
    expect_plane(call, WIDE, EVIDENCE_SIGNIFICANCE, pixel, (Estimate){strongest, 10 * ROUNDING});
}

void twin_veto(const Call *call, Pixel pixel)
{
    enum { EVIDENCE, FIRST };
    Window window;
    window_around(call, pixel, &window);
    double strongest = 0;
    for (int i = 0; i < window.count; i++)
        strongest =
            fmax(strongest, plane_at(call, EVIDENCE, EVIDENCE_SIGNIFICANCE, window.taps[i].pixel));
    for (int i = 0; i < PARAMS_OF(call, MergeParams)->count; i++)
        expect_plane(call, FIRST + i, 0, pixel,
                     exactly(plane_at(call, FIRST + i, 0, pixel) / (1 + pow(strongest, 8))));
}

void twin_merge(const Call *call, Pixel pixel)
{
    enum { OWN, RESULT, FIRST };
    const MergeParams *params = PARAMS_OF(call, MergeParams);
    const Format result = {params->own.channels, false};
    const int power = params->is_variance ? 2 : 1;
    for (int channel = 0; channel < result.channels; channel++) {
        double sum = sample_at(call, OWN, params->own, pixel, channel), total = 1;
        for (int i = 0; i < params->count && channel < 3; i++) {
            const int image = FIRST + 3 * i;
            const double weight = plane_at(call, image + 2, 0, pixel);
            const Vector place = {plane_at(call, image + 1, PLACE_X, pixel),
                                  plane_at(call, image + 1, PLACE_Y, pixel), 0};
            const double gain =
                params->has_texture ? plane_at(call, image + 1, PLACE_GAIN + channel, pixel) : 1;
            sum += weight ? pow(weight * gain, power) *
                                sample_at(call, image, params->own, nearest(place), channel)
                          : 0;
            total += weight;
        }
        expect_sample(call, RESULT, result, pixel, channel,
                      (Estimate){sum / pow(total, power), ROUNDING});
    }
}
