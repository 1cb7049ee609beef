/* Sums up the light in each column of a row of blocks. */
#include "lib/light.h"
#include "meter/sums.h"

typedef MeterParams Params;
#define BUFFERS(IN, OUT) IN(color) OUT(columns)
#include "lib/job.h"

INLINE vf level_at(const Job *job, int x, int y)
{
    const Raw image = raw_image(job->color, job->params.color, &job->params.source);
    vi bad = 0;
    const vf3 color = y < job->params.height ? read_triple(image, x, y, &bad) : all3(0.0f);
    const float exposure = job->params.exposure;
    return (positive_part(exposed_by(color.x, exposure)) +
            positive_part(exposed_by(color.y, exposure)) +
            positive_part(exposed_by(color.z, exposure))) *
           (1.0f / 3);
}

INLINE void process(const Job *job, int x, int y)
{
    enum { HALF = METER_BLOCK / 2 };
    Sum sum = {0.0f, 0.0f};
    vf contrast = 0.0f;
    for (int row = y * METER_BLOCK; row < y * METER_BLOCK + HALF; row++) {
        const vf upper = level_at(job, x, row), lower = level_at(job, x, row + HALF);
        sum = with_level(with_level(sum, upper), lower);
        if (row + HALF < job->params.height)
            contrast += fabs(upper - lower) * reciprocal(upper + lower + 1e-30f);
    }
    store3(&job->grid, job->columns, COLUMN_MOST, y * job->grid.pitch + x,
           make3(sum.most, sum.rest, contrast));
}

#include "schedules/point.h"
