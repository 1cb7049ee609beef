/* The planner of the geometry, distribution, lobe and custom filters: joint bilateral filters that
 * differ only in their weight. */
#include "methods/classic/builder.h"
#include "methods/classic/window.h"

#include <stdio.h>

/* However noisy the frame, defaults keep to these, so that clear edges hold. */
#define WIDEST_SIGMA_DEPTH 0.25
#define WIDEST_SIGMA_NORMAL 1.0

Adaptive lcl_adaptive(const Classic *classic, double fixed, const Trend *trend, int pass,
                      double ceiling)
{
    if (!isnan(fixed))
        return (Adaptive){.base = log2f((float)fmax(fixed, 1e-30)), .ceiling = log2f(NO_CEILING)};
    const bool no_normal = !lcl_has(classic->builder->request, ROLE_NORMAL) ||
                           classic->builder->analysis->normal_encoding == NORMALS_EMPTY;
    const double base =
        trend->base + trend->pass * pass +
        trend->frame_noise * log2(classic->builder->analysis->noise_variance + 1e-6) +
        trend->no_normal * no_normal +
        trend->no_albedo * !lcl_has(classic->builder->request, classic->albedo);
    return (Adaptive){(float)base,         trend->color_noise,  trend->normal_grain,
                      trend->albedo_grain, trend->lobe_breadth, trend->refraction,
                      (float)log2(ceiling)};
}

static Adaptive sigma_along(const Classic *classic, Option axis, int pass)
{
    const Option option = isnan(lcl_classic_setting(classic, axis)) ? OPTION_SIGMA_SPATIAL : axis;
    return lcl_adaptive(classic, lcl_classic_setting(classic, option),
                        &classic->fitted->sigma_spatial, pass, NO_CEILING);
}

/* Trends are fitted to noise as the image shows it, which is never far below the frame's. A
 * variance pass can go down to 0, and tau must fall with its root for the filter to fade out. */
static void fall_with_variance(const Classic *classic, Adaptive *tau)
{
    const float typical = (float)log2(classic->builder->analysis->noise_variance + 1e-6);
    tau->ceiling = tau->base + tau->color_power * typical;
    tau->color_power = 0.5F;
    tau->base = tau->ceiling - tau->color_power * typical;
}

static SmoothParams smooth_params(const Classic *classic, int weight, int pass)
{
    const Fitted *fitted = classic->fitted;
    const double tau = weight == WEIGHT_SG || weight == WEIGHT_ASG
                           ? 1 / sqrt(lcl_classic_setting(classic, OPTION_KAPPA))
                           : lcl_classic_setting(classic, OPTION_TAU);
    SmoothParams params = {
        .sigma_x = sigma_along(classic, OPTION_SIGMA_X, pass),
        .sigma_y = sigma_along(classic, OPTION_SIGMA_Y, pass),
        .sigma_depth = lcl_adaptive(classic, lcl_classic_setting(classic, OPTION_SIGMA_DEPTH),
                                    &fitted->sigma_depth, pass, WIDEST_SIGMA_DEPTH),
        .sigma_normal = lcl_adaptive(classic, lcl_classic_setting(classic, OPTION_SIGMA_NORMAL),
                                     &fitted->sigma_normal, pass, WIDEST_SIGMA_NORMAL),
        .sigma_albedo = lcl_adaptive(classic, lcl_classic_setting(classic, OPTION_SIGMA_ALBEDO),
                                     &fitted->sigma_albedo, pass, NO_CEILING),
        .beta = lcl_adaptive(classic, lcl_classic_setting(classic, OPTION_BETA), &fitted->beta,
                             pass, NO_CEILING),
        .tau = lcl_adaptive(classic, tau, &fitted->tau, pass, NO_CEILING),
        .is_first = pass == 0 && classic->part != PART_SPECULAR};
    if (weight == WEIGHT_DISTRIBUTION && isnan(tau) &&
        lcl_has(classic->builder->request, ROLE_VARIANCE))
        fall_with_variance(classic, &params.tau);
    if (weight == WEIGHT_CUSTOM)
        params.custom = classic->builder->request->settings.weight_file->values;
    return params;
}

static int tap_floats(int weight, int uses)
{
    if (weight == WEIGHT_ASG)
        return SURFACE_TAP + ASG_PLANES;
    return SURFACE_TAP + (uses & USES_STATISTICS ? STATISTIC_PLANES : 0) +
           (uses & USES_LOBE ? SG_PLANES : 0) +
           (uses & USES_ROUGHNESS || weight == WEIGHT_DISTRIBUTION);
}

static Cost cost_of(const Step *step, int weight, bool is_dense, bool writes_statistics)
{
    const int side = 2 * step->reach + 1;
    const double taps = is_dense ? side * side - 1 : step->reach == 1 ? 8 : 12;
    const int overlaps = weight == WEIGHT_GEOMETRY ? 0 : weight == WEIGHT_SG ? 1 : 2;
    return (Cost){taps * (20 + FUNCTION_COST + overlaps * (14 + 2 * FUNCTION_COST)) +
                      10 * FUNCTION_COST + 50,
                  step->tap_floats - (weight == WEIGHT_DISTRIBUTION) + 5 + LIGHT_PLANES +
                      writes_statistics * STATISTIC_PLANES};
}

lobecl_status lcl_plan_bilateral(Classic *classic)
{
    const Builder *builder = classic->builder;
    const Settings *settings = &builder->request->settings;
    const int weight = lcl_classic_weight(classic), uses = lcl_weight_uses(settings, weight);
    const bool has_statistics = uses & USES_STATISTICS;
    const bool is_dense = lcl_choice(settings, OPTION_WINDOW) == WINDOW_DENSE;
    /* Statistics that a smoother formed hold for all passes. */
    const bool renews_statistics =
        has_statistics && lcl_choice(settings, OPTION_SMOOTHER) == SMOOTHER_NONE;
    const TensorId total = builder->signal == SIGNAL_COLOR ? builder->total : NO_TENSOR;
    WindowPasses passes;
    TRY(lcl_window_passes(settings, &passes));
    float covered = 0;
    for (int i = 0; i < passes.count; i++) {
        const int spacing = passes.at[i].spacing;
        const PassTensors pass =
            lcl_next_pass(classic, has_statistics, renews_statistics && i + 1 < passes.count);
        char name[16];
        snprintf(name, sizeof name, "pass %d", i + 1);
        Step *step = lcl_builder_step(builder, name, "methods/classic/smooth.cl");
        SmoothParams *params = STEP_PARAMS(step, SmoothParams);
        *params = smooth_params(classic, weight, i);
        params->covered = covered;
        params->is_last = pass.next_statistics == NO_TENSOR;
        covered += (float)(spacing * spacing);
        lcl_step_window(step, passes.at[i].reach, spacing, tap_floats(weight, uses));
        step->cost = cost_of(step, weight, is_dense, !params->is_last);
        lcl_step_weight(step, settings, weight);
        lcl_step_define(step, "DENSE", is_dense);
        lcl_step_define(step, "TOTAL", total != NO_TENSOR);
        STEP_TENSORS(step, pass.light, pass.statistics, builder->guides, classic->lobes,
                     classic->noise, WRITTEN(pass.next_light), WRITTEN(pass.next_statistics),
                     WRITTEN(total));
        lcl_step_charts(step, builder->charts);
    }
    return LOBECL_OK;
}
