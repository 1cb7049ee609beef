#include "net/implementations.h"

#include <net/params.h>

/* One table for each operation, fastest first. Its last row is in portable OpenCL C 1.2. */
static const Implementation EMBED[] = {{0, "net/embed.cl", LOOP_POINT, ELEMENT_FLOAT32, 0, true}};
static const Implementation CONVOLVE[] = {
    {0, "net/convolve.cl", LOOP_BLOCKS, ELEMENT_FLOAT32, 1, false}};
static const Implementation DESCEND[] = {
    {0, "net/descend.cl", LOOP_BLOCKS, ELEMENT_FLOAT32, 2, false}};
static const Implementation ASCEND[] = {
    {0, "net/ascend.cl", LOOP_BLOCKS, ELEMENT_FLOAT32, 4, false}};
static const Implementation OBSERVE[] = {
    {0, "net/observe.cl", LOOP_POINT, ELEMENT_FLOAT32, 0, true}};
static const Implementation POOL[] = {{0, "net/pool.cl", LOOP_POINT, ELEMENT_FLOAT32, 0, false}};
static const Implementation BLEND[] = {{0, "net/blend.cl", LOOP_WINDOW, ELEMENT_FLOAT32, 0, true}};

static const Implementation *const TABLES[OPERATION_KINDS] = {
    [OPERATION_EMBED] = EMBED,   [OPERATION_CONVOLVE] = CONVOLVE, [OPERATION_DESCEND] = DESCEND,
    [OPERATION_ASCEND] = ASCEND, [OPERATION_OBSERVE] = OBSERVE,   [OPERATION_POOL] = POOL,
    [OPERATION_BLEND] = BLEND};

const Implementation *lcl_first_supported(const Implementation *rows, unsigned abilities)
{
    while (rows->needs & ~abilities)
        rows++;
    return rows;
}

const Implementation *lcl_implementation_of(OperationKind kind, unsigned abilities)
{
    return lcl_first_supported(TABLES[kind], abilities);
}

static Cost blend_cost(const Operation *own, double inputs)
{
    const double parents = own->operands[2] == NO_OPERAND ? 0 : 4;
    const double tap = 3 + 2 * (KEYS + 3) + FUNCTION_COST + LIGHT_PLANES + 1;
    return (Cost){HEAD_OUTPUTS * inputs + (HEAD_COARSE + parents) * tap +
                      (own->level ? 1 : 8) * FUNCTION_COST + 20,
                  inputs + BLEND_TAP - KEYS - 1 + parents / 16 * BLEND_TAP +
                      (own->level ? LIGHT_PLANES : 0)};
}

Cost lcl_operation_cost(const Operation *operation)
{
    enum { USUAL_FEATURES = 27 }; /* of the passes that the benchmark binds */
    const double inputs = operation->layers[0].inputs, width = operation->width;
    switch (operation->kind) {
    case OPERATION_EMBED:
        return (Cost){USUAL_FEATURES * width + 31 * FUNCTION_COST + 140, width + POOLED_PLANES};
    case OPERATION_CONVOLVE:
        return (Cost){(9 * width + 3) * width, 2 * width};
    case OPERATION_DESCEND:
        return (Cost){4 * inputs * width, 4 * inputs + width};
    case OPERATION_ASCEND:
        return (Cost){(inputs + 1) * 4 * width, inputs + 8 * width};
    case OPERATION_OBSERVE:
        return (Cost){(OBSERVED_FEATURES + 1) * width + 12 * FUNCTION_COST + 40,
                      2 * width + POOLED_PLANES};
    case OPERATION_POOL:
        return (Cost){4 * inputs + 5 * (POOLED_PLANES + FUNCTION_COST), inputs + 5 * POOLED_PLANES};
    default:
        return blend_cost(operation, inputs);
    }
}
