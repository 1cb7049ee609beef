#include "engine/variants.h"

#include "engine/passes.h"

#include <stdio.h>

/* Floats in each kernel's Tap. */
enum { NEIGHBOURHOOD_TAP = 9, MOMENTS_TAP = 5, SVGF_TAP = 12, STATMC_TAP = 13 };

enum { NLMEANS_ROWS = 4, USUAL_PATCH_RADIUS = 1 };

typedef struct Variant Variant;

/* A run of passes of one filter. */
typedef struct Run {
    Chain *chain;
    FilterKind filter;
    const Variant *variant;
    bool serves_distribution;
    VariantParams params; /* that all its passes share */
    int count, done;
} Run;

struct Variant {
    const char *file;
    void (*add_passes)(Run *run);
    Option sized_by; /* the radius or the iterations, whose usual and largest values follow */
    int extent, largest;
    /* A smoother's constant is this times the fourth root of the frame's noise variance. That is
     * the Gaussian's width in pixels, and the others' tolerance in standard deviations of the
     * pixel's noise. */
    double scale;
    double spread; /* that a smoother leaves to the distribution filter */
};

static double setting_or(const Run *run, Option option, double usual)
{
    /* The distribution filter's window is its own. */
    const bool is_taken =
        run->serves_distribution && (option == OPTION_RADIUS || option == OPTION_SIGMA_SPATIAL ||
                                     option == OPTION_SIGMA_X || option == OPTION_SIGMA_Y);
    const double value = lcl_chain_setting(run->chain, option);
    return is_taken || isnan(value) ? usual : value;
}

static Step *add_pass(Run *run)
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
    Step *step = lcl_plan_step(chain->plan, chain->prefix, name, run->variant->file);
    VariantParams *params = STEP_PARAMS(step, variant);
    *params = run->params;
    step->reach = params->reach ? params->reach : 1;
    params->has_total = total != NO_BUFFER;
    params->is_first = run->done == 1 && (run->serves_distribution || chain->part != PART_SPECULAR);
    params->writes_mean = link.next_statistics != NO_BUFFER;
    if (is_last && run->serves_distribution)
        params->spread = (float)run->variant->spread;
    STEP_BUFFERS(step, link.light, link.statistics, chain->guides, chain->noise,
                 run->filter == FILTER_TV ? lcl_chain_light(chain, 0) : NO_BUFFER, link.next_light,
                 link.next_statistics, total);
    return step;
}

/* Sets a smoother's tolerance, and gives its scale. */
static double begin_smoother(Run *run)
{
    const double scale = setting_or(run, OPTION_STRENGTH, 1) * run->variant->scale *
                         pow(run->chain->analysis->noise_variance + 1e-12, 0.25);
    const double fixed = lcl_chain_setting(run->chain, OPTION_SIGMA_COLOR);
    run->params.tolerance_base = (float)log2(isnan(fixed) ? scale : fixed);
    run->params.tolerance_power = isnan(fixed) ? 0.5F : 0;
    return scale;
}

static int radius_of(const Run *run)
{
    return (int)setting_or(run, OPTION_RADIUS, run->variant->extent);
}

static int iterations_of(const Run *run)
{
    return (int)setting_or(run, OPTION_ITERATIONS, run->variant->extent);
}

static void add_gaussian(Run *run)
{
    const double usual_sigma = fmax(begin_smoother(run), 0.01);
    run->count = 2;
    for (int is_vertical = 0; is_vertical < 2; is_vertical++) {
        const double sigma = setting_or(run, is_vertical ? OPTION_SIGMA_Y : OPTION_SIGMA_X,
                                        setting_or(run, OPTION_SIGMA_SPATIAL, usual_sigma));
        run->params.sigma_spatial = (float)sigma;
        run->params.reach = (int)setting_or(run, OPTION_RADIUS, fmin(ceil(3 * sigma), PLANE_GUARD));
        run->params.is_vertical = is_vertical;
        add_pass(run);
    }
}

