/* Finds a device's limits: each pixel copies LIMIT_PLANES values, which on the way go through
 * `rounds` rounds of multiply-adds. Their chains are enough to keep any pipeline full. */
#include "exec/params.h"
#include "lib/planes.h"

typedef LimitParams Params;
#define BUFFERS(IN, OUT) IN(source) OUT(target)
#include "lib/args.h"

INLINE void process(const Args *args, int x, int y)
{
    const int at = y * args->grid.pitch + x;
    vf values[LIMIT_PLANES];
    load_planes_ahead(&args->grid, args->source, 0, LIMIT_PLANES, at + 5 * LANES);
#pragma unroll
    for (int plane = 0; plane < LIMIT_PLANES; plane++)
        values[plane] = load(&args->grid, args->source, plane, at);
    for (int round = 0; round < args->params.rounds; round++) {
#pragma unroll
        for (int i = 0; i < LIMIT_ROUND; i++)
            values[i % LIMIT_PLANES] = values[i % LIMIT_PLANES] * args->params.factor + 1.0f;
    }
#pragma unroll
    for (int plane = 0; plane < LIMIT_PLANES; plane++)
        store(&args->grid, args->target, plane, at, values[plane]);
}

#include "schedules/point.h"
