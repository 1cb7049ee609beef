#include "net/steps.h"

#include "net/dependencies.h"
#include "net/matrix.h"

#include <net/params.h>
#include <stdio.h>

Grid lcl_grid_at_level(Grid frame, int level)
{
    const int rest = (1 << level) - 1;
    return lcl_bordered_grid((frame.width + rest) >> level, (frame.height + rest) >> level);
}

Tensor lcl_activations(const Implementation *implementation, Grid grid, int planes)
{
    const int layout = implementation->activations;
    return (Tensor){.kind = TENSOR_PLANES,
                    .element = layout == HALF_BLOCKS   ? ELEMENT_HALF_BLOCK
                               : layout == HALF_PLANES ? ELEMENT_FLOAT16
                                                       : ELEMENT_FLOAT32,
                    .grid = grid,
                    .channels = layout == HALF_BLOCKS ? planes / BLOCK : planes,
                    .padding = layout == HALF_BLOCKS ? PADDING_UNREAD : PADDING_ZERO};
}

TensorId lcl_net_value(const NetBuilder *net, int index, LightPart part)
{
    return index == NO_OPERAND ? NO_TENSOR : net->values[index][part];
}

TensorId lcl_net_operand(const NetBuilder *net, int index, int place, LightPart part)
{
    return index == NO_OPERAND
               ? NO_TENSOR
               : lcl_net_value(net, net->model->topology.operations[index].operands[place], part);
}

TensorId lcl_net_new_value(NetBuilder *net, int index, LightPart part)
{
    const Operation *own = &net->model->topology.operations[index];
    if (net->result)
        return net->result;
    if (index == net->model->topology.count - 1 && !own->width)
        return NO_TENSOR;
    const Grid grid = lcl_grid_at_level(net->graph->grid, own->level);
    const int light_planes = own->kind == OPERATION_BLEND ? LIGHT_PLANES : POOLED_PLANES;
    Tensor like = own->width
                      ? lcl_activations(net->implementation, grid, own->width)
                      : (Tensor){.kind = TENSOR_PLANES, .grid = grid, .channels = light_planes};
    like.scale = 1 << own->level;
    /* Matrix units are so fast that clearing the padding would take a tenth of their time. */
    if (net->implementation->activations == HALF_BLOCKS)
        like.padding = PADDING_UNREAD;
    return net->values[index][part] = lcl_graph_tensor(net->graph, &like);
}

static Reordered reordered(const NetBuilder *net, int index)
{
    return net->model->reordered[net->implementation - lcl_implementations][index];
}

TensorId lcl_net_weights(NetBuilder *net, int index, LightPart part)
{
    const PackedWeights *layer = &net->model->topology.operations[index].layers[part];
    const Reordered other = reordered(net, index);
    if (!net->weights[index][part])
        net->weights[index][part] =
            other.weights ? lcl_graph_constant(net->graph, other.weights, other.count)
                          : lcl_graph_constant(net->graph, layer->weights, layer->count);
    return net->weights[index][part];
}

/* A step is named by its kind and level, and from the second of those on, by a letter. */
Step *lcl_net_step(const NetBuilder *net, int index, LightPart part)
{
    const Operation *own = &net->model->topology.operations[index];
    const Kernel *chosen = lcl_kernel_of(net->implementation, own);
    const PackedWeights *layer = &own->layers[part];
    const int repeats = lcl_operation_repeats(&net->model->topology, index);
    /* An operation that joins two levels runs over the coarser. */
    const int level = own->level + (own->kind == OPERATION_ASCEND);
    char name[40];
    snprintf(name, sizeof name, "%s%s %d%.*s", part == LIGHT_DIFFUSE ? "diffuse " : "",
             lcl_operation_name(own->kind), own->level, repeats > 0, &"abcdefgh"[repeats]);
    Step *step = lcl_graph_step(net->graph, net->prefix, name, chosen->file);
    step->loop = chosen->loop;
    step->grid = lcl_grid_at_level(net->graph->grid, level);
    step->scale = 1 << level;
    step->cost = lcl_operation_cost(net->implementation, own);
    step->row_cost = chosen->row_cost;
    step->blocks = layer->blocks;
    const size_t count =
        chosen->order == ORDER_WINOGRAD ? reordered(net, index).count : layer->count;
    step->block_floats = (int)count / layer->blocks;
    step->needs_one_lane = net->implementation->activations == HALF_BLOCKS;
    lcl_step_define(step, "ACTIVATIONS", net->implementation->activations);
    if (chosen->can_bake) {
        step->bakeable = layer->weights;
        step->bakeable_count = layer->count;
    }
    return step;
}

