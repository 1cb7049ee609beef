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
                        (neighbour_count + 1) * (PLACE_PLANES + TRACK_PLANES) + NETWORK_PLANES +
                            MERGE_PLANES);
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

static TensorId new_track(Graph *graph, const Implementation *implementation)
{
    const Tensor like = lcl_activations(implementation, graph->grid, TRACK_PLANES);
    return lcl_graph_tensor(graph, &like);
}

/* A step that reads or writes tracks. */
static Step *add_step(Graph *graph, const Implementation *implementation, const char *name,
                      const char *file)
{
    Step *step = lcl_graph_step(graph, "", name, file);
    step->needs_one_lane = implementation->activations == HALF_BLOCKS;
    lcl_step_define(step, "ACTIVATIONS", implementation->activations);
    return step;
}

static Step *add_track_step(Graph *graph, const Implementation *implementation,
                            const StoredFrame *own)
{
    Step *step = add_step(graph, implementation, "track", "methods/temporal/track.cl");
    *STEP_PARAMS(step, TrackParams) =
        (TrackParams){.exposure = (float)own->analysis.exposure,
                      .normal_scale = (float)own->analysis.normal_scale,
                      .normal_offset = (float)own->analysis.normal_offset,
                      .origin = {graph->tile.read.x, graph->tile.read.y}};
    return step;
}

static TensorId add_own_track(Graph *graph, const Implementation *implementation,
                              const StoredFrame *frame)
{
    const TensorId track = new_track(graph, implementation);
    Step *step = add_track_step(graph, implementation, frame);
    TrackParams *params = STEP_PARAMS(step, TrackParams);
    STEP_TENSORS(step, lcl_graph_input(graph, &frame->images[ROLE_COLOR], &params->color),
                 lcl_graph_input(graph, &frame->images[ROLE_ALBEDO], &params->albedo), NO_TENSOR,
                 NO_TENSOR, NO_TENSOR, NO_TENSOR, NO_TENSOR, NO_TENSOR, NO_TENSOR, NO_TENSOR,
                 NO_TENSOR, WRITTEN(track), NO_TENSOR);
    return track;
}

lobecl_status lcl_plan_prefilter(const void *stored_frame, Graph *graph)
{
    const StoredFrame *frame = stored_frame;
    graph->grid = lcl_bordered_grid(graph->grid.width, graph->grid.height);
    const TensorId track = add_own_track(graph, PORTABLE, frame);
    Step *step = lcl_graph_step(graph, "", "prefilter", "methods/temporal/prefilter.cl");
    PrefilterParams *params = STEP_PARAMS(step, PrefilterParams);
    params->exposure = (float)frame->analysis.exposure;
    lcl_step_window(step, PREFILTER_REACH, 1, PREFILTER_TAP);
    STEP_TENSORS(step, track,
                 WRITTEN(lcl_graph_output(graph, &frame->prefiltered, &params->result)));
    return LOBECL_OK;
}

typedef struct MergeBuilder {
    Graph *graph;
    const StoredFrame *frame;
    const Implementation *implementation;
    TensorId own_track, weights;
    /* By slot. */
    const StoredFrame *others[MAX_NEIGHBOURS];
    TensorId tracks[MAX_NEIGHBOURS], places[MAX_NEIGHBOURS];
} MergeBuilder;

#define SLOT_TENSORS(at) (at)[0], (at)[1], (at)[2], (at)[3], (at)[4], (at)[5], (at)[6], (at)[7]

static void add_track(MergeBuilder *builder, const Neighbour *neighbour)
{
    Graph *graph = builder->graph;
    const StoredFrame *own = builder->frame, *other = neighbour->frame;
    const int time = (int)(other->number - own->number);
    const int slot = time < 0 ? -time - 1 : LARGEST_RADIUS + time - 1;
    builder->others[slot] = other;
    builder->tracks[slot] = new_track(graph, builder->implementation);
    builder->places[slot] = lcl_graph_planes(graph, PLACE_PLANES);
    Step *step = add_track_step(graph, builder->implementation, own);
    TrackParams *params = STEP_PARAMS(step, TrackParams);
    params->motion_channel = time > 0 && !neighbour->is_reversed ? 2 : 0;
    params->motion_scale[0] = neighbour->link->units.scale[0];
    params->motion_scale[1] = neighbour->link->units.scale[1];
    params->motion_centre = neighbour->link->units.centre;
    params->is_reversed = neighbour->is_reversed;
    lcl_copy_projection(neighbour->before, params->earlier_projection);
    lcl_copy_projection(other, params->projection);
    const Image *position = lcl_projects(neighbour) ? &own->images[ROLE_POSITION] : NULL;
    STEP_TENSORS(
        step, lcl_graph_input(graph, &other->images[ROLE_COLOR], &params->color),
        lcl_graph_input(graph, &other->images[ROLE_ALBEDO], &params->albedo),
        lcl_graph_input(graph, &other->images[ROLE_NORMAL], &params->normal),
        lcl_graph_input(graph, &other->images[ROLE_DEPTH], &params->depth),
        lcl_graph_input(graph, position, &params->position),
        lcl_graph_input(graph, neighbour->motion, &params->motion),
        lcl_graph_input(graph, &own->images[ROLE_NORMAL], NULL),
        lcl_graph_input(graph, &own->images[ROLE_DEPTH], NULL), builder->own_track,
        neighbour->before == own ? NO_TENSOR : builder->places[slot - 1],
        WRITTEN(builder->places[slot]), WRITTEN(builder->tracks[slot]),
        lcl_graph_input(
            graph, own->images[ROLE_COLOR].channels == 4 ? &own->images[ROLE_COLOR] : NULL, NULL));
}

