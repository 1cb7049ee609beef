/* The steps of the learned upsampler: compare, the network's layers, and interpolate. Jittered
 * frames then refine the result. */
#include "methods/upsample/builder.h"
#include "net/dependencies.h"
#include "net/steps.h"

#include <net/params.h>

/* Makes it one of the network's own two steps, which differ in their last tensors. */
static LearnedParams *begin_learned(const UpsampleBuilder *builder, Step *step, TensorId guides[5])
{
    const Enlargement *given = builder->given;
    step->coarse_reach = 2 * builder->scale;
    lcl_step_descriptors(step, given);
    LearnedParams *params = STEP_PARAMS(step, LearnedParams);
    *params = (LearnedParams){.images = lcl_upsample_images(builder, builder->graph->tile),
                              .small = builder->small,
                              .activations = lcl_grid_at_level(builder->graph->grid, 1),
                              .has_alpha = given->small[ROLE_COLOR].channels == 4,
                              .spline_x = lcl_spline_share(&builder->scaling, 0),
                              .spline_y = lcl_spline_share(&builder->scaling, 1),
                              .scaling = builder->scaling};
    guides[0] = lcl_upsample_guide(builder, ROLE_ALBEDO, &params->images.albedo);
    guides[1] = lcl_upsample_guide(builder, ROLE_NORMAL, &params->images.normal);
    guides[2] = lcl_upsample_guide(builder, ROLE_DEPTH, &params->images.depth);
    guides[3] = lcl_upsample_guide(builder, ROLE_POSITION, &params->images.position);
    guides[4] = lcl_upsample_guide(builder, ROLE_ROUGHNESS, &params->images.roughness);
    return params;
}

static TensorId add_smoothness(const UpsampleBuilder *builder)
{
    const TensorId smoothing = lcl_small_planes(builder, SMOOTHING_PLANES);
    Step *step = lcl_add_small_step(builder, "smoothness", "methods/upsample/smoothness.cl");
    step->reach = 2;
    step->cost = (Cost){11 * FUNCTION_COST + 650, 9 + SMOOTHING_PLANES};
    lcl_step_descriptors(step, builder->given);
    STEP_PARAMS(step, LearnedParams)->small = builder->small;
    STEP_TENSORS(step, builder->descriptors, WRITTEN(smoothing));
    return smoothing;
}

/* `estimate` is the network's result, as an image of that format. */
static void add_refinement(const UpsampleBuilder *builder, TensorId estimate, Format format)
{
    const Enlargement *given = builder->given;
    const JitteredFrame *own = given->frames[0];
    const float exposure = (float)given->analysis->exposure;
    const TensorId samples = lcl_small_planes(builder, given->frame_count * SAMPLE_PLANES);
    for (int i = 0; i < given->frame_count; i++) {
        const JitteredFrame *frame = given->frames[i];
        Step *step = lcl_add_small_step(builder, "sample", "methods/upsample/sample.cl");
        step->loop = LOOP_SCALAR;
        step->reach = given->small[ROLE_MOTION].data ? FARTHEST_SAMPLE : 3;
        SampleParams *params = STEP_PARAMS(step, SampleParams);
        *params = (SampleParams){.large = builder->graph->grid,
                                 .estimate = format,
                                 .first_plane = i * SAMPLE_PLANES,
                                 .time = (int)(frame->number - own->number),
                                 .jitter = {frame->jitter.offset[0], frame->jitter.offset[1]},
                                 .width = own->jitter.width,
                                 .exposure = exposure,
                                 .scaling = builder->scaling};
        const TensorId albedo = lcl_upsample_guide(builder, ROLE_ALBEDO, &params->large_albedo);
        const TensorId normal = lcl_upsample_guide(builder, ROLE_NORMAL, &params->large_normal);
        STEP_TENSORS(step, lcl_small_input(builder, &frame->light, &params->light),
                     lcl_small_input(builder, albedo ? &frame->albedo : NULL, &params->albedo),
                     lcl_small_input(builder, normal ? &frame->normal : NULL, &params->normal),
                     lcl_small_input(builder, &given->small[ROLE_MOTION], &params->motion),
                     estimate, albedo, normal, WRITTEN(samples));
    }
    Step *step = lcl_add_large_step(builder, "refine", "methods/upsample/refine.cl");
    RefineParams *params = STEP_PARAMS(step, RefineParams);
    *params = (RefineParams){.small = builder->small,
                             .estimate = format,
                             .frames = given->frame_count,
                             .width = own->jitter.width,
                             .exposure = exposure,
                             .scaling = builder->scaling};
    STEP_TENSORS(step, estimate, samples,
                 given->lacks_emission
                     ? lcl_upsample_guide(builder, ROLE_EMISSION, &params->emission)
                     : NO_TENSOR,
                 WRITTEN(lcl_graph_output(builder->graph, &given->large->result, &params->result)));
}

