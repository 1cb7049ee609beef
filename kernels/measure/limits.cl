/* Finds a device's limits: each pixel copies LIMIT_PLANES values, which on the way go through
 * `rounds` rounds of multiply-adds. Their chains are enough to keep any pipeline full. */
#include "lib/planes.h"

typedef LimitParams Params;
#define BUFFERS(IN, OUT) IN(source) OUT(target)
#include "lib/job.h"

INLINE void process(const Job *job, int x, int y)
{
    const int at = y * job->grid.pitch + x;
    vf values[LIMIT_PLANES];
    load_planes_ahead(&job->grid, job->source, 0, LIMIT_PLANES, at + 5 * LANES);
#pragma unroll
    for (int plane = 0; plane < LIMIT_PLANES; plane++)
        values[plane] = load(&job->grid, job->source, plane, at);
    for (int round = 0; round < job->params.rounds; round++) {
#pragma unroll
        for (int i = 0; i < LIMIT_ROUND; i++)
            values[i % LIMIT_PLANES] = values[i % LIMIT_PLANES] * job->params.factor + 1.0f;
    }
#pragma unroll
    for (int plane = 0; plane < LIMIT_PLANES; plane++)
        store(&job->grid, job->target, plane, at, values[plane]);
}

#include "schedules/point.h"
