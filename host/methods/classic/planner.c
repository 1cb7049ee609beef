/* Each part of the light goes through: pack, fireflies if asked, residual, noise, the filter's own
 * passes, and unpack. */
#include "methods/classic/planner.h"

#include "methods/classic/builder.h"
#include "methods/common/earlier.h"

static lobecl_status (*const PLANNERS[FILTER_COUNT])(Classic *classic) = {
#define NEURAL(...)
#define CLASSIC(id, name, traits, options, summary, planner) [FILTER_##id] = (planner),
#include "spec/filters.def"
};

static TensorId statistics_at(Classic *classic, int stage)
{
    if (!classic->statistics[stage])
        classic->statistics[stage] = lcl_graph_planes(classic->builder->graph, STATISTIC_PLANES);
    return classic->statistics[stage];
}

PassTensors lcl_next_pass(Classic *classic, bool reads_statistics, bool writes_statistics)
{
    PassTensors pass = {.light = classic->light};
    pass.next_light = classic->light = lcl_graph_planes(classic->builder->graph, LIGHT_PLANES);
    if (reads_statistics)
        pass.statistics = statistics_at(classic, classic->stage);
    classic->stage += writes_statistics;
    if (writes_statistics && classic->builder->signal == SIGNAL_COLOR)
        pass.next_statistics = statistics_at(classic, classic->stage);
    return pass;
}

int lcl_classic_weight(const Classic *classic)
{
    return classic->filter == FILTER_GEOMETRY ? WEIGHT_GEOMETRY
                                              : lcl_weight_of(&classic->builder->request->settings);
}

static void add_pack(Classic *classic, TensorId deviation)
{
    Builder *builder = classic->builder;
    const int weight = lcl_classic_weight(classic);
    const double roughness = lcl_classic_setting(classic, OPTION_FIXED_ROUGHNESS);
    builder->light = lcl_graph_planes(builder->graph, LIGHT_PLANES);
    builder->guides = lcl_graph_planes(builder->graph, GUIDE_PLANES);
    classic->lobes =
        lcl_graph_planes(builder->graph, lcl_lobe_planes(&builder->request->settings, weight));
    Step *step = lcl_add_pack(builder, weight, classic->part);
    PackParams *params = STEP_PARAMS(step, PackParams);
    params->has_unit_normals = classic->filter == FILTER_SVGF;
    params->spread_gain = classic->filter == FILTER_LOBE ? exp2f(classic->fitted->spread_gain) : 0;
    params->fixed_roughness = isnan(roughness) ? 0 : (float)roughness;
    STEP_TENSORS(
        step, lcl_builder_input(builder, ROLE_COLOR, true, &params->color),
        lcl_builder_input(builder, ROLE_DIFFUSE, classic->part != PART_WHOLE, &params->diffuse),
        lcl_builder_input(builder, ROLE_EMISSION, lcl_may_split(builder->request),
                          &params->emission),
        lcl_builder_input(builder, classic->albedo, true, &params->albedo),
        lcl_builder_input(builder, ROLE_NORMAL, true, &params->normal),
        lcl_builder_input(builder, ROLE_DEPTH, true, &params->depth),
        lcl_builder_input(builder, ROLE_POSITION, builder->analysis->has_depth_plane,
                          &params->position),
        lcl_builder_input(builder, ROLE_ROUGHNESS, classic->lobes && isnan(roughness),
                          &params->roughness),
        lcl_builder_input(builder, ROLE_VARIANCE, true, &params->variance),
        lcl_builder_input(builder, ROLE_TRANSMISSION_ALBEDO, classic->filter == FILTER_LOBE,
                          &params->transmission_albedo),
        WRITTEN(builder->light), WRITTEN(builder->guides), WRITTEN(classic->lobes),
        WRITTEN(deviation), WRITTEN(builder->counters));
}

