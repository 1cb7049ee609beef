/* The planner of SVGF (Schied et al., 2017). The paper carries a history from frame to frame
 * without end. Here each frame builds it anew from the earlier frames that it is given, so that no
 * result depends on where a run began. */
#include "methods/classic/builder.h"
#include "methods/common/earlier.h"

#include <methods/classic/svgf_params.h>
#include <stdio.h>

/* Floats in each kernel's Tap. */
enum { MOMENTS_TAP = 6, SVGF_TAP = 12 };
enum { USUAL_PASSES = 5, MOST_PASSES = 6 };

/* What one frame hands to the next. */
typedef struct History {
    TensorId light, guides, moments;
    const BackwardMotion *motion; /* of the next frame's pixels */
} History;

static VariantParams svgf_params(const Classic *classic)
{
    return (VariantParams){.phi_color = (float)lcl_classic_setting(classic, OPTION_PHI_COLOR),
                           .phi_normal = (float)lcl_classic_setting(classic, OPTION_PHI_NORMAL),
                           .phi_depth = (float)lcl_classic_setting(classic, OPTION_PHI_DEPTH),
                           .has_variance = lcl_has(classic->builder->request, ROLE_VARIANCE)};
}

/* Blends the history into the frame's light. */
static void add_reproject(Classic *classic, const History *history)
{
    const Builder *builder = classic->builder;
    const BackwardMotion *backward = history->motion;
    Graph *graph = builder->graph;
    const TensorId light = classic->light;
    const bool is_color = builder->signal == SIGNAL_COLOR;
    classic->light = lcl_graph_planes(graph, LIGHT_PLANES);
    if (is_color)
        classic->moments = lcl_graph_planes(graph, MOMENT_PLANES);
    Step *step = lcl_builder_step(builder, "reproject", "methods/classic/reproject.cl");
    step->loop = LOOP_SCALAR;
    step->reach = 2; /* beyond the motion, which the graph's extra halo covers */
    ReprojectParams *params = STEP_PARAMS(step, ReprojectParams);
    params->motion = backward->motion;
    STEP_TENSORS(step, light, builder->guides,
                 lcl_graph_input(graph, backward->vectors, &params->vectors),
                 lcl_graph_input(graph, backward->position, &params->position), history->light,
                 history->guides, history->moments, WRITTEN(classic->light),
                 WRITTEN(is_color ? classic->moments : NO_TENSOR));
    lcl_step_charts(step, builder->charts);
}

/* Only the colour decides the weights. */
static void add_moments(Classic *classic)
{
    const Builder *builder = classic->builder;
    if (builder->signal != SIGNAL_COLOR)
        return;
    classic->statistics[0] = lcl_graph_planes(builder->graph, STATISTIC_PLANES);
    Step *step = lcl_builder_step(builder, "moments", "methods/classic/moments.cl");
    *STEP_PARAMS(step, VariantParams) = svgf_params(classic);
    lcl_step_window(step, 3, 1, MOMENTS_TAP);
    lcl_step_define(step, "HAS_HISTORY", classic->moments != NO_TENSOR);
    STEP_TENSORS(step, classic->light, classic->moments, builder->guides, classic->deviation,
                 NO_TENSOR, NO_TENSOR, WRITTEN(classic->statistics[0]), NO_TENSOR);
    lcl_step_charts(step, builder->charts);
}

static void add_pass(Classic *classic, int index, bool is_last)
{
    const Builder *builder = classic->builder;
    const TensorId total = builder->signal == SIGNAL_COLOR ? builder->total : NO_TENSOR;
    const PassTensors pass = lcl_next_pass(classic, true, !is_last);
    char name[24];
    snprintf(name, sizeof name, "pass %d", index + 1);
    Step *step = lcl_builder_step(builder, name, "methods/classic/svgf.cl");
    VariantParams *params = STEP_PARAMS(step, VariantParams);
    *params = svgf_params(classic);
    params->has_total = total != NO_TENSOR;
    params->is_first = index == 0 && classic->part != PART_SPECULAR;
    params->writes_mean = pass.next_statistics != NO_TENSOR;
    lcl_step_window(step, 2, 1 << index, SVGF_TAP);
    STEP_TENSORS(step, pass.light, pass.statistics, builder->guides, NO_TENSOR, NO_TENSOR,
                 WRITTEN(pass.next_light), WRITTEN(pass.next_statistics), WRITTEN(total));
    lcl_step_charts(step, builder->charts);
}

/* Packs an earlier frame's colour, or whichever signal the present frame has come to. */
static void begin_earlier(const Classic *present, const EarlierFrame *frame, Classic *earlier)
{
    Builder *builder = earlier->builder;
    Graph *graph = present->builder->graph;
    if (present->builder->signal == SIGNAL_COLOR) {
        *builder = (Builder){graph,
                             &frame->request,
                             &frame->analysis,
                             .prefix = present->builder->prefix,
                             .counters = present->builder->counters,
                             .charts = present->builder->charts};
        *earlier = (Classic){builder, present->part, present->filter, present->fitted,
                             .albedo = present->albedo};
        /* Its bad pixels are not the present frame's to count. */
        const Area kept = graph->tile.kept;
        graph->tile.kept = (Area){0};
        lcl_add_packed_light(earlier);
        graph->tile.kept = kept;
    } else {
        builder->signal = present->builder->signal;
        builder->layer = present->builder->layer;
        builder->prefix = present->builder->prefix;
        lcl_add_signal(builder);
    }
    earlier->light = builder->light;
}

/* The history's light is that after the first pass, as in the paper. */
static void accumulate(Classic *classic, const EarlierFrames *frames)
{
    History history = {.motion = &(const BackwardMotion){0}};
    for (int i = 0; i < frames->count; i++) {
        Classic *earlier = &classic->earlier[i].classic;
        earlier->builder = &classic->earlier[i].builder;
        begin_earlier(classic, &frames->at[i], earlier);
        add_reproject(earlier, &history);
        add_moments(earlier);
        add_pass(earlier, 0, true);
        history = (History){earlier->light, earlier->builder->guides, earlier->moments,
                            &frames->at[i].from_next};
    }
    add_reproject(classic, &history);
    classic->builder->graph->extra_halo = frames->largest_motion;
}

lobecl_status lcl_plan_svgf(Classic *classic)
{
    const double iterations = lcl_classic_setting(classic, OPTION_ITERATIONS);
    const int count = isnan(iterations) ? USUAL_PASSES : (int)iterations;
    if (count > MOST_PASSES)
        return FAIL(LOBECL_ERROR_ARGUMENT, "iterations: at most %d for the svgf filter, not %d",
                    MOST_PASSES, count);
    const EarlierFrames *frames = classic->builder->request->earlier;
    if (frames && frames->count)
        accumulate(classic, frames);
    const TensorId original = classic->light;
    add_moments(classic);
    for (int index = 0; index < count; index++)
        add_pass(classic, index, index == count - 1);
    /* Chosen on our own scenes, at 1 to 64 samples. */
    lcl_add_fade(classic, original, (FadeLimit){6, 0.75F, 0});
    return LOBECL_OK;
}
