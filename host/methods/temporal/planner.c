/* Track the pixels into each neighbour, let the network weigh all of them together, and average
 * each image by those weights. */
#include "methods/temporal/planner.h"

#include "net/dependencies.h"
#include "net/steps.h"

#include <net/params.h>

/* In pixels. With this halo, only faint changes and fast motion are cut short at a tile's edge. */
enum { LEAST_HALO = 32 };

/* The network's activations that live at one time take no more than so many planes of floats. */
enum { NETWORK_PLANES = 24 };

static uint64_t planes_bytes(int width, int height, int planes)
{
    const Grid grid = lcl_bordered_grid(width, height);
    return lcl_planes_bytes(&grid, planes, ELEMENT_FLOAT32);
}

uint64_t lcl_merging_bytes(int width, int height, int neighbour_count)
{
    return planes_bytes(width, height,
                        neighbour_count * PLACE_PLANES + NETWORK_PLANES + MERGE_PLANES);
}

uint64_t lcl_largest_merging_buffer(int width, int height)
{
    return planes_bytes(width, height, MERGE_PLANES);
}

bool lcl_is_merged(size_t index)
{
    return index != ROLE_DEPTH && index != ROLE_POSITION && index != ROLE_ROUGHNESS &&
           (index < STILL_ROLES || index >= ROLE_COUNT);
}

lobecl_status lcl_plan_prefilter(const void *stored_frame, Graph *graph)
{
    const StoredFrame *frame = stored_frame;
    Step *step = lcl_graph_step(graph, "", "prefilter", "methods/temporal/prefilter.cl");
    PrefilterParams *params = STEP_PARAMS(step, PrefilterParams);
    params->exposure = (float)frame->analysis.exposure;
    step->reach = PREFILTER_REACH;
    step->rows = PREFILTER_ROWS;
    Format color, albedo;
    STEP_TENSORS(step, lcl_graph_input(graph, &frame->images[ROLE_COLOR], &color),
                 lcl_graph_input(graph, &frame->images[ROLE_ALBEDO], &albedo),
                 WRITTEN(lcl_graph_output(graph, &frame->prefiltered, &params->result)));
    lcl_step_define(step, "COLOR_FORMAT", FORMAT_CODE(color));
    lcl_step_define(step, "ALBEDO_FORMAT", FORMAT_CODE(albedo));
    return LOBECL_OK;
}

typedef struct MergeBuilder {
    Graph *graph;
    const Merging *merging;
    TensorId weights;
    /* By slot. */
    const Neighbour *neighbours[MAX_NEIGHBOURS];
    TensorId tracks[MAX_NEIGHBOURS];
} MergeBuilder;

/* The passes that frames are compared by are the first roles. Weighing merges them too. */
enum { COMPARED_ROLES = ROLE_DEPTH + 1 };

#define SIDE_TENSORS(at) (at)[0], (at)[1], (at)[2], (at)[3]
#define SLOT_TENSORS(at) SIDE_TENSORS(at), SIDE_TENSORS((at) + LARGEST_RADIUS)

/* Frames on the host are uploaded as late as can be, into the memory of those that are done. */
static void begin_stage(const MergeBuilder *builder)
{
    if (!builder->merging->frame->prefiltered.memory)
        lcl_graph_begin_section(builder->graph);
}

