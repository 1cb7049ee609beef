/* Light that carries a texture varies wherever its albedo does. Where it stays even, as behind fog
 * or on a screen, the guides know nothing of it, and it is enlarged bilinearly. */
#pragma once
#include "methods/upsample/range.h"

#define LEAST_FOLLOWING 0.4f /* the light's relative range, as a share of the albedo's */
#define FAINTEST_RANGE 1e-3f /* relative */

/* From 0 to 1. */
INLINE vf relative_width(Range range)
{
    return (range.most - range.least) * reciprocal(fabs(range.most) + fabs(range.least) + 1e-30f);
}

/* From 0, where only the albedo varies, to 1. The square keeps grain from passing for a texture. */
INLINE vf following_of(Range light, Range albedo)
{
    const vf expected = LEAST_FOLLOWING * relative_width(albedo);
    const vf missing = positive_part(expected - relative_width(light));
    return square(positive_part(1.0f - missing * reciprocal(greater(expected, FAINTEST_RANGE))));
}
