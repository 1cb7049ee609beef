/* Twins of the steps that turn frames into the network's first planes, its last ones into weights,
 * and those into merged passes. */
#include "ref/network.h"
#include "ref/temporal.h"

enum { SLOTS = 8, RADIUS = 4, OWN = -1 };
enum { COLOR, ALBEDO, NORMAL, DEPTH, PASSES };
enum {
    OUTPUT,
    PREDICTED,
    FIRST_OWN,
    FIRST_OTHER = FIRST_OWN + PASSES,
    FIRST_TRACK = FIRST_OTHER + PASSES * SLOTS,
    FIRST_MERGED = FIRST_TRACK + SLOTS
};

/* What one frame shows of a pixel. If it lacks the pixel, that is the pixel itself. */
typedef struct Tracked {
    bool is_found;
    Vector place, offset, color, albedo;
    double normal_distance, depth_distance;
} Tracked;

static bool has_slot(const Call *call, int slot)
{
    return call->step->tensors[FIRST_TRACK + slot] != NO_TENSOR;
}

static Format format_of(const Call *call, int pass)
{
    static const char *const NAMES[] = {"COLOR_FORMAT", "ALBEDO_FORMAT", "NORMAL_FORMAT",
                                        "DEPTH_FORMAT"};
    return format_named(call, NAMES[pass]);
}

static int argument_of(int pass, int slot)
{
    return slot == OWN ? FIRST_OWN + pass : FIRST_OTHER + pass * SLOTS + slot;
}

static Vector pass_at(const Call *call, int pass, int slot, Pixel pixel)
{
    return triple_at(call, argument_of(pass, slot), format_of(call, pass), pixel);
}

static Vector place_at(const Call *call, int argument, Pixel pixel)
{
    return (Vector){plane_at(call, argument, PLACE_X, pixel),
                    plane_at(call, argument, PLACE_Y, pixel), 0};
}

/* It must be found in each frame on the way there. */
static bool is_found(const Call *call, int slot, Pixel pixel)
{
    const Format format = format_of(call, COLOR);
    for (int other = slot / RADIUS * RADIUS; other <= slot; other++) {
        const Vector place = place_at(call, FIRST_TRACK + other, pixel);
        if (place.x == LOST)
            return false;
        if (format.channels < 4)
            continue;
        const double own = sample_at(call, argument_of(COLOR, OWN), format, pixel, 3);
        const double theirs = sample_at(call, argument_of(COLOR, other), format, nearest(place), 3);
        if (fabs(theirs - own) > 0.13 * fmax(fabs(own), fabs(theirs)))
            return false;
    }
    return true;
}

static Vector normal_at(const Call *call, int slot, Pixel pixel)
{
    const WeighParams *params = PARAMS_OF(call, WeighParams);
    return limited(moved(scaled((Vector){1, 1, 1}, params->normal_offset),
                         pass_at(call, NORMAL, slot, pixel), params->normal_scale),
                   -1, 1);
}

static double nearness_at(const Call *call, int slot, Pixel pixel)
{
    const double depth = fabs(pass_at(call, DEPTH, slot, pixel).x);
    return depth > 0 && depth < 1e10 && depth != 65504 ? 1 / depth : 0;
}

static Tracked tracked_at(const Call *call, int slot, Pixel pixel)
{
    const int frame = slot != OWN && is_found(call, slot, pixel) ? slot : OWN;
    const Vector place =
        frame == OWN ? (Vector){pixel.x, pixel.y, 0} : place_at(call, FIRST_TRACK + slot, pixel);
    const Pixel other = nearest(place);
    const double exposure = PARAMS_OF(call, WeighParams)->exposure;
    const double own = nearness_at(call, OWN, pixel), theirs = nearness_at(call, frame, other);
    return (Tracked){
        frame == slot,
        place,
        {other.x - place.x, other.y - place.y, 0},
        limited(scaled(pass_at(call, COLOR, frame, other), exposure), 0, 1e4),
        limited(pass_at(call, ALBEDO, frame, other), 0, 1),
        squared(distance_between(normal_at(call, OWN, pixel), normal_at(call, frame, other))),
        own == theirs ? 0 : squared((own - theirs) / (own + theirs))};
}

