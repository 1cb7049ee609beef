#include "engine/weighing.h"

#include "engine/passes.h"
#include "engine/stages.h"

#include <stdio.h>

/* However noisy the frame, defaults keep to these, so that clear edges hold. */
#define WIDEST_SIGMA_DEPTH 0.25
#define WIDEST_SIGMA_NORMAL 1.0

Adaptive lcl_adaptive(const Chain *chain, double fixed, const Trend *trend, int pass,
                      double ceiling)
{
    if (!isnan(fixed))
        return (Adaptive){.base = log2f((float)fmax(fixed, 1e-30)), .ceiling = log2f(NO_CEILING)};
    const bool no_normal =
        !lcl_has(chain->request, ROLE_NORMAL) || chain->analysis->normal_encoding == NORMALS_EMPTY;
    const double base = trend->base + trend->pass * pass +
                        trend->frame_noise * log2(chain->analysis->noise_variance + 1e-6) +
                        trend->no_normal * no_normal +
                        trend->no_albedo * !lcl_has(chain->request, chain->albedo);
    return (Adaptive){(float)base,         trend->color_noise,  trend->normal_grain,
                      trend->albedo_grain, trend->lobe_breadth, (float)log2(ceiling)};
}

static Adaptive sigma_along(const Chain *chain, Option axis, int pass)
{
    const Option option = isnan(lcl_chain_setting(chain, axis)) ? OPTION_SIGMA_SPATIAL : axis;
    return lcl_adaptive(chain, lcl_chain_setting(chain, option), &chain->fitted->sigma_spatial,
                        pass, NO_CEILING);
}

/* Trends are fitted to noise as the image shows it, which is never far below the frame's. A
 * variance pass can go down to 0, and tau must fall with its root for the filter to fade out. */
static void fall_with_variance(const Chain *chain, Adaptive *tau)
{
    const float typical = (float)log2(chain->analysis->noise_variance + 1e-6);
    tau->ceiling = tau->base + tau->color_power * typical;
    tau->color_power = 0.5F;
    tau->base = tau->ceiling - tau->color_power * typical;
}

static SmoothParams smooth_params(const Chain *chain, int weight, int pass)
{
    const Fitted *fitted = chain->fitted;
    const double tau = weight == WEIGHT_SG || weight == WEIGHT_ASG
                           ? 1 / sqrt(lcl_chain_setting(chain, OPTION_KAPPA))
                           : lcl_chain_setting(chain, OPTION_TAU);
    SmoothParams params = {
        .sigma_x = sigma_along(chain, OPTION_SIGMA_X, pass),
        .sigma_y = sigma_along(chain, OPTION_SIGMA_Y, pass),
        .sigma_depth = lcl_adaptive(chain, lcl_chain_setting(chain, OPTION_SIGMA_DEPTH),
                                    &fitted->sigma_depth, pass, WIDEST_SIGMA_DEPTH),
        .sigma_normal = lcl_adaptive(chain, lcl_chain_setting(chain, OPTION_SIGMA_NORMAL),
                                     &fitted->sigma_normal, pass, WIDEST_SIGMA_NORMAL),
        .sigma_albedo = lcl_adaptive(chain, lcl_chain_setting(chain, OPTION_SIGMA_ALBEDO),
                                     &fitted->sigma_albedo, pass, NO_CEILING),
        .beta = lcl_adaptive(chain, lcl_chain_setting(chain, OPTION_BETA), &fitted->beta, pass,
                             NO_CEILING),
        .tau = lcl_adaptive(chain, tau, &fitted->tau, pass, NO_CEILING),
        .is_first = pass == 0 && chain->part != PART_SPECULAR};
    if (weight == WEIGHT_DISTRIBUTION && isnan(tau) && lcl_has(chain->request, ROLE_VARIANCE))
        fall_with_variance(chain, &params.tau);
    if (weight == WEIGHT_CUSTOM)
        params.custom = chain->request->settings.weight_file->values;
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

lobecl_status lcl_add_weighing(Chain *chain, int weight)
{
    const Settings *settings = &chain->request->settings;
    const int uses = lcl_weight_uses(settings, weight);
    const bool has_statistics = uses & USES_STATISTICS;
    /* Those that a smoother formed hold for all passes. */
    const bool renews_statistics = has_statistics && chain->smoother_total == NO_BUFFER;
    const BufferId total = chain->cargo != CARGO_COLOR ? NO_BUFFER : chain->total;
    Passes passes;
    TRY(lcl_passes_choose(settings, &passes));
    float covered = 0;
    for (int pass = 0; pass < passes.count; pass++) {
        const int spacing = passes.at[pass].spacing;
        const Link link =
            lcl_chain_advance(chain, has_statistics, renews_statistics && pass + 1 < passes.count);
        char name[16];
        snprintf(name, sizeof name, "pass %d", pass + 1);
        Step *step = lcl_plan_step(chain->plan, chain->prefix, name, "filters/smooth.cl");
        SmoothParams *params = STEP_PARAMS(step, smooth);
        *params = smooth_params(chain, weight, pass);
        params->covered = covered;
        params->is_last = link.next_statistics == NO_BUFFER;
        covered += (float)(spacing * spacing);
        lcl_step_window(step, passes.at[pass].reach, spacing, tap_floats(weight, uses));
        lcl_step_weight(step, settings, weight);
        lcl_step_define(step, "DENSE", lcl_choice(settings, OPTION_WINDOW) == WINDOW_DENSE);
        lcl_step_define(step, "TOTAL", total != NO_BUFFER);
        STEP_BUFFERS(step, link.light, link.statistics, chain->guides, chain->lobes, chain->noise,
                     link.next_light, link.next_statistics, total);
    }
    return LOBECL_OK;
}
