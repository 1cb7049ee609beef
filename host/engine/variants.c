#include "engine/variants.h"

#include "engine/passes.h"

#include <stdio.h>

/* Floats in each kernel's Tap. */
enum { NEIGHBOURHOOD_TAP = 9, MOMENTS_TAP = 5, SVGF_TAP = 12, STATMC_TAP = 13 };

enum { SVGF_PASSES = 5, MOST_SVGF_PASSES = 6, NLMEANS_ROWS = 4, USUAL_PATCH_RADIUS = 1 };

/* A smoother's constant is `scale` times the fourth root of the frame's noise variance. That is the
 * Gaussian's width in pixels, and the others' tolerance in standard deviations of the pixel's
 * noise. `extent` is a radius or a count of iterations. Chosen by sweeps on our own scenes. */
typedef struct Defaults {
    double scale;
    int extent;
    double spread; /* for the distribution filter */
} Defaults;

static const Defaults DEFAULTS[] = {
    [FILTER_GAUSSIAN] = {2.4, 0, 0.4}, [FILTER_ANISOTROPIC] = {1.7, 12, 0.8},
    [FILTER_TV] = {1.8, 16, 1.4},      [FILTER_NEIGHBOURHOOD] = {5, 3, 3},
    [FILTER_NLMEANS] = {1.7, 4, 1.5},
};

/* A run of passes of one filter. */
typedef struct Run {
    Chain *chain;
    FilterKind filter;
    bool serves_distribution;
    VariantParams params; /* that all its passes share */
    int count, done;
} Run;

static double setting_or(const Run *run, Option option, double usual)
{
    /* The distribution filter's window is its own. */
    const bool is_taken =
        run->serves_distribution && (option == OPTION_RADIUS || option == OPTION_SIGMA_SPATIAL ||
                                     option == OPTION_SIGMA_X || option == OPTION_SIGMA_Y);
    const double value = lcl_chain_setting(run->chain, option);
    return is_taken || isnan(value) ? usual : value;
}

static Step *add_pass(Run *run, const char *file)
{
    Chain *chain = run->chain;
    const bool is_last = ++run->done == run->count, compares = run->filter != FILTER_GAUSSIAN;
    const Link link =
        lcl_chain_advance(chain, compares, is_last ? run->serves_distribution : compares);
    const BufferId total = run->serves_distribution      ? chain->smoother_total
                           : chain->cargo != CARGO_COLOR ? NO_BUFFER
                                                         : chain->total;
    char name[24];
    snprintf(name, sizeof name, "%s %d", run->serves_distribution ? "smoother" : "pass", run->done);
    Step *step = lcl_plan_step(chain->plan, chain->prefix, name, file);
    VariantParams *params = STEP_PARAMS(step, variant);
    *params = run->params;
    step->reach = params->reach ? params->reach : 1;
    params->has_total = total != NO_BUFFER;
    params->is_first = run->done == 1 && (run->serves_distribution || chain->part != PART_SPECULAR);
    params->writes_mean = link.next_statistics != NO_BUFFER;
    if (is_last && run->serves_distribution)
        params->spread = (float)DEFAULTS[run->filter].spread;
    STEP_BUFFERS(step, link.light, link.statistics, chain->guides, chain->noise,
                 run->filter == FILTER_TV ? lcl_chain_light(chain, 0) : NO_BUFFER, link.next_light,
                 link.next_statistics, total);
    return step;
}

static void add_gaussian(Run *run, double usual_sigma)
{
    run->count = 2;
    for (int is_vertical = 0; is_vertical < 2; is_vertical++) {
        const double sigma = setting_or(run, is_vertical ? OPTION_SIGMA_Y : OPTION_SIGMA_X,
                                        setting_or(run, OPTION_SIGMA_SPATIAL, usual_sigma));
        run->params.sigma_spatial = (float)sigma;
        run->params.reach = (int)setting_or(run, OPTION_RADIUS, fmin(ceil(3 * sigma), PLANE_GUARD));
        run->params.is_vertical = is_vertical;
        add_pass(run, "filters/blur.cl");
    }
}

