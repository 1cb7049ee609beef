/* A network is a list of operations. Each makes one tensor, which later ones name by its index. */
#ifndef LOBECL_NET_OPERATIONS_H
#define LOBECL_NET_OPERATIONS_H

#include "base/error.h"

#include <stdbool.h>

enum { MAX_LEVELS = 6, MAX_OPERATIONS = 96, MAX_OPERANDS = 3, NO_OPERAND = -1 };
/* The most operations of one kind on one level. */
enum { MAX_REPEATS = 8 };

typedef enum OperationKind {
    OPERATION_METER,
    OPERATION_READ,
    OPERATION_EMBED,
    OPERATION_CONVOLVE,
    OPERATION_DESCEND,
    OPERATION_ASCEND,
    OPERATION_OBSERVE,
    OPERATION_POOL,
    OPERATION_BLEND,
    OPERATION_CORRELATE, /* begins the network that weighs neighbouring frames */
    OPERATION_COMPARE,   /* these two begin and end an upsampler's network */
    OPERATION_INTERPOLATE,
    OPERATION_KINDS
} OperationKind;

typedef enum ValueType { VALUE_EXPOSURE, VALUE_LIGHT, VALUE_PLANES } ValueType;

/* A layer's weights, in blocks of outputs. */
typedef struct PackedWeights {
    int inputs, taps, blocks, block_outputs;
    const float *weights; /* in the order in which its kernel reads them */
    size_t count;         /* 0 for no layer */
} PackedWeights;

typedef struct Operation {
    OperationKind kind;
    int level; /* a pixel is 2^level of the frame's pixels wide */
    int width; /* the number of planes; 0 for other types */
    int operands[MAX_OPERANDS];
    PackedWeights layers[2]; /* the second is for diffuse light */
} Operation;

typedef struct Topology {
    int count;
    bool needs_floats; /* to give the picture that it gave when it was released */
    Operation operations[MAX_OPERATIONS];
} Topology;

const char *lcl_operation_name(OperationKind kind);
ValueType lcl_operation_type(OperationKind kind);
const char *lcl_value_type_name(ValueType type);

static inline bool lcl_topology_weighs_frames(const Topology *topology)
{
    return topology->operations[0].kind == OPERATION_CORRELATE;
}

static inline bool lcl_topology_upsamples(const Topology *topology)
{
    return topology->operations[0].kind == OPERATION_COMPARE;
}

/* How many earlier operations have its kind and level. */
int lcl_operation_repeats(const Topology *topology, int index);
/* Whether the kernels can run it. `name` begins the message. */
lobecl_status lcl_topology_check(const char *name, const Topology *topology);

#endif