/* Gives the network's last tensor. */
static TensorId add_network(const MergeBuilder *builder, const Merging *merging)
{
    Graph *graph = builder->graph;
    NetBuilder net = {graph, merging->model, merging->implementation, .prefix = "temporal "};
    const TensorId first = lcl_net_new_value(&net, 0, LIGHT_REST);
    Step *step = lcl_net_step(&net, 0, LIGHT_REST);
    *STEP_PARAMS(step, WeighParams) =
        (WeighParams){graph->grid, step->blocks, {graph->tile.read.x, graph->tile.read.y}};
    STEP_TENSORS(step, WRITTEN(first), lcl_net_weights(&net, 0, LIGHT_REST), builder->own_track,
                 SLOT_TENSORS(builder->tracks), SLOT_TENSORS(builder->places));
    const int count = merging->model->topology.count;
    for (int index = 1; index < count; index++)
        lcl_net_add(&net, index, LIGHT_REST);
    return lcl_net_value(&net, count - 1, LIGHT_REST);
}

static void add_weigh(MergeBuilder *builder, const Merging *merging)
{
    Graph *graph = builder->graph;
    const TensorId predicted = add_network(builder, merging);
    builder->weights = lcl_graph_planes(graph, MERGE_PLANES);
    Step *step = add_step(graph, builder->implementation, "weigh", "methods/temporal/weigh.cl");
    STEP_PARAMS(step, WeighParams)->other = lcl_grid_at_level(graph->grid, 1);
    STEP_TENSORS(step, WRITTEN(builder->weights), predicted, builder->own_track,
                 SLOT_TENSORS(builder->tracks), SLOT_TENSORS(builder->places));
}

static void add_merge(const MergeBuilder *builder, size_t index, const Image *result)
{
    Graph *graph = builder->graph;
    Step *step = lcl_graph_step(graph, "", "merge", "methods/temporal/merge.cl");
    MergeParams *params = STEP_PARAMS(step, MergeParams);
    *params =
        (MergeParams){.is_variance = index == ROLE_VARIANCE,
                      .has_texture = index >= ROLE_COUNT || lcl_role_kind((Role)index) == KIND_RGB,
                      .origin = {graph->tile.read.x, graph->tile.read.y}};
    TensorId images[MAX_NEIGHBOURS] = {NO_TENSOR};
    for (int slot = 0; slot < MAX_NEIGHBOURS; slot++)
        if (builder->others[slot])
            images[slot] = lcl_graph_input(graph, &builder->others[slot]->images[index], NULL);
    STEP_TENSORS(step, WRITTEN(lcl_graph_output(graph, result, NULL)), builder->weights,
                 lcl_graph_input(graph, &builder->frame->images[index], &params->own),
                 SLOT_TENSORS(builder->places), SLOT_TENSORS(images));
}

lobecl_status lcl_plan_merging(const void *merging, Graph *graph)
{
    const Merging *given = merging;
    const StoredFrame *frame = given->frame;
    /* Frames on the host are uploaded one by one, and each takes the memory of the one before. */
    const bool is_on_host = !frame->prefiltered.memory;
    graph->grid = lcl_bordered_grid(graph->grid.width, graph->grid.height);
    graph->alignment = lcl_topology_alignment(&given->model->topology);
    graph->extra_halo = given->largest_motion;
    graph->least_halo = LEAST_HALO;
    graph->shares_across_layouts = is_on_host;
    MergeBuilder builder = {graph, frame, given->implementation,
                            .own_track = add_own_track(graph, given->implementation, frame)};
    for (int i = 0; i < given->neighbours.count; i++) {
        if (is_on_host)
            lcl_graph_begin_section(graph);
        add_track(&builder, &given->neighbours.at[i]);
    }
    add_weigh(&builder, given);
    for (size_t index = 0; index < frame->image_count; index++) {
        if (!given->results[index].data)
            continue;
        if (is_on_host)
            lcl_graph_begin_section(graph);
        add_merge(&builder, index, &given->results[index]);
    }
    return LOBECL_OK;
}