static double grey(Vector color)
{
    return (color.x + color.y + color.z) / 3;
}

static double tone(double light)
{
    return log(light + 0.004);
}

static double light_distance(const Tracked *a, const Tracked *b)
{
    return fabs(grey(a->color) - grey(b->color)) / (grey(a->color) + grey(b->color) + 0.02);
}

/* Where a side is odd, the last child counts twice. */
static void children_of(const Call *call, int slot, Pixel pixel, Tracked children[4])
{
    const Call finer = on_grid(call, PARAMS_OF(call, WeighParams)->other);
    for (int i = 0; i < 4; i++)
        children[i] = tracked_at(&finer, slot,
                                 (Pixel){(int)fmin(2 * pixel.x + i % 2, finer.grid.width - 1),
                                         (int)fmin(2 * pixel.y + (i >= 2), finer.grid.height - 1)});
}

static Vector pooled_color(const Tracked children[4])
{
    Vector mean = {0};
    for (int i = 0; i < 4; i++)
        mean = moved(mean, children[i].color, 0.25);
    return mean;
}

/* `squares` are the sums over slots of the change, and of the distances of albedo, normal and
 * place. Gives the change. */
static double describe_slot(const Tracked own[4], const Tracked theirs[4], double *features,
                            double *hues, double *squares)
{
    const Vector before = pooled_color(own), after = pooled_color(theirs);
    const Vector change = {tone(after.x) - tone(before.x), tone(after.y) - tone(before.y),
                           tone(after.z) - tone(before.z)};
    double guides = 0;
    for (int i = 0; i < 4; i++) {
        const double by_albedo = squared(distance_between(own[i].albedo, theirs[i].albedo));
        guides += (by_albedo + theirs[i].normal_distance / 4 + 4 * theirs[i].depth_distance) / 4;
        features[1] += theirs[i].is_found / 4.0;
        features[3] += 2 * light_distance(&own[i], &theirs[i]) / 4;
        squares[1] += by_albedo / 4;
        squares[2] += theirs[i].normal_distance / 4;
        squares[3] += dot(theirs[i].offset, theirs[i].offset) / 4;
    }
    features[0] = grey(change);
    features[2] = 2 * sqrt(guides);
    hues[0] += (change.x - change.y) / 2;
    hues[1] += (change.z - change.y) / 2;
    squares[0] += squared(features[0]);
    return features[0];
}

/* Of one child over the frames that have it: its grey, its albedo's, and its speed. */
static Vector mean_over_frames(const Call *call, Tracked frames[][4], const Tracked *own, int child)
{
    Vector sum = {grey(own->color), grey(own->albedo), 0};
    int count = 1;
    for (int slot = 0; slot < SLOTS; slot++) {
        const Tracked *theirs = &frames[slot][child];
        if (!has_slot(call, slot) || !theirs->is_found)
            continue;
        const double speed = distance_between(theirs->place, own->place) / (1 + slot % RADIUS);
        sum = moved(sum, (Vector){grey(theirs->color), grey(theirs->albedo), speed}, 1);
        count++;
    }
    return scaled(sum, 1.0 / count);
}

