/* Describe the small pixels. Then run the network, or else estimate the large pixels by hand-set
 * weights and correct them once by back-projection. */
#include "methods/upsample/planner.h"

#include "methods/common/steps.h"
#include "methods/upsample/builder.h"

#include <net/params.h>

/* Defaults, chosen on our own path tracer's scenes at a factor of 2. The sigmas' are in
 * params.h. */
#define USUAL_BETA 0.48
#define USUAL_KAPPA 28
#define USUAL_TEXTURE 0.96

static int scaled_down(int place, int from, int to)
{
    return (int)((int64_t)place * to / from);
}

static int scaled_up(int place, int from, int to)
{
    return (int)(((int64_t)place * to + from - 1) / from);
}

/* The pixels of `to` that overlap an area of `from`. */
static Area overlapping(Area area, const Image *from, const Image *to)
{
    const int x = scaled_down(area.x, from->width, to->width);
    const int y = scaled_down(area.y, from->height, to->height);
    return (Area){x, y, scaled_up(area.x + area.width, from->width, to->width) - x,
                  scaled_up(area.y + area.height, from->height, to->height) - y};
}

/* The kept areas of the small tiles do not overlap, so no bad pixel is counted twice. */
static Tile small_tile_of(Tile tile, const Image *large, const Image *small)
{
    const Area read = overlapping(tile.read, large, small);
    const int left = tile.read.x + tile.kept.x, top = tile.read.y + tile.kept.y;
    const int x = scaled_up(left, large->width, small->width);
    const int y = scaled_up(top, large->height, small->height);
    return (Tile){read,
                  {x - read.x, y - read.y,
                   scaled_up(left + tile.kept.width, large->width, small->width) - x,
                   scaled_up(top + tile.kept.height, large->height, small->height) - y}};
}

static Scaling scaling_of(const Image *small, Area small_area, const Image *large, Area large_area)
{
    return (Scaling){{small->width, small->height},
                     {large->width, large->height},
                     {small_area.x, small_area.y},
                     {large_area.x, large_area.y},
                     {0, 0}};
}

bool lcl_enlarging_uses(const Enlargement *enlargement, Role role)
{
    const Request *large = enlargement->large;
    if (!lcl_has(large, role))
        return false;
    if (role == ROLE_ROUGHNESS)
        return lcl_lobe_planes(&large->settings, lcl_weight_of(&large->settings)) &&
               !lcl_is_set(&large->settings, OPTION_FIXED_ROUGHNESS);
    return role != ROLE_POSITION || enlargement->analysis->has_depth_plane;
}

static float setting_or(const UpsampleBuilder *builder, Option option, double usual)
{
    const Settings *settings = &builder->given->large->settings;
    return (float)(lcl_is_set(settings, option) ? settings->values[option] : usual);
}

TensorId lcl_small_input(const UpsampleBuilder *builder, const Image *image, Format *format)
{
    return lcl_graph_scaled_input(builder->graph, image, builder->small_tile.read, builder->scale,
                                  format);
}

static TensorId small_guide(const UpsampleBuilder *builder, Role role, Format *format)
{
    const bool is_used = lcl_enlarging_uses(builder->given, role);
    return lcl_small_input(builder, is_used ? &builder->given->small[role] : NULL, format);
}

TensorId lcl_upsample_guide(const UpsampleBuilder *builder, Role role, Format *format)
{
    const Enlargement *given = builder->given;
    const bool is_used = lcl_enlarging_uses(given, role) && given->small[role].data;
    return lcl_graph_input(builder->graph, is_used ? &given->large->inputs[role] : NULL, format);
}

TensorId lcl_small_planes(const UpsampleBuilder *builder, int planes)
{
    return lcl_graph_tensor(
        builder->graph,
        &(Tensor){.grid = builder->small, .channels = planes, .scale = builder->scale});
}

