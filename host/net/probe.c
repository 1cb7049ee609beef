#include "net/probe.h"

#include "net/steps.h"

#include <math.h>
#include <net/params.h>
#include <stdlib.h>
#include <string.h>

/* Of the operation's level: odd, and more than one work-group each way on the next level too. */
enum { PROBE_WIDTH = 75, PROBE_HEIGHT = 19, ROW_FLOATS = 1024 };
enum { RESULT = 2 };

bool lcl_needs_probe(const Topology *topology, int index)
{
    const Operation *own = &topology->operations[index];
    const bool observes = own->kind == OPERATION_OBSERVE;
    if (observes && topology->operations[own->operands[1]].kind == OPERATION_BLEND)
        return false;
    for (const Operation *other = topology->operations; other < own; other++)
        if (other->kind == own->kind &&
            (observes || (other->level == own->level && other->width == own->width &&
                          other->layers[0].inputs == own->layers[0].inputs)))
            return false;
    return own->kind >= OPERATION_CONVOLVE && own->kind <= OPERATION_OBSERVE;
}

static const Operation *operation_of(const Probe *probe)
{
    return &probe->model->topology.operations[probe->index];
}

/* The frame in which the finer of the operation's levels has the probe's size. */
static Grid frame_of(const Operation *own)
{
    const int level = own->level - (own->kind == OPERATION_DESCEND);
    return lcl_bordered_grid(PROBE_WIDTH << level, PROBE_HEIGHT << level);
}

/* Of no planes for an operand that the operation lacks. */
static Tensor tensor_of(const Probe *probe, const Implementation *implementation, int buffer)
{
    const Operation *own = operation_of(probe);
    const int index = buffer == RESULT ? probe->index : own->operands[buffer];
    const Operation *maker = index == NO_OPERAND ? own : &probe->model->topology.operations[index];
    const Grid grid = lcl_grid_at_level(frame_of(own), maker->level);
    return maker->width
               ? lcl_activations(implementation, grid, index == NO_OPERAND ? 0 : maker->width)
               : (Tensor){.kind = TENSOR_PLANES, .grid = grid, .channels = POOLED_PLANES};
}

static int planes_of(const Tensor *tensor)
{
    return tensor->element == ELEMENT_HALF_BLOCK ? tensor->channels * BLOCK : tensor->channels;
}

/* A buffer as one long row of floats or halves, and the place in it of activation number `index`.
 */
static Image locate(const Probe *probe, int buffer, const Tensor *tensor, int index, int *place)
{
    const Grid *grid = &tensor->grid;
    const int each = tensor->element == ELEMENT_HALF_BLOCK ? BLOCK : 1;
    const int plane = index / (grid->width * grid->height), y = index / grid->width % grid->height;
    *place =
        (grid->origin + plane / each * grid->plane + y * grid->pitch + index % grid->width) * each +
        plane % each;
    const Image row = {.width = *place + 1,
                       .height = 1,
                       .channels = 1,
                       .half = tensor->element != ELEMENT_FLOAT32};
    return lcl_image_packed_like(&row, probe->buffers[buffer].data);
}

lobecl_status lcl_probe_begin(const Model *model, const Implementation *implementation, int index,
                              Probe *probe)
{
    *probe = (Probe){.model = model, .implementation = implementation, .index = index};
    uint64_t bytes = 0;
    for (int buffer = 0; buffer <= RESULT; buffer++) {
        const Tensor tensor = tensor_of(probe, implementation, buffer);
        bytes = bytes > lcl_tensor_bytes(&tensor) ? bytes : lcl_tensor_bytes(&tensor);
    }
    const Image like = {.width = ROW_FLOATS,
                        .height = (int)(bytes / sizeof(float) / ROW_FLOATS) + 1,
                        .channels = 1};
    uint32_t state = 1;
    for (int buffer = 0; buffer <= RESULT; buffer++) {
        probe->buffers[buffer] =
            lcl_image_packed_like(&like, calloc(1, lcl_image_packed_bytes(&like)));
        if (!probe->buffers[buffer].data)
            return FAIL_MEMORY();
        const Tensor tensor = tensor_of(probe, implementation, buffer);
        const int count = planes_of(&tensor) * tensor.grid.width * tensor.grid.height;
        for (int i = 0, place; i < count && buffer != RESULT; i++) {
            const Image row = locate(probe, buffer, &tensor, i, &place);
            state = state * 1664525U + 1013904223U;
            /* From -2 to 2, in steps that halves hold exactly. */
            lcl_image_store(&row, place, 0, 0, (float)(state >> 24) / 64 - 2);
        }
    }
    return LOBECL_OK;
}

void lcl_probe_release(Probe *probe)
{
    for (int buffer = 0; buffer <= RESULT; buffer++)
        free(probe->buffers[buffer].data);
}

lobecl_status lcl_plan_probe(const void *probe, Graph *graph)
{
    const Probe *own = probe;
    const Operation *operation = operation_of(own);
    graph->grid = frame_of(operation);
    NetBuilder net = {graph, own->model, own->implementation, .prefix = ""};
    for (int i = 0; i < RESULT && operation->operands[i] != NO_OPERAND; i++)
        net.values[operation->operands[i]][LIGHT_REST] =
            lcl_graph_input(graph, &own->buffers[i], NULL);
    net.result = lcl_graph_output(graph, &own->buffers[RESULT], NULL);
    lcl_net_add(&net, own->index, LIGHT_REST);
    return LOBECL_OK;
}

static double result_at(const Probe *probe, const Tensor *tensor, int index)
{
    int place;
    const Image row = locate(probe, RESULT, tensor, index, &place);
    return lcl_image_sample(&row, place, 0, 0);
}

bool lcl_probes_agree(const Probe *portable, const Probe *other)
{
    const Tensor floats = tensor_of(portable, PORTABLE, RESULT);
    const Tensor theirs = tensor_of(other, other->implementation, RESULT);
    const int count = floats.channels * floats.grid.width * floats.grid.height;
    double largest = 0;
    for (int i = 0; i < count; i++)
        largest = fmax(largest, fabs(result_at(portable, &floats, i)));
    for (int i = 0; i < count; i++) {
        const double expected = result_at(portable, &floats, i);
        /* A half is rounded by a part in 2048, and sums that cancel lose a little more. */
        if (!(fabs(result_at(other, &theirs, i) - expected) <=
              1e-3 * fabs(expected) + 1e-4 * largest))
            return false;
    }
    return true;
}