void lcl_add_upsampler_network(const UpsampleBuilder *builder)
{
    Graph *graph = builder->graph;
    const Enlargement *given = builder->given;
    const int last = given->model->topology.count - 1, layout = given->implementation->activations;
    NetBuilder net = {graph, given->model, given->implementation, .prefix = ""};
    graph->alignment = lcl_topology_alignment(&given->model->topology);
    const double size = layout == FLOAT_PLANES ? 1 : 0.5; /* of an activation, in floats */
    TensorId guides[5];

    Step *step = lcl_graph_step(graph, "", "compare", "methods/upsample/compare.cl");
    step->cost = (Cost){UPSAMPLE_TAPS * (45 + 2 * FUNCTION_COST) + 22 * FUNCTION_COST + 150,
                        COMPARED_FEATURES * size + DESCRIPTOR_PLANES / 4.0};
    lcl_step_define(step, "ACTIVATIONS", layout);
    LearnedParams *params = begin_learned(builder, step, guides);
    STEP_TENSORS(
        step, NO_TENSOR, NO_TENSOR, NO_TENSOR, guides[0], guides[1], guides[2], guides[3],
        guides[4], NO_TENSOR, builder->descriptors, WRITTEN(lcl_net_new_value(&net, 0, LIGHT_REST)),
        WRITTEN(lcl_graph_output(graph, &given->large->weight_map, &params->dissimilarity)),
        WRITTEN(builder->counters));

    for (int index = 1; index < last; index++)
        lcl_net_add(&net, index, LIGHT_REST);

    const TensorId smoothing = add_smoothness(builder);
    step = lcl_net_step(&net, last, LIGHT_REST);
    step->cost = (Cost){UPSAMPLE_TAPS * (70 + 4 * FUNCTION_COST) + 37 * FUNCTION_COST + 400,
                        BLOCK * size + DESCRIPTOR_PLANES / 4.0};
    params = begin_learned(builder, step, guides);
    TensorId target = lcl_graph_output(graph, &given->large->result, &params->result);
    const bool is_refined = given->frame_count > 1;
    if (is_refined) {
        params->result.is_half = false;
        target = lcl_graph_tensor(
            graph, &(Tensor){.kind = TENSOR_PACKED,
                             .grid = {.width = graph->grid.width, .height = graph->grid.height},
                             .channels = params->result.channels});
    }
    /* The estimate is held against the frames' light, so it must lack what that lacks. */
    const TensorId emission =
        is_refined && given->lacks_emission
            ? NO_TENSOR
            : lcl_upsample_guide(builder, ROLE_EMISSION, &params->images.emission);
    STEP_TENSORS(step, NO_TENSOR, NO_TENSOR, emission, guides[0], guides[1], guides[2], guides[3],
                 guides[4], NO_TENSOR, builder->descriptors,
                 lcl_net_operand(&net, last, 0, LIGHT_REST), WRITTEN(target),
                 lcl_net_weights(&net, last, LIGHT_REST), NO_TENSOR, smoothing);
    if (is_refined)
        add_refinement(builder, target, params->result);
}
