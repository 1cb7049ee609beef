/* Describe the small pixels, estimate the large ones, and correct them once by back-projection. */
#include "engine/upsampling.h"

#include "engine/stages.h"

/* Defaults, chosen on our own path tracer's scenes at a factor of 2. */
#define USUAL_SIGMA_NORMAL 0.2
#define USUAL_SIGMA_DEPTH 0.15
#define USUAL_SIGMA_ALBEDO 0.1
#define USUAL_BETA 0.48
#define USUAL_KAPPA 28
#define USUAL_TEXTURE 0.96

bool lcl_enlarging_uses(const Enlargement *enlargement, Role role)
{
    const Request *large = enlargement->large;
    if (!lcl_has(large, role))
        return false;
    if (role == ROLE_ROUGHNESS)
        return lcl_weight_uses(&large->settings, lcl_weight_of(&large->settings)) &
                   (USES_LOBE | USES_ROUGHNESS) &&
               !lcl_is_set(&large->settings, OPTION_FIXED_ROUGHNESS);
    return role != ROLE_POSITION || enlargement->analysis->has_depth_plane;
}

static float setting_or(const Enlargement *enlargement, Option option, double usual)
{
    const Settings *settings = &enlargement->large->settings;
    return (float)(lcl_is_set(settings, option) ? settings->values[option] : usual);
}

/* A small image has its role's buffer, and a large one the second. */
static BufferId guide(const Enlargement *enlargement, bool is_large, Role role, Plan *plan,
                      Format *format)
{
    const Image *image = is_large ? &enlargement->large->inputs[role] : &enlargement->small[role];
    return lcl_plan_image(plan, (BufferId)role + (is_large ? SECOND_INPUTS : 0),
                          lcl_enlarging_uses(enlargement, role) && enlargement->small[role].data
                              ? image
                              : &(Image){0},
                          format);
}

static PackParams image_params(const Enlargement *enlargement)
{
    PackParams params = lcl_pack_params(enlargement->analysis);
    params.fixed_roughness = setting_or(enlargement, OPTION_FIXED_ROUGHNESS, 0);
    return params;
}

static void add_describe(const Enlargement *enlargement, Grid small, BufferId sites, Plan *plan)
{
    Step *step = lcl_plan_step(plan, "", "describe", "upsample/describe.cl");
    step->grid = small;
    PackParams *params = STEP_PARAMS(step, pack);
    *params = image_params(enlargement);
    params->part = PART_DIFFUSE; /* so that its bad pixels count apart */
    const float across = (float)plan->grid.width / (float)small.width;
    const float down = (float)plan->grid.height / (float)small.height;
    Rays *rays = &params->rays;
    for (int i = 0; i < 3; i++) {
        rays->origin[i] += (across - 1) / 2 * rays->right[i] + (down - 1) / 2 * rays->down[i];
        rays->right[i] *= across;
        rays->down[i] *= down;
    }
    lcl_step_define(step, "WEIGHT", lcl_weight_of(&enlargement->large->settings));
    STEP_BUFFERS(step,
                 lcl_plan_image(plan, ROLE_COLOR, &enlargement->small[ROLE_COLOR], &params->color),
                 NO_BUFFER, guide(enlargement, false, ROLE_EMISSION, plan, &params->emission),
                 guide(enlargement, false, ROLE_ALBEDO, plan, &params->albedo),
                 guide(enlargement, false, ROLE_NORMAL, plan, &params->normal),
                 guide(enlargement, false, ROLE_DEPTH, plan, &params->depth),
                 guide(enlargement, false, ROLE_POSITION, plan, &params->position),
                 guide(enlargement, false, ROLE_ROUGHNESS, plan, &params->roughness), NO_BUFFER,
                 sites, BUFFER_BAD_COUNTS);
}

/* 0 at a factor of 1, and 1 from a factor of 2. */
static float spline_share(int small, int large)
{
    return (float)fmin((1 - pow((double)small / large, 2)) / 0.75, 1);
}

