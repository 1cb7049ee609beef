/* The planners of the five smoothers and of statmc, whose kernels include pass.h.
 * The smoothers' constants were chosen by sweeps on our own scenes. */
#include "methods/classic/builder.h"
#include "methods/classic/window.h"

#include <stdio.h>

/* Floats in each kernel's Tap; statmc's also holds its margins. */
enum { NEIGHBOURHOOD_TAP = 9, STATMC_TAP = 12 };

/* The passes of one filter. */
typedef struct Passes {
    Classic *classic;
    const char *file;
    int count, done;
    VariantParams params; /* that they share */
    double spread; /* the share of the noise that a smoother leaves to the distribution filter */
    TensorId total;
} Passes;

static double setting_or(const Classic *classic, Option option, double usual)
{
    /* These options are then the distribution filter's. */
    const bool is_taken =
        classic->is_smoother && (option == OPTION_RADIUS || option == OPTION_SIGMA_SPATIAL ||
                                 option == OPTION_SIGMA_X || option == OPTION_SIGMA_Y);
    const double value = lcl_classic_setting(classic, option);
    return is_taken || isnan(value) ? usual : value;
}

/* The radius or the iterations, within this filter's own limit. */
static lobecl_status extent_of(const Classic *classic, Option option, double usual, int largest,
                               int *extent)
{
    *extent = (int)setting_or(classic, option, usual);
    if (*extent <= largest)
        return LOBECL_OK;
    return FAIL(LOBECL_ERROR_ARGUMENT, "%s: at most %d for the %s filter, not %d",
                option == OPTION_RADIUS ? "radius" : "iterations", largest,
                lcl_filter_name(classic->filter), *extent);
}

static Passes begin_passes(Classic *classic, const char *file)
{
    const Builder *builder = classic->builder;
    const TensorId total = classic->is_smoother              ? lcl_graph_planes(builder->graph, 1)
                           : builder->signal == SIGNAL_COLOR ? builder->total
                                                             : NO_TENSOR;
    return (Passes){classic, file, .count = 1, .total = total};
}

/* A smoother's constant, times the fourth root of the frame's noise variance, is the Gaussian's
 * width in pixels, and the others' tolerance in standard deviations of the pixel's noise. */
static double scaled_by_noise(const Classic *classic, double constant)
{
    return setting_or(classic, OPTION_STRENGTH, 1) * constant *
           pow(classic->builder->analysis->noise_variance + 1e-12, 0.25);
}

static Passes begin_smoother(Classic *classic, const char *file, double constant, double spread)
{
    Passes passes = begin_passes(classic, file);
    const double fixed = lcl_classic_setting(classic, OPTION_SIGMA_COLOR);
    passes.params.tolerance_base =
        (float)log2(isnan(fixed) ? scaled_by_noise(classic, constant) : fixed);
    passes.params.tolerance_power = isnan(fixed) ? 0.5F : 0;
    passes.spread = spread;
    return passes;
}

static Step *add_pass(Passes *passes)
{
    Classic *classic = passes->classic;
    const Builder *builder = classic->builder;
    const bool is_last = ++passes->done == passes->count,
               compares = classic->filter != FILTER_GAUSSIAN;
    const PassTensors pass =
        lcl_next_pass(classic, compares, is_last ? classic->is_smoother : compares);
    char name[24];
    snprintf(name, sizeof name, "%s %d", classic->is_smoother ? "smoother" : "pass", passes->done);
    Step *step = lcl_builder_step(builder, name, passes->file);
    VariantParams *params = STEP_PARAMS(step, VariantParams);
    *params = passes->params;
    step->reach = params->reach ? params->reach : 1;
    params->has_total = passes->total != NO_TENSOR;
    params->is_first =
        passes->done == 1 && (classic->is_smoother || classic->part != PART_SPECULAR);
    params->writes_mean = pass.next_statistics != NO_TENSOR;
    if (is_last && classic->is_smoother)
        params->spread = (float)passes->spread;
    STEP_TENSORS(step, pass.light, pass.statistics, builder->guides, classic->noise,
                 classic->filter == FILTER_TV ? builder->light : NO_TENSOR,
                 WRITTEN(pass.next_light), WRITTEN(pass.next_statistics), WRITTEN(passes->total));
    lcl_step_charts(step, builder->charts);
    return step;
}

