#include "ref/temporal.h"
#include "ref/twin.h"

#include <string.h>

static const Twin TWINS[] = {
    {"stages/pack.cl", twin_pack, 1e-9, 1e-5},
    {"stages/outliers.cl", twin_outliers, 1e-9, 1e-5},
    {"stages/spread.cl", twin_spread, 1e-9, 1e-5},
    {"stages/residual.cl", twin_residual, 1e-12, 2e-5},
    {"stages/noise.cl", twin_noise, 1e-12, 2e-5},
    {"filters/smooth.cl", twin_smooth, 1e-12, 1e-5},
    {"filters/blur.cl", twin_blur, 1e-12, 1e-5},
    {"filters/diffusion.cl", twin_diffusion, 1e-12, 1e-5},
    {"filters/variation.cl", twin_variation, 1e-12, 1e-5},
    {"filters/neighbourhood.cl", twin_neighbourhood, 1e-12, 1e-5},
    {"filters/nlmeans.cl", twin_nlmeans, 1e-12, 1e-5},
    {"filters/moments.cl", twin_moments, 1e-12, 1e-5},
    {"filters/svgf.cl", twin_svgf, 1e-12, 1e-5},
    {"filters/statmc.cl", twin_statmc, 1e-12, 1e-5},
    {"stages/layer.cl", twin_light_layer, 1e-9, 1e-5},
    {"temporal/track.cl", twin_track, 1e-9, 1e-4},
    {"temporal/trust.cl", twin_trust, 1e-9, 1e-4},
    {"temporal/tally.cl", twin_tally, 1e-9, 1e-4},
    {"temporal/widen.cl", twin_widen, 1e-9, 1e-4},
    {"temporal/veto.cl", twin_veto, 1e-9, 1e-5},
    {"temporal/merge.cl", twin_merge, 1e-12, 1e-5},
    {"stages/unpack.cl", twin_unpack, 1e-30, 1e-5},
    {"meter/columns.cl", twin_meter_columns, 1e-30, 1e-5},
    {"meter/blocks.cl", twin_meter_blocks, 1e-12, 1e-5},
    {"meter/corners.cl", twin_meter_corners, 1e-12, 1e-5},
    {"predict/embed.cl", twin_embed, 1e-9, 1e-6},
    {"predict/convolve.cl", twin_convolve, 1e-9, 1e-6},
    {"predict/descend.cl", twin_descend, 1e-9, 1e-6},
    {"predict/ascend.cl", twin_ascend, 1e-9, 1e-6},
    {"predict/observe.cl", twin_observe, 1e-9, 1e-6},
    {"predict/pool.cl", twin_pool, 1e-12, 1e-5},
    {"predict/blend.cl", twin_blend, 1e-30, 1e-5},
    {"subframes/accumulate.cl", twin_accumulate, 1e-30, 1e-5},
    {"subframes/resolve.cl", twin_resolve, 1e-30, 1e-6},
    {"upsample/shrink.cl", twin_shrink, 1e-12, 1e-5},
    {"upsample/describe.cl", twin_describe, 1e-12, 1e-5},
    {"upsample/enlarge.cl", twin_enlarge, 1e-12, 1e-5},
    {"upsample/shortfall.cl", twin_shortfall, 1e-12, 1e-5},
    {"upsample/correct.cl", twin_correct, 1e-12, 1e-5},
};

const Twin *twin_of(const char *file)
{
    for (size_t i = 0; i < COUNT_OF(TWINS); i++)
        if (strcmp(TWINS[i].file, file) == 0)
            return &TWINS[i];
    return NULL;
}