/* For the side whose slots start at `first`. */
static void add_track(MergeBuilder *builder, int first)
{
    Graph *graph = builder->graph;
    begin_stage(builder);
    Step *step = lcl_graph_step(graph, "", "track", "methods/temporal/track.cl");
    TrackParams *params = STEP_PARAMS(step, TrackParams);
    *params = (TrackParams){.origin = {graph->tile.read.x, graph->tile.read.y}};
    TensorId position = NO_TENSOR, vectors[LARGEST_RADIUS] = {NO_TENSOR};
    TensorId *tracks = builder->tracks + first;
    for (int i = 0; i < LARGEST_RADIUS && builder->neighbours[first + i]; i++) {
        const Neighbour *neighbour = builder->neighbours[first + i];
        Hop *hop = &params->hops[i];
        *hop = (Hop){.channel = first && !neighbour->is_reversed ? 2 : 0,
                     .is_reversed = neighbour->is_reversed,
                     .motion = lcl_motion_into(neighbour)};
        if (lcl_projects(neighbour))
            position = lcl_graph_input(graph, &builder->merging->frame->images[ROLE_POSITION],
                                       &hop->position);
        vectors[i] = lcl_graph_input(graph, neighbour->motion, &hop->vectors);
        tracks[i] = lcl_graph_planes(graph, PLACE_PLANES);
    }
    STEP_TENSORS(step, position, SIDE_TENSORS(vectors), WRITTEN(tracks[0]), WRITTEN(tracks[1]),
                 WRITTEN(tracks[2]), WRITTEN(tracks[3]));
}

/* One image of every frame. */
typedef struct Inputs {
    TensorId own, slots[MAX_NEIGHBOURS];
} Inputs;

/* Gives the step their format as the define `name`. */
static Inputs add_inputs(const MergeBuilder *builder, size_t index, Step *step, const char *name)
{
    Format format;
    Inputs inputs = {
        .own = lcl_graph_input(builder->graph, &builder->merging->frame->images[index], &format)};
    lcl_step_define(step, name, FORMAT_CODE(format));
    for (int slot = 0; slot < MAX_NEIGHBOURS; slot++)
        if (builder->neighbours[slot])
            inputs.slots[slot] = lcl_graph_input(
                builder->graph, &builder->neighbours[slot]->frame->images[index], NULL);
    return inputs;
}

/* Readies a step that includes pairs.h, and fills `inputs` by role. */
static void pair_frames(const MergeBuilder *builder, Step *step, Grid other, Inputs *inputs)
{
    static const char *const FORMATS[COMPARED_ROLES] = {[ROLE_COLOR] = "COLOR_FORMAT",
                                                        [ROLE_ALBEDO] = "ALBEDO_FORMAT",
                                                        [ROLE_NORMAL] = "NORMAL_FORMAT",
                                                        [ROLE_DEPTH] = "DEPTH_FORMAT"};
    const Analysis *analysis = &builder->merging->frame->analysis;
    const Area *tile = &builder->graph->tile.read;
    *STEP_PARAMS(step, WeighParams) =
        (WeighParams){.other = other,
                      .blocks = step->blocks,
                      .origin = {tile->x, tile->y},
                      .exposure = (float)analysis->exposure,
                      .normal_scale = (float)analysis->normal_scale,
                      .normal_offset = (float)analysis->normal_offset};
    for (size_t role = 0; role < COMPARED_ROLES; role++)
        inputs[role] = add_inputs(builder, role, step, FORMATS[role]);
}

/* In the order of FRAME_BUFFERS. */
#define FRAME_TENSORS(inputs, tracks)                                                              \
    (inputs)[0].own, (inputs)[1].own, (inputs)[2].own, (inputs)[3].own,                            \
        SLOT_TENSORS((inputs)[0].slots), SLOT_TENSORS((inputs)[1].slots),                          \
        SLOT_TENSORS((inputs)[2].slots), SLOT_TENSORS((inputs)[3].slots), SLOT_TENSORS(tracks)

/* Gives the network's last tensor. */
static TensorId add_network(const MergeBuilder *builder)
{
    const Merging *merging = builder->merging;
    NetBuilder net = {builder->graph, merging->model, merging->implementation,
                      .prefix = "temporal "};
    begin_stage(builder);
    const TensorId first = lcl_net_new_value(&net, 0, LIGHT_REST);
    Step *step = lcl_net_step(&net, 0, LIGHT_REST);
    Inputs inputs[COMPARED_ROLES];
    pair_frames(builder, step, builder->graph->grid, inputs);
    STEP_TENSORS(step, WRITTEN(first), lcl_net_weights(&net, 0, LIGHT_REST),
                 FRAME_TENSORS(inputs, builder->tracks));
    const int count = merging->model->topology.count;
    for (int index = 1; index < count; index++)
        lcl_net_add(&net, index, LIGHT_REST);
    return lcl_net_value(&net, count - 1, LIGHT_REST);
}

