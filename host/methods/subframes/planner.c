#include "methods/subframes/planner.h"

#include <string.h>

/* The sums' planes hold samples, so their grid is as many times wider as there are channels. */
static Grid grid_of(const FrameShape *shape, Role role, int width, int height)
{
    return lcl_grid(width * shape->channels[role], height);
}

uint64_t lcl_sums_bytes(const FrameShape *shape, Role role)
{
    const Grid grid = grid_of(shape, role, shape->width, shape->height);
    const int planes = lcl_planes_of(shape, role);
    return planes ? lcl_planes_bytes(&grid, planes, ELEMENT_FLOAT32) : 0;
}

Addition lcl_subframe_addition(const Sums *sums, const SubframeSet *set,
                               const Image inputs[ROLE_COUNT], uint32_t index)
{
    Addition addition = {sums, set->weight, .footprint = lcl_footprint(&set->sampling, index),
                         .shutter = set->sampling.shutter[index].weight};
    addition.weight = addition.shutter * addition.footprint.total;
    for (Role role = 0; role < ROLE_COUNT; role++)
        addition.means[role] = &inputs[role == ROLE_MOMENT1 ? ROLE_COLOR : role];
    return addition;
}

static Addition addition_of_planes(const Sums *sums, const Image planes[ROLE_COUNT][SUM_PLANES],
                                   double weight_before, double weight)
{
    Addition addition = {sums, weight_before, .cubes = &planes[ROLE_MOMENT1][SUM_CUBES],
                         .weight = weight};
    for (Role role = 0; role < ROLE_COUNT; role++) {
        addition.means[role] = &planes[role][SUM_MEAN];
        addition.tallies[role] = &planes[role][SUM_TALLY];
    }
    return addition;
}

Addition lcl_state_addition(const Sums *sums, const SubframeSet *set, const State *state,
                            double weight)
{
    return addition_of_planes(sums, state->planes, set->weight, weight);
}

static void add_accumulate(Graph *graph, const Addition *addition, Role role, TensorId planes)
{
    const double before = addition->weight_before;
    const double share = addition->weight / (before + addition->weight);
    const TensorId tally = lcl_graph_input(graph, addition->tallies[role], NULL);
    const TensorId cubes =
        lcl_graph_input(graph, role == ROLE_MOMENT1 ? addition->cubes : NULL, NULL);
    const TensorId counters = lcl_graph_counters(graph);
    Step *step = lcl_graph_step(graph, "", lcl_role_name(role), "methods/subframes/accumulate.cl");
    step->grid = grid_of(&addition->sums->shape, role, graph->grid.width, graph->grid.height);
    AccumulateParams *params = STEP_PARAMS(step, AccumulateParams);
    *params = (AccumulateParams){.pixels_across = graph->grid.width,
                                 .is_first = before == 0,
                                 .has_other_tally = tally != NO_TENSOR,
                                 .share = (float)share,
                                 .spread_weight = (float)(share * before),
                                 .weight = (float)addition->shutter};
    /* The colour's bad pixels count once. */
    if (role != ROLE_MOMENT1)
        lcl_counted_pixels(graph->tile.kept, params->counted);
    memcpy(params->x_weights, addition->footprint.x, sizeof params->x_weights);
    memcpy(params->y_weights, addition->footprint.y, sizeof params->y_weights);
    lcl_step_define(step, "TALLY", lcl_tally_of(role));
    /* Depths of different surfaces are mixed no further than a pixel. */
    lcl_step_define(step, "REACH",
                    lcl_tally_of(role) == TALLY_WEIGHT ? 0 : addition->footprint.reach);
    STEP_TENSORS(step, lcl_graph_input(graph, addition->means[role], &params->image), tally, cubes,
                 WRITTEN(planes), WRITTEN(counters));
}

/* Sums on the host are loaded by adding them to nothing, which changes no value. */
static TensorId load_sums(Graph *graph, const Sums *sums, Role role, bool is_empty)
{
    const TensorId planes = lcl_graph_tensor(
        graph, &(Tensor){.grid = grid_of(&sums->shape, role, graph->grid.width, graph->grid.height),
                         .channels = lcl_planes_of(&sums->shape, role),
                         .memory = sums->on_device[role]});
    if (!sums->on_device[role] && !is_empty) {
        const Addition loading = addition_of_planes(sums, sums->on_host, 0, 1);
        add_accumulate(graph, &loading, role, planes);
    }
    return planes;
}

static void add_resolve(Graph *graph, const Readout *readout, TensorId planes)
{
    const FrameShape *shape = &readout->sums->shape;
    Step *step = lcl_graph_step(graph, "", "resolve", "methods/subframes/resolve.cl");
    step->loop = LOOP_SCALAR;
    ResolveParams *params = STEP_PARAMS(step, ResolveParams);
    *params = (ResolveParams){
        .sums = grid_of(shape, readout->role, graph->grid.width, graph->grid.height),
        .channels = shape->channels[readout->role],
        .plane = readout->plane,
        .scale = (float)readout->scale,
        .offset = (float)readout->offset};
    STEP_TENSORS(step, planes, WRITTEN(lcl_graph_output(graph, readout->result, &params->result)));
}

lobecl_status lcl_plan_addition(const void *addition, Graph *graph)
{
    const Addition *given = addition;
    const Sums *sums = given->sums;
    graph->extra_halo = given->footprint.reach;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (!sums->shape.channels[role])
            continue;
        const bool is_on_host = !sums->on_device[role];
        graph->shares_across_layouts = is_on_host;
        if (is_on_host)
            lcl_graph_begin_section(graph);
        const TensorId planes = load_sums(graph, sums, role, given->weight_before == 0);
        add_accumulate(graph, given, role, planes);
        for (int plane = 0; is_on_host && plane < lcl_planes_of(&sums->shape, role); plane++)
            add_resolve(graph, &(Readout){sums, role, plane, 1, 0, &sums->on_host[role][plane]},
                        planes);
    }
    return LOBECL_OK;
}

lobecl_status lcl_plan_readout(const void *readout, Graph *graph)
{
    const Readout *given = readout;
    add_resolve(graph, given, load_sums(graph, given->sums, given->role, false));
    return LOBECL_OK;
}