Step *lcl_add_small_step(const UpsampleBuilder *builder, const char *name, const char *file)
{
    Step *step = lcl_graph_step(builder->graph, "", name, file);
    step->grid = builder->small;
    step->scale = builder->scale;
    return step;
}

/* It reads the small pixels beside its parent, which need not line up with the tile. */
Step *lcl_add_large_step(const UpsampleBuilder *builder, const char *name, const char *file)
{
    Step *step = lcl_graph_step(builder->graph, "", name, file);
    step->coarse_reach = 2 * builder->scale;
    return step;
}

PackParams lcl_upsample_images(const UpsampleBuilder *builder, Tile tile)
{
    PackParams params = lcl_pack_params(builder->given->analysis, tile);
    params.fixed_roughness = setting_or(builder, OPTION_FIXED_ROUGHNESS, 0);
    return params;
}

static int weight_of(const Enlargement *given)
{
    const int weight = lcl_weight_of(&given->large->settings);
    return !given->model ? weight : weight == WEIGHT_SG ? WEIGHT_LEARNED_LOBES : WEIGHT_LEARNED;
}

/* Only with matrix units is it known here that each work-item has one pixel. */
static bool describes_in_fours(const Enlargement *given)
{
    return given->model && given->implementation->activations == HALF_BLOCKS;
}

void lcl_step_descriptors(Step *step, const Enlargement *given)
{
    lcl_step_define(step, "WEIGHT", weight_of(given));
    step->needs_one_lane = describes_in_fours(given);
    if (describes_in_fours(given))
        lcl_step_define(step, "IN_FOURS", 1);
}

static void add_describe(const UpsampleBuilder *builder)
{
    Format format;
    TensorId color = lcl_small_input(builder, &builder->given->small[ROLE_COLOR], &format);
    if (builder->given->noisy)
        color = lcl_add_retexturing(builder, color, format);
    Step *step = lcl_add_small_step(builder, "describe", "methods/upsample/describe.cl");
    step->cost = (Cost){12 * FUNCTION_COST + 120, DESCRIPTOR_PLANES};
    PackParams *params = STEP_PARAMS(step, PackParams);
    *params = lcl_upsample_images(builder, (Tile){.kept = builder->small_tile.kept});
    params->color = format;
    params->part = PART_DIFFUSE; /* so that its bad pixels have a count of their own */
    const Scaling *scaling = &builder->scaling;
    const float across = (float)scaling->large_size[0] / (float)scaling->small_size[0];
    const float down = (float)scaling->large_size[1] / (float)scaling->small_size[1];
    Rays *rays = &params->rays;
    for (int i = 0; i < 3; i++) {
        rays->origin[i] += (across - 1) / 2 * rays->right[i] + (down - 1) / 2 * rays->down[i];
        rays->right[i] *= across;
        rays->down[i] *= down;
        rays->origin[i] += (float)scaling->small_origin[0] * rays->right[i] +
                           (float)scaling->small_origin[1] * rays->down[i];
    }
    lcl_step_descriptors(step, builder->given);
    STEP_TENSORS(step, color, NO_TENSOR,
                 builder->given->lacks_emission
                     ? NO_TENSOR
                     : small_guide(builder, ROLE_EMISSION, &params->emission),
                 small_guide(builder, ROLE_ALBEDO, &params->albedo),
                 small_guide(builder, ROLE_NORMAL, &params->normal),
                 small_guide(builder, ROLE_DEPTH, &params->depth),
                 small_guide(builder, ROLE_POSITION, &params->position),
                 small_guide(builder, ROLE_ROUGHNESS, &params->roughness), NO_TENSOR,
                 WRITTEN(builder->descriptors), WRITTEN(builder->counters));
}

float lcl_spline_share(const Scaling *scaling, int axis)
{
    const double ratio = (double)scaling->small_size[axis] / scaling->large_size[axis];
    return (float)fmin((1 - ratio * ratio) / 0.75, 1);
}

