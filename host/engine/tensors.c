#include "engine/tensors.h"

#include "model/dependencies.h"

static bool is_needed(const Graph *graph, int tensor, int now, bool repeated)
{
    for (int index = tensor + 1; index < graph->count; index++) {
        const bool is_light = lcl_operation_type(graph->operations[index].kind) == TENSOR_LIGHT;
        if ((index >= now || (repeated && is_light)) && lcl_operation_reads(graph, index, tensor))
            return true;
    }
    return false;
}

static BufferId planes_for(Plan *plan, const Graph *graph, const Tensors *tensors, int index,
                           bool repeated)
{
    const Operation *own = &graph->operations[index];
    for (int earlier = 0; earlier < index; earlier++) {
        const BufferId buffer = tensors->values[earlier][0];
        bool is_free = graph->operations[earlier].level == own->level &&
                       graph->operations[earlier].width == own->width;
        for (int holder = 0; holder < index && is_free; holder++)
            is_free =
                tensors->values[holder][0] != buffer || !is_needed(graph, holder, index, repeated);
        if (is_free)
            return buffer;
    }
    return lcl_plan_planes(plan, &tensors->grids[own->level], own->width);
}

static int light_planes(const Operation *own)
{
    if (own->kind == OPERATION_BLEND)
        return own->level ? LIGHT_PLANES : 0;
    return own->kind == OPERATION_METER ? 0 : POOLED_PLANES;
}

void lcl_plan_tensors(Plan *plan, const Graph *graph, bool is_split, bool repeated,
                      Tensors *tensors)
{
    Grid *grids = tensors->grids;
    grids[0] = plan->grid;
    for (int i = 1; i < MAX_LEVELS; i++)
        grids[i] = lcl_bordered_grid((grids[i - 1].width + 1) / 2, (grids[i - 1].height + 1) / 2);
    for (int index = 0; index < graph->count; index++) {
        const Operation *own = &graph->operations[index];
        for (int part = 0; part < 2; part++) {
            const Layer *layer = &own->layers[part];
            const bool is_used = !part || (is_split && !own->width);
            tensors->values[index][part] =
                !is_used     ? NO_BUFFER
                : own->width ? planes_for(plan, graph, tensors, index, repeated)
                             : lcl_plan_planes(plan, &grids[own->level], light_planes(own));
            tensors->weights[index][part] =
                is_used && layer->count ? lcl_plan_constants(plan, layer->weights, layer->count)
                                        : NO_BUFFER;
        }
    }
}
