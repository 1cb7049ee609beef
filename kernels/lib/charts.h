/* Keeps light within the charts of a lightmap. A step that is built with CHARTS has a last buffer
 * of that name, with a number for each pixel. Include this after lib/args.h. */
#pragma once
#include "lib/planes.h"

INLINE vf chart_at(const Args *args, int at)
{
#if CHARTS
    return load(&args->grid, args->charts, 0, at);
#else
    (void)args, (void)at;
    return 0.0f;
#endif
}

/* 1 where the two pixels lie in one chart; else 0. */
INLINE vf within_chart(const Args *args, int at, int other)
{
    return chart_at(args, at) == chart_at(args, other) ? (vf)1.0f : (vf)0.0f;
}