static TensorId add_residual(const Classic *classic, TensorId deviation)
{
    const Builder *builder = classic->builder;
    const TensorId residuals = lcl_graph_planes(builder->graph, RESIDUAL_PLANES);
    Step *step = lcl_builder_step(builder, "residual", "methods/classic/residual.cl");
    step->cost =
        (Cost){8 * (22 + FUNCTION_COST) + 8 * FUNCTION_COST + 60, SURFACE_TAP + 2 + RESIDUAL_GIVEN};
    *STEP_PARAMS(step, ResidualParams) =
        (ResidualParams){exp2f(classic->fitted->residual_sigma_normal),
                         exp2f(classic->fitted->residual_sigma_depth), deviation != NO_TENSOR};
    lcl_step_window(step, 1, 1, SURFACE_TAP);
    STEP_TENSORS(step, builder->light, builder->guides, deviation, WRITTEN(residuals));
    lcl_step_charts(step, builder->charts);
    return residuals;
}

/* The t of the ratio form; NaN where each pixel finds its own. */
static double texture_share(const Classic *classic)
{
    const Request *request = classic->builder->request;
    /* Without albedo the ratio form holds only alpha, which colour must follow wholly. */
    if (!lcl_has(request, classic->albedo))
        return 1;
    const double given = lcl_classic_setting(classic, OPTION_TEXTURE);
    return isnan(given) && lcl_tests_moments(request) ? 0 : given;
}

static void add_noise(Classic *classic, TensorId residuals)
{
    const Builder *builder = classic->builder;
    const Request *request = builder->request;
    const Fitted *fitted = classic->fitted;
    const bool has_statistics =
        lcl_weight_uses(&request->settings, lcl_classic_weight(classic)) & USES_STATISTICS &&
        lcl_filter_has(classic->filter, TRAIT_COMPARES) && !lcl_tests_moments(request);
    const TensorId statistics = has_statistics ? statistics_at(classic, 0) : NO_TENSOR;
    classic->noise = lcl_graph_planes(builder->graph, NOISE_PLANES);
    const double texture = texture_share(classic);
    /* The other filters get the mean of the pixel's own estimate and its neighbours'. */
    const bool has_fitted_variance = classic->filter == FILTER_DISTRIBUTION;
    Step *step = lcl_builder_step(builder, "noise", "methods/classic/noise.cl");
    step->cost =
        (Cost){24 * 6 + (has_statistics ? 13 : 6) * FUNCTION_COST + 30,
               RESIDUAL_GIVEN + NOISE_PLANES + has_statistics * (LIGHT_PLANES + STATISTIC_PLANES)};
    *STEP_PARAMS(step, NoiseParams) = (NoiseParams){
        .frame_variance = exp2f(fitted->frame_variance) * (float)builder->analysis->noise_variance,
        .frame_weight = exp2f(fitted->frame_weight),
        .normal_floor = exp2f(fitted->normal_floor),
        .albedo_floor = exp2f(fitted->albedo_floor),
        .texture_gain = exp2f(fitted->texture_gain),
        .texture_prior = exp2f(fitted->texture_prior),
        .texture_least = isnan(texture) ? 0 : (float)texture,
        .texture_most = isnan(texture) ? 1 : (float)texture,
        .own_share = has_fitted_variance ? exp2f(fitted->own_share) : 1,
        .variance = lcl_adaptive(classic, has_fitted_variance ? NAN : 0.5, &fitted->variance, 0,
                                 NO_CEILING),
        .has_variance = lcl_has(request, ROLE_VARIANCE)};
    lcl_step_window(step, 2, 1, RESIDUAL_PLANES);
    lcl_step_define(step, "WEIGHT", has_statistics ? WEIGHT_DISTRIBUTION : WEIGHT_GEOMETRY);
    STEP_TENSORS(step, residuals, builder->light, WRITTEN(classic->noise), WRITTEN(statistics));
    lcl_step_charts(step, builder->charts);
}

void lcl_add_packed_light(Classic *classic)
{
    Builder *builder = classic->builder;
    classic->deviation =
        lcl_graph_planes(builder->graph, lcl_has(builder->request, ROLE_VARIANCE) ? 3 : 0);
    add_pack(classic, classic->deviation);
    lcl_add_fireflies(builder);
}

