/* The first and the last step of the upsampler's network. */
#include "ref/network.h"
#include "ref/upsample.h"

/* A large pixel and its nine taps. */
typedef struct Surroundings {
    Call small;
    Descriptor own;
    Pixel taps[9];
    double x[9], y[9]; /* to each tap, mirrored in odd columns and rows */
    double spline[9], level[9];
    double differences[5][9];
} Surroundings;

/* In small pixels. Beyond the frame's edge it is at that edge. */
static double centre_along(const Scaling *scaling, int axis, int child)
{
    const double parents = scaling->small_size[axis];
    return clamped(((child + 0.5) * parents - scaling->shift[axis]) / scaling->large_size[axis], 0,
                   parents - 1e-9);
}

static void find_differences(Surroundings *around, int tap)
{
    const Call *small = &around->small;
    const Descriptor *own = &around->own;
    const Pixel at = around->taps[tap];
    const double nearness = fmax(plane_at(small, DESCRIPTORS, DESCRIPTOR_NEARNESS, at), 0);
    const double own_nearness = fmax(own->nearness.value, 0);
    around->differences[0][tap] =
        500 *
        squared(distance_between(vector_at(small, DESCRIPTORS, DESCRIPTOR_TINT, at), own->tint));
    around->differences[1][tap] =
        200 * squared(distance_between(vector_at(small, DESCRIPTORS, DESCRIPTOR_NORMAL, at),
                                       own->normal));
    around->differences[2][tap] =
        1000 * squared((nearness - own_nearness) / fmax(fmax(nearness, own_nearness), 1e-9));
    if (!has_lobes(small))
        return;
    const double first = own->variance + 3e-4;
    const double second = plane_at(small, DESCRIPTORS, DESCRIPTOR_VARIANCE, at) + 3e-4;
    around->differences[3][tap] =
        10 *
        squared(distance_between(vector_at(small, DESCRIPTORS, DESCRIPTOR_AXIS, at), own->axis)) /
        (first + second);
    around->differences[4][tap] = 100 * (1 - 4 * first * second / squared(first + second));
}

static Surroundings surroundings_of(Reader *reader)
{
    const LearnedParams *params = PARAMS_OF(reader->call, LearnedParams);
    const Pixel pixel = reader->pixel;
    Surroundings around = {.small = on_grid(reader->call, params->small),
                           .own = descriptor_from_images(reader, &params->images)};
    const double x = centre_along(&params->scaling, 0, pixel.x);
    const double y = centre_along(&params->scaling, 1, pixel.y);
    for (int tap = 0; tap < 9; tap++) {
        const int column = tap % 3 - 1, row = tap / 3 - 1;
        around.taps[tap] = beside(&around.small, (Pixel){(int)x, (int)y}, column, row);
        around.x[tap] = (floor(x) + column + 0.5 - x) * (pixel.x % 2 ? -1 : 1);
        around.y[tap] = (floor(y) + row + 0.5 - y) * (pixel.y % 2 ? -1 : 1);
        around.spline[tap] = distance_weight(x, column, params->spline_x) *
                             distance_weight(y, row, params->spline_y);
        around.level[tap] =
            plane_at(&around.small, DESCRIPTORS, DESCRIPTOR_LEVEL, around.taps[tap]);
        find_differences(&around, tap);
    }
    return around;
}

/* The weights add up to 1. */
static double mean_of(const double weights[9], const double values[9])
{
    double sum = 0;
    for (int tap = 0; tap < 9; tap++)
        sum += weights[tap] * values[tap];
    return sum;
}

static double covariance_of(const double weights[9], const double a[9], const double b[9])
{
    const double mean_a = mean_of(weights, a), mean_b = mean_of(weights, b);
    double sum = 0;
    for (int tap = 0; tap < 9; tap++)
        sum += weights[tap] * (a[tap] - mean_a) * (b[tap] - mean_b);
    return sum;
}

