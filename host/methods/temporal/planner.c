/* For each neighbour: track the pixels into it, weigh it, and tally the evidence of change. Then
 * test that evidence in ever wider boxes, lower the weights by it, and average each image. */
#include "methods/temporal/planner.h"

#include "methods/common/steps.h"

#include <methods/temporal/evidence.h>

/* Chosen on our own path tracer's sequences. They are loose, as guides are noisy too. Depth may
 * change by its sigma from one frame to the next. */
#define SIGMA_NORMAL 0.8F
#define SIGMA_ALBEDO 1.0F
#define SIGMA_DEPTH 0.1F
#define BETA 0.1F
#define KAPPA 30.0F
static const TrustParams TRUST = {.around_scale = 0.5F, .own_scale = 0.1F, .drift_scale = 40};

enum { TRUST_REACH = 3, TRUST_SPACING = 2 };

/* Pixels across the boxes in which the evidence is tested. Each is an odd multiple of the last. */
static const int BOX_SIDES[] = {1, 5, 15, 45, 135};

/* In pixels. With this halo, only the widest boxes and fast motion are cut short at a tile's edge.
 */
enum { LEAST_HALO = 32 };

uint64_t lcl_descriptors_bytes(int width, int height)
{
    const Grid grid = lcl_grid(width, height);
    return lcl_planes_bytes(&grid, DESCRIPTOR_PLANES, ELEMENT_FLOAT32);
}

uint64_t lcl_merging_bytes(int width, int height, int neighbour_count)
{
    const Grid grid = lcl_grid(width, height);
    const int planes = TRACK_PLANES + 2 * EVIDENCE_PLANES + neighbour_count * (PLACE_PLANES + 1);
    return (uint64_t)planes * lcl_planes_bytes(&grid, 1, ELEMENT_FLOAT32);
}

bool lcl_is_merged(size_t index)
{
    return index != ROLE_DEPTH && index != ROLE_POSITION && index != ROLE_ROUGHNESS &&
           index != ROLE_MOTION && index != ROLE_CHARTS;
}

/* They lie in `memory` unless that is NULL. */
static TensorId add_descriptor_planes(Graph *graph, void *memory)
{
    return lcl_graph_tensor(
        graph, &(Tensor){.grid = graph->grid, .channels = DESCRIPTOR_PLANES, .memory = memory});
}

static TensorId add_describe(Graph *graph, const StoredFrame *frame, void *memory)
{
    const Image *images = frame->images;
    const TensorId descriptors = add_descriptor_planes(graph, memory);
    const TensorId counters = lcl_graph_counters(graph);
    Step *step = lcl_graph_step(graph, "", "describe", "methods/upsample/describe.cl");
    PackParams *params = STEP_PARAMS(step, PackParams);
    *params = lcl_pack_params(&frame->analysis, graph->tile);
    params->exposure = 1;
    lcl_step_define(step, "WEIGHT", frame->has_lobes ? WEIGHT_SG : WEIGHT_GEOMETRY);
    STEP_TENSORS(step, lcl_graph_input(graph, &frame->denoised, &params->color), NO_TENSOR,
                 NO_TENSOR, lcl_graph_input(graph, &images[ROLE_ALBEDO], &params->albedo),
                 lcl_graph_input(graph, &images[ROLE_NORMAL], &params->normal),
                 lcl_graph_input(graph, &images[ROLE_DEPTH], &params->depth),
                 lcl_graph_input(graph,
                                 frame->analysis.has_depth_plane ? &images[ROLE_POSITION] : NULL,
                                 &params->position),
                 lcl_graph_input(graph, &images[ROLE_ROUGHNESS], &params->roughness), NO_TENSOR,
                 WRITTEN(descriptors), WRITTEN(counters));
    return descriptors;
}

lobecl_status lcl_plan_descriptors(const void *stored_frame, Graph *graph)
{
    const StoredFrame *frame = stored_frame;
    add_describe(graph, frame, frame->descriptors);
    return LOBECL_OK;
}

static TensorId descriptors_of(Graph *graph, const StoredFrame *frame)
{
    return frame->descriptors ? add_descriptor_planes(graph, frame->descriptors)
                              : add_describe(graph, frame, NULL);
}

