/* Adds one neighbouring frame to the evidence, as running means under the weights of the merge.
 * `earlier` is absent for the first. Of the track's parameters it takes the colour's format, the
 * exposure and the origin. */
#include "lib/planes.h"
#include "methods/temporal/evidence.h"
#include "methods/temporal/tone.h"

/* 1 for a later frame and -1 for an earlier one; 0 seeks no motion. */
#ifndef DIRECTION
#define DIRECTION 1
#endif

typedef TrackParams Params;
// clang-format off
#define BUFFERS(IN, OUT)                                                                           \
    IN(color) IN(other_color) IN(descriptors) IN(other_descriptors) IN(places) IN(weights) IN(earlier) \
    OUT(evidence)
// clang-format on
#include "lib/args.h"

#if LANES == 1

INLINE float grey_at(const Args *args, global const float *descriptors, int x, int y)
{
    const Grid *grid = &args->grid;
    const int at = clamp(y, 0, grid->height - 1) * grid->pitch + clamp(x, 0, grid->width - 1);
    return sum3(toned(load3(grid, descriptors, DESCRIPTOR_COLOR, at), args->params.exposure));
}

INLINE float so_far(const Args *args, int plane, int at)
{
    return args->earlier ? load(&args->grid, args->earlier, plane, at) : 0.0f;
}

/* Moves a running mean by `share` towards the value. */
INLINE float update(const Args *args, int plane, int at, float share, float value)
{
    const float mean = mix(so_far(args, plane, at), value, share);
    store(&args->grid, args->evidence, plane, at, mean);
    return mean;
}

/* Gives the mean change. */
INLINE float update_channel(const Args *args, int channel, int at, float share, float change)
{
    const float departure = change - so_far(args, EVIDENCE_CHANGE + channel, at);
    update(args, EVIDENCE_VARIANCE + channel, at, share, (1.0f - share) * square(departure));
    return update(args, EVIDENCE_CHANGE + channel, at, share, change);
}

INLINE void process(const Args *args, int x, int y)
{
    const Grid *grid = &args->grid;
    const int at = y * grid->pitch + x;
    const float weight = load(grid, args->weights, 0, at);
    const float total = greater(so_far(args, EVIDENCE_WEIGHT, at), 1.0f) + weight;
    const float share = weight / total;
    const int *origin = args->params.origin;
    const int other_x =
        weight > 0.0f ? (int)rint(load(grid, args->places, PLACE_X, at)) - origin[0] : x;
    const int other_y =
        weight > 0.0f ? (int)rint(load(grid, args->places, PLACE_Y, at)) - origin[1] : y;

    vi bad = 0;
    const vf3 own = read_triple(RAW(args, color), x, y, &bad);
    const vf3 theirs = mul3(
        read_triple(raw_image(args->other_color, args->params.color, grid), other_x, other_y, &bad),
        load3(grid, args->places, PLACE_GAIN, at));
    const vf3 change =
        sub3(toned(own, args->params.exposure), toned(theirs, args->params.exposure));
    const float grain = update_channel(args, 0, at, share, change.x) +
                        update_channel(args, 1, at, share, change.y) +
                        update_channel(args, 2, at, share, change.z);

    const float2 gradient = 0.5f * (float2)(grey_at(args, args->descriptors, x + 1, y) -
                                                grey_at(args, args->descriptors, x - 1, y),
                                            grey_at(args, args->descriptors, x, y + 1) -
                                                grey_at(args, args->descriptors, x, y - 1));
    const float drift = grey_at(args, args->descriptors, x, y) -
                        grey_at(args, args->other_descriptors, other_x, other_y);
    const float2 slide = gradient * (DIRECTION * drift);
    const float across = update(args, EVIDENCE_SLIDE, at, share, slide.x);
    const float down = update(args, EVIDENCE_SLIDE + 1, at, share, slide.y);
    store(grid, args->evidence, EVIDENCE_SLIDE_SQUARE, at,
          square(across) + square(down) + GRAIN_SHARE * square(grain) * dot(gradient, gradient));
    update(args, EVIDENCE_GRADIENT_SQUARE, at, share, dot(gradient, gradient));
    update(args, EVIDENCE_PIXELS, at, share, 1.0f);
    store(grid, args->evidence, EVIDENCE_SIGNIFICANCE, at, 0.0f);
    store(grid, args->evidence, EVIDENCE_WEIGHT, at, total);
}

#include "schedules/point.h"

#endif
