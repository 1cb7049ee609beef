/* Each of the network's operations becomes a step, or for light, a step for each part. */
#include "engine/prediction.h"

#include "engine/metering.h"
#include "engine/stages.h"
#include "engine/tensors.h"
#include "model/dependencies.h"

#include <stdio.h>

enum { BLEND_TAP = LIGHT_PLANES + KEYS + 3 + 1 };

/* In pixels. Beyond it a network only averages light that is already smooth. */
enum { LEAST_HALO = 32 };

/* The gain returns light that noise would cost, so a frame with less noise than this gets little.
 */
#define FAINTEST_NOISE 1e-5
/* A reluctance, in log2 weight, that no prediction overcomes. */
#define OWN_TAP_ONLY 1000

typedef struct Builder {
    Plan *plan;
    const Request *request;
    const Analysis *analysis;
    const Graph *graph;
    Tensors tensors;
    BufferId total, matte;
    Cleaning cleaning;
    Cargo cargo;
} Builder;

static BufferId input(const Builder *builder, Role role, bool wanted, Format *format)
{
    return lcl_plan_input(builder->plan, builder->request, role, wanted, format);
}

static int operand_of(const Builder *builder, int index, int place)
{
    return index == NO_OPERAND ? NO_OPERAND : builder->graph->operations[index].operands[place];
}

static BufferId values_of(const Builder *builder, int index, bool is_diffuse)
{
    return index == NO_OPERAND ? NO_BUFFER : builder->tensors.values[index][is_diffuse];
}

static BufferId operand(const Builder *builder, int index, int place, bool is_diffuse)
{
    return values_of(builder, operand_of(builder, index, place), is_diffuse);
}

/* Named by its kind and level, and from the second of them on, by a letter. */
static Step *add_step(const Builder *builder, int index, bool is_diffuse, const char *file)
{
    const Operation *own = &builder->graph->operations[index];
    const int repeats = lcl_operation_repeats(builder->graph, index);
    char name[40];
    snprintf(name, sizeof name, "%s%s %d%.*s", is_diffuse ? "diffuse " : "",
             lcl_operation_name(own->kind), own->level, repeats > 0, &"abcdefgh"[repeats]);
    Step *step = lcl_plan_step(builder->plan, lcl_cargo_prefix(builder->cargo), name, file);
    step->grid = builder->tensors.grids[own->level];
    return step;
}

static void bake(Step *step, const Layer *layer)
{
    step->bakeable = layer->weights;
    step->bakeable_count = layer->count;
}

static bool has_normals(const Builder *builder)
{
    return lcl_has(builder->request, ROLE_NORMAL) &&
           builder->analysis->normal_encoding != NORMALS_EMPTY;
}

/* Gives the planes of the cleaned colour. */
static BufferId add_fireflies(Builder *builder, BufferId first_light)
{
    builder->cleaning = (Cleaning){first_light, NO_BUFFER, NO_BUFFER, NO_BUFFER};
    if (lcl_choice(&builder->request->settings, OPTION_FIREFLIES) == FIREFLIES_OFF)
        return NO_BUFFER;
    Plan *plan = builder->plan;
    const BufferId light = lcl_plan_planes(plan, &plan->grid, LIGHT_PLANES);
    const BufferId guides = lcl_plan_planes(plan, &plan->grid, GUIDE_PLANES);
    Step *step = lcl_plan_step(plan, "", "pack", "stages/pack.cl");
    PackParams *params = STEP_PARAMS(step, pack);
    *params = lcl_pack_params(builder->analysis);
    params->part = PART_SPECULAR; /* with no diffuse light, that is all; bad pixels count apart */
    lcl_step_define(step, "WEIGHT", WEIGHT_GEOMETRY);
    STEP_BUFFERS(
        step, input(builder, ROLE_COLOR, true, &params->color), NO_BUFFER, NO_BUFFER,
        input(builder, ROLE_ALBEDO, true, &params->albedo),
        input(builder, ROLE_NORMAL, true, &params->normal),
        input(builder, ROLE_DEPTH, true, &params->depth),
        input(builder, ROLE_POSITION, builder->analysis->has_depth_plane, &params->position),
        NO_BUFFER, NO_BUFFER, light, guides, NO_BUFFER, NO_BUFFER, BUFFER_BAD_COUNTS);
    Cleaning cleaning = {light, first_light, guides, NO_BUFFER};
    lcl_plan_fireflies(plan, builder->request, "", &cleaning);
    /* A layer does not pass through the network, so it goes the other way. */
    builder->cleaning = (Cleaning){cleaning.spare, light, guides, cleaning.outliers};
    return light;
}

