/* Each part of the light goes: pack, fireflies if asked, residual, noise, the passes, unpack. */
#include "engine/smoothing.h"

#include "engine/passes.h"
#include "engine/stages.h"

#include <stdio.h>

/* However noisy the frame, defaults keep to these, so that clear edges hold. */
#define WIDEST_SIGMA_DEPTH 0.25
#define WIDEST_SIGMA_NORMAL 1.0
#define NO_CEILING 1e6

/* Floats in each kernel's Tap. */
static const int SMOOTH_TAPS[] = {
    [WEIGHT_GEOMETRY] = 10, [WEIGHT_DISTRIBUTION] = 15, [WEIGHT_SG] = 14, [WEIGHT_ASG] = 17};

typedef struct Builder {
    Plan *plan;
    const Request *request;
    const Analysis *analysis;
    Passes passes;
    BufferId light[2], statistics[2], guides, lobes, noise, total;
    /* Of the part in hand: */
    int part, weight;
    const char *prefix;
    const Fitted *fitted;
    Role albedo;
} Builder;

static double setting(const Builder *builder, Option option)
{
    return builder->request->settings.values[option];
}

static BufferId input(const Builder *builder, Role role, bool wanted, Format *format)
{
    return lcl_plan_input(builder->plan, builder->request, role, wanted, format);
}

static Step *add_step(const Builder *builder, const char *name, const char *file)
{
    return lcl_plan_step(builder->plan, builder->prefix, name, file);
}

static bool has_lobes(const Builder *builder)
{
    return builder->weight == WEIGHT_SG || builder->weight == WEIGHT_ASG;
}

static bool spares_emission(const Builder *builder)
{
    return lcl_choice(&builder->request->settings, OPTION_SPLIT) == SPLIT_AUTO;
}

/* The user's value, or where that is NaN, the trend with all that the frame decides folded in. */
static Adaptive adaptive(const Builder *builder, double fixed, const Trend *trend, int pass,
                         double ceiling)
{
    if (!isnan(fixed))
        return (Adaptive){.base = log2f((float)fmax(fixed, 1e-30)), .ceiling = log2f(NO_CEILING)};
    const bool no_normal = !lcl_has(builder->request, ROLE_NORMAL) ||
                           builder->analysis->normal_encoding == NORMALS_EMPTY;
    const double base = trend->base + trend->pass * pass +
                        trend->frame_noise * log2(builder->analysis->noise_variance + 1e-6) +
                        trend->no_normal * no_normal +
                        trend->no_albedo * !lcl_has(builder->request, builder->albedo);
    return (Adaptive){(float)base,         trend->color_noise,  trend->normal_grain,
                      trend->albedo_grain, trend->lobe_breadth, (float)log2(ceiling)};
}

static void add_pack(const Builder *builder)
{
    const double roughness = setting(builder, OPTION_FIXED_ROUGHNESS);
    Step *step = add_step(builder, "pack", "stages/pack.cl");
    PackParams *params = STEP_PARAMS(step, pack);
    *params = lcl_pack_params(builder->analysis);
    params->part = builder->part;
    params->fixed_roughness = isnan(roughness) ? 0 : (float)roughness;
    lcl_step_define(step, "WEIGHT", has_lobes(builder) ? builder->weight : WEIGHT_GEOMETRY);
    /* The noise planes are idle until the residuals have read the variance from them. */
    STEP_BUFFERS(
        step, input(builder, ROLE_COLOR, true, &params->color),
        input(builder, ROLE_DIFFUSE, builder->part != PART_WHOLE, &params->diffuse),
        input(builder, ROLE_EMISSION, spares_emission(builder), &params->emission),
        input(builder, builder->albedo, true, &params->albedo),
        input(builder, ROLE_NORMAL, true, &params->normal),
        input(builder, ROLE_DEPTH, true, &params->depth),
        input(builder, ROLE_POSITION, builder->analysis->has_depth_plane, &params->position),
        input(builder, ROLE_ROUGHNESS, has_lobes(builder) && isnan(roughness), &params->roughness),
        input(builder, ROLE_VARIANCE, true, &params->variance), builder->light[0], builder->guides,
        builder->lobes, builder->noise, BUFFER_BAD_COUNTS);
}

