/* Turns a network's operations into a graph's steps and tensors. The operations that read or write
 * the user's images are finished by methods/neural/. */
#ifndef LOBECL_NET_STEPS_H
#define LOBECL_NET_STEPS_H

#include "graph/graph.h"
#include "net/model.h"

/* Where the light is split, it and its operations' weights come in two parts. */
typedef enum LightPart { LIGHT_REST, LIGHT_DIFFUSE } LightPart;

/* The caller sets the fields up to `result`, and zeroes the others. */
typedef struct NetBuilder {
    Graph *graph;       /* whose grid must be bordered */
    const Model *model; /* prepared for the implementation */
    const Implementation *implementation;
    bool is_split, has_albedo;
    bool repeats_light; /* the pools and blends will be added again, for alpha or layers */
    const char *prefix; /* of the steps' names */
    TensorId result; /* if it is set, the next operation writes this tensor in place of a new one */
    TensorId values[MAX_OPERATIONS][2], weights[MAX_OPERATIONS][2];
    TensorId charts[MAX_LEVELS]; /* NO_TENSOR unless light is kept within charts */
} NetBuilder;

Grid lcl_grid_at_level(Grid frame, int level);
/* Describes a tensor of so many planes of activations. */
Tensor lcl_activations(const Implementation *implementation, Grid grid, int planes);

/* The latest value of an operation, or of one of its operands. NO_TENSOR for NO_OPERAND. */
TensorId lcl_net_value(const NetBuilder *net, int index, LightPart part);
TensorId lcl_net_operand(const NetBuilder *net, int index, int place, LightPart part);
/* Makes a tensor for an operation's value. The finest blend has none: it writes an image. */
TensorId lcl_net_new_value(NetBuilder *net, int index, LightPart part);
TensorId lcl_net_weights(NetBuilder *net, int index, LightPart part);

/* Adds an operation's step, with all but its parameters, defines and tensors. */
Step *lcl_net_step(const NetBuilder *net, int index, LightPart part);
/* Adds the whole step of a convolve, descend, ascend, observe or pool. */
void lcl_net_add(NetBuilder *net, int index, LightPart part);

#endif
