/* A plain region has even light on one surface. The mean of its taps is exact up to its edges,
 * which no network would manage. `matches` has a bit for each tap on the large pixel's surface. */
#pragma once
#include "methods/upsample/differences.h"

#define SAME_LEVEL 1e-5f /* in stops */

INLINE vf match_weight(const LargePixel *own, vi matches, int tap)
{
    return (matches & (1 << tap)) != 0 ? spline_of(own, tap) : (vf)0.0f;
}

INLINE vi is_plain_region(const Args *args, const LargePixel *own, vi matches)
{
    const Grid *small = &args->params.small;
    vf count = 0.0f, least = INFINITY, most = -INFINITY;
    UNROLLED
    for (int tap = 0; tap < UPSAMPLE_TAPS; tap++) {
        const vf level =
            gather(small, args->descriptors, DESCRIPTOR_LEVEL, place_of(small, &own->parents, tap));
        const vi counts = match_weight(own, matches, tap) > 0.0f;
        count += counts ? (vf)1.0f : (vf)0.0f;
        least = counts ? lesser(least, level) : least;
        most = counts ? greater(most, level) : most;
    }
    return (count >= 3.0f) & (most - least < SAME_LEVEL);
}

/* `color` outside plain regions. Those are rare in a render, so their taps are read again. */
INLINE vf3 keep_plain(const Args *args, const LargePixel *own, vi matches, vf3 color)
{
    const vi but_one = matches & (matches - 1), but_two = but_one & (but_one - 1);
    if (!any_lane(but_two != 0))
        return color;
    const vi is_plain = is_plain_region(args, own, matches);
    if (!any_lane(is_plain))
        return color;
    const Grid *small = &args->params.small;
    vf3 sum = all3(0.0f);
    vf total = 0.0f;
    /* Unrolled, a compiler would keep all nine colours in registers for this. */
#pragma unroll 1
    for (int tap = 0; tap < UPSAMPLE_TAPS; tap++) {
        const Place place = place_of(small, &own->parents, tap);
        const vf weight = match_weight(own, matches, tap);
        sum = add_scaled3(sum, gather3(small, args->descriptors, DESCRIPTOR_COLOR, place), weight);
        total += weight;
    }
    const vf3 mean = scale3(sum, reciprocal(greater(total, 1e-30f)));
    return make3(is_plain ? mean.x : color.x, is_plain ? mean.y : color.y,
                 is_plain ? mean.z : color.z);
}
