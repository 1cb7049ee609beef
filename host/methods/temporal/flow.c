#include "methods/temporal/flow.h"

#include <methods/flow/params.h>

/* Level 1 has half the frame's resolution. Each level finds about two of its own pixels of motion.
 */
enum { MOST_LEVELS = 7, SMALLEST_SIDE = 12, ITERATIONS = 3 };
/* In pixels. With this halo only fast motion is found less well at a tile's edge. */
enum { LEAST_HALO = 64 };

/* Of one pixel's compressed light. The noisier it is beyond this, the less the light counts. */
#define TOLERATED_NOISE 0.003

static int level_count(const Image *frame)
{
    const int side = frame->width < frame->height ? frame->width : frame->height;
    int levels = 1;
    while (levels < MOST_LEVELS && side >> (levels + 1) >= SMALLEST_SIDE)
        levels++;
    return levels;
}

static Grid grid_at(const Graph *graph, int level)
{
    const int rest = (1 << level) - 1;
    return lcl_grid((graph->grid.width + rest) >> level, (graph->grid.height + rest) >> level);
}

static TensorId add_planes(Graph *graph, int level, int planes)
{
    return lcl_graph_tensor(
        graph, &(Tensor){.grid = grid_at(graph, level), .channels = planes, .scale = 1 << level});
}

static Step *add_step(Graph *graph, const char *name, const char *file, int level, int source_level)
{
    Step *step = lcl_graph_step(graph, "flow ", name, file);
    step->grid = grid_at(graph, level);
    step->scale = 1 << level;
    step->reach = step->coarse_reach = 1;
    *STEP_PARAMS(step, FlowParams) = (FlowParams){.source = grid_at(graph, source_level),
                                                  .source_share = ldexpf(1, level - source_level)};
    return step;
}

/* `pyramid` is indexed by level. */
static void add_pyramid(Graph *graph, const StoredFrame *frame, const FlowParams *shared,
                        int levels, TensorId *pyramid)
{
    pyramid[0] = lcl_graph_planes(graph, MATCHED_PLANES);
    Step *step = lcl_graph_step(graph, "flow ", "features", "methods/flow/features.cl");
    FlowParams *params = STEP_PARAMS(step, FlowParams);
    *params = (FlowParams){.exposure = shared->exposure,
                           .tone_scale = shared->tone_scale,
                           .normal_scale = (float)frame->analysis.normal_scale,
                           .normal_offset = (float)frame->analysis.normal_offset};
    STEP_TENSORS(step, lcl_graph_input(graph, &frame->prefiltered, &params->color),
                 lcl_graph_input(graph, &frame->images[ROLE_ALBEDO], &params->albedo),
                 lcl_graph_input(graph, &frame->images[ROLE_NORMAL], &params->normal),
                 WRITTEN(pyramid[0]));
    for (int level = 1; level <= levels; level++) {
        pyramid[level] = add_planes(graph, level, MATCHED_PLANES);
        step = add_step(graph, "reduce", "methods/flow/reduce.cl", level, level - 1);
        STEP_TENSORS(step, pyramid[level - 1], WRITTEN(pyramid[level]));
    }
}

lobecl_status lcl_plan_flow(const void *frame_pair, Graph *graph)
{
    const FramePair *pair = frame_pair;
    const int levels = level_count(&pair->later->prefiltered);
    const Analysis *first = &pair->earlier->analysis, *second = &pair->later->analysis;
    const double noise = (first->noise_variance + second->noise_variance) / 2;
    const FlowParams shared = {.exposure = (float)sqrt(first->exposure * second->exposure),
                               .tone_scale = (float)(1 / sqrt(1 + noise / TOLERATED_NOISE))};
    graph->alignment = 1 << levels;
    graph->least_halo = LEAST_HALO;
    graph->extra_halo = 2 * ITERATIONS << levels;
    TensorId earlier[MOST_LEVELS + 1], later[MOST_LEVELS + 1], flow = NO_TENSOR;
    add_pyramid(graph, pair->earlier, &shared, levels, earlier);
    add_pyramid(graph, pair->later, &shared, levels, later);
    for (int level = levels; level >= 1; level--) {
        for (int i = 0; i < ITERATIONS; i++) {
            const TensorId terms = add_planes(graph, level, TERM_PLANES);
            Step *step = add_step(graph, "match", "methods/flow/match.cl", level, level + !i);
            STEP_TENSORS(step, later[level], earlier[level], flow, WRITTEN(terms));
            flow = add_planes(graph, level, FLOW_PLANES);
            step = add_step(graph, "solve", "methods/flow/solve.cl", level, level);
            /* The first window finds small things, and the wider ones average out noise. */
            lcl_step_window(step, SOLVE_REACH, 1 + (i > 0), TERM_PLANES);
            STEP_TENSORS(step, terms, WRITTEN(flow));
        }
    }
    Step *step = add_step(graph, "vectors", "methods/flow/vectors.cl", 0, 1);
    STEP_TENSORS(step, flow, WRITTEN(lcl_graph_output(graph, &pair->later->link.estimated, NULL)));
    return LOBECL_OK;
}