static void add_smoother(Run *run)
{
    const Defaults *usual = &DEFAULTS[run->filter];
    const double scale = setting_or(run, OPTION_STRENGTH, 1) * usual->scale *
                         pow(run->chain->analysis->noise_variance + 1e-12, 0.25);
    const double fixed = lcl_chain_setting(run->chain, OPTION_SIGMA_COLOR);
    run->params.tolerance_base = (float)log2(isnan(fixed) ? scale : fixed);
    run->params.tolerance_power = isnan(fixed) ? 0.5F : 0;
    const int radius = (int)setting_or(run, OPTION_RADIUS, usual->extent);
    run->count = 1;
    if (run->filter == FILTER_GAUSSIAN) {
        add_gaussian(run, fmax(scale, 0.01));
    } else if (run->filter == FILTER_NEIGHBOURHOOD) {
        lcl_step_window(add_pass(run, "filters/neighbourhood.cl"), radius, 1, NEIGHBOURHOOD_TAP);
    } else if (run->filter == FILTER_NLMEANS) {
        run->params.reach = radius;
        Step *step = add_pass(run, "filters/nlmeans.cl");
        const int patch = (int)setting_or(run, OPTION_PATCH_RADIUS, USUAL_PATCH_RADIUS);
        step->rows = NLMEANS_ROWS;
        step->reach += patch;
        lcl_step_define(step, "PATCH", patch);
    } else {
        run->count = (int)setting_or(run, OPTION_ITERATIONS, usual->extent);
        while (run->done < run->count)
            add_pass(run,
                     run->filter == FILTER_TV ? "filters/variation.cl" : "filters/diffusion.cl");
    }
}

void lcl_add_smoother(Chain *chain)
{
    Run run = {chain, lcl_smoother_of(&chain->request->settings), .serves_distribution = true};
    add_smoother(&run);
    chain->light = 0;
}

static VariantParams svgf_params(const Chain *chain)
{
    return (VariantParams){.phi_color = (float)lcl_chain_setting(chain, OPTION_PHI_COLOR),
                           .phi_normal = (float)lcl_chain_setting(chain, OPTION_PHI_NORMAL),
                           .phi_depth = (float)lcl_chain_setting(chain, OPTION_PHI_DEPTH),
                           .has_variance = lcl_has(chain->request, ROLE_VARIANCE)};
}

void lcl_add_moments(Chain *chain)
{
    Step *step = lcl_plan_step(chain->plan, chain->prefix, "moments", "filters/moments.cl");
    *STEP_PARAMS(step, variant) = svgf_params(chain);
    lcl_step_window(step, 3, 1, MOMENTS_TAP);
    STEP_BUFFERS(step, lcl_chain_light(chain, 0), NO_BUFFER, chain->guides, chain->noise, NO_BUFFER,
                 NO_BUFFER, lcl_chain_statistics(chain, 0), NO_BUFFER);
}

static lobecl_status add_svgf(Run *run)
{
    run->params = svgf_params(run->chain);
    run->count = (int)setting_or(run, OPTION_ITERATIONS, SVGF_PASSES);
    if (run->count > MOST_SVGF_PASSES)
        return FAIL(LOBECL_ERROR_ARGUMENT, "iterations: at most %d for the svgf filter, not %d",
                    MOST_SVGF_PASSES, run->count);
    for (int pass = 0; pass < run->count; pass++)
        lcl_step_window(add_pass(run, "filters/svgf.cl"), 2, 1 << pass, SVGF_TAP);
    return LOBECL_OK;
}

/* The defaults are those of its authors' program. */
static void add_statmc(Run *run)
{
    run->params = (VariantParams){.sigma_spatial = (float)setting_or(run, OPTION_SIGMA_SPATIAL, 10),
                                  .sigma_normal = (float)setting_or(run, OPTION_SIGMA_NORMAL, 0.1),
                                  .sigma_albedo = (float)setting_or(run, OPTION_SIGMA_ALBEDO, 0.02),
                                  .critical_value =
                                      (float)lcl_chain_setting(run->chain, OPTION_CRITICAL_VALUE)};
    run->count = 1;
    lcl_step_window(add_pass(run, "filters/statmc.cl"), (int)setting_or(run, OPTION_RADIUS, 20), 1,
                    STATMC_TAP);
}

lobecl_status lcl_add_variant(Chain *chain)
{
    Run run = {.chain = chain, .filter = chain->request->settings.filter};
    const int widest = run.filter == FILTER_GAUSSIAN ? PLANE_GUARD : WIDEST_DENSE_RADIUS;
    if (lcl_chain_setting(chain, OPTION_RADIUS) > widest)
        return FAIL(LOBECL_ERROR_ARGUMENT, "radius: at most %d for the %s filter, not %g", widest,
                    lcl_filter_name(run.filter), lcl_chain_setting(chain, OPTION_RADIUS));
    if (run.filter == FILTER_SVGF)
        return add_svgf(&run);
    if (run.filter == FILTER_STATMC)
        add_statmc(&run);
    else
        add_smoother(&run);
    return LOBECL_OK;
}
