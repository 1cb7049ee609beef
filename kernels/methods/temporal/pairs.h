/* Pairs a pixel with the one that is nearest to its place in a neighbouring frame. Taking one pixel
 * there, not a blend of four, keeps each pixel's noise its own. Reading the frames' images again in
 * each step moves fewer bytes than writing the pairs would. */
#pragma once
#include "methods/temporal/gather.h"
#include "methods/temporal/places.h"
#include "methods/temporal/slots.h"

/* The buffers of one frame. The frame itself has no track, and an empty slot has none of them. */
typedef struct Frame {
    global const float *color, *albedo, *normal, *depth, *track;
} Frame;

// clang-format off
#define FRAME_BUFFERS(IN)                                                                          \
    IN(color) IN(albedo) IN(normal) IN(depth) FOR_SLOTS(IN, color) FOR_SLOTS(IN, albedo)           \
    FOR_SLOTS(IN, normal) FOR_SLOTS(IN, depth) FOR_SLOTS(IN, track)
#define OWN_FRAME {args->color, args->albedo, args->normal, args->depth, 0}
#define SLOT_FRAME(n) {args->color##n, args->albedo##n, args->normal##n, args->depth##n, args->track##n},
// clang-format on

/* One pixel, as it is stored. */
typedef struct Passes {
    Sample color, albedo, normal;
    vf depth;
} Passes;

INLINE Passes gather_passes(const Grid *grid, const Frame *frame, vi pixels)
{
    const Passes passes = {
        gather_sample(raw_image(frame->color, FORMAT_OF(COLOR_FORMAT), grid), pixels),
        gather_sample(raw_image(frame->albedo, FORMAT_OF(ALBEDO_FORMAT), grid), pixels),
        gather_sample(raw_image(frame->normal, FORMAT_OF(NORMAL_FORMAT), grid), pixels),
        gather_sample(raw_image(frame->depth, FORMAT_OF(DEPTH_FORMAT), grid), pixels).value.x};
    return passes;
}

/* One pixel, as it is compared. */
typedef struct Surface {
    vf3 color, albedo, normal;
    vf alpha, depth; /* the depth is 0 on the background */
} Surface;

INLINE vf3 limited_albedo(const Passes *passes)
{
    return limited3(passes->albedo.value, 0.0f, 1.0f);
}

INLINE Surface surface_of(const WeighParams *params, const Passes *passes)
{
    const vf3 normal =
        add_scaled3(all3(params->normal_offset), passes->normal.value, params->normal_scale);
    const Surface surface = {limited_light(passes->color.value, params->exposure),
                             limited_albedo(passes), limited3(normal, -1.0f, 1.0f),
                             passes->color.alpha,
                             is_surface(passes->depth) ? fabs(passes->depth) : (vf)0.0f};
    return surface;
}

/* Alpha stays the frame's own, so light must come only from pixels that are covered alike. A pixel
 * that one frame lacks is not sought in those beyond it, so `was_found` is this function's result
 * for the slot before. */
INLINE vi is_found_in(int slot, vi was_found, Place place, const Surface *own,
                      const Surface *theirs)
{
    if (FORMAT_OF(COLOR_FORMAT).channels < 4)
        return place.x > LOST;
    const vi is_found =
        (place.x > LOST) & (fabs(theirs->alpha - own->alpha) <=
                            ALPHA_TOLERANCE * greater(fabs(theirs->alpha), fabs(own->alpha)));
    return slot % LARGEST_RADIUS ? is_found & was_found : is_found;
}

INLINE vf grey_of(vf3 color)
{
    return sum3(color) * (1.0f / 3);
}

/* All are squared but that of the light, which is from -1 to 1. */
typedef struct Distances {
    vf albedo, normal, depth, place, light;
} Distances;

INLINE Distances distances_between(const Surface *own, const Surface *theirs, Place place)
{
    const vf own_grey = grey_of(own->color), grey = grey_of(theirs->color);
    const Distances distances = {
        squared_distance3(own->albedo, theirs->albedo),
        squared_distance3(own->normal, theirs->normal),
        square((theirs->depth - own->depth) * reciprocal(theirs->depth + own->depth + 1e-30f)),
        square(offset_of(place.x)) + square(offset_of(place.y)),
        (grey - own_grey) * reciprocal(grey + own_grey + 5 * DARKEST_TRACKED)};
    return distances;
}