/* With the meter and the read that come before it. */
static void add_embed(Builder *builder, int index)
{
    const Analysis *analysis = builder->analysis;
    const Operation *own = &builder->graph->operations[index];
    const bool is_metered = operand_of(builder, own->operands[0], 0) != NO_OPERAND;
    Grid corners = {0};
    const BufferId levels =
        is_metered ? lcl_plan_metering(builder->plan, builder->request, analysis, &corners)
                   : NO_BUFFER;
    const BufferId cleaned = add_fireflies(builder, operand(builder, index, 0, false));
    builder->plan->halo =
        MENDING_REACH + lcl_plan_reach(builder->plan) + lcl_graph_reach(builder->graph);
    const bool is_split = lcl_splits_light(builder->request), normals = has_normals(builder);
    const bool uses_parts = lcl_choice(&builder->request->settings, OPTION_SPLIT) == SPLIT_AUTO;
    const GuideUse use = lcl_graph_guide_use(builder->graph);
    Step *step = add_step(builder, index, false, "predict/embed.cl");
    EmbedParams *params = STEP_PARAMS(step, embed);
    *params = (EmbedParams){.images = lcl_pack_params(analysis),
                            .corners = corners,
                            .has_view = use.lobes && normals && lcl_knows_view(analysis),
                            .has_cleaned_color = cleaned != NO_BUFFER};
    PackParams *images = &params->images;
    bake(step, &own->layers[0]);
    lcl_step_define(step, "WIDTH", own->width);
    STEP_BUFFERS(
        step, input(builder, ROLE_COLOR, true, &images->color),
        input(builder, ROLE_DIFFUSE, is_split, &images->diffuse),
        input(builder, ROLE_EMISSION, use.emission && uses_parts, &images->emission),
        input(builder, ROLE_ALBEDO, true, &images->albedo),
        input(builder, ROLE_NORMAL, normals, &images->normal),
        input(builder, ROLE_DEPTH, use.depth, &images->depth),
        input(builder, ROLE_POSITION, use.depth && analysis->has_depth_plane, &images->position),
        input(builder, ROLE_ROUGHNESS, use.roughness, &images->roughness),
        input(builder, ROLE_VARIANCE, use.variance, &images->variance),
        input(builder, ROLE_FOLLOWED_NORMAL, use.followed_normal && normals,
              &images->followed_normal),
        input(builder, ROLE_DIFFUSE_ALBEDO, is_split, &images->diffuse_albedo), cleaned,
        operand(builder, index, 0, false), operand(builder, index, 0, true),
        values_of(builder, index, false), BUFFER_BAD_COUNTS, builder->tensors.weights[index][0],
        levels);
}

/* It runs over the coarser of the levels that it joins. Its buffers are the caller's to give. */
static Step *add_layer(const Builder *builder, int index, const char *file, int row_cost)
{
    const Operation *own = &builder->graph->operations[index];
    const Layer *layer = &own->layers[0];
    const Grid *grid = &builder->tensors.grids[own->level + (own->kind == OPERATION_ASCEND)];
    Step *step = add_step(builder, index, false, file);
    step->grid = *grid;
    step->shape = SHAPE_BLOCKS;
    step->row_cost = row_cost;
    *STEP_PARAMS(step, layer) =
        (LayerParams){own->kind == OPERATION_CONVOLVE ? *grid : grid[-1], layer->inputs,
                      layer->blocks, (int)layer->count / layer->blocks};
    return step;
}

static void add_observe(const Builder *builder, int index)
{
    const Operation *own = &builder->graph->operations[index];
    const int light = own->operands[1];
    const bool is_filtered = builder->graph->operations[light].kind == OPERATION_BLEND;
    Step *step = add_step(builder, index, false, "predict/observe.cl");
    *STEP_PARAMS(step, observe) =
        (ObserveParams){own->layers[0].blocks, lcl_has(builder->request, ROLE_ALBEDO),
                        lcl_splits_light(builder->request)};
    bake(step, &own->layers[0]);
    STEP_BUFFERS(step, operand(builder, index, 0, false), values_of(builder, index, false),
                 builder->tensors.weights[index][0], values_of(builder, light, false),
                 values_of(builder, light, true),
                 is_filtered ? operand(builder, light, 0, false)
                             : values_of(builder, light, false));
}

static void add_planes(Builder *builder, int index)
{
    const OperationKind kind = builder->graph->operations[index].kind;
    const BufferId source = operand(builder, index, 0, false);
    const BufferId target = values_of(builder, index, false);
    const BufferId weights = builder->tensors.weights[index][0];
    if (kind == OPERATION_EMBED)
        add_embed(builder, index);
    else if (kind == OPERATION_CONVOLVE)
        STEP_BUFFERS(add_layer(builder, index, "predict/convolve.cl", 1), source, target, weights);
    else if (kind == OPERATION_DESCEND)
        STEP_BUFFERS(add_layer(builder, index, "predict/descend.cl", 2), source, target, weights);
    else if (kind == OPERATION_ASCEND)
        STEP_BUFFERS(add_layer(builder, index, "predict/ascend.cl", 4), source, target, weights,
                     operand(builder, index, 1, false));
    else
        add_observe(builder, index);
}