static Step *add_layer(const NetBuilder *net, int index, LightPart part, int finer_level)
{
    Step *step = lcl_net_step(net, index, part);
    *STEP_PARAMS(step, LayerParams) =
        (LayerParams){lcl_grid_at_level(net->graph->grid, finer_level),
                      net->model->topology.operations[index].layers[part].inputs, step->blocks,
                      step->block_floats};
    return step;
}

/* Whether an operation that runs after `index` reads the value of `source`. */
static bool is_read_later(const NetBuilder *net, int source, int index)
{
    for (int other = source + 1; other < net->model->topology.count; other++) {
        const bool is_light = !net->model->topology.operations[other].width;
        if ((other > index || (net->repeats_light && is_light)) &&
            lcl_operation_reads(&net->model->topology, other, source))
            return true;
    }
    return false;
}

/* Rounding carries a pixel to all that are made together, so tiles must group them alike. */
static void shape_winograd(Graph *graph, int width, Step *step)
{
    step->group = (Group){1, step->grid.width, WINOGRAD_TILE};
    step->reach = WINOGRAD_TILE;
    /* Narrower layers hold more pixels at a time. Two sizes are few programs to build. */
    lcl_step_define(step, "MOST_INPUTS", width <= 64 ? 64 : WINOGRAD_INPUTS);
    if (graph->alignment < WINOGRAD_TILE * step->scale)
        graph->alignment = WINOGRAD_TILE * step->scale;
}

/* Gives an operation its value, and returns the step's source. Those that add to their operand do
 * so in place whenever they can, and then have none. */
static TensorId place_value(NetBuilder *net, int index)
{
    const Operation *own = &net->model->topology.operations[index];
    const TensorId source = lcl_net_operand(net, index, 0, LIGHT_REST);
    const bool is_in_place = (own->kind == OPERATION_ASCEND || own->kind == OPERATION_OBSERVE) &&
                             !net->result && !is_read_later(net, own->operands[0], index);
    net->values[index][LIGHT_REST] =
        is_in_place ? source : lcl_net_new_value(net, index, LIGHT_REST);
    return is_in_place ? NO_TENSOR : source;
}

static void add_planes(NetBuilder *net, int index)
{
    const Operation *own = &net->model->topology.operations[index];
    const TensorId source = place_value(net, index), target = net->values[index][LIGHT_REST];
    const TensorId weights = lcl_net_weights(net, index, LIGHT_REST);
    Step *step = add_layer(net, index, LIGHT_REST, own->level - (own->kind == OPERATION_DESCEND));
    step->reach = own->kind == OPERATION_CONVOLVE;
    const WeightOrder order = lcl_kernel_of(net->implementation, own)->order;
    if (order == ORDER_TILES)
        lcl_matrix_shape_step(net->implementation, own, step);
    else if (order == ORDER_WINOGRAD)
        shape_winograd(net->graph, own->width, step);
    if (own->kind == OPERATION_ASCEND)
        STEP_TENSORS(step, source, WRITTEN(target), weights,
                     lcl_net_operand(net, index, 1, LIGHT_REST));
    else
        STEP_TENSORS(step, source, WRITTEN(target), weights);
}

static void add_observe(NetBuilder *net, int index)
{
    const int light = net->model->topology.operations[index].operands[1];
    /* Filtered light has no normals or exposure of its own. */
    const bool is_filtered = net->model->topology.operations[light].kind == OPERATION_BLEND;
    const TensorId source = place_value(net, index), target = net->values[index][LIGHT_REST];
    Step *step = lcl_net_step(net, index, LIGHT_REST);
    *STEP_PARAMS(step, ObserveParams) =
        (ObserveParams){step->blocks, net->has_albedo, net->is_split};
    STEP_TENSORS(step, source, WRITTEN(target), lcl_net_weights(net, index, LIGHT_REST),
                 lcl_net_value(net, light, LIGHT_REST), lcl_net_value(net, light, LIGHT_DIFFUSE),
                 is_filtered ? lcl_net_operand(net, light, 0, LIGHT_REST)
                             : lcl_net_value(net, light, LIGHT_REST));
}

static void add_pool(NetBuilder *net, int index, LightPart part)
{
    const TensorId target = lcl_net_new_value(net, index, part);
    const int level = net->model->topology.operations[index].level;
    Step *step = add_layer(net, index, part, level - 1);
    STEP_TENSORS(step, lcl_net_operand(net, index, 1, LIGHT_REST),
                 lcl_net_operand(net, index, 0, part), WRITTEN(target),
                 lcl_net_weights(net, index, part), net->charts[level - 1]);
    lcl_step_charts(step, net->charts[level]);
}

void lcl_net_add(NetBuilder *net, int index, LightPart part)
{
    const OperationKind kind = net->model->topology.operations[index].kind;
    if (kind == OPERATION_OBSERVE)
        add_observe(net, index);
    else if (kind == OPERATION_POOL)
        add_pool(net, index, part);
    else
        add_planes(net, index);
}
