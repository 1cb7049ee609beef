#include "net/implementations.h"

#include "net/matrix.h"
#include "net/winograd.h"

#include <net/params.h>

static const Kernel PLAIN[OPERATION_KINDS] = {
    [OPERATION_EMBED] = {"net/embed.cl", LOOP_POINT, .can_bake = true},
    [OPERATION_CONVOLVE] = {"net/convolve.cl", LOOP_BLOCKS, .row_cost = 1},
    [OPERATION_DESCEND] = {"net/descend.cl", LOOP_BLOCKS, .row_cost = 2},
    [OPERATION_ASCEND] = {"net/ascend.cl", LOOP_BLOCKS, .row_cost = 4},
    [OPERATION_OBSERVE] = {"net/observe.cl", LOOP_POINT, .can_bake = true},
    [OPERATION_CORRELATE] = {"methods/temporal/correlate.cl", LOOP_POINT, .can_bake = true},
    [OPERATION_POOL] = {"net/pool.cl", LOOP_POINT, .can_bake = false},
    [OPERATION_BLEND] = {"net/blend.cl", LOOP_WINDOW, .can_bake = true},
    [OPERATION_INTERPOLATE] = {"methods/upsample/interpolate.cl", LOOP_POINT, .can_bake = true}};

static const Kernel WINOGRAD[OPERATION_KINDS] = {
    [OPERATION_CONVOLVE] = {"net/winograd/convolve.cl", LOOP_GROUPS, .order = ORDER_WINOGRAD}};

static const Kernel MATRIX[OPERATION_KINDS] = {
    [OPERATION_CONVOLVE] = {"net/matrix/convolve.cl", LOOP_GROUPS, .order = ORDER_TILES},
    [OPERATION_DESCEND] = {"net/matrix/descend.cl", LOOP_GROUPS, .order = ORDER_TILES},
    [OPERATION_ASCEND] = {"net/matrix/ascend.cl", LOOP_GROUPS, .order = ORDER_TILES}};

const Implementation lcl_implementations[IMPLEMENTATION_COUNT] = {
    {"NVIDIA's matrix units", ABILITY_AMPERE, HALF_BLOCKS, UNIT_AMPERE, 32, MATRIX},
    {"NVIDIA's matrix units, as on Turing", ABILITY_TURING, HALF_BLOCKS, UNIT_TURING, 32, MATRIX},
    {"AMD's matrix units", ABILITY_RDNA3, HALF_BLOCKS, UNIT_RDNA3, 32, MATRIX},
    {"AMD's matrix units", ABILITY_RDNA4, HALF_BLOCKS, UNIT_RDNA4, 32, MATRIX},
    {"Intel's matrix units", ABILITY_XMX8, HALF_BLOCKS, UNIT_INTEL, 8, MATRIX},
    {"Intel's matrix units", ABILITY_XMX16, HALF_BLOCKS, UNIT_INTEL, 16, MATRIX},
    {"a stand-in for matrix units", ABILITY_PLAIN_UNIT, HALF_BLOCKS, UNIT_PLAIN, 32, MATRIX},
    {"Winograd's convolution", ABILITY_WINOGRAD, HALF_PLANES, UNIT_NONE, 0, WINOGRAD},
    {"half floats", ABILITY_HALVES, HALF_PLANES, UNIT_NONE, 0, PLAIN},
    {"portable kernels", 0, FLOAT_PLANES, UNIT_NONE, 0, PLAIN}};

const Kernel *lcl_kernel_of(const Implementation *implementation, const Operation *operation)
{
    const Kernel *own = &implementation->kernels[operation->kind];
    return own->file && (own->order != ORDER_WINOGRAD || lcl_winograd_suits(operation))
               ? own
               : &PLAIN[operation->kind];
}

static bool can_run(const Implementation *own, const Topology *topology)
{
    for (int i = 0; topology && i < topology->count; i++) {
        const Operation *operation = &topology->operations[i];
        if (lcl_kernel_of(own, operation)->order == ORDER_TILES && !lcl_matrix_can_run(operation))
            return false;
    }
    return !topology || !topology->needs_floats || own == PORTABLE;
}

const Implementation *lcl_implementation_for(unsigned abilities, const Topology *topology)
{
    const Implementation *own = lcl_implementations;
    while (own->needs & ~abilities || !can_run(own, topology))
        own++;
    return own;
}

/* `size` is that of an activation, in floats. */
static Cost blend_cost(const Operation *own, double inputs, double size)
{
    const double parents = own->operands[2] == NO_OPERAND ? 0 : 4;
    const double tap = 3 + 2 * (KEYS + 3) + FUNCTION_COST + LIGHT_PLANES + 1;
    const double light = BLEND_TAP - KEYS - 1;
    return (Cost){HEAD_OUTPUTS * inputs + (HEAD_COARSE + parents) * tap +
                      (own->level ? 1 : 8) * FUNCTION_COST + 20,
                  inputs * size + light + parents / 16 * (light + (KEYS + 1) * size) +
                      (own->level ? LIGHT_PLANES : 0)};
}

Cost lcl_operation_cost(const Implementation *implementation, const Operation *operation)
{
    enum { USUAL_FEATURES = 27 }; /* of the passes that the benchmark binds */
    const double inputs = operation->layers[0].inputs, width = operation->width;
    const double size = implementation->activations == FLOAT_PLANES ? 1 : 0.5;
    const WeightOrder order = lcl_kernel_of(implementation, operation)->order;
    /* The share of a layer's products that the device's plain multiply-adds must do. */
    const double share = order == ORDER_TILES ? 0 : order == ORDER_WINOGRAD ? 0.25 : 1;
    /* 12 columns or rows of 12 operations in, and 10 of 10 out, for each tile of 16 pixels. */
    const double transforms = order == ORDER_WINOGRAD ? (12 * 12 + 10 * 10) / 16.0 : 0;
    switch (operation->kind) {
    case OPERATION_EMBED:
        return (Cost){USUAL_FEATURES * width + 31 * FUNCTION_COST + 140,
                      width * size + POOLED_PLANES};
    case OPERATION_CONVOLVE:
        return (Cost){(9 * width * share + transforms + 3) * width, 2 * width * size};
    case OPERATION_DESCEND:
        return (Cost){(4 * inputs * share + 1) * width, (4 * inputs + width) * size};
    case OPERATION_ASCEND:
        return (Cost){(inputs * share + 1) * 4 * width, (inputs + 8 * width) * size};
    case OPERATION_OBSERVE:
        return (Cost){(OBSERVED_FEATURES + 1) * width + 12 * FUNCTION_COST + 40,
                      2 * width * size + POOLED_PLANES};
    case OPERATION_CORRELATE:
        return (Cost){0}; /* it depends on the number of frames */
    case OPERATION_POOL:
        return (Cost){4 * inputs + 5 * (POOLED_PLANES + FUNCTION_COST),
                      inputs * size + 5 * POOLED_PLANES};
    default:
        return blend_cost(operation, inputs, size);
    }
}
