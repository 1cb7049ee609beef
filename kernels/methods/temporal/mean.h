/* The weighted mean of one pass over a frame and its neighbours, as floats. Alpha stays the frame's
 * own. */
#pragma once
#include "lib/interleave.h"
#include "methods/temporal/gather.h"

typedef struct Mean {
    vf3 sum;
    vf total, alpha;
} Mean;

/* The frame's own sample has weight 1. */
INLINE Mean begin_mean(Sample own)
{
    const Mean mean = {own.value, 1.0f, own.alpha};
    return mean;
}

/* Leaves out a value that is not finite. */
INLINE void add_to_mean(Mean *mean, vf3 value, vf weight, bool is_variance)
{
    const vi counts = (weight > 0.0f) & !IS_BAD(as_vi(sum3(value)));
    const vf3 added = add_scaled3(mean->sum, value, is_variance ? weight * weight : weight);
    mean->total += counts ? weight : (vf)0.0f;
    mean->sum = make3(counts ? added.x : mean->sum.x, counts ? added.y : mean->sum.y,
                      counts ? added.z : mean->sum.z);
}

/* Of `count` channels, which the compiler must know; 0 writes nothing. Unlike write_triple it keeps
 * what is not finite, for the filter to repair and count. */
INLINE void write_mean(const Grid *grid, global float *image, int count, int x, int y,
                       const Mean *mean, vf3 gain, bool is_variance)
{
    const vf3 factor = scale3(gain, reciprocal(mean->total));
    const vf3 value = mul3(mean->sum, is_variance ? mul3(factor, factor) : factor);
    write_floats(grid, image, count, x, y, value, mean->alpha);
}
