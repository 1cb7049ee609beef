/* Twins of the steps that turn tracks into the network's first planes, and its last ones into
 * weights. */
#include "ref/network.h"
#include "ref/temporal.h"

enum { OUTPUT, PREDICTED, OWN, FIRST_TRACK, SLOTS = 8, RADIUS = 4 };

/* One pixel of one track. The slots' places follow their tracks among the arguments. */
typedef struct Tracked {
    bool is_found;
    Vector place, offset, color, albedo;
    double normal_distance, depth_distance;
} Tracked;

static bool has_slot(const Call *call, int slot)
{
    return call->step->tensors[FIRST_TRACK + slot] != NO_TENSOR;
}

static Tracked tracked_at(const Call *call, int argument, Pixel pixel)
{
    const double x = argument == OWN ? pixel.x : plane_at(call, argument + SLOTS, PLACE_X, pixel);
    const double y = argument == OWN ? pixel.y : plane_at(call, argument + SLOTS, PLACE_Y, pixel);
    return (Tracked){x != LOST,
                     {x, y, 0},
                     {rint(x) - x, rint(y) - y, 0},
                     vector_at(call, argument, TRACK_COLOR, pixel),
                     vector_at(call, argument, TRACK_ALBEDO, pixel),
                     plane_at(call, argument, TRACK_NORMAL_DISTANCE, pixel),
                     plane_at(call, argument, TRACK_DEPTH_DISTANCE, pixel)};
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
static void children_of(const Call *call, int argument, Pixel pixel, Tracked children[4])
{
    const Call finer = on_grid(call, PARAMS_OF(call, WeighParams)->other);
    for (int i = 0; i < 4; i++)
        children[i] = tracked_at(&finer, argument,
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
        children_of(call, FIRST_TRACK + slot, pixel, frames[slot]);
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

void twin_weigh(const Call *call, Pixel pixel)
{
    const Tracked own = tracked_at(call, OWN, pixel);
    Tracked frames[SLOTS] = {0};
    double weights[SLOTS] = {0}, total = 1;
    for (int slot = 0; slot < SLOTS; slot++) {
        if (!has_slot(call, slot))
            continue;
        frames[slot] = tracked_at(call, FIRST_TRACK + slot, pixel);
        weights[slot] = weight_of(call, pixel, slot, &own, &frames[slot]);
    }
    const double ridge = 0.005 + exp2(clamped(2 * predicted_at(call, 13, pixel) - 2, -10, 10));
    const Vector row = fit_at_zero(frames, weights, ridge);
    Vector albedo = own.albedo;
    for (int slot = 0; slot < SLOTS; slot++) {
        const Vector terms = {1, frames[slot].offset.x, frames[slot].offset.y};
        const double weight = weights[slot] * fmax(dot(row, terms) / row.x, 0);
        if (has_slot(call, slot))
            expect_plane(call, OUTPUT, slot, pixel,
                         (Estimate){weight, 30 * ROUNDING * (weights[slot] + 1e-4)});
        albedo = moved(albedo, frames[slot].albedo, weight);
        total += weight;
    }
    const double share = 1 / (1 + exp(2 - 2 * predicted_at(call, 14, pixel)));
    const double ratios[] = {(own.albedo.x + 0.04) / (albedo.x / total + 0.04),
                             (own.albedo.y + 0.04) / (albedo.y / total + 0.04),
                             (own.albedo.z + 0.04) / (albedo.z / total + 0.04)};
    for (int i = 0; i < 3; i++)
        expect_plane(call, OUTPUT, SLOTS + i, pixel, exactly(1 + share * (ratios[i] - 1)));
}
