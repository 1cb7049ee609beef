/* The denoiser cannot tell a colourless texture of single pixels from noise in its albedo. The
 * large albedo can, so these steps put such a texture back into the denoised small light. */
#include "methods/upsample/builder.h"

enum {
    REGRESSION_REACH = 2, /* in small pixels */
    RETEXTURE_REACH = 3   /* in windows of the regression */
};

TensorId lcl_add_retexturing(const UpsampleBuilder *builder, TensorId denoised, Format format)
{
    const Enlargement *given = builder->given;
    Graph *graph = builder->graph;
    RetextureParams params = {.large = graph->grid,
                              .denoised = format,
                              .exposure = (float)given->analysis->exposure,
                              .scaling = builder->scaling};
    const TensorId albedo = lcl_upsample_guide(builder, ROLE_ALBEDO, &params.albedo);
    if (albedo == NO_TENSOR)
        return denoised;
    const TensorId noisy = lcl_small_input(builder, given->noisy, &params.noisy);
    const TensorId removed = lcl_small_planes(builder, REMOVED_PLANES);
    const TensorId result = lcl_graph_tensor(
        graph, &(Tensor){.kind = TENSOR_PACKED,
                         .element = format.is_half ? ELEMENT_FLOAT16 : ELEMENT_FLOAT32,
                         .grid = {.width = builder->small.width, .height = builder->small.height},
                         .channels = format.channels,
                         .scale = builder->scale});

    Step *step = lcl_add_small_step(builder, "removed", "methods/upsample/removed.cl");
    step->loop = LOOP_SCALAR;
    step->reach = 1; /* its children need not line up with it */
    step->cost = (Cost){4 * FUNCTION_COST + 70, REMOVED_PLANES};
    *STEP_PARAMS(step, RetextureParams) = params;
    STEP_TENSORS(step, noisy, denoised, albedo, WRITTEN(removed));

    const int side = 2 * REGRESSION_REACH + 1, windows = 2 * RETEXTURE_REACH + 1;
    const TensorId regression = lcl_small_planes(builder, REGRESSION_PLANES);
    step = lcl_add_small_step(builder, "regress", "methods/upsample/regress.cl");
    lcl_step_window(step, REGRESSION_REACH, 1, REMOVED_PLANES);
    step->cost = (Cost){13 * side * side + FUNCTION_COST + 8, REMOVED_PLANES + REGRESSION_PLANES};
    *STEP_PARAMS(step, RetextureParams) = params;
    STEP_TENSORS(step, removed, WRITTEN(regression));

    step = lcl_add_small_step(builder, "retexture", "methods/upsample/retexture.cl");
    lcl_step_window(step, RETEXTURE_REACH, side, REGRESSION_PLANES - 1);
    step->cost = (Cost){(FUNCTION_COST + 8) * windows * windows + 3 * FUNCTION_COST + 15,
                        REGRESSION_PLANES + format.channels};
    *STEP_PARAMS(step, RetextureParams) = params;
    STEP_TENSORS(step, regression, denoised, WRITTEN(result));
    return result;
}