void twin_correlate(const Call *call, Pixel pixel)
{
    Tracked own[4], frames[SLOTS][4];
    double features[48] = {0}, *shared = features + 32, squares[4] = {0}, trend = 0;
    children_of(call, OWN, pixel, own);
    for (int slot = 0; slot < SLOTS; slot++) {
        if (!has_slot(call, slot))
            continue;
        const bool is_later = slot >= RADIUS;
        children_of(call, slot, pixel, frames[slot]);
        trend += (is_later ? 1 : -1) * describe_slot(own, frames[slot], features + (size_t)4 * slot,
                                                     shared + (is_later ? 3 : 1), squares);
    }
    Vector mean = {0}, tone_slope = {0}, albedo_slope = {0};
    for (int child = 0; child < 4; child++) {
        const Vector all = mean_over_frames(call, frames, &own[child], child);
        const Vector corner = {child % 2 ? 0.5 : -0.5, child < 2 ? -0.5 : 0.5, 0};
        mean = moved(mean, all, 0.25);
        tone_slope = moved(tone_slope, corner, tone(all.x));
        albedo_slope = moved(albedo_slope, corner, all.y);
    }
    shared[0] = tone(mean.x) / 2 + 1;
    for (int i = 0; i < 4; i++)
        shared[5 + i] = sqrt(squares[i] / 2);
    shared[9] = sqrt(mean.y);
    shared[10] = 4 * length_of(albedo_slope);
    shared[11] = length_of(tone_slope);
    shared[12] = 2 * trend * tone_slope.x / (fabs(trend * tone_slope.x) + 0.5);
    shared[13] = 2 * trend * tone_slope.y / (fabs(trend * tone_slope.y) + 0.5);
    shared[14] = log1p(mean.z) / 2;
    shared[15] = 2 * (tone(mean.x) - tone(grey(pooled_color(own))));
    Estimate inputs[48];
    for (int i = 0; i < 48; i++)
        inputs[i] = (Estimate){features[i], (i == 44 || i == 45 ? 100 : 10) * ROUNDING};
    for (int plane = 0; plane < call->weights->outputs; plane++)
        expect_bordered(call, OUTPUT, plane, pixel, output_of(call, plane, inputs));
}

static double predicted_at(const Call *call, int plane, Pixel pixel)
{
    const Call coarser = on_grid(call, PARAMS_OF(call, WeighParams)->other);
    return plane_at(&coarser, PREDICTED, plane, (Pixel){pixel.x / 2, pixel.y / 2});
}

static double weight_of(const Call *call, Pixel pixel, int slot, const Tracked *own,
                        const Tracked *theirs)
{
    const double distances[] = {4 * squared(distance_between(own->albedo, theirs->albedo)),
                                theirs->normal_distance, 64 * theirs->depth_distance,
                                2 * dot(theirs->offset, theirs->offset),
                                squared(light_distance(own, theirs))};
    double stops = 2 * predicted_at(call, slot, pixel);
    for (int i = 0; i < 5; i++)
        stops -= squared(predicted_at(call, SLOTS + i, pixel)) * distances[i];
    return theirs->is_found ? fmax(exp2(fmin(stops, 6)) - exp2(-14), 0) : 0;
}

/* By the normal equations of a weighted fit of 1, x and y, whose slopes the ridge holds back. The
 * fit's value at 0 takes each pixel by the first row of their inverse, which is this cross product
 * up to a factor. */
static Vector fit_at_zero(const Tracked *frames, const double *weights, double ridge)
{
    Vector by_x = {0}, by_y = {0};
    double total = 1;
    for (int slot = 0; slot < SLOTS; slot++) {
        const Vector terms = {1, frames[slot].offset.x, frames[slot].offset.y};
        by_x = moved(by_x, terms, weights[slot] * terms.y);
        by_y = moved(by_y, terms, weights[slot] * terms.z);
        total += weights[slot];
    }
    by_x.y += total * ridge;
    by_y.z += total * ridge;
    return cross(by_x, by_y);
}

/* One pass of all frames, and how much each counts in a pixel. */
typedef struct Merge {
    int result, own, first_image, first_track; /* arguments */
    Format format;
    int power; /* of the weights: 2 for a variance */
    Estimate weights[SLOTS];
    double gains[3];
} Merge;

static void expect_merged(const Call *call, const Merge *merge, Pixel pixel)
{
    const Format result = {merge->format.channels, false};
    for (int channel = 0; channel < result.channels; channel++) {
        const double own = sample_at(call, merge->own, merge->format, pixel, channel);
        double sum = own, total = 1, doubt = 0;
        for (int slot = 0; slot < SLOTS && channel < 3; slot++) {
            const Estimate weight = merge->weights[slot];
            if (weight.value == 0)
                continue;
            const Pixel other = nearest(place_at(call, merge->first_track + slot, pixel));
            const double value =
                sample_at(call, merge->first_image + slot, merge->format, other, channel);
            sum += pow(weight.value, merge->power) * value;
            total += weight.value;
            doubt += weight.doubt * fabs(value - own);
        }
        const double factor = pow((channel < 3 ? merge->gains[channel] : 1) / total, merge->power);
        expect_sample(call, merge->result, result, pixel, channel,
                      (Estimate){sum * factor, ROUNDING + doubt * factor});
    }
}

