#include "net/steps.h"

#include "net/dependencies.h"
#include "net/implementations.h"

#include <net/params.h>
#include <stdio.h>

Grid lcl_level_grid(const NetBuilder *net, int level)
{
    const int rest = (1 << level) - 1;
    return lcl_bordered_grid((net->graph->grid.width + rest) >> level,
                             (net->graph->grid.height + rest) >> level);
}

TensorId lcl_net_value(const NetBuilder *net, int index, LightPart part)
{
    return index == NO_OPERAND ? NO_TENSOR : net->values[index][part];
}

TensorId lcl_net_operand(const NetBuilder *net, int index, int place, LightPart part)
{
    return index == NO_OPERAND
               ? NO_TENSOR
               : lcl_net_value(net, net->topology->operations[index].operands[place], part);
}

TensorId lcl_net_new_value(NetBuilder *net, int index, LightPart part)
{
    const Operation *own = &net->topology->operations[index];
    if (own->kind == OPERATION_BLEND && own->level == 0)
        return NO_TENSOR;
    Tensor like = {.kind = TENSOR_PLANES,
                   .grid = lcl_level_grid(net, own->level),
                   .channels = own->kind == OPERATION_BLEND ? LIGHT_PLANES : POOLED_PLANES,
                   .scale = 1 << own->level};
    if (own->width) {
        like.element = lcl_implementation_of(own->kind, net->abilities)->element;
        like.channels = own->width;
        like.has_zero_border = true;
    }
    return net->values[index][part] = lcl_graph_tensor(net->graph, &like);
}

TensorId lcl_net_weights(NetBuilder *net, int index, LightPart part)
{
    const PackedWeights *layer = &net->topology->operations[index].layers[part];
    if (!net->weights[index][part])
        net->weights[index][part] = lcl_graph_constant(net->graph, layer->weights, layer->count);
    return net->weights[index][part];
}

/* A step is named by its kind and level, and from the second of those on, by a letter. */
Step *lcl_net_step(const NetBuilder *net, int index, LightPart part)
{
    const Operation *own = &net->topology->operations[index];
    const Implementation *chosen = lcl_implementation_of(own->kind, net->abilities);
    const PackedWeights *layer = &own->layers[part];
    const int repeats = lcl_operation_repeats(net->topology, index);
    /* An operation that joins two levels runs over the coarser. */
    const int level = own->level + (own->kind == OPERATION_ASCEND);
    char name[40];
    snprintf(name, sizeof name, "%s%s %d%.*s", part == LIGHT_DIFFUSE ? "diffuse " : "",
             lcl_operation_name(own->kind), own->level, repeats > 0, &"abcdefgh"[repeats]);
    Step *step = lcl_graph_step(net->graph, net->prefix, name, chosen->file);
    step->loop = chosen->loop;
    step->grid = lcl_level_grid(net, level);
    step->scale = 1 << level;
    step->cost = lcl_operation_cost(own);
    step->row_cost = chosen->row_cost;
    step->blocks = layer->blocks;
    step->block_floats = (int)layer->count / layer->blocks;
    if (chosen->can_bake) {
        step->bakeable = layer->weights;
        step->bakeable_count = layer->count;
    }
    return step;
}

static Step *add_layer(const NetBuilder *net, int index, LightPart part, int finer_level)
{
    Step *step = lcl_net_step(net, index, part);
    *STEP_PARAMS(step, LayerParams) = (LayerParams){
        lcl_level_grid(net, finer_level), net->topology->operations[index].layers[part].inputs,
        step->blocks, step->block_floats};
    return step;
}

/* Whether an operation that runs after `index` reads the value of `source`. */
static bool is_read_later(const NetBuilder *net, int source, int index)
{
    for (int other = source + 1; other < net->topology->count; other++) {
        const bool is_light = !net->topology->operations[other].width;
        if ((other > index || (net->repeats_light && is_light)) &&
            lcl_operation_reads(net->topology, other, source))
            return true;
    }
    return false;
}

/* It adds to a skip connection, which is where a U-Net holds the most memory, so it does that in
 * place whenever it can. */
static void add_ascend(NetBuilder *net, int index)
{
    const Operation *own = &net->topology->operations[index];
    const TensorId source = lcl_net_operand(net, index, 0, LIGHT_REST);
    const bool is_in_place = !is_read_later(net, own->operands[0], index);
    const TensorId target = is_in_place ? source : lcl_net_new_value(net, index, LIGHT_REST);
    net->values[index][LIGHT_REST] = target;
    Step *step = add_layer(net, index, LIGHT_REST, own->level);
    lcl_step_define(step, "IN_PLACE", is_in_place);
    STEP_TENSORS(step, is_in_place ? NO_TENSOR : source, WRITTEN(target),
                 lcl_net_weights(net, index, LIGHT_REST),
                 lcl_net_operand(net, index, 1, LIGHT_REST));
}

static void add_observe(NetBuilder *net, int index)
{
    const int light = net->topology->operations[index].operands[1];
    /* Filtered light has no normals or exposure of its own. */
    const bool is_filtered = net->topology->operations[light].kind == OPERATION_BLEND;
    const TensorId target = lcl_net_new_value(net, index, LIGHT_REST);
    Step *step = lcl_net_step(net, index, LIGHT_REST);
    *STEP_PARAMS(step, ObserveParams) =
        (ObserveParams){step->blocks, net->has_albedo, net->is_split};
    STEP_TENSORS(step, lcl_net_operand(net, index, 0, LIGHT_REST), WRITTEN(target),
                 lcl_net_weights(net, index, LIGHT_REST), lcl_net_value(net, light, LIGHT_REST),
                 lcl_net_value(net, light, LIGHT_DIFFUSE),
                 is_filtered ? lcl_net_operand(net, light, 0, LIGHT_REST)
                             : lcl_net_value(net, light, LIGHT_REST));
}

static void add_pool(NetBuilder *net, int index, LightPart part)
{
    const TensorId target = lcl_net_new_value(net, index, part);
    Step *step = add_layer(net, index, part, net->topology->operations[index].level - 1);
    STEP_TENSORS(step, lcl_net_operand(net, index, 1, LIGHT_REST),
                 lcl_net_operand(net, index, 0, part), WRITTEN(target),
                 lcl_net_weights(net, index, part));
}

static void add_convolve_or_descend(NetBuilder *net, int index)
{
    const Operation *own = &net->topology->operations[index];
    const TensorId target = lcl_net_new_value(net, index, LIGHT_REST);
    Step *step = add_layer(net, index, LIGHT_REST, own->level - (own->kind == OPERATION_DESCEND));
    step->reach = own->kind == OPERATION_CONVOLVE;
    STEP_TENSORS(step, lcl_net_operand(net, index, 0, LIGHT_REST), WRITTEN(target),
                 lcl_net_weights(net, index, LIGHT_REST));
}

void lcl_net_add(NetBuilder *net, int index, LightPart part)
{
    const OperationKind kind = net->topology->operations[index].kind;
    if (kind == OPERATION_ASCEND)
        add_ascend(net, index);
    else if (kind == OPERATION_OBSERVE)
        add_observe(net, index);
    else if (kind == OPERATION_POOL)
        add_pool(net, index, part);
    else
        add_convolve_or_descend(net, index);
}