static void add_enlarge(const UpsampleBuilder *builder, bool has_alpha)
{
    const Request *large = builder->given->large;
    Step *step = lcl_add_large_step(builder, "enlarge", "methods/upsample/enlarge.cl");
    step->span = 2; /* they mostly share their parents */
    step->cost = (Cost){UPSAMPLE_TAPS * (50 + 5 * FUNCTION_COST) + 20 * FUNCTION_COST + 150,
                        ESTIMATE_PLANES - 1 + DESCRIPTOR_PLANES / 4.0};
    EnlargeParams *params = STEP_PARAMS(step, EnlargeParams);
    *params = (EnlargeParams){
        .images = lcl_upsample_images(builder, builder->graph->tile),
        .small = builder->small,
        .has_alpha = has_alpha,
        .spline_x = lcl_spline_share(&builder->scaling, 0),
        .spline_y = lcl_spline_share(&builder->scaling, 1),
        .sigma_normal = setting_or(builder, OPTION_SIGMA_NORMAL, USUAL_SIGMA_NORMAL),
        .sigma_depth = setting_or(builder, OPTION_SIGMA_DEPTH, USUAL_SIGMA_DEPTH),
        .sigma_albedo = setting_or(builder, OPTION_SIGMA_ALBEDO, USUAL_SIGMA_ALBEDO),
        .beta = setting_or(builder, OPTION_BETA, USUAL_BETA),
        .smoothing = 1 / setting_or(builder, OPTION_KAPPA, USUAL_KAPPA),
        .texture = setting_or(builder, OPTION_TEXTURE, USUAL_TEXTURE),
        .scaling = builder->scaling};
    PackParams *images = &params->images;
    if (large->settings.weight_file)
        params->custom = large->settings.weight_file->values;
    lcl_step_weight(step, &large->settings, lcl_weight_of(&large->settings));
    STEP_TENSORS(
        step, NO_TENSOR, NO_TENSOR, NO_TENSOR,
        lcl_upsample_guide(builder, ROLE_ALBEDO, &images->albedo),
        lcl_upsample_guide(builder, ROLE_NORMAL, &images->normal),
        lcl_upsample_guide(builder, ROLE_DEPTH, &images->depth),
        lcl_upsample_guide(builder, ROLE_POSITION, &images->position),
        lcl_upsample_guide(builder, ROLE_ROUGHNESS, &images->roughness), NO_TENSOR,
        builder->descriptors, WRITTEN(builder->estimate),
        WRITTEN(lcl_graph_output(builder->graph, &large->weight_map, &params->dissimilarity)),
        WRITTEN(builder->counters));
}

static void add_correction(const UpsampleBuilder *builder, bool has_alpha)
{
    Step *step = lcl_add_small_step(builder, "shortfall", "methods/upsample/shortfall.cl");
    step->loop = LOOP_SCALAR;
    step->reach = 1; /* its children need not line up with it */
    step->cost = (Cost){FUNCTION_COST + 30, 4 * 4 + 6};
    *STEP_PARAMS(step, ShortfallParams) =
        (ShortfallParams){builder->graph->grid, has_alpha, builder->scaling};
    STEP_TENSORS(step, builder->descriptors, builder->estimate, WRITTEN(builder->shortfall));

    step = lcl_add_large_step(builder, "correct", "methods/upsample/correct.cl");
    step->cost = (Cost){3 * UPSAMPLE_TAPS + 15, UPSAMPLE_TAPS + 3.75};
    CorrectParams *params = STEP_PARAMS(step, CorrectParams);
    *params = (CorrectParams){.small = builder->small,
                              .has_alpha = has_alpha,
                              .exposure = (float)builder->given->analysis->exposure,
                              .scaling = builder->scaling};
    STEP_TENSORS(
        step, builder->estimate, builder->shortfall,
        lcl_upsample_guide(builder, ROLE_EMISSION, &params->emission),
        WRITTEN(lcl_graph_output(builder->graph, &builder->given->large->result, &params->result)));
}