static void add_iterations(Run *run)
{
    begin_smoother(run);
    run->count = iterations_of(run);
    while (run->done < run->count)
        add_pass(run);
}

static void add_neighbourhood(Run *run)
{
    begin_smoother(run);
    lcl_step_window(add_pass(run), radius_of(run), 1, NEIGHBOURHOOD_TAP);
}

static void add_nlmeans(Run *run)
{
    begin_smoother(run);
    run->params.reach = radius_of(run);
    Step *step = add_pass(run);
    const int patch = (int)setting_or(run, OPTION_PATCH_RADIUS, USUAL_PATCH_RADIUS);
    step->rows = NLMEANS_ROWS;
    step->reach += patch;
    lcl_step_define(step, "PATCH", patch);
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

static void add_svgf(Run *run)
{
    run->params = svgf_params(run->chain);
    run->count = iterations_of(run);
    for (int pass = 0; pass < run->count; pass++)
        lcl_step_window(add_pass(run), 2, 1 << pass, SVGF_TAP);
}

/* The defaults are those of its authors' program. */
static void add_statmc(Run *run)
{
    run->params = (VariantParams){.sigma_spatial = (float)setting_or(run, OPTION_SIGMA_SPATIAL, 10),
                                  .sigma_normal = (float)setting_or(run, OPTION_SIGMA_NORMAL, 0.1),
                                  .sigma_albedo = (float)setting_or(run, OPTION_SIGMA_ALBEDO, 0.02),
                                  .critical_value =
                                      (float)lcl_chain_setting(run->chain, OPTION_CRITICAL_VALUE)};
    lcl_step_window(add_pass(run), radius_of(run), 1, STATMC_TAP);
}

/* The smoothers' constants were chosen by sweeps on our own scenes. */
// clang-format off
static const Variant VARIANTS[FILTER_COUNT] = {
    [FILTER_GAUSSIAN] = {"filters/blur.cl", add_gaussian, OPTION_RADIUS, 0, PLANE_GUARD, 2.4, 0.4},
    [FILTER_ANISOTROPIC] = {"filters/diffusion.cl", add_iterations, OPTION_ITERATIONS, 12, MAX_ITERATIONS, 1.7, 0.8},
    [FILTER_TV] = {"filters/variation.cl", add_iterations, OPTION_ITERATIONS, 16, MAX_ITERATIONS, 1.8, 1.4},
    [FILTER_NEIGHBOURHOOD] = {"filters/neighbourhood.cl", add_neighbourhood, OPTION_RADIUS, 3, WIDEST_DENSE_RADIUS, 5, 3},
    [FILTER_NLMEANS] = {"filters/nlmeans.cl", add_nlmeans, OPTION_RADIUS, 4, WIDEST_DENSE_RADIUS, 1.7, 1.5},
    [FILTER_SVGF] = {"filters/svgf.cl", add_svgf, OPTION_ITERATIONS, 5, 6, 0, 0},
    [FILTER_STATMC] = {"filters/statmc.cl", add_statmc, OPTION_RADIUS, 20, WIDEST_DENSE_RADIUS, 0, 0},
};
// clang-format on

static void add_run(Chain *chain, FilterKind filter, bool serves_distribution)
{
    Run run = {chain, filter, &VARIANTS[filter], serves_distribution, .count = 1};
    run.variant->add_passes(&run);
}

void lcl_add_smoother(Chain *chain)
{
    add_run(chain, lcl_smoother_of(&chain->request->settings), true);
    chain->light = 0;
}

lobecl_status lcl_add_variant(Chain *chain)
{
    const FilterKind filter = chain->request->settings.filter;
    const Variant *variant = &VARIANTS[filter];
    const double extent = lcl_chain_setting(chain, variant->sized_by);
    if (extent > variant->largest)
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s: at most %d for the %s filter, not %g",
                    variant->sized_by == OPTION_RADIUS ? "radius" : "iterations", variant->largest,
                    lcl_filter_name(filter), extent);
    add_run(chain, filter, false);
    return LOBECL_OK;
}
