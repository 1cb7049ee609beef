/* The ways to run a network. Each names a kernel for every operation and one layout of activations,
 * which all of its kernels share. */
#ifndef LOBECL_NET_IMPLEMENTATIONS_H
#define LOBECL_NET_IMPLEMENTATIONS_H

#include "base/abilities.h"
#include "graph/step.h"
#include "net/operations.h"

/* The order in which a kernel reads its weights. */
typedef enum WeightOrder { ORDER_BLOCKS, ORDER_WINOGRAD, ORDER_TILES } WeightOrder;

typedef struct Kernel {
    const char *file; /* under kernels/ */
    Loop loop;
    WeightOrder order;
    int row_cost;  /* as in a Step */
    bool can_bake; /* its weights may be compiled into it */
} Kernel;

typedef struct Implementation {
    const char *name; /* as users see it */
    unsigned needs;   /* an Ability, or 0 */
    int activations;  /* the values of the kernels' ACTIVATIONS, UNIT and UNIT_LANES */
    int unit, unit_lanes;
    const Kernel *kernels; /* by operation; one without a file is the portable one */
} Implementation;

enum { IMPLEMENTATION_COUNT = 10 };

/* Fastest first. The last is in plain floats and OpenCL C 1.2, and needs nothing. */
extern const Implementation lcl_implementations[IMPLEMENTATION_COUNT];
#define PORTABLE (&lcl_implementations[IMPLEMENTATION_COUNT - 1])

/* The fastest that needs only these abilities and can run the network. A `topology` of NULL stands
 * for the built-in networks, which all can run. */
const Implementation *lcl_implementation_for(unsigned abilities, const Topology *topology);
/* For an operation that has weights. */
const Kernel *lcl_kernel_of(const Implementation *implementation, const Operation *operation);

/* What an operation needs for each pixel of its step, besides the work of matrix units. */
Cost lcl_operation_cost(const Implementation *implementation, const Operation *operation);

#endif