void twin_merge(const Call *call, Pixel pixel)
{
    enum { RESULT, WEIGHTS, OWN_IMAGE, TRACKS, IMAGES = TRACKS + SLOTS };
    const MergeParams *params = PARAMS_OF(call, MergeParams);
    Merge merge = {RESULT,
                   OWN_IMAGE,
                   IMAGES,
                   TRACKS,
                   format_named(call, "FORMAT"),
                   .power = params->is_variance ? 2 : 1};
    for (int slot = 0; slot < SLOTS; slot++)
        if (call->step->tensors[TRACKS + slot])
            merge.weights[slot] = exactly(plane_at(call, WEIGHTS, slot, pixel));
    for (int i = 0; i < 3; i++)
        merge.gains[i] = params->has_texture ? plane_at(call, WEIGHTS, SLOTS + i, pixel) : 1;
    expect_merged(call, &merge, pixel);
}

/* Given the weights and the gains. Normals take no gain. */
static void expect_weighed(const Call *call, Merge merge, Pixel pixel)
{
    for (int slot = 0; slot < SLOTS && call->step->tensors[OUTPUT]; slot++)
        if (has_slot(call, slot))
            expect_plane(call, OUTPUT, slot, pixel, merge.weights[slot]);
    for (int i = 0; i < 3 && call->step->tensors[OUTPUT]; i++)
        expect_plane(call, OUTPUT, SLOTS + i, pixel, exactly(merge.gains[i]));
    for (int pass = COLOR; pass <= NORMAL; pass++) {
        merge.result = FIRST_MERGED + pass;
        merge.own = argument_of(pass, OWN);
        merge.first_image = argument_of(pass, 0);
        merge.format = format_of(call, pass);
        for (int i = 0; i < 3 && pass == NORMAL; i++)
            merge.gains[i] = 1;
        expect_merged(call, &merge, pixel);
    }
}

void twin_weigh(const Call *call, Pixel pixel)
{
    const Tracked own = tracked_at(call, OWN, pixel);
    Tracked frames[SLOTS] = {0};
    double weights[SLOTS] = {0}, total = 1;
    for (int slot = 0; slot < SLOTS; slot++) {
        if (!has_slot(call, slot))
            continue;
        frames[slot] = tracked_at(call, slot, pixel);
        weights[slot] = weight_of(call, pixel, slot, &own, &frames[slot]);
    }
    const double ridge = 0.005 + exp2(clamped(2 * predicted_at(call, 13, pixel) - 2, -10, 10));
    const Vector row = fit_at_zero(frames, weights, ridge);
    Merge merge = {.first_track = FIRST_TRACK, .power = 1};
    Vector albedo = own.albedo;
    for (int slot = 0; slot < SLOTS; slot++) {
        const Vector terms = {1, frames[slot].offset.x, frames[slot].offset.y};
        const double weight = weights[slot] * fmax(dot(row, terms) / row.x, 0);
        merge.weights[slot] = (Estimate){weight, 30 * ROUNDING * (weights[slot] + 1e-4)};
        albedo = moved(albedo, frames[slot].albedo, weight);
        total += weight;
    }
    const double share = 1 / (1 + exp(2 - 2 * predicted_at(call, 14, pixel)));
    const double ratios[] = {(own.albedo.x + 0.04) / (albedo.x / total + 0.04),
                             (own.albedo.y + 0.04) / (albedo.y / total + 0.04),
                             (own.albedo.z + 0.04) / (albedo.z / total + 0.04)};
    for (int i = 0; i < 3; i++)
        merge.gains[i] = 1 + share * (ratios[i] - 1);
    expect_weighed(call, merge, pixel);
}