typedef struct MergeBuilder {
    Graph *graph;
    const StoredFrame *frame;
    const Neighbours *neighbours;
    TensorId descriptors; /* the frame's own */
    TensorId places[MAX_NEIGHBOURS], weights[MAX_NEIGHBOURS];
    TensorId evidence; /* so far */
} MergeBuilder;

static void copy_projection(const StoredFrame *frame, float rows[12])
{
    for (int i = 0; i < 12; i++)
        rows[i] = (float)frame->summary.projection.rows[i / 4][i % 4];
}

static TensorId add_track(MergeBuilder *builder, int index, TensorId other_descriptors)
{
    Graph *graph = builder->graph;
    const Neighbour *neighbour = &builder->neighbours->at[index];
    const StoredFrame *own = builder->frame, *other = neighbour->frame;
    const TensorId track = lcl_graph_planes(graph, TRACK_PLANES);
    builder->places[index] = lcl_graph_planes(graph, PLACE_PLANES);
    Step *step = lcl_graph_step(graph, "", "track", "methods/temporal/track.cl");
    step->loop = LOOP_SCALAR;
    TrackParams *params = STEP_PARAMS(step, TrackParams);
    *params = (TrackParams){
        .motion_channel = other->number > own->number && !neighbour->is_reversed ? 2 : 0,
        .motion_scale = {neighbour->link->units.scale[0], neighbour->link->units.scale[1]},
        .motion_centre = neighbour->link->units.centre,
        .is_aliased = own->summary.is_aliased,
        .is_reversed = neighbour->is_reversed,
        .exposure = (float)own->analysis.exposure,
        .nearness_scale = (float)(other->analysis.depth_scale / own->analysis.depth_scale),
        .sigma_normal = SIGMA_NORMAL,
        .sigma_albedo = SIGMA_ALBEDO,
        .sigma_depth = SIGMA_DEPTH * sqrtf(fabsf((float)(other->number - own->number))),
        .beta = own->has_lobes && other->has_lobes ? BETA : 0,
        .smoothing = 1 / KAPPA,
        .origin = {graph->tile.read.x, graph->tile.read.y}};
    copy_projection(neighbour->before, params->earlier_projection);
    copy_projection(other, params->projection);
    STEP_TENSORS(
        step, lcl_graph_input(graph, &own->images[ROLE_COLOR], &params->color),
        lcl_graph_input(graph, lcl_projects(neighbour) ? &own->images[ROLE_POSITION] : NULL,
                        &params->position),
        lcl_graph_input(graph, neighbour->motion, &params->motion), builder->descriptors,
        other_descriptors, neighbour->before == own ? NO_TENSOR : builder->places[index - 1],
        WRITTEN(builder->places[index]), WRITTEN(track));
    return track;
}

static void add_trust(MergeBuilder *builder, int index, TensorId track)
{
    builder->weights[index] = lcl_graph_planes(builder->graph, 1);
    Step *step = lcl_graph_step(builder->graph, "", "trust", "methods/temporal/trust.cl");
    *STEP_PARAMS(step, TrustParams) = TRUST;
    lcl_step_window(step, TRUST_REACH, TRUST_SPACING, TRACK_PLANES);
    STEP_TENSORS(step, track, WRITTEN(builder->weights[index]));
}

static void add_tally(MergeBuilder *builder, int index, TensorId other_descriptors)
{
    Graph *graph = builder->graph;
    const StoredFrame *own = builder->frame, *other = builder->neighbours->at[index].frame;
    /* Reflections slide over surfaces that are followed, and merging still gains there. */
    bool is_followed = false;
    for (int i = 0; i < builder->neighbours->count; i++)
        is_followed |= builder->neighbours->at[i].link->kind != LINK_STILL;
    const TensorId earlier = builder->evidence;
    builder->evidence = lcl_graph_planes(graph, EVIDENCE_PLANES);
    Step *step = lcl_graph_step(graph, "", "tally", "methods/temporal/tally.cl");
    step->loop = LOOP_SCALAR;
    lcl_step_define(step, "DIRECTION", is_followed ? 0 : other->number > own->number ? 1 : -1);
    TrackParams *params = STEP_PARAMS(step, TrackParams);
    *params = (TrackParams){.exposure = (float)own->analysis.exposure,
                            .origin = {graph->tile.read.x, graph->tile.read.y}};
    STEP_TENSORS(step, lcl_graph_input(graph, &own->images[ROLE_COLOR], &params->color),
                 lcl_graph_input(graph, &other->images[ROLE_COLOR], NULL), builder->descriptors,
                 other_descriptors, builder->places[index], builder->weights[index], earlier,
                 WRITTEN(builder->evidence));
}