static void read_taps(const Surroundings *around, int plane, double power, double values[9])
{
    for (int tap = 0; tap < 9; tap++)
        values[tap] = pow(plane_at(&around->small, DESCRIPTORS, plane, around->taps[tap]), power);
}

static double least_penalty(const Surroundings *around)
{
    double least = INFINITY;
    for (int tap = 0; tap < 9; tap++) {
        const double albedo = around->differences[0][tap] / 500 / squared(0.1);
        const double normal = around->differences[1][tap] / 200 / squared(0.2);
        const double depth = around->differences[2][tap] / 1000 / squared(0.15);
        least = fmin(least, (albedo + normal) / log(4) + fmin(depth / log(4), 8));
    }
    return least;
}

void twin_compare(const Call *call, Pixel pixel)
{
    enum { TARGET = DESCRIPTORS + 1, DISSIMILARITY, BAD_COUNTS };
    const LearnedParams *params = PARAMS_OF(call, LearnedParams);
    Reader reader = {call, pixel, false};
    const Surroundings around = surroundings_of(&reader);
    const double *spline = around.spline;
    double shades[9], roughnesses[9] = {0};
    read_taps(&around, DESCRIPTOR_SHADE, 1, shades);
    if (has_lobes(call))
        read_taps(&around, DESCRIPTOR_ROUGHNESS, 1, roughnesses);
    const double level = mean_of(spline, around.level), shade = mean_of(spline, shades);
    const double slope = covariance_of(spline, around.level, shades) /
                         (covariance_of(spline, shades, shades) + 0.004);
    double features[16] = {level / 4 + 0.5,
                           2 * (around.level[4] - level),
                           shade / 2 + 0.5,
                           2 * (shades[4] - shade),
                           2 * (log2(dot(around.own.tint, around.own.tint) / 3) - shade),
                           clamped(slope, -2, 2),
                           [11] = log2(1 + mean_of(spline, around.differences[0])) / 4,
                           log2(1 + mean_of(spline, around.differences[1])) / 4,
                           sqrt(around.own.roughness),
                           4 * (around.own.roughness - mean_of(spline, roughnesses)),
                           2 * (around.x[4] + around.y[4]) - 1};
    for (int i = 0; i < 5; i++)
        features[6 + i] = -3 * covariance_of(spline, around.level, around.differences[i]) /
                          (mean_of(spline, around.differences[i]) + 1);
    /* Differences of levels cancel in floats. */
    const double doubt = 1e-4 * (1 + sqrt(covariance_of(spline, around.level, around.level)));
    for (int i = 0; i < 16; i++)
        expect_bordered(call, TARGET, i, pixel, (Estimate){features[i], doubt});
    if (params->dissimilarity.channels)
        expect_stored(&reader, DISSIMILARITY, params->dissimilarity, 0,
                      (Estimate){least_penalty(&around), 1e-4});
    if (reader.found_bad)
        expect_increment(call, BAD_COUNTS, params->images.part);
}

static double limited(double value, double most)
{
    return most * value / (most + fabs(value));
}

static void find_steering(const Call *call, Pixel pixel, double steering[15])
{
    enum { SOURCE = DESCRIPTORS + 1 };
    const Call coarser = on_grid(call, PARAMS_OF(call, LearnedParams)->activations);
    const int child = 2 * (pixel.y % 2) + pixel.x % 2;
    Estimate inputs[8];
    for (int i = 0; i < 8; i++)
        inputs[i] =
            exactly(plane_at(&coarser, SOURCE, 8 * child + i, (Pixel){pixel.x / 2, pixel.y / 2}));
    for (int i = 0; i < 15; i++)
        steering[i] = output_of(call, i, inputs).value;
}

