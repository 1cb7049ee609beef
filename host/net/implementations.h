/* The kernels that can carry out each of the network's operations. */
#ifndef LOBECL_NET_IMPLEMENTATIONS_H
#define LOBECL_NET_IMPLEMENTATIONS_H

#include "base/abilities.h"
#include "graph/step.h"
#include "net/operations.h"

typedef struct Implementation {
    unsigned needs;   /* the Ability bits that a device must have */
    const char *file; /* under kernels/ */
    Loop loop;
    ElementType element; /* of the activations that it writes */
    int row_cost;        /* as in a Step */
    bool can_bake;       /* its weights may be compiled into it */
} Implementation;

/* The first of `rows` that needs no more than these abilities. The last row must need none. */
const Implementation *lcl_first_supported(const Implementation *rows, unsigned abilities);
/* For an operation that has weights. */
const Implementation *lcl_implementation_of(OperationKind kind, unsigned abilities);

/* What an operation needs for each pixel of its step, however it is implemented. */
Cost lcl_operation_cost(const Operation *operation);

#endif