static void add_weigh(MergeBuilder *builder, TensorId predicted)
{
    Graph *graph = builder->graph;
    const Merging *merging = builder->merging;
    const int activations = merging->implementation->activations;
    for (size_t index = COMPARED_ROLES; index < merging->frame->image_count; index++)
        if (merging->results[index].data && !builder->weights)
            builder->weights = lcl_graph_planes(graph, MERGE_PLANES);
    Step *step = lcl_graph_step(graph, "", "weigh", "methods/temporal/weigh.cl");
    step->needs_one_lane = activations == HALF_BLOCKS;
    lcl_step_define(step, "ACTIVATIONS", activations);
    Inputs inputs[COMPARED_ROLES];
    pair_frames(builder, step, lcl_grid_at_level(graph->grid, 1), inputs);
    STEP_TENSORS(step, WRITTEN(builder->weights), predicted, FRAME_TENSORS(inputs, builder->tracks),
                 WRITTEN(lcl_graph_output(graph, &merging->results[ROLE_COLOR], NULL)),
                 WRITTEN(lcl_graph_output(graph, &merging->results[ROLE_ALBEDO], NULL)),
                 WRITTEN(lcl_graph_output(graph, &merging->results[ROLE_NORMAL], NULL)));
}

static void add_merge(const MergeBuilder *builder, size_t index)
{
    Graph *graph = builder->graph;
    begin_stage(builder);
    Step *step = lcl_graph_step(graph, "", "merge", "methods/temporal/merge.cl");
    *STEP_PARAMS(step, MergeParams) =
        (MergeParams){.is_variance = index == ROLE_VARIANCE,
                      .has_texture = index >= ROLE_COUNT || lcl_role_kind((Role)index) == KIND_RGB,
                      .origin = {graph->tile.read.x, graph->tile.read.y}};
    const Inputs inputs = add_inputs(builder, index, step, "FORMAT");
    STEP_TENSORS(step, WRITTEN(lcl_graph_output(graph, &builder->merging->results[index], NULL)),
                 builder->weights, inputs.own, SLOT_TENSORS(builder->tracks),
                 SLOT_TENSORS(inputs.slots));
}

lobecl_status lcl_plan_merging(const void *merging, Graph *graph)
{
    const Merging *given = merging;
    const StoredFrame *frame = given->frame;
    graph->grid = lcl_bordered_grid(graph->grid.width, graph->grid.height);
    graph->alignment = lcl_topology_alignment(&given->model->topology);
    graph->extra_halo = given->largest_motion;
    graph->least_halo = LEAST_HALO;
    graph->shares_across_layouts = !frame->prefiltered.memory;
    MergeBuilder builder = {.graph = graph, .merging = given};
    for (int i = 0; i < given->neighbours.count; i++) {
        const Neighbour *neighbour = &given->neighbours.at[i];
        const int time = (int)(neighbour->frame->number - frame->number);
        builder.neighbours[time < 0 ? -time - 1 : LARGEST_RADIUS + time - 1] = neighbour;
    }
    for (int first = 0; first < MAX_NEIGHBOURS; first += LARGEST_RADIUS)
        if (builder.neighbours[first])
            add_track(&builder, first);
    add_weigh(&builder, add_network(&builder));
    for (size_t index = COMPARED_ROLES; index < frame->image_count; index++)
        if (given->results[index].data)
            add_merge(&builder, index);
    return LOBECL_OK;
}