static void find_weights(const Surroundings *around, const double steering[15], double weights[9])
{
    double total = 0;
    for (int tap = 0; tap < 9; tap++) {
        const double x = around->x[tap], y = around->y[tap], terms[5] = {x, y, x * x, y * y, x * y};
        double exponent = limited(steering[10], 2) * (around->level[tap] - around->level[4]);
        double unlikeness = 1;
        for (int i = 0; i < 5; i++) {
            exponent += steering[i] * terms[i];
            unlikeness += exp2(limited(4 * steering[5 + i], 24)) / 16 * around->differences[i][tap];
        }
        exponent -= exp2(limited(steering[11], 2)) * log2(unlikeness);
        total += weights[tap] = around->spline[tap] * exp2(clamped(exponent, -60, 30));
    }
    for (int tap = 0; tap < 9; tap++)
        weights[tap] /= total;
}

static double trust_of(const Surroundings *around)
{
    double least = INFINITY, most = -INFINITY, alphas[9] = {0};
    if (PARAMS_OF(&around->small, LearnedParams)->has_alpha)
        read_taps(around, DESCRIPTOR_ALPHA, 1, alphas);
    for (int tap = 0; tap < 9; tap++) {
        least = fmin(least, alphas[tap]);
        most = fmax(most, alphas[tap]);
    }
    return fmax(1 - 8 * (most - least), 0);
}

static double contrast_of(const Surroundings *around, const double weights[9])
{
    double contrast = covariance_of(weights, around->level, around->level);
    for (int tap = 0; tap < 9; tap++) {
        double sum = 0;
        for (int i = 0; i < 5; i++)
            sum += around->differences[i][tap];
        contrast += weights[tap] * fmin(sum / 100, 1);
    }
    return contrast;
}

/* Fills in the weights of the taps that share the pixel's surface, if they make a plain region. */
static bool is_plain(const Surroundings *around, double weights[9])
{
    double total = 0, least = INFINITY, most = -INFINITY;
    int count = 0;
    for (int tap = 0; tap < 9; tap++) {
        const bool is_same = around->differences[0][tap] + around->differences[1][tap] +
                                 around->differences[2][tap] <
                             1e-3;
        total += weights[tap] = is_same ? around->spline[tap] : 0;
        if (weights[tap] > 1e-12) {
            count++;
            least = fmin(least, around->level[tap]);
            most = fmax(most, around->level[tap]);
        }
    }
    for (int tap = 0; tap < 9; tap++)
        weights[tap] /= fmax(total, 1e-30);
    return count >= 3 && most - least < 1e-5 && trust_of(around) == 1;
}

static double curvature_of(const Surroundings *around, const double weights[9], int channel,
                           double texture)
{
    /* Four times the spline's third moment, along each axis. */
    const double skew_x = 4 * pow(around->x[4], 3) - around->x[4];
    const double skew_y = 4 * pow(around->y[4], 3) - around->y[4];
    double reach[9], light[9], albedo[9];
    for (int tap = 0; tap < 9; tap++)
        reach[tap] = squared(around->x[tap]) + squared(around->y[tap]) - skew_x * around->x[tap] -
                     skew_y * around->y[tap];
    read_taps(around, DESCRIPTOR_COLOR + channel, 1, light);
    read_taps(around, DESCRIPTOR_TINT + channel, 2, albedo);
    return covariance_of(weights, reach, light) / (fabs(mean_of(weights, light)) + 0.004) -
           texture * covariance_of(weights, reach, albedo) / mean_of(weights, albedo);
}

static double smoothing_at(const Surroundings *around, int plane)
{
    enum { SMOOTHING = DESCRIPTORS + 5 };
    return plane_at(&around->small, SMOOTHING, plane, around->taps[4]);
}

