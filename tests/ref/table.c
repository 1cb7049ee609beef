#include "ref/temporal.h"
#include "ref/twin.h"

#include <string.h>

static const Twin TWINS[] = {
    {"methods/common/pack.cl", twin_pack, 1e-9, 1e-5},
    {"methods/common/outliers.cl", twin_outliers, 1e-9, 1e-5},
    {"methods/common/spread.cl", twin_spread, 1e-9, 1e-5},
    {"methods/classic/residual.cl", twin_residual, 1e-12, 2e-5},
    {"methods/classic/noise.cl", twin_noise, 1e-12, 2e-5},
    {"methods/classic/smooth.cl", twin_smooth, 1e-12, 1e-5},
    {"methods/classic/blur.cl", twin_blur, 1e-12, 1e-5},
    {"methods/classic/diffusion.cl", twin_diffusion, 1e-12, 1e-5},
    {"methods/classic/variation.cl", twin_variation, 1e-12, 1e-5},
    {"methods/classic/neighbourhood.cl", twin_neighbourhood, 1e-12, 1e-5},
    {"methods/classic/nlmeans.cl", twin_nlmeans, 1e-12, 1e-5},
    {"methods/classic/moments.cl", twin_moments, 1e-12, 1e-5},
    {"methods/classic/svgf.cl", twin_svgf, 1e-12, 1e-5},
    {"methods/classic/reproject.cl", twin_reproject, 1e-12, 1e-5},
    {"methods/classic/excess.cl", twin_excess, 1e-12, 1e-5},
    {"methods/classic/fade.cl", twin_fade, 1e-12, 1e-5},
    {"methods/classic/estimates.cl", twin_estimates, 1e-12, 1e-5},
    {"methods/classic/statmc.cl", twin_statmc, 1e-12, 1e-5},
    {"methods/common/charts.cl", twin_charts, 1e-12, 1e-5},
    {"methods/common/layer.cl", twin_light_layer, 1e-9, 1e-5},
    {"methods/flow/features.cl", twin_features, 1e-9, 1e-5},
    {"methods/flow/reduce.cl", twin_reduce, 1e-9, 1e-5},
    {"methods/flow/match.cl", twin_match, 1e-9, 1e-5},
    {"methods/flow/solve.cl", twin_solve, 1e-9, 1e-5},
    {"methods/flow/vectors.cl", twin_vectors, 1e-9, 1e-5},
    {"methods/temporal/track.cl", twin_track, 1e-9, 1e-4},
    {"methods/temporal/prefilter.cl", twin_prefilter, 1e-12, 1e-5},
    {"methods/temporal/correlate.cl", twin_correlate, 1e-9, 1e-6},
    {"methods/temporal/weigh.cl", twin_weigh, 1e-12, 1e-5},
    {"methods/temporal/merge.cl", twin_merge, 1e-12, 1e-5},
    {"methods/classic/unpack.cl", twin_unpack, 1e-30, 1e-5},
    {"net/meter/columns.cl", twin_meter_columns, 1e-30, 1e-5},
    {"net/meter/blocks.cl", twin_meter_blocks, 1e-12, 1e-5},
    {"net/meter/corners.cl", twin_meter_corners, 1e-12, 1e-5},
    {"net/embed.cl", twin_embed, 1e-9, 1e-6},
    {"net/convolve.cl", twin_convolve, 1e-9, 1e-6},
    {"net/descend.cl", twin_descend, 1e-9, 1e-6},
    {"net/ascend.cl", twin_ascend, 1e-9, 1e-6},
    {"net/winograd/convolve.cl", twin_convolve_tiles, 1e-9, 1e-6},
    /* These add up their terms in other ways, which lose more where the terms cancel. */
    {"net/matrix/convolve.cl", twin_convolve, 1e-4, 1e-6},
    {"net/matrix/descend.cl", twin_descend, 1e-4, 1e-6},
    {"net/matrix/ascend.cl", twin_ascend, 1e-4, 1e-6},
    {"net/observe.cl", twin_observe, 1e-9, 1e-6},
    {"net/pool.cl", twin_pool, 1e-12, 1e-5},
    {"net/blend.cl", twin_blend, 1e-30, 1e-5},
    {"methods/subframes/accumulate.cl", twin_accumulate, 1e-30, 1e-5},
    {"methods/subframes/resolve.cl", twin_resolve, 1e-30, 1e-6},
    {"methods/upsample/shrink.cl", twin_shrink, 1e-12, 1e-5},
    {"methods/upsample/subtract.cl", twin_subtract, 1e-12, 1e-6},
    {"methods/upsample/removed.cl", twin_removed, 1e-12, 1e-5},
    {"methods/upsample/regress.cl", twin_regress, 1e-12, 1e-5},
    {"methods/upsample/retexture.cl", twin_retexture, 1e-12, 2e-5},
    {"methods/upsample/describe.cl", twin_describe, 1e-12, 1e-5},
    {"methods/upsample/enlarge.cl", twin_enlarge, 1e-12, 1e-5},
    {"methods/upsample/shortfall.cl", twin_shortfall, 1e-12, 1e-5},
    {"methods/upsample/correct.cl", twin_correct, 1e-12, 1e-5},
    {"methods/upsample/compare.cl", twin_compare, 1e-9, 1e-4},
    {"methods/upsample/smoothness.cl", twin_smoothness, 1e-9, 1e-5},
    {"methods/upsample/interpolate.cl", twin_interpolate, 1e-12, 1e-5},
    {"methods/upsample/sample.cl", twin_sample, 1e-9, 1e-5},
    {"methods/upsample/refine.cl", twin_refine, 1e-12, 1e-4},
};

const Twin *twin_of(const char *file)
{
    for (size_t i = 0; i < COUNT_OF(TWINS); i++)
        if (strcmp(TWINS[i].file, file) == 0)
            return &TWINS[i];
    return NULL;
}