static void add_noise_estimate(const Builder *builder)
{
    const Fitted *fitted = builder->fitted;
    const int has_variance = lcl_has(builder->request, ROLE_VARIANCE);
    Step *residual = add_step(builder, "residual", "stages/residual.cl");
    *STEP_PARAMS(residual, residual) = (ResidualParams){
        exp2f(fitted->residual_sigma_normal), exp2f(fitted->residual_sigma_depth), has_variance};
    lcl_step_window(residual, 1, 1, SURFACE_TAP);
    STEP_BUFFERS(residual, builder->light[0], builder->guides, builder->noise, builder->light[1]);

    /* Without albedo the ratio form holds only alpha, which colour must follow wholly. */
    const double texture =
        lcl_has(builder->request, builder->albedo) ? setting(builder, OPTION_TEXTURE) : 1;
    Step *noise = add_step(builder, "noise", "stages/noise.cl");
    *STEP_PARAMS(noise, noise) = (NoiseParams){
        .frame_variance = exp2f(fitted->frame_variance) * (float)builder->analysis->noise_variance,
        .frame_weight = exp2f(fitted->frame_weight),
        .normal_floor = exp2f(fitted->normal_floor),
        .albedo_floor = exp2f(fitted->albedo_floor),
        .texture_gain = exp2f(fitted->texture_gain),
        .texture_prior = exp2f(fitted->texture_prior),
        .texture_least = isnan(texture) ? 0 : (float)texture,
        .texture_most = isnan(texture) ? 1 : (float)texture,
        .own_share = exp2f(fitted->own_share),
        .variance = adaptive(builder, NAN, &fitted->variance, 0, NO_CEILING),
        .has_variance = has_variance};
    lcl_step_window(noise, 2, 1, RESIDUAL_PLANES);
    lcl_step_define(noise, "WEIGHT",
                    builder->weight == WEIGHT_DISTRIBUTION ? WEIGHT_DISTRIBUTION : WEIGHT_GEOMETRY);
    STEP_BUFFERS(noise, builder->light[1], builder->light[0], builder->noise,
                 builder->statistics[0]);
}

static Adaptive sigma_along(const Builder *builder, Option axis, int pass)
{
    const Option option = isnan(setting(builder, axis)) ? OPTION_SIGMA_SPATIAL : axis;
    return adaptive(builder, setting(builder, option), &builder->fitted->sigma_spatial, pass,
                    NO_CEILING);
}

/* Trends are fitted to noise as the image shows it, which is never far below the frame's. A
 * variance pass can go down to 0, and tau must fall with its root for the filter to fade out. */
static void fall_with_variance(const Builder *builder, Adaptive *tau)
{
    const float typical = (float)log2(builder->analysis->noise_variance + 1e-6);
    tau->ceiling = tau->base + tau->color_power * typical;
    tau->color_power = 0.5F;
    tau->base = tau->ceiling - tau->color_power * typical;
}

static SmoothParams smooth_params(const Builder *builder, int pass)
{
    const Fitted *fitted = builder->fitted;
    const double tau = has_lobes(builder) ? 1 / sqrt(setting(builder, OPTION_KAPPA))
                                          : setting(builder, OPTION_TAU);
    SmoothParams params = {
        .sigma_x = sigma_along(builder, OPTION_SIGMA_X, pass),
        .sigma_y = sigma_along(builder, OPTION_SIGMA_Y, pass),
        .sigma_depth = adaptive(builder, setting(builder, OPTION_SIGMA_DEPTH), &fitted->sigma_depth,
                                pass, WIDEST_SIGMA_DEPTH),
        .sigma_normal = adaptive(builder, setting(builder, OPTION_SIGMA_NORMAL),
                                 &fitted->sigma_normal, pass, WIDEST_SIGMA_NORMAL),
        .sigma_albedo = adaptive(builder, setting(builder, OPTION_SIGMA_ALBEDO),
                                 &fitted->sigma_albedo, pass, NO_CEILING),
        .beta = adaptive(builder, setting(builder, OPTION_BETA), &fitted->beta, pass, NO_CEILING),
        .tau = adaptive(builder, tau, &fitted->tau, pass, NO_CEILING),
        .is_first = pass == 0 && builder->part != PART_SPECULAR,
        .is_last = pass == builder->passes.count - 1};
    if (builder->weight == WEIGHT_DISTRIBUTION && isnan(tau) &&
        lcl_has(builder->request, ROLE_VARIANCE))
        fall_with_variance(builder, &params.tau);
    for (int earlier = 0; earlier < pass; earlier++)
        params.covered += (float)pow(builder->passes.at[earlier].spacing, 2);
    return params;
}