static void add_enlarge(const Enlargement *enlargement, Grid small, BufferId sites,
                        BufferId estimate, Plan *plan)
{
    Step *step = lcl_plan_step(plan, "", "enlarge", "upsample/enlarge.cl");
    step->span = 2; /* they mostly share their parents */
    EnlargeParams *params = STEP_PARAMS(step, enlarge);
    *params = (EnlargeParams){
        .images = image_params(enlargement),
        .small = small,
        .has_alpha = enlargement->small[ROLE_COLOR].channels == 4,
        .spline_x = spline_share(small.width, plan->grid.width),
        .spline_y = spline_share(small.height, plan->grid.height),
        .sigma_normal = setting_or(enlargement, OPTION_SIGMA_NORMAL, USUAL_SIGMA_NORMAL),
        .sigma_depth = setting_or(enlargement, OPTION_SIGMA_DEPTH, USUAL_SIGMA_DEPTH),
        .sigma_albedo = setting_or(enlargement, OPTION_SIGMA_ALBEDO, USUAL_SIGMA_ALBEDO),
        .beta = setting_or(enlargement, OPTION_BETA, USUAL_BETA),
        .smoothing = 1 / setting_or(enlargement, OPTION_KAPPA, USUAL_KAPPA),
        .texture = setting_or(enlargement, OPTION_TEXTURE, USUAL_TEXTURE)};
    PackParams *images = &params->images;
    const Settings *settings = &enlargement->large->settings;
    if (settings->weight_file)
        params->custom = settings->weight_file->values;
    lcl_step_weight(step, settings, lcl_weight_of(settings));
    STEP_BUFFERS(step, NO_BUFFER, NO_BUFFER, NO_BUFFER,
                 guide(enlargement, true, ROLE_ALBEDO, plan, &images->albedo),
                 guide(enlargement, true, ROLE_NORMAL, plan, &images->normal),
                 guide(enlargement, true, ROLE_DEPTH, plan, &images->depth),
                 guide(enlargement, true, ROLE_POSITION, plan, &images->position),
                 guide(enlargement, true, ROLE_ROUGHNESS, plan, &images->roughness), NO_BUFFER,
                 sites, estimate,
                 lcl_plan_image(plan, BUFFER_WEIGHT_MAP, &enlargement->large->weight_map,
                                &params->unlikeness),
                 BUFFER_BAD_COUNTS);
}

void lcl_plan_enlargement(const Enlargement *enlargement, Plan *plan)
{
    const Image *color = &enlargement->small[ROLE_COLOR], *result = &enlargement->large->result;
    lcl_plan_begin(plan, result->width, result->height);
    const Grid small = lcl_grid(color->width, color->height);
    const BufferId sites = lcl_plan_planes(plan, &small, SITE_PLANES);
    const BufferId estimate = lcl_plan_planes(plan, &plan->grid, ESTIMATE_PLANES);
    const BufferId shortfall = lcl_plan_planes(plan, &small, 3);
    add_describe(enlargement, small, sites, plan);
    add_enlarge(enlargement, small, sites, estimate, plan);

    Step *step = lcl_plan_step(plan, "", "shortfall", "upsample/shortfall.cl");
    step->grid = small;
    step->shape = SHAPE_SCALAR;
    *STEP_PARAMS(step, shortfall) = (ShortfallParams){plan->grid, color->channels == 4};
    STEP_BUFFERS(step, sites, estimate, shortfall);

    step = lcl_plan_step(plan, "", "correct", "upsample/correct.cl");
    CorrectParams *params = STEP_PARAMS(step, correct);
    *params = (CorrectParams){.small = small,
                              .has_alpha = color->channels == 4,
                              .exposure = (float)enlargement->analysis->exposure};
    STEP_BUFFERS(step, estimate, shortfall,
                 guide(enlargement, true, ROLE_EMISSION, plan, &params->emission),
                 lcl_plan_image(plan, BUFFER_RESULT, result, &params->result));
}

void lcl_plan_shrink(Role role, const Image *large, const Image *small, Plan *plan)
{
    lcl_plan_begin(plan, small->width, small->height);
    Step *step = lcl_plan_step(plan, "", "shrink", "upsample/shrink.cl");
    step->shape = SHAPE_SCALAR;
    ShrinkParams *params = STEP_PARAMS(step, shrink);
    *params = (ShrinkParams){.large = lcl_grid(large->width, large->height),
                             .skips_background = role == ROLE_DEPTH || role == ROLE_POSITION};
    STEP_BUFFERS(step, lcl_plan_image(plan, SECOND_INPUTS + (BufferId)role, large, &params->image),
                 lcl_plan_image(plan, BUFFER_RESULT, small, &params->result));
}