/* The weights between two frames miss faint changes and slow motion, which all the frames together
 * show. This lowers the weights where they do. */
static void add_veto(MergeBuilder *builder)
{
    Graph *graph = builder->graph;
    for (size_t i = 1; i < COUNT_OF(BOX_SIDES); i++) {
        const TensorId narrow = builder->evidence;
        builder->evidence = lcl_graph_planes(graph, EVIDENCE_PLANES);
        Step *step = lcl_graph_step(graph, "", "widen", "methods/temporal/widen.cl");
        *STEP_PARAMS(step, TrustParams) = TRUST;
        lcl_step_window(step, BOX_SIDES[i] / BOX_SIDES[i - 1] / 2, BOX_SIDES[i - 1], EVIDENCE_SUMS);
        STEP_TENSORS(step, narrow, WRITTEN(builder->evidence));
    }
    Step *step = lcl_graph_step(graph, "", "veto", "methods/temporal/veto.cl");
    STEP_PARAMS(step, MergeParams)->count = builder->neighbours->count;
    lcl_step_window(step, BOX_SIDES[1] / 2, 1, 1);
    TensorId tensors[1 + MAX_NEIGHBOURS] = {builder->evidence};
    for (int i = 0; i < builder->neighbours->count; i++)
        tensors[1 + i] = WRITTEN(builder->weights[i]);
    lcl_step_tensors(step, tensors, COUNT_OF(tensors));
}

static void add_merge(const MergeBuilder *builder, size_t index, const Image *result)
{
    Graph *graph = builder->graph;
    Step *step = lcl_graph_step(graph, "", "merge", "methods/temporal/merge.cl");
    step->loop = LOOP_SCALAR;
    MergeParams *params = STEP_PARAMS(step, MergeParams);
    *params =
        (MergeParams){.count = builder->neighbours->count,
                      .is_variance = index == ROLE_VARIANCE,
                      .has_texture = index >= ROLE_COUNT || lcl_role_kind((Role)index) == KIND_RGB,
                      .origin = {graph->tile.read.x, graph->tile.read.y}};
    TensorId tensors[2 + 3 * MAX_NEIGHBOURS] = {
        lcl_graph_input(graph, &builder->frame->images[index], &params->own)};
    tensors[1] = WRITTEN(lcl_graph_output(graph, result, NULL));
    for (int i = 0; i < builder->neighbours->count; i++) {
        TensorId *three = &tensors[2 + 3 * i];
        three[0] = lcl_graph_input(graph, &builder->neighbours->at[i].frame->images[index], NULL);
        three[1] = builder->places[i];
        three[2] = builder->weights[i];
    }
    lcl_step_tensors(step, tensors, COUNT_OF(tensors));
}

lobecl_status lcl_plan_merging(const void *merging, Graph *graph)
{
    const Merging *given = merging;
    const StoredFrame *frame = given->frame;
    /* Frames on the host are uploaded one by one, and each takes the memory of the one before. */
    const bool is_on_host = !frame->descriptors;
    graph->extra_halo = given->largest_motion;
    graph->least_halo = LEAST_HALO;
    graph->shares_across_layouts = is_on_host;
    MergeBuilder builder = {graph, frame, &given->neighbours,
                            .descriptors = descriptors_of(graph, frame)};
    for (int i = 0; i < given->neighbours.count; i++) {
        if (is_on_host)
            lcl_graph_begin_section(graph);
        const TensorId descriptors = descriptors_of(graph, given->neighbours.at[i].frame);
        add_trust(&builder, i, add_track(&builder, i, descriptors));
        add_tally(&builder, i, descriptors);
    }
    add_veto(&builder);
    for (size_t index = 0; index < frame->image_count; index++) {
        if (!given->results[index].data)
            continue;
        if (is_on_host)
            lcl_graph_begin_section(graph);
        add_merge(&builder, index, &given->results[index]);
    }
    return LOBECL_OK;
}
