#include "engine/stages.h"

enum { SPREAD_TAP = 7 };

static void copy_vector(Vector from, float to[3])
{
    to[0] = (float)from.x;
    to[1] = (float)from.y;
    to[2] = (float)from.z;
}

PackParams lcl_pack_params(const Analysis *analysis)
{
    PackParams params = {.follows_alpha = !analysis->glows,
                         .exposure = (float)analysis->exposure,
                         .normal_scale = (float)analysis->normal_scale,
                         .normal_offset = (float)analysis->normal_offset,
                         .depth_scale = (float)analysis->depth_scale};
    const Area counted = analysis->counted.width ? analysis->counted
                                                 : (Area){0, 0, LOBECL_MAX_SIDE, LOBECL_MAX_SIDE};
    params.counted[0] = counted.x;
    params.counted[1] = counted.y;
    params.counted[2] = counted.x + counted.width;
    params.counted[3] = counted.y + counted.height;
    for (int i = 0; i < 4; i++)
        params.depth_plane[i] = (float)analysis->depth_plane[i];
    copy_vector(analysis->view.origin, params.rays.origin);
    copy_vector(analysis->view.right, params.rays.right);
    copy_vector(analysis->view.down, params.rays.down);
    return params;
}

bool lcl_has_cargo(const Request *request, Cargo cargo)
{
    return cargo == CARGO_LAYER ? request->layer.input.data != NULL
                                : cargo == CARGO_COLOR || request->filters_alpha;
}

const char *lcl_cargo_prefix(Cargo cargo)
{
    static const char *const PREFIXES[CARGO_COUNT] = {"", "alpha ", "matted ", "layer "};
    return PREFIXES[cargo];
}

/* It is a packed image, for which a plane has room. */
BufferId lcl_plan_matte(Plan *plan, const Request *request)
{
    return lcl_plan_planes(plan, &plan->grid, request->filters_alpha);
}

BufferId lcl_cargo_result(Cargo cargo, BufferId matte)
{
    return cargo == CARGO_ALPHA   ? matte
           : cargo == CARGO_LAYER ? BUFFER_LAYER_RESULT
                                  : BUFFER_RESULT;
}

BufferId lcl_cargo_matte(Cargo cargo, BufferId matte)
{
    return cargo > CARGO_ALPHA ? matte : NO_BUFFER;
}

UnpackParams lcl_unpack_params(const Request *request, const Analysis *analysis, int part,
                               Cargo cargo)
{
    const Image *result = cargo == CARGO_LAYER ? &request->layer.output : &request->result;
    const float share = part == PART_WHOLE ? 1 : 0.5F;
    return (UnpackParams){.result = cargo == CARGO_ALPHA ? (Format){1, false}
                                                         : (Format){result->channels, result->half},
                          .part = part,
                          .follows_alpha = !analysis->glows,
                          .exposure = (float)analysis->exposure,
                          .matte = cargo == CARGO_ALPHA                            ? MATTE_MAKING
                                   : cargo > CARGO_ALPHA && request->filters_alpha ? MATTE_GIVEN
                                                                                   : MATTE_NONE,
                          .weight_is_half = request->weight_map.half,
                          .weight_scale =
                              request->weight_map.data && cargo == CARGO_COLOR ? share : 0};
}

int lcl_weight_of(const Settings *settings)
{
    if (settings->filter == FILTER_LOBE)
        return lcl_choice(settings, OPTION_LOBE) == LOBE_ASG ? WEIGHT_ASG : WEIGHT_SG;
    return settings->filter == FILTER_GEOMETRY ? WEIGHT_GEOMETRY
           : settings->filter == FILTER_CUSTOM ? WEIGHT_CUSTOM
                                               : WEIGHT_DISTRIBUTION;
}

int lcl_weight_uses(const Settings *settings, int weight)
{
    return weight == WEIGHT_CUSTOM         ? settings->weight_file->uses
           : weight == WEIGHT_DISTRIBUTION ? USES_STATISTICS
           : weight == WEIGHT_GEOMETRY     ? 0
                                           : USES_LOBE;
}

void lcl_step_weight(Step *step, const Settings *settings, int weight)
{
    lcl_step_define(step, "WEIGHT", weight);
    if (weight != WEIGHT_CUSTOM)
        return;
    lcl_step_define(step, "USES", settings->weight_file->uses);
    step->weight_file = settings->weight_file;
}

static OutlierParams outlier_params(const Settings *settings)
{
    return (OutlierParams){.sigma_normal = 0.4F,
                           .sigma_depth = 0.05F,
                           .threshold = (float)settings->values[OPTION_FIREFLY_THRESHOLD],
                           .kept = lcl_choice(settings, OPTION_FIREFLIES) == FIREFLIES_SPREAD};
}

static void add_spread(Plan *plan, const Settings *settings, const char *prefix, BufferId outliers,
                       const Cleaning *cleaning)
{
    Step *spread = lcl_plan_step(plan, prefix, "spread", "stages/spread.cl");
    *STEP_PARAMS(spread, outlier) = outlier_params(settings);
    lcl_step_window(spread, 2, 1, SPREAD_TAP);
    STEP_BUFFERS(spread, outliers, cleaning->guides, cleaning->light);
}

void lcl_plan_fireflies(Plan *plan, const Request *request, const char *prefix, Cleaning *cleaning)
{
    cleaning->outliers = NO_BUFFER;
    if (lcl_choice(&request->settings, OPTION_FIREFLIES) == FIREFLIES_OFF)
        return;
    cleaning->outliers = lcl_has_layers(request)
                             ? lcl_plan_planes(plan, &plan->grid, OUTLIER_PLANES)
                             : cleaning->spare;
    Step *find = lcl_plan_step(plan, prefix, "outliers", "stages/outliers.cl");
    *STEP_PARAMS(find, outlier) = outlier_params(&request->settings);
    lcl_step_window(find, 2, 1, SURFACE_TAP);
    STEP_BUFFERS(find, cleaning->light, cleaning->guides, cleaning->outliers);
    add_spread(plan, &request->settings, prefix, cleaning->outliers, cleaning);
}

void lcl_plan_layer(Plan *plan, const Request *request, const Analysis *analysis,
                    const Cleaning *cleaning, Cargo cargo)
{
    const bool is_cleaned = cleaning->outliers != NO_BUFFER && cargo != CARGO_ALPHA;
    const char *prefix = lcl_cargo_prefix(cargo);
    Format format;
    if (cargo == CARGO_LAYER) {
        lcl_plan_image(plan, BUFFER_LAYER_RESULT, &request->layer.output, &format);
        plan->first_layer_step = plan->step_count;
    }
    Step *step = lcl_plan_step(plan, prefix, "pack", "stages/layer.cl");
    LightLayerParams *params = STEP_PARAMS(step, light_layer);
    params->takes_alpha = cargo == CARGO_ALPHA;
    params->exposure = (float)analysis->exposure;
    STEP_BUFFERS(step,
                 cargo == CARGO_LAYER
                     ? lcl_plan_image(plan, BUFFER_LAYER, &request->layer.input, &params->layer)
                     : lcl_plan_input(plan, request, ROLE_COLOR, true, &params->layer),
                 lcl_plan_input(plan, request, ROLE_COLOR, is_cleaned, &params->color),
                 cleaning->outliers, is_cleaned ? cleaning->spare : cleaning->light);
    if (is_cleaned)
        add_spread(plan, &request->settings, prefix, cleaning->spare, cleaning);
}
