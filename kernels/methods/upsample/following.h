/* Light that carries a texture varies wherever its albedo does. Where it stays even, as behind fog
 * or on a screen, it must not be given the large pixel's texture. */
#pragma once
#include "methods/upsample/differences.h"

#define LEAST_FOLLOWING 0.4f /* the light's relative range, as a share of the albedo's */
#define FAINTEST_RANGE 1e-3f /* relative */

/* Of the taps' sums of channels. */
typedef struct Range {
    vf least, most;
} Range;

INLINE Range empty_range(void)
{
    const Range range = {INFINITY, -INFINITY};
    return range;
}

INLINE void widen_range(Range *range, vf3 value)
{
    const vf sum = value.x + value.y + value.z;
    range->least = lesser(range->least, sum);
    range->most = greater(range->most, sum);
}

/* From 0 to 1. */
INLINE vf relative_width(Range range)
{
    return (range.most - range.least) * reciprocal(fabs(range.most) + fabs(range.least) + 1e-30f);
}

/* From 0, where only the albedo varies, to 1. */
INLINE vf following_of(Range light, Range albedo)
{
    const vf expected = LEAST_FOLLOWING * relative_width(albedo);
    const vf missing = positive_part(expected - relative_width(light));
    return positive_part(1.0f - missing * reciprocal(greater(expected, FAINTEST_RANGE)));
}
