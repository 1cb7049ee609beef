/* Each of the network's operations becomes a step, or for light, a step for each part. */
#include "methods/neural/planner.h"

#include "methods/common/steps.h"
#include "net/dependencies.h"
#include "net/steps.h"

#include <net/params.h>

/* In pixels. Beyond it a network only averages light that is already smooth. */
enum { LEAST_HALO = 32 };

/* The gain returns light that noise would cost, so a frame with less noise than this gets little.
 */
#define FAINTEST_NOISE 1e-5
/* A penalty on the neighbours' log2 weights that no prediction overcomes. */
#define OWN_TAP_ONLY 1000

/* Adds one of the meter's steps and the planes that it writes. Their pixels are whole blocks. */
static Step *add_meter_step(Graph *graph, const char *name, const char *file, TensorId source,
                            Grid source_grid, Tensor like, TensorId *target)
{
    like.scale = METER_BLOCK;
    *target = lcl_graph_tensor(graph, &like);
    Step *step = lcl_graph_step(graph, "meter ", name, file);
    step->loop = LOOP_SCALAR;
    step->grid = like.grid;
    step->scale = METER_BLOCK;
    *STEP_PARAMS(step, MeterParams) =
        (MeterParams){.source = source_grid, .height = graph->grid.height};
    STEP_TENSORS(step, source, WRITTEN(*target));
    return step;
}

/* Gives a plane of the usual log2 level at each corner of the frame's blocks, and its grid. */
static TensorId add_meter(const Builder *builder, Grid *corners)
{
    Graph *graph = builder->graph;
    const int across = (graph->grid.width + METER_BLOCK - 1) / METER_BLOCK;
    const int down = (graph->grid.height + METER_BLOCK - 1) / METER_BLOCK;
    const Grid columns = lcl_grid(graph->grid.width, down), blocks = lcl_grid(across, down);
    *corners = lcl_grid(across + 1, down + 1);
    Format format;
    TensorId latest = lcl_builder_input(builder, ROLE_COLOR, true, &format);

    Step *step = add_meter_step(graph, "columns", "net/meter/columns.cl", latest, graph->grid,
                                (Tensor){.grid = columns, .channels = COLUMN_PLANES}, &latest);
    step->loop = LOOP_POINT;
    step->cost = (Cost){METER_BLOCK * (18 + FUNCTION_COST / 2.0), COLUMN_PLANES};
    STEP_PARAMS(step, MeterParams)->color = format;
    STEP_PARAMS(step, MeterParams)->exposure = (float)builder->analysis->exposure;

    step = add_meter_step(graph, "blocks", "net/meter/blocks.cl", latest, columns,
                          (Tensor){.grid = blocks, .channels = METERED_PLANES}, &latest);
    step->cost =
        (Cost){5 * METER_BLOCK + 2 * FUNCTION_COST, METERED_PLANES + METER_BLOCK * COLUMN_PLANES};

    step = add_meter_step(graph, "corners", "net/meter/corners.cl", latest, blocks,
                          (Tensor){.grid = *corners, .channels = 1}, &latest);
    step->reach = METER_REACH;
    step->cost = (Cost){12 * METER_REACH * METER_REACH + FUNCTION_COST, METERED_PLANES + 1};
    return latest;
}

/* Gives the colour without its fireflies, or NO_TENSOR if they are to stay. */
static TensorId add_cleaned_color(Builder *builder)
{
    if (lcl_choice(&builder->request->settings, OPTION_FIREFLIES) == FIREFLIES_OFF)
        return NO_TENSOR;
    builder->light = lcl_graph_planes(builder->graph, LIGHT_PLANES);
    builder->guides = lcl_graph_planes(builder->graph, GUIDE_PLANES);
    /* With no diffuse light the specular part is all of it, and has a count of its own. */
    Step *step = lcl_add_pack(builder, WEIGHT_GEOMETRY, PART_SPECULAR);
    PackParams *params = STEP_PARAMS(step, PackParams);
    STEP_TENSORS(step, lcl_builder_input(builder, ROLE_COLOR, true, &params->color), NO_TENSOR,
                 NO_TENSOR, lcl_builder_input(builder, ROLE_ALBEDO, true, &params->albedo),
                 lcl_builder_input(builder, ROLE_NORMAL, true, &params->normal),
                 lcl_builder_input(builder, ROLE_DEPTH, true, &params->depth),
                 lcl_builder_input(builder, ROLE_POSITION, builder->analysis->has_depth_plane,
                                   &params->position),
                 NO_TENSOR, NO_TENSOR, NO_TENSOR, WRITTEN(builder->light), WRITTEN(builder->guides),
                 NO_TENSOR, NO_TENSOR, WRITTEN(builder->counters));
    lcl_add_fireflies(builder);
    return builder->light;
}

