/* The smoothers and baselines are made for very noisy frames, and blur a nearly clean one more than
 * they denoise it. This last step makes them converge. */
#include "methods/classic/builder.h"

#include <methods/classic/svgf_params.h>

void lcl_add_fade(Classic *classic, TensorId original, FadeLimit limit)
{
    const Builder *builder = classic->builder;
    if (lcl_choice(&builder->request->settings, OPTION_FADE) == FADE_OFF)
        return;
    const double rounding = 3e-5; /* of a half, which is all the noise of a clean frame */
    const ExcessParams params = {
        .variance_scale = 3,
        .deviation_scale =
            (float)(limit.scale * pow(builder->analysis->noise_variance, limit.frame_power) +
                    rounding),
        .grain_power = limit.grain_power};
    const TensorId filtered = classic->light;
    if (builder->signal == SIGNAL_COLOR) {
        classic->excess = lcl_graph_planes(builder->graph, 1);
        Step *step = lcl_builder_step(builder, "excess", "methods/classic/excess.cl");
        *STEP_PARAMS(step, ExcessParams) = params;
        lcl_step_window(step, 1, 1, 1);
        STEP_TENSORS(step, filtered, original, classic->noise, WRITTEN(classic->excess));
        lcl_step_charts(step, builder->charts);
    }
    classic->light = lcl_graph_planes(builder->graph, LIGHT_PLANES);
    Step *step = lcl_builder_step(builder, "fade", "methods/classic/fade.cl");
    *STEP_PARAMS(step, ExcessParams) = params;
    STEP_TENSORS(step, filtered, original, classic->excess, WRITTEN(classic->light));
}