static void add_pass(const Builder *builder, int pass)
{
    const int spacing = builder->passes.at[pass].spacing, from = pass % 2, to = 1 - from;
    char name[16];
    snprintf(name, sizeof name, "pass %d", pass + 1);
    Step *step = add_step(builder, name, "filters/smooth.cl");
    *STEP_PARAMS(step, smooth) = smooth_params(builder, pass);
    lcl_step_window(step, builder->passes.at[pass].reach, spacing, SMOOTH_TAPS[builder->weight]);
    lcl_step_define(step, "WEIGHT", builder->weight);
    lcl_step_define(step, "DENSE", setting(builder, OPTION_WINDOW) == WINDOW_DENSE);
    lcl_step_define(step, "TOTAL", builder->total != NO_BUFFER);
    STEP_BUFFERS(step, builder->light[from], builder->statistics[from], builder->guides,
                 builder->lobes, builder->noise, builder->light[to], builder->statistics[to],
                 builder->total);
}

static void add_unpack(const Builder *builder)
{
    Step *step = add_step(builder, "unpack", "stages/unpack.cl");
    UnpackParams *params = STEP_PARAMS(step, unpack);
    *params = lcl_unpack_params(builder->request, builder->analysis, builder->part);
    if (builder->part == PART_DIFFUSE)
        params->weight_scale = 0;
    STEP_BUFFERS(step, input(builder, ROLE_COLOR, true, &params->color),
                 input(builder, ROLE_EMISSION,
                       spares_emission(builder) && builder->part != PART_SPECULAR,
                       &params->emission),
                 input(builder, builder->albedo, true, &params->albedo),
                 builder->light[builder->passes.count % 2], builder->noise, builder->total,
                 BUFFER_RESULT, BUFFER_WEIGHT_MAP);
}

static void add_part(Builder *builder, const FittedTable *fitted, int part)
{
    static const char *const PREFIXES[PART_COUNT] = {"", "diffuse ", "specular "};
    FilterKind filter = builder->request->settings.filter;
    builder->weight = lcl_weight_of(&builder->request->settings);
    if (filter == FILTER_LOBE && part == PART_DIFFUSE) {
        filter = FILTER_GEOMETRY;
        builder->weight = WEIGHT_GEOMETRY;
    }
    builder->part = part;
    builder->prefix = PREFIXES[part];
    builder->fitted = &fitted->sets[filter][part];
    builder->albedo = part == PART_SPECULAR ? ROLE_SPECULAR_ALBEDO
                      : part == PART_DIFFUSE && lcl_has(builder->request, ROLE_DIFFUSE_ALBEDO)
                          ? ROLE_DIFFUSE_ALBEDO
                          : ROLE_ALBEDO;
    add_pack(builder);
    lcl_plan_fireflies(builder->plan, &builder->request->settings, builder->prefix, builder->light,
                       builder->guides);
    add_noise_estimate(builder);
    for (int pass = 0; pass < builder->passes.count; pass++)
        add_pass(builder, pass);
    add_unpack(builder);
}

lobecl_status lcl_plan_smoothing(const Request *request, const Analysis *analysis,
                                 const FittedTable *fitted, Plan *plan)
{
    Builder builder = {.plan = plan, .request = request, .analysis = analysis};
    TRY(lcl_passes_choose(&request->settings, &builder.passes));
    lcl_plan_begin_request(plan, request);
    const int weight = lcl_weight_of(&request->settings);
    for (int i = 0; i < 2; i++) {
        /* The second also holds the outliers and the residuals, before the first pass. */
        builder.light[i] = lcl_plan_planes(plan, &plan->grid, LIGHT_PLANES);
        builder.statistics[i] = lcl_plan_planes(
            plan, &plan->grid, weight == WEIGHT_DISTRIBUTION ? STATISTIC_PLANES : 0);
    }
    builder.guides = lcl_plan_planes(plan, &plan->grid, GUIDE_PLANES);
    builder.lobes = lcl_plan_planes(plan, &plan->grid,
                                    weight == WEIGHT_ASG  ? ASG_PLANES
                                    : weight == WEIGHT_SG ? SG_PLANES
                                                          : 0);
    builder.noise = lcl_plan_planes(plan, &plan->grid, NOISE_PLANES);
    builder.total = lcl_plan_planes(plan, &plan->grid, request->weight_map.data != NULL);
    if (lcl_splits_light(request)) {
        add_part(&builder, fitted, PART_DIFFUSE);
        add_part(&builder, fitted, PART_SPECULAR);
    } else {
        add_part(&builder, fitted, PART_WHOLE);
    }
    return LOBECL_OK;
}
