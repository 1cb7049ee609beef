#include "methods/common/steps.h"

enum { SPREAD_TAP = 7 };

static TensorId add_charts(Graph *graph, const Image *pass, TensorId finer, Grid grid)
{
    ChartParams params = {.finer = graph->tensors[finer].grid};
    const int scale = finer ? 2 * graph->tensors[finer].scale : 1;
    const TensorId given = lcl_graph_input(graph, pass, &params.pass);
    const TensorId numbers = lcl_graph_tensor(
        graph, &(Tensor){.kind = TENSOR_PLANES, .grid = grid, .channels = 1, .scale = scale});
    Step *step =
        lcl_graph_step(graph, finer ? "coarse " : "", "charts", "methods/common/charts.cl");
    step->grid = grid;
    step->scale = scale;
    *STEP_PARAMS(step, ChartParams) = params;
    lcl_step_define(step, "COARSE", finer != NO_TENSOR);
    STEP_TENSORS(step, given, finer, WRITTEN(numbers));
    return numbers;
}

TensorId lcl_add_coarse_charts(Graph *graph, TensorId finer, Grid grid)
{
    return finer ? add_charts(graph, NULL, finer, grid) : NO_TENSOR;
}

Builder lcl_builder_begin(Graph *graph, const Request *request, const Analysis *analysis)
{
    Builder builder = {graph, request, analysis, .prefix = ""};
    lcl_graph_output(graph, &request->result, NULL);
    builder.counters = lcl_graph_counters(graph);
    builder.total = lcl_graph_planes(graph, request->weight_map.data != NULL);
    if (request->filters_alpha)
        builder.matte = lcl_graph_tensor(
            graph, &(Tensor){.kind = TENSOR_PACKED, .grid = graph->grid, .channels = 1});
    if (lcl_has(request, ROLE_CHARTS))
        builder.charts = add_charts(graph, &request->inputs[ROLE_CHARTS], NO_TENSOR, graph->grid);
    return builder;
}

TensorId lcl_builder_input(const Builder *builder, Role role, bool wanted, Format *format)
{
    return lcl_graph_input(builder->graph, wanted ? &builder->request->inputs[role] : NULL, format);
}

Step *lcl_builder_step(const Builder *builder, const char *name, const char *file)
{
    return lcl_graph_step(builder->graph, builder->prefix, name, file);
}

static void copy_vector(Vector from, float to[3])
{
    to[0] = (float)from.x;
    to[1] = (float)from.y;
    to[2] = (float)from.z;
}

PackParams lcl_pack_params(const Analysis *analysis, Tile tile)
{
    const View *view = &analysis->view;
    PackParams params = {.follows_alpha = !analysis->glows,
                         .exposure = (float)analysis->exposure,
                         .normal_scale = (float)analysis->normal_scale,
                         .normal_offset = (float)analysis->normal_offset,
                         .depth_scale = (float)analysis->depth_scale};
    lcl_counted_pixels(tile.kept, params.counted);
    for (int i = 0; i < 4; i++)
        params.depth_plane[i] = (float)analysis->depth_plane[i];
    copy_vector(moved(moved(view->origin, view->right, tile.read.x), view->down, tile.read.y),
                params.rays.origin);
    copy_vector(view->right, params.rays.right);
    copy_vector(view->down, params.rays.down);
    return params;
}

Step *lcl_add_pack(const Builder *builder, int weight, int part)
{
    const int lobes = lcl_lobe_planes(&builder->request->settings, weight);
    Step *step = lcl_builder_step(builder, "pack", "methods/common/pack.cl");
    step->cost = (Cost){7 * FUNCTION_COST + 90 + 20 * lobes, LIGHT_PLANES + GUIDE_PLANES + lobes};
    PackParams *params = STEP_PARAMS(step, PackParams);
    *params = lcl_pack_params(builder->analysis, builder->graph->tile);
    params->part = part;
    lcl_step_define(step, "WEIGHT", lobes ? weight : WEIGHT_GEOMETRY);
    return step;
}

