/* Each part of the light goes: pack, fireflies if asked, residual, noise, the passes, unpack. */
#include "engine/smoothing.h"

#include "engine/stages.h"
#include "engine/variants.h"
#include "engine/weighing.h"

static BufferId input(const Chain *chain, Role role, bool wanted, Format *format)
{
    return lcl_plan_input(chain->plan, chain->request, role, wanted, format);
}

static Step *add_step(const Chain *chain, const char *name, const char *file)
{
    return lcl_plan_step(chain->plan, chain->prefix, name, file);
}

static FilterKind filter_of(const Chain *chain)
{
    const FilterKind filter = chain->request->settings.filter;
    return filter == FILTER_LOBE && chain->part == PART_DIFFUSE ? FILTER_GEOMETRY : filter;
}

static int weight_of(const Chain *chain)
{
    return filter_of(chain) == FILTER_GEOMETRY ? WEIGHT_GEOMETRY
                                               : lcl_weight_of(&chain->request->settings);
}

static int lobe_planes(const Settings *settings, int weight)
{
    if (weight == WEIGHT_CUSTOM)
        return settings->weight_file->uses & (USES_LOBE | USES_ROUGHNESS) ? CUSTOM_PLANES : 0;
    return weight == WEIGHT_ASG ? ASG_PLANES : weight == WEIGHT_SG ? SG_PLANES : 0;
}

static bool spares_emission(const Chain *chain)
{
    return lcl_choice(&chain->request->settings, OPTION_SPLIT) == SPLIT_AUTO &&
           !lcl_has_layers(chain->request);
}

static void add_pack(Chain *chain)
{
    const double roughness = lcl_chain_setting(chain, OPTION_FIXED_ROUGHNESS);
    const bool has_lobes = lobe_planes(&chain->request->settings, weight_of(chain));
    Step *step = add_step(chain, "pack", "stages/pack.cl");
    PackParams *params = STEP_PARAMS(step, pack);
    *params = lcl_pack_params(chain->analysis);
    params->part = chain->part;
    params->has_unit_normals = filter_of(chain) == FILTER_SVGF;
    params->fixed_roughness = isnan(roughness) ? 0 : (float)roughness;
    lcl_step_define(step, "WEIGHT", has_lobes ? weight_of(chain) : WEIGHT_GEOMETRY);
    /* The noise planes are idle until the residuals have read the variance from them. */
    STEP_BUFFERS(step, input(chain, ROLE_COLOR, true, &params->color),
                 input(chain, ROLE_DIFFUSE, chain->part != PART_WHOLE, &params->diffuse),
                 input(chain, ROLE_EMISSION, spares_emission(chain), &params->emission),
                 input(chain, chain->albedo, true, &params->albedo),
                 input(chain, ROLE_NORMAL, true, &params->normal),
                 input(chain, ROLE_DEPTH, true, &params->depth),
                 input(chain, ROLE_POSITION, chain->analysis->has_depth_plane, &params->position),
                 input(chain, ROLE_ROUGHNESS, has_lobes && isnan(roughness), &params->roughness),
                 input(chain, ROLE_VARIANCE, true, &params->variance), lcl_chain_light(chain, 0),
                 chain->guides, chain->lobes, chain->noise, BUFFER_BAD_COUNTS);
}

static void add_noise_estimate(Chain *chain)
{
    const Fitted *fitted = chain->fitted;
    const FilterKind filter = filter_of(chain);
    const int has_variance = lcl_has(chain->request, ROLE_VARIANCE);
    Step *residual = add_step(chain, "residual", "stages/residual.cl");
    *STEP_PARAMS(residual, residual) = (ResidualParams){
        exp2f(fitted->residual_sigma_normal), exp2f(fitted->residual_sigma_depth), has_variance};
    lcl_step_window(residual, 1, 1, SURFACE_TAP);
    STEP_BUFFERS(residual, lcl_chain_light(chain, 0), chain->guides, chain->noise,
                 lcl_chain_light(chain, 1));

    /* Without albedo the ratio form holds only alpha, which colour must follow wholly. */
    const double texture =
        lcl_has(chain->request, chain->albedo) ? lcl_chain_setting(chain, OPTION_TEXTURE) : 1;
    /* The other filters get the mean of the pixel's own estimate and its neighbours'. */
    const bool has_fitted_variance = filter == FILTER_DISTRIBUTION;
    Step *noise = add_step(chain, "noise", "stages/noise.cl");
    *STEP_PARAMS(noise, noise) = (NoiseParams){
        .frame_variance = exp2f(fitted->frame_variance) * (float)chain->analysis->noise_variance,
        .frame_weight = exp2f(fitted->frame_weight),
        .normal_floor = exp2f(fitted->normal_floor),
        .albedo_floor = exp2f(fitted->albedo_floor),
        .texture_gain = exp2f(fitted->texture_gain),
        .texture_prior = exp2f(fitted->texture_prior),
        .texture_least = isnan(texture) ? 0 : (float)texture,
        .texture_most = isnan(texture) ? 1 : (float)texture,
        .own_share = has_fitted_variance ? exp2f(fitted->own_share) : 1,
        .variance =
            lcl_adaptive(chain, has_fitted_variance ? NAN : 0.5, &fitted->variance, 0, NO_CEILING),
        .has_variance = has_variance};
    lcl_step_window(noise, 2, 1, RESIDUAL_PLANES);
    const bool has_statistics =
        lcl_weight_uses(&chain->request->settings, weight_of(chain)) & USES_STATISTICS &&
        lcl_filter_has(filter, TRAIT_COMPARES);
    lcl_step_define(noise, "WEIGHT", has_statistics ? WEIGHT_DISTRIBUTION : WEIGHT_GEOMETRY);
    STEP_BUFFERS(noise, lcl_chain_light(chain, 1), lcl_chain_light(chain, 0), chain->noise,
                 has_statistics ? lcl_chain_statistics(chain, 0) : NO_BUFFER);
}