/* One kernel does the read and the embed, after the meter if the network has one. */
static void add_embed(Builder *builder, NetBuilder *net, int index)
{
    const Analysis *analysis = builder->analysis;
    const Operation *own = &net->model->topology.operations[index];
    const int read = own->operands[0];
    Grid corners = {0};
    const bool is_metered = net->model->topology.operations[read].operands[0] != NO_OPERAND;
    const TensorId levels = is_metered ? add_meter(builder, &corners) : NO_TENSOR;
    const TensorId cleaned = add_cleaned_color(builder);
    builder->light = lcl_net_new_value(net, read, LIGHT_REST);
    const TensorId diffuse =
        net->is_split ? lcl_net_new_value(net, read, LIGHT_DIFFUSE) : NO_TENSOR;
    const TensorId target = lcl_net_new_value(net, index, LIGHT_REST);
    const bool has_normals =
        lcl_has(builder->request, ROLE_NORMAL) && analysis->normal_encoding != NORMALS_EMPTY;
    const bool uses_parts = lcl_choice(&builder->request->settings, OPTION_SPLIT) == SPLIT_AUTO;
    const GuideUse use = lcl_topology_guide_use(&net->model->topology);
    Step *step = lcl_net_step(net, index, LIGHT_REST);
    EmbedParams *params = STEP_PARAMS(step, EmbedParams);
    *params = (EmbedParams){.images = lcl_pack_params(analysis, builder->graph->tile),
                            .corners = corners,
                            .has_view = use.lobes && has_normals && lcl_knows_view(analysis),
                            .has_cleaned_color = cleaned != NO_TENSOR};
    PackParams *images = &params->images;
    lcl_step_define(step, "WIDTH", own->width);
    STEP_TENSORS(
        step, lcl_builder_input(builder, ROLE_COLOR, true, &images->color),
        lcl_builder_input(builder, ROLE_DIFFUSE, net->is_split, &images->diffuse),
        lcl_builder_input(builder, ROLE_EMISSION, use.emission && uses_parts, &images->emission),
        lcl_builder_input(builder, ROLE_ALBEDO, true, &images->albedo),
        lcl_builder_input(builder, ROLE_NORMAL, has_normals, &images->normal),
        lcl_builder_input(builder, ROLE_DEPTH, use.depth, &images->depth),
        lcl_builder_input(builder, ROLE_POSITION, use.depth && analysis->has_depth_plane,
                          &images->position),
        lcl_builder_input(builder, ROLE_ROUGHNESS, use.roughness, &images->roughness),
        lcl_builder_input(builder, ROLE_VARIANCE, use.variance, &images->variance),
        lcl_builder_input(builder, ROLE_FOLLOWED_NORMAL, use.followed_normal && has_normals,
                          &images->followed_normal),
        lcl_builder_input(builder, ROLE_DIFFUSE_ALBEDO, net->is_split, &images->diffuse_albedo),
        cleaned, WRITTEN(builder->light), WRITTEN(diffuse), WRITTEN(target),
        WRITTEN(builder->counters), lcl_net_weights(net, index, LIGHT_REST), levels);
}