lobecl_status lcl_plan_enlargement(const void *enlargement, Graph *graph)
{
    UpsampleBuilder builder = {.given = enlargement, .graph = graph};
    const Image *color = &builder.given->small[ROLE_COLOR], *result = &builder.given->large->result;
    builder.small_tile = small_tile_of(graph->tile, result, color);
    builder.small = lcl_grid(builder.small_tile.read.width, builder.small_tile.read.height);
    builder.scaling = scaling_of(color, builder.small_tile.read, result, graph->tile.read);
    /* At least 2, so that the small tensors count as the coarser even at a factor of 1. */
    builder.scale = (int)fmax(2, fmax(scaled_up(1, color->width, result->width),
                                      scaled_up(1, color->height, result->height)));
    lcl_graph_output(graph, result, NULL);
    for (int axis = 0; axis < 2 && builder.given->frame_count; axis++)
        builder.scaling.shift[axis] = (int)lroundf(builder.given->frames[0]->jitter.offset[axis] *
                                                   (float)builder.scaling.large_size[axis]);
    builder.counters = lcl_graph_counters(graph);
    if (builder.given->model) {
        graph->grid = lcl_bordered_grid(graph->grid.width, graph->grid.height);
        const Tensor fours = {.element = ELEMENT_FLOAT_BLOCK,
                              .grid = builder.small,
                              .channels = DESCRIPTOR_FOURS,
                              .scale = builder.scale};
        builder.descriptors = describes_in_fours(builder.given)
                                  ? lcl_graph_tensor(graph, &fours)
                                  : lcl_small_planes(&builder, LEARNED_DESCRIPTOR_PLANES);
        add_describe(&builder);
        lcl_add_upsampler_network(&builder);
        return LOBECL_OK;
    }
    builder.descriptors = lcl_small_planes(&builder, DESCRIPTOR_PLANES);
    builder.estimate = lcl_graph_planes(graph, ESTIMATE_PLANES);
    builder.shortfall = lcl_small_planes(&builder, 3);
    add_describe(&builder);
    add_enlarge(&builder, color->channels == 4);
    add_correction(&builder, color->channels == 4);
    return LOBECL_OK;
}

lobecl_status lcl_plan_shrinking(const void *shrinking, Graph *graph)
{
    const Shrinking *given = shrinking;
    const Area area = overlapping(graph->tile.read, given->small, given->large);
    Step *step = lcl_graph_step(graph, "", "shrink", "methods/upsample/shrink.cl");
    step->loop = LOOP_SCALAR;
    ShrinkParams *params = STEP_PARAMS(step, ShrinkParams);
    *params = (ShrinkParams){
        .large = lcl_grid(area.width, area.height),
        .skips_background = given->role == ROLE_DEPTH || given->role == ROLE_POSITION,
        .scaling = scaling_of(given->small, graph->tile.read, given->large, area)};
    STEP_TENSORS(step, lcl_graph_scaled_input(graph, given->large, area, 1, &params->image),
                 WRITTEN(lcl_graph_output(graph, given->small, &params->result)));
    return LOBECL_OK;
}

lobecl_status lcl_plan_subtraction(const void *subtraction, Graph *graph)
{
    const Subtraction *given = subtraction;
    Step *step = lcl_graph_step(graph, "", "subtract", "methods/upsample/subtract.cl");
    step->loop = LOOP_SCALAR;
    SubtractParams *params = STEP_PARAMS(step, SubtractParams);
    STEP_TENSORS(step, lcl_graph_input(graph, given->color, &params->color),
                 lcl_graph_input(graph, given->emission, &params->emission),
                 WRITTEN(lcl_graph_output(graph, given->result, &params->result)));
    return LOBECL_OK;
}