ResultArguments lcl_result_arguments(const Builder *builder, int part, bool adds_emission)
{
    const Request *request = builder->request;
    const Signal signal = builder->signal;
    ResultArguments all = {.params = {.part = part,
                                      .follows_alpha = !builder->analysis->glows,
                                      .exposure = (float)builder->analysis->exposure,
                                      .weight_is_half = request->weight_map.half}};
    UnpackParams *params = &all.params;
    all.emission = lcl_builder_input(builder, ROLE_EMISSION, adds_emission, &params->emission);
    /* Left out where it is not read, the colour's memory comes free early. */
    const bool reads_color = request->inputs[ROLE_COLOR].channels == 4 || all.emission;
    all.color = lcl_builder_input(builder, ROLE_COLOR, reads_color, &params->color);
    if (signal == SIGNAL_ALPHA) {
        all.result = builder->matte;
        params->result = (Format){1, false};
        params->matte = MATTE_MAKING;
        return all;
    }
    all.result = lcl_graph_output(builder->graph,
                                  signal == SIGNAL_LAYER ? &request->layers[builder->layer].output
                                                         : &request->result,
                                  &params->result);
    if (signal != SIGNAL_COLOR) {
        all.matte = builder->matte;
        params->matte = all.matte ? MATTE_GIVEN : MATTE_NONE;
    } else if (builder->total) {
        all.total = builder->total;
        all.weight_map = lcl_graph_output(builder->graph, &request->weight_map, NULL);
        params->weight_scale = part == PART_WHOLE ? 1 : 0.5F;
    }
    return all;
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

int lcl_lobe_planes(const Settings *settings, int weight)
{
    if (weight == WEIGHT_CUSTOM)
        return settings->weight_file->uses & (USES_LOBE | USES_ROUGHNESS) ? CUSTOM_PLANES : 0;
    return weight == WEIGHT_ASG || weight == WEIGHT_SG ? LOBE_REFRACTS(weight) + 1 : 0;
}

void lcl_step_weight(Step *step, const Settings *settings, int weight)
{
    lcl_step_define(step, "WEIGHT", weight);
    if (weight != WEIGHT_CUSTOM)
        return;
    lcl_step_define(step, "USES", settings->weight_file->uses);
    step->user_code = &settings->weight_file->code;
}

static Step *add_firefly_step(const Builder *builder, const char *name, const char *file, int tap)
{
    const Settings *settings = &builder->request->settings;
    Step *step = lcl_builder_step(builder, name, file);
    *STEP_PARAMS(step, OutlierParams) =
        (OutlierParams){.sigma_normal = 0.4F,
                        .sigma_depth = 0.05F,
                        .threshold = (float)settings->values[OPTION_FIREFLY_THRESHOLD],
                        .kept = lcl_choice(settings, OPTION_FIREFLIES) == FIREFLIES_SPREAD};
    lcl_step_window(step, 2, 1, tap);
    return step;
}

static void add_spread(const Builder *builder, TensorId outliers)
{
    Step *step = add_firefly_step(builder, "spread", "methods/common/spread.cl", SPREAD_TAP);
    STEP_TENSORS(step, outliers, builder->guides, WRITTEN(builder->light));
    lcl_step_charts(step, builder->charts);
}

void lcl_add_fireflies(Builder *builder)
{
    if (lcl_choice(&builder->request->settings, OPTION_FIREFLIES) == FIREFLIES_OFF)
        return;
    builder->outliers = lcl_graph_planes(builder->graph, OUTLIER_PLANES);
    Step *step = add_firefly_step(builder, "outliers", "methods/common/outliers.cl", SURFACE_TAP);
    STEP_TENSORS(step, builder->light, builder->guides, WRITTEN(builder->outliers));
    lcl_step_charts(step, builder->charts);
    add_spread(builder, builder->outliers);
}

/* A signal other than alpha loses the same share to fireflies as the colour did. */
void lcl_add_signal(const Builder *builder)
{
    const Request *request = builder->request;
    const bool has_fireflies = builder->outliers && builder->signal != SIGNAL_ALPHA;
    const Image *source = builder->signal == SIGNAL_LAYER ? &request->layers[builder->layer].input
                                                          : &request->inputs[ROLE_COLOR];
    const TensorId target =
        has_fireflies ? lcl_graph_planes(builder->graph, OUTLIER_PLANES) : builder->light;
    Step *step = lcl_builder_step(builder, "pack", "methods/common/layer.cl");
    LightLayerParams *params = STEP_PARAMS(step, LightLayerParams);
    params->takes_alpha = builder->signal == SIGNAL_ALPHA;
    params->exposure = (float)builder->analysis->exposure;
    STEP_TENSORS(step, lcl_graph_input(builder->graph, source, &params->layer),
                 lcl_builder_input(builder, ROLE_COLOR, has_fireflies, &params->color),
                 has_fireflies ? builder->outliers : NO_TENSOR, WRITTEN(target));
    if (has_fireflies)
        add_spread(builder, target);
}

bool lcl_next_signal(Builder *builder)
{
    static const char *const PREFIXES[] = {"", "alpha ", "matted ", "layer "};
    const Request *request = builder->request;
    if (builder->signal < SIGNAL_MATTED && request->filters_alpha) {
        builder->signal++;
    } else {
        builder->layer =
            builder->signal == SIGNAL_LAYER ? builder->layer + 1 : request->layers_done;
        if (builder->layer >= request->layer_count)
            return false;
        builder->signal = SIGNAL_LAYER;
        lcl_graph_begin_section(builder->graph);
    }
    builder->prefix = PREFIXES[builder->signal];
    lcl_add_signal(builder);
    return true;
}