static void add_pool(const Builder *builder, int index, bool is_diffuse)
{
    const Operation *own = &builder->graph->operations[index];
    Step *step = add_step(builder, index, is_diffuse, "predict/pool.cl");
    *STEP_PARAMS(step, layer) = (LayerParams){.finer = builder->tensors.grids[own->level - 1],
                                              .inputs = own->layers[is_diffuse].inputs};
    STEP_BUFFERS(step, operand(builder, index, 1, false), operand(builder, index, 0, is_diffuse),
                 values_of(builder, index, is_diffuse),
                 builder->tensors.weights[index][is_diffuse]);
}

static void add_blend(const Builder *builder, int index, int part)
{
    const bool is_diffuse = part == PART_DIFFUSE;
    const bool has_albedo = lcl_has(builder->request, ROLE_ALBEDO) ||
                            (is_diffuse && lcl_has(builder->request, ROLE_DIFFUSE_ALBEDO));
    const double noise = builder->analysis->noise_variance;
    const bool is_clean = builder->analysis->is_clean;
    const Operation *own = &builder->graph->operations[index];
    const int coarser = own->operands[2];
    Step *step = add_step(builder, index, is_diffuse, "predict/blend.cl");
    BlendParams *params = STEP_PARAMS(step, blend);
    *params = (BlendParams){
        .images = lcl_unpack_params(builder->request, builder->analysis, part, builder->cargo),
        .coarser = coarser == NO_OPERAND ? (Grid){0} : builder->tensors.grids[own->level + 1],
        .inputs = own->layers[is_diffuse].inputs,
        .trust_plane = is_diffuse ? TRUST_DIFFUSE : TRUST_REST,
        .has_albedo = has_albedo,
        .gain_share = is_clean ? 0 : (float)(noise / (noise + FAINTEST_NOISE)),
        .reluctance = is_clean ? OWN_TAP_ONLY : 0,
        .is_first = part != PART_SPECULAR};
    lcl_step_window(step, BLEND_REACH, 1, BLEND_TAP);
    bake(step, &own->layers[is_diffuse]);
    lcl_step_define(step, "FINEST", own->level == 0);
    STEP_BUFFERS(step, operand(builder, index, 1, false), operand(builder, index, 0, is_diffuse),
                 operand(builder, coarser, 1, false), operand(builder, coarser, 0, is_diffuse),
                 values_of(builder, coarser, is_diffuse), values_of(builder, index, is_diffuse),
                 input(builder, ROLE_COLOR, true, &params->images.color), NO_BUFFER, builder->total,
                 lcl_cargo_result(builder->cargo, builder->matte), BUFFER_WEIGHT_MAP,
                 builder->tensors.weights[index][is_diffuse],
                 lcl_cargo_matte(builder->cargo, builder->matte));
}

static void add_light(const Builder *builder, int index, int part)
{
    const OperationKind kind = builder->graph->operations[index].kind;
    if (kind == OPERATION_POOL)
        add_pool(builder, index, part == PART_DIFFUSE);
    else if (kind == OPERATION_BLEND)
        add_blend(builder, index, part);
}

void lcl_plan_prediction(const Request *request, const Analysis *analysis, const Model *model,
                         Plan *plan)
{
    const Graph *graph = &model->graph;
    const bool is_split = lcl_splits_light(request);
    Builder builder = {.plan = plan, .request = request, .analysis = analysis, .graph = graph};
    lcl_plan_begin_request(plan, request);
    plan->grid = lcl_bordered_grid(plan->grid.width, plan->grid.height);
    plan->alignment = lcl_graph_alignment(graph);
    plan->least_halo = LEAST_HALO;
    lcl_plan_tensors(plan, graph, is_split, lcl_has_layers(request), &builder.tensors);
    builder.total = lcl_plan_planes(plan, &plan->grid, request->weight_map.data != NULL);
    builder.matte = lcl_plan_matte(plan, request);
    for (int index = 0; index < graph->count; index++) {
        if (graph->operations[index].width)
            add_planes(&builder, index);
        if (is_split)
            add_light(&builder, index, PART_DIFFUSE);
        add_light(&builder, index, is_split ? PART_SPECULAR : PART_WHOLE);
    }
    for (builder.cargo = CARGO_ALPHA; builder.cargo < CARGO_COUNT; builder.cargo++) {
        if (!lcl_has_cargo(request, builder.cargo))
            continue;
        lcl_plan_layer(plan, request, analysis, &builder.cleaning, builder.cargo);
        for (int index = 0; index < graph->count; index++)
            add_light(&builder, index, PART_WHOLE);
    }
}