static double interpolating_weight(const Surroundings *around, int tap)
{
    const double share = smoothing_at(around, SMOOTHING_PARABOLA);
    double weight = 1;
    for (int axis = 0; axis < 2; axis++) {
        const double *offsets = axis ? around->y : around->x;
        const int stride = axis ? 3 : 1, place = tap / stride % 3;
        double lagrange = 1;
        for (int other = 0; other < 3; other++) {
            const double node = offsets[tap + (other - place) * stride];
            lagrange *= other == place ? 1 : node / (node - offsets[tap]);
        }
        weight *= share * lagrange + (1 - share) * fmax(1 - fabs(offsets[tap]), 0);
    }
    return weight;
}

static double smooth_light(const Surroundings *around, int channel, double texture)
{
    const double tints[3] = {around->own.tint.x, around->own.tint.y, around->own.tint.z};
    double weights[9], lights[9], albedos[9];
    for (int tap = 0; tap < 9; tap++)
        weights[tap] = interpolating_weight(around, tap);
    read_taps(around, DESCRIPTOR_COLOR + channel, 1, lights);
    read_taps(around, DESCRIPTOR_TINT + channel, 2, albedos);
    const double ratio = squared(tints[channel]) / fmax(mean_of(weights, albedos), 0.04);
    return fmax(mean_of(weights, lights), fmin(2 * lights[4], 0)) *
           (1 + texture * smoothing_at(around, SMOOTHING_TEXTURE) * (ratio - 1));
}

void twin_interpolate(const Call *call, Pixel pixel)
{
    enum { RESULT = DESCRIPTORS + 2 };
    /* The weights and the gain are exponentials of sums of large terms. */
    const double relative = 3e-4;
    const LearnedParams *params = PARAMS_OF(call, LearnedParams);
    Reader reader = {call, pixel, false};
    const Surroundings around = surroundings_of(&reader);
    double steering[15], weights[9];
    find_steering(call, pixel, steering);
    for (int i = 0; i < 15; i++)
        steering[i] *= trust_of(&around);
    find_weights(&around, steering, weights);
    Estimate uncertain[9], color[4];
    for (int tap = 0; tap < 9; tap++)
        uncertain[tap] = (Estimate){weights[tap], relative * weights[tap]};
    const double smooth_share = trust_of(&around) * smoothing_at(&around, SMOOTHING_SHARE);
    const double following = smoothing_at(&around, SMOOTHING_FOLLOWING);
    const double texture = fmin(1 / (1 + exp2(-3 - 2 * steering[13])), following);
    textured_mean(&around.small, around.taps, uncertain, &around.own,
                  (Texturing){params->has_alpha, params->images.albedo.channels, texture}, color);
    const double contrast = contrast_of(&around, weights);
    const double freedom = following * trust_of(&around) *
                           fmax((double)params->spline_x, params->spline_y) * contrast /
                           (contrast + 4e-4);
    double matches[9], lights[9];
    const bool stays_plain = is_plain(&around, matches);
    for (int i = 0; i < 3 && i < params->result.channels; i++) {
        const double stops = clamped(freedom * limited(steering[14] / 2, 3), -contrast, contrast) -
                             freedom * (2 + limited(2 * steering[12], 8)) *
                                 limited(curvature_of(&around, weights, i, texture), 0.5);
        const double gain = exp2(clamped(stops, -sqrt(contrast), sqrt(contrast)));
        read_taps(&around, DESCRIPTOR_COLOR + i, 1, lights);
        const double steered = gain * color[i].value;
        const double smooth = smooth_light(&around, i, texture);
        const Estimate light =
            stays_plain
                ? exactly(mean_of(matches, lights))
                : (Estimate){steered + smooth_share * (smooth - steered),
                             gain * color[i].doubt + relative * smooth_share * fabs(smooth)};
        const double exposure = params->images.exposure;
        const double emission = repaired(&reader, EMISSION, params->images.emission, i);
        expect_stored(&reader, RESULT, params->result, i,
                      (Estimate){emission + light.value / exposure,
                                 light.doubt / exposure + ROUNDING * fabs(emission)});
    }
    if (params->result.channels == 4)
        expect_stored(&reader, RESULT, params->result, 3, color[3]);
}
