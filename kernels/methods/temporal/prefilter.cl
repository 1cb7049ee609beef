/* A frame's light without most of its noise: good enough to find cuts and motion by, at a small
 * part of the denoiser's cost. It is a box blur in the ratio form, in which bright pixels count
 * less, so that fireflies do not become blots. A work-item's rows share their sums across. */
#include "lib/light.h"
#include "methods/temporal/gather.h"

typedef PrefilterParams Params;
#define BUFFERS(IN, OUT) IN(color) IN(albedo) OUT(result)
#include "lib/args.h"

typedef struct Sums {
    vf3 color, albedo;
} Sums;

INLINE vf3 modulation_at(const Args *args, vi pixels)
{
    const Raw albedo = raw_image(args->albedo, FORMAT_OF(ALBEDO_FORMAT), &args->grid);
    return add3(limited3(gather_sample(albedo, pixels).value, 0.0f, 1.0f), all3(ALBEDO_OFFSET));
}

/* Of the taps in one row that lie in the image. */
INLINE Sums sum_across(const Args *args, int x, int y)
{
    const Grid *grid = &args->grid;
    const Raw color = raw_image(args->color, FORMAT_OF(COLOR_FORMAT), grid);
    const int row = clamp(y, 0, grid->height - 1);
    Sums sums = {all3(0.0f), all3(0.0f)};
#pragma unroll
    for (int dx = -PREFILTER_REACH; dx <= PREFILTER_REACH; dx++) {
        const vi wanted = LANE_INDEX + (x + dx), column = clamp(wanted, 0, grid->width - 1);
        const vi pixels = row * grid->width + column;
        const vf3 light = limited_light(gather_sample(color, pixels).value, args->params.exposure);
        const vf weight =
            column == wanted ? (vf)(float)(row == y) / (3.0f + sum3(light)) : (vf)0.0f;
        sums.color = add_scaled3(sums.color, light, weight);
        sums.albedo = add_scaled3(sums.albedo, modulation_at(args, pixels), weight);
    }
    return sums;
}

INLINE void write_light(const Args *args, int x, int y, Sums sums)
{
    const vf3 own = modulation_at(args, own_index(&args->grid, x, y));
    const vf3 light = mul3(mul3(sums.color, own), EACH(reciprocal, sums.albedo));
    write_triple(args->result, args->params.result, args->grid.width, x, y,
                 scale3(light, 1.0f / args->params.exposure));
}

INLINE void process(const Args *args, int x, int y)
{
    enum { SIDE = 2 * PREFILTER_REACH + 1 };
    /* Of the latest row, of the latest two, and so on. */
    Sums latest[SIDE] = {{all3(0.0f), all3(0.0f)}};
#pragma unroll 1
    for (int row = y - 2 * PREFILTER_REACH; row < min(y + ROWS, args->grid.height); row++) {
        const Sums added = sum_across(args, x, row + PREFILTER_REACH);
#pragma unroll
        for (int i = SIDE - 1; i > 0; i--) {
            latest[i].color = add3(latest[i - 1].color, added.color);
            latest[i].albedo = add3(latest[i - 1].albedo, added.albedo);
        }
        latest[0] = added;
        if (row >= y)
            write_light(args, x, row, latest[SIDE - 1]);
    }
}

#include "schedules/point.h"