static void add_unpack(const Classic *classic)
{
    const Builder *builder = classic->builder;
    ResultArguments out = lcl_result_arguments(
        builder, classic->part, lcl_may_split(builder->request) && classic->part != PART_SPECULAR);
    const TensorId albedo = lcl_builder_input(builder, classic->albedo, true, &out.params.albedo);
    if (classic->part == PART_DIFFUSE)
        out.params.weight_scale = 0;
    Step *step = lcl_builder_step(builder, "unpack", "methods/classic/unpack.cl");
    step->cost = (Cost){3 * FUNCTION_COST + 30, LIGHT_PLANES + 1};
    *STEP_PARAMS(step, UnpackParams) = out.params;
    STEP_TENSORS(step, out.color, out.emission, albedo, classic->light, classic->noise, out.total,
                 WRITTEN(out.result), WRITTEN(out.weight_map), out.matte);
}

static lobecl_status add_smoother(Classic *classic)
{
    classic->light = classic->builder->light;
    classic->filter = lcl_smoother_of(&classic->builder->request->settings);
    classic->is_smoother = true;
    TRY(PLANNERS[classic->filter](classic));
    classic->filter = FILTER_DISTRIBUTION;
    classic->is_smoother = false;
    return LOBECL_OK;
}

/* Chosen on our own scenes. It leaves noisy frames alone, and foliage shows in the normals. */
static const FadeLimit FADE_LIMIT = {19000, 2, -0.6F};

/* A smoother keeps to a width or a tolerance that the user has fixed. SVGF adds its own fading. */
static bool ends_with_fade(const Request *request)
{
    const Settings *settings = &request->settings;
    if (settings->filter == FILTER_STATMC)
        return !lcl_tests_moments(request);
    return lcl_filter_takes(settings->filter, OPTION_FADE) && settings->filter != FILTER_SVGF &&
           !lcl_is_set(settings, OPTION_SIGMA_COLOR) &&
           !lcl_is_set(settings, OPTION_SIGMA_SPATIAL) && !lcl_is_set(settings, OPTION_SIGMA_X) &&
           !lcl_is_set(settings, OPTION_SIGMA_Y);
}

static lobecl_status add_part(Builder *builder, const FittedTable *fitted, int part)
{
    static const char *const PREFIXES[PART_COUNT] = {"", "diffuse ", "specular "};
    const Request *request = builder->request;
    /* Diffuse light has no lobe. */
    const FilterKind filter = request->settings.filter == FILTER_LOBE && part == PART_DIFFUSE
                                  ? FILTER_GEOMETRY
                                  : request->settings.filter;
    Classic classic = {
        builder, part, filter,
        &fitted->sets[lcl_filter_has(filter, TRAIT_IS_FITTED) ? filter : FILTER_GEOMETRY][part],
        .albedo = part == PART_SPECULAR ? ROLE_SPECULAR_ALBEDO
                  : part == PART_DIFFUSE && lcl_has(request, ROLE_DIFFUSE_ALBEDO)
                      ? ROLE_DIFFUSE_ALBEDO
                      : ROLE_ALBEDO};
    builder->prefix = PREFIXES[part];
    EarlierClassic earlier[MAX_EARLIER_FRAMES];
    classic.earlier = earlier;
    lcl_add_packed_light(&classic);
    add_noise(&classic, add_residual(&classic, classic.deviation));
    if (lcl_choice(&request->settings, OPTION_SMOOTHER) != SMOOTHER_NONE)
        TRY(add_smoother(&classic));
    const int first_stage = classic.stage;
    do {
        classic.light = builder->light;
        classic.stage = first_stage;
        TRY(PLANNERS[filter](&classic));
        if (ends_with_fade(request))
            lcl_add_fade(&classic, builder->light, FADE_LIMIT);
        add_unpack(&classic);
    } while (lcl_next_signal(builder));
    return LOBECL_OK;
}

lobecl_status lcl_plan_classic(const Request *request, const Analysis *analysis,
                               const FittedTable *fitted, Graph *graph)
{
    Builder builder = lcl_builder_begin(graph, request, analysis);
    if (!lcl_splits_light(request))
        return add_part(&builder, fitted, PART_WHOLE);
    TRY(add_part(&builder, fitted, PART_DIFFUSE));
    return add_part(&builder, fitted, PART_SPECULAR);
}