static void add_blend(const Builder *builder, NetBuilder *net, int index, int part)
{
    const LightPart light = part == PART_DIFFUSE ? LIGHT_DIFFUSE : LIGHT_REST;
    const double noise = builder->analysis->noise_variance;
    const bool is_clean = builder->analysis->is_clean;
    const Operation *own = &net->model->topology.operations[index];
    const int coarser = own->operands[2];
    const bool is_second = lcl_operation_repeats(&net->model->topology, index) > 0;
    const bool is_last = index == net->model->topology.count - 1;
    ResultArguments out = own->level ? (ResultArguments){.params.part = part}
                                     : lcl_result_arguments(builder, part, false);
    if (!is_last)
        out.result = out.weight_map = NO_TENSOR;
    const TensorId target = lcl_net_new_value(net, index, light);
    Step *step = lcl_net_step(net, index, light);
    *STEP_PARAMS(step, BlendParams) = (BlendParams){
        .images = out.params,
        .coarser =
            coarser == NO_OPERAND ? (Grid){0} : lcl_grid_at_level(net->graph->grid, own->level + 1),
        .inputs = own->layers[light].inputs,
        .trust_plane = light == LIGHT_DIFFUSE ? TRUST_DIFFUSE : TRUST_REST,
        .has_albedo = net->has_albedo ||
                      (light == LIGHT_DIFFUSE && lcl_has(builder->request, ROLE_DIFFUSE_ALBEDO)),
        .gain_share = is_clean ? 0 : (float)(noise / (noise + FAINTEST_NOISE)),
        .neighbour_penalty = is_clean ? OWN_TAP_ONLY : 0,
        .is_first = part != PART_SPECULAR && !is_second};
    lcl_step_window(step, BLEND_REACH, 1, BLEND_TAP);
    step->coarse_reach = 1;
    lcl_step_define(step, "FINEST", own->level == 0);
    lcl_step_define(step, "SECOND", is_second);
    lcl_step_define(step, "LAST", is_last);
    STEP_TENSORS(step, lcl_net_operand(net, index, 1, LIGHT_REST),
                 lcl_net_operand(net, is_second ? own->operands[0] : index, 0, light),
                 lcl_net_operand(net, coarser, 1, LIGHT_REST),
                 lcl_net_operand(net, coarser, 0, light), lcl_net_value(net, coarser, light),
                 WRITTEN(target), out.color, out.emission, WRITTEN(out.total), WRITTEN(out.result),
                 WRITTEN(out.weight_map), lcl_net_weights(net, index, light), out.matte,
                 lcl_net_operand(net, index, 0, light),
                 coarser == NO_OPERAND ? NO_TENSOR : net->charts[own->level + 1]);
    lcl_step_charts(step, net->charts[own->level]);
}

/* Adds the operation if it is a pool or a blend. */
static void add_light(const Builder *builder, NetBuilder *net, int index, int part)
{
    const OperationKind kind = net->model->topology.operations[index].kind;
    if (kind == OPERATION_POOL)
        lcl_net_add(net, index, part == PART_DIFFUSE ? LIGHT_DIFFUSE : LIGHT_REST);
    else if (kind == OPERATION_BLEND)
        add_blend(builder, net, index, part);
}

void lcl_plan_neural(const Request *request, const Analysis *analysis, const Model *model,
                     const Implementation *implementation, Graph *graph)
{
    const Topology *topology = &model->topology;
    graph->grid = lcl_bordered_grid(graph->grid.width, graph->grid.height);
    graph->alignment = lcl_topology_alignment(topology);
    graph->least_halo = LEAST_HALO;
    /* Most of what can be reused lies on another level. */
    graph->shares_across_layouts = true;
    Builder builder = lcl_builder_begin(graph, request, analysis);
    NetBuilder net = {graph,
                      model,
                      implementation,
                      .is_split = lcl_splits_light(request),
                      .has_albedo = lcl_has(request, ROLE_ALBEDO),
                      .repeats_light = lcl_has_layers(request),
                      .prefix = ""};
    net.charts[0] = builder.charts;
    for (int index = 0; index < topology->count; index++) {
        const Operation *own = &topology->operations[index];
        if (own->kind == OPERATION_POOL)
            net.charts[own->level] = lcl_add_coarse_charts(
                graph, net.charts[own->level - 1], lcl_grid_at_level(graph->grid, own->level));
        if (own->kind == OPERATION_EMBED)
            add_embed(&builder, &net, index);
        else if (own->width)
            lcl_net_add(&net, index, LIGHT_REST);
        if (net.is_split)
            add_light(&builder, &net, index, PART_DIFFUSE);
        add_light(&builder, &net, index, net.is_split ? PART_SPECULAR : PART_WHOLE);
    }
    while (lcl_next_signal(&builder)) {
        net.prefix = builder.prefix;
        for (int index = 0; index < topology->count; index++)
            add_light(&builder, &net, index, PART_WHOLE);
    }
}
