/* Sums up the light in each column of a row of blocks. */
#include "lib/light.h"
#include "net/meter/sums.h"

typedef MeterParams Params;
#define BUFFERS(IN, OUT) IN(color) OUT(columns)
#include "lib/args.h"

INLINE vf level_at(const Args *args, int x, int y)
{
    const Raw image = raw_image(args->color, args->params.color, &args->params.source);
    vi bad = 0;
    const vf3 color = y < args->params.height ? read_triple(image, x, y, &bad) : all3(0.0f);
    const float exposure = args->params.exposure;
    return (positive_part(exposed_by(color.x, exposure)) +
            positive_part(exposed_by(color.y, exposure)) +
            positive_part(exposed_by(color.z, exposure))) *
           (1.0f / 3);
}

INLINE void process(const Args *args, int x, int y)
{
    enum { HALF = METER_BLOCK / 2 };
    Sum sum = {0.0f, 0.0f};
    vf contrast = 0.0f;
    for (int row = y * METER_BLOCK; row < y * METER_BLOCK + HALF; row++) {
        const vf upper = level_at(args, x, row), lower = level_at(args, x, row + HALF);
        sum = with_level(with_level(sum, upper), lower);
        if (row + HALF < args->params.height)
            contrast += fabs(upper - lower) * reciprocal(upper + lower + 1e-30f);
    }
    store3(&args->grid, args->columns, COLUMN_MOST, y * args->grid.pitch + x,
           make3(sum.most, sum.rest, contrast));
}

#include "schedules/point.h"
