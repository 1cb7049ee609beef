/* The least and the greatest of the taps' values. */
#pragma once
#include "methods/upsample/parents.h"

typedef struct Range {
    vf least, most;
} Range;

INLINE Range empty_range(void)
{
    const Range range = {INFINITY, -INFINITY};
    return range;
}

INLINE void widen_range(Range *range, vf value)
{
    range->least = lesser(range->least, value);
    range->most = greater(range->most, value);
}
