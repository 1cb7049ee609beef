/* What denoising took from each small pixel, beside the large albedo there. That albedo was sampled
 * apart from the light, so only a real texture can show in both. */
#include "lib/light.h"
#include "methods/upsample/parents.h"

typedef RetextureParams Params;
#define BUFFERS(IN, OUT) IN(noisy) IN(denoised) IN(albedo) OUT(removed)
#include "lib/args.h"

INLINE vf mean_modulation(const Args *args, int x, int y, vi *bad)
{
    const Params *params = &args->params;
    const Raw albedo = raw_image(args->albedo, params->albedo, &params->large);
    const Children columns = children_of(&params->scaling, 0, x, albedo.width);
    const Children rows = children_of(&params->scaling, 1, y, albedo.height);
    vf sum = 0.0f;
    float area = 0.0f;
    for (int row = rows.first; row <= rows.last; row++) {
        for (int column = columns.first; column <= columns.last; column++) {
            const float share = share_of(&columns, column) * share_of(&rows, row);
            sum += share * sum3(read_modulation(albedo, column, row, 1.0f, bad));
            area += 3.0f * share;
        }
    }
    return sum * reciprocal((vf)area);
}

INLINE vf brightness_of(const Args *args, vf3 light)
{
    return between(sum3(scale3(light, 1.0f / 3.0f)) * args->params.exposure, 0.0f, BRIGHTEST) +
           DARKEST;
}

INLINE void process(const Args *args, int x, int y)
{
    const Grid *grid = &args->grid;
    vi bad = 0; /* the denoiser and compare.cl count them */
    const vf before = brightness_of(args, read_triple(RAW(args, noisy), x, y, &bad));
    const vf after = brightness_of(args, read_triple(RAW(args, denoised), x, y, &bad));
    const int at = y * grid->pitch + x;
    store(grid, args->removed, REMOVED_SHARE, at, lesser(before * reciprocal(after) - 1.0f, 1.0f));
    store(grid, args->removed, REMOVED_LEVEL, at, binary_log(after));
    store(grid, args->removed, REMOVED_SHADE, at, binary_log(mean_modulation(args, x, y, &bad)));
}

#include "schedules/point.h"