static void add_unpack(Chain *chain)
{
    Step *step = add_step(chain, "unpack", "stages/unpack.cl");
    UnpackParams *params = STEP_PARAMS(step, unpack);
    *params = lcl_unpack_params(chain->request, chain->analysis, chain->part, chain->cargo);
    if (chain->part == PART_DIFFUSE)
        params->weight_scale = 0;
    STEP_BUFFERS(step, input(chain, ROLE_COLOR, true, &params->color),
                 input(chain, ROLE_EMISSION, spares_emission(chain) && chain->part != PART_SPECULAR,
                       &params->emission),
                 input(chain, chain->albedo, true, &params->albedo),
                 lcl_chain_light(chain, chain->light), chain->noise, chain->total,
                 lcl_cargo_result(chain->cargo, chain->matte), BUFFER_WEIGHT_MAP,
                 lcl_cargo_matte(chain->cargo, chain->matte));
}

static lobecl_status add_passes(Chain *chain, int first_stage)
{
    const FilterKind filter = filter_of(chain);
    chain->light = 0;
    chain->stage = first_stage;
    TRY(lcl_filter_has(filter, TRAIT_WEIGHS) ? lcl_add_weighing(chain, weight_of(chain))
                                             : lcl_add_variant(chain));
    add_unpack(chain);
    return LOBECL_OK;
}

static lobecl_status add_part(Chain *chain, const FittedTable *fitted, int part)
{
    static const char *const PREFIXES[PART_COUNT] = {"", "diffuse ", "specular "};
    const Request *request = chain->request;
    chain->part = part;
    chain->prefix = PREFIXES[part];
    chain->light = chain->stage = 0;
    const FilterKind filter = filter_of(chain);
    chain->fitted =
        &fitted->sets[lcl_filter_has(filter, TRAIT_IS_FITTED) ? filter : FILTER_GEOMETRY][part];
    chain->albedo = part == PART_SPECULAR ? ROLE_SPECULAR_ALBEDO
                    : part == PART_DIFFUSE && lcl_has(request, ROLE_DIFFUSE_ALBEDO)
                        ? ROLE_DIFFUSE_ALBEDO
                        : ROLE_ALBEDO;
    /* The second light is spare before the first pass. */
    Cleaning cleaning = {lcl_chain_light(chain, 0), lcl_chain_light(chain, 1), chain->guides, 0};
    add_pack(chain);
    lcl_plan_fireflies(chain->plan, request, chain->prefix, &cleaning);
    if (filter == FILTER_SVGF)
        lcl_add_moments(chain);
    add_noise_estimate(chain);
    if (chain->smoother_total != NO_BUFFER)
        lcl_add_smoother(chain);
    const int first_stage = chain->stage;
    TRY(add_passes(chain, first_stage));
    if (part != PART_SPECULAR) {
        chain->plan->least_halo = lcl_plan_reach(chain->plan);
        chain->plan->halo = chain->plan->least_halo + MENDING_REACH;
    }
    for (chain->cargo = CARGO_ALPHA; chain->cargo < CARGO_COUNT; chain->cargo++) {
        if (!lcl_has_cargo(request, chain->cargo))
            continue;
        chain->prefix = lcl_cargo_prefix(chain->cargo);
        lcl_plan_layer(chain->plan, request, chain->analysis, &cleaning, chain->cargo);
        TRY(add_passes(chain, first_stage));
    }
    chain->cargo = CARGO_COLOR;
    return LOBECL_OK;
}

lobecl_status lcl_plan_smoothing(const Request *request, const Analysis *analysis,
                                 const FittedTable *fitted, Plan *plan)
{
    const Settings *settings = &request->settings;
    const bool has_smoother = lcl_choice(settings, OPTION_SMOOTHER) != SMOOTHER_NONE;
    lcl_plan_begin_request(plan, request);
    Chain chain = {.plan = plan, .request = request, .analysis = analysis};
    chain.keeps_original = has_smoother || settings->filter == FILTER_TV || lcl_has_layers(request);
    chain.guides = lcl_plan_planes(plan, &plan->grid, GUIDE_PLANES);
    chain.lobes =
        lcl_plan_planes(plan, &plan->grid, lobe_planes(settings, lcl_weight_of(settings)));
    chain.noise = lcl_plan_planes(plan, &plan->grid, NOISE_PLANES);
    chain.total = lcl_plan_planes(plan, &plan->grid, request->weight_map.data != NULL);
    chain.matte = lcl_plan_matte(plan, request);
    chain.smoother_total = lcl_plan_planes(plan, &plan->grid, has_smoother);
    if (!lcl_splits_light(request))
        return add_part(&chain, fitted, PART_WHOLE);
    TRY(add_part(&chain, fitted, PART_DIFFUSE));
    return add_part(&chain, fitted, PART_SPECULAR);
}