lobecl_status lcl_plan_gaussian(Classic *classic)
{
    const double constant = 2.4;
    Passes passes = begin_smoother(classic, "methods/classic/blur.cl", constant, 0.4);
    const double both =
        setting_or(classic, OPTION_SIGMA_SPATIAL, fmax(scaled_by_noise(classic, constant), 0.01));
    passes.count = 2;
    for (int is_vertical = 0; is_vertical < 2; is_vertical++) {
        const double sigma =
            setting_or(classic, is_vertical ? OPTION_SIGMA_Y : OPTION_SIGMA_X, both);
        passes.params.sigma_spatial = (float)sigma;
        passes.params.is_vertical = is_vertical;
        TRY(extent_of(classic, OPTION_RADIUS, fmin(ceil(3 * sigma), PLANE_GUARD), PLANE_GUARD,
                      &passes.params.reach));
        add_pass(&passes);
    }
    return LOBECL_OK;
}

static lobecl_status add_iterations(Passes passes, int usual)
{
    TRY(extent_of(passes.classic, OPTION_ITERATIONS, usual, MAX_ITERATIONS, &passes.count));
    while (passes.done < passes.count)
        add_pass(&passes);
    return LOBECL_OK;
}

lobecl_status lcl_plan_diffusion(Classic *classic)
{
    return add_iterations(begin_smoother(classic, "methods/classic/diffusion.cl", 1.7, 0.8), 12);
}

lobecl_status lcl_plan_variation(Classic *classic)
{
    return add_iterations(begin_smoother(classic, "methods/classic/variation.cl", 1.8, 1.4), 16);
}

lobecl_status lcl_plan_neighbourhood(Classic *classic)
{
    Passes passes = begin_smoother(classic, "methods/classic/neighbourhood.cl", 5, 3);
    int radius;
    TRY(extent_of(classic, OPTION_RADIUS, 3, WIDEST_DENSE_RADIUS, &radius));
    lcl_step_window(add_pass(&passes), radius, 1, NEIGHBOURHOOD_TAP);
    return LOBECL_OK;
}

lobecl_status lcl_plan_nlmeans(Classic *classic)
{
    Passes passes = begin_smoother(classic, "methods/classic/nlmeans.cl", 1.7, 1.5);
    TRY(extent_of(classic, OPTION_RADIUS, 4, WIDEST_DENSE_RADIUS, &passes.params.reach));
    const int patch = (int)setting_or(classic, OPTION_PATCH_RADIUS, 1);
    Step *step = add_pass(&passes);
    step->rows = 4; /* which share most of their patches */
    step->reach += patch;
    lcl_step_define(step, "PATCH", patch);
    return LOBECL_OK;
}

static TensorId add_estimates(const Classic *classic)
{
    const Builder *builder = classic->builder;
    const TensorId estimates = lcl_graph_planes(builder->graph, WELCH_PLANES);
    Step *step = lcl_builder_step(builder, "estimates", "methods/classic/estimates.cl");
    EstimateParams *params = STEP_PARAMS(step, EstimateParams);
    params->exposure = (float)builder->analysis->exposure;
    params->critical_value = (float)lcl_classic_setting(classic, OPTION_CRITICAL_VALUE);
    STEP_TENSORS(step, lcl_builder_input(builder, ROLE_MOMENT1, true, &params->mean),
                 lcl_builder_input(builder, ROLE_MOMENT2, true, &params->second),
                 lcl_builder_input(builder, ROLE_MOMENT3, true, &params->third),
                 lcl_builder_input(builder, ROLE_SAMPLE_COUNT, true, &params->count),
                 WRITTEN(estimates));
    return estimates;
}

/* The defaults are those of its authors' program. */
lobecl_status lcl_plan_statmc(Classic *classic)
{
    const bool has_moments = lcl_tests_moments(classic->builder->request);
    if (has_moments && classic->builder->signal == SIGNAL_COLOR)
        classic->statistics[0] = add_estimates(classic);
    Passes passes = begin_passes(classic, "methods/classic/statmc.cl");
    passes.params = (VariantParams){
        .sigma_spatial = (float)setting_or(classic, OPTION_SIGMA_SPATIAL, 10),
        .sigma_normal = (float)setting_or(classic, OPTION_SIGMA_NORMAL, 0.1),
        .sigma_albedo = (float)setting_or(classic, OPTION_SIGMA_ALBEDO, 0.02),
        .critical_value = (float)lcl_classic_setting(classic, OPTION_CRITICAL_VALUE)};
    int radius;
    TRY(extent_of(classic, OPTION_RADIUS, 20, WIDEST_DENSE_RADIUS, &radius));
    Step *step = add_pass(&passes);
    lcl_step_window(step, radius, 1, STATMC_TAP + (has_moments ? 3 : 1));
    lcl_step_define(step, "MOMENTS", has_moments);
    return LOBECL_OK;
}
