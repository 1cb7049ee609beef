/* A network in the order of its file. This shares nothing with host/model/, which rearranges the
 * weights for the kernels, or a wrong arrangement would agree with itself. */
#ifndef LOBECL_TESTS_REF_NETWORK_H
#define LOBECL_TESTS_REF_NETWORK_H

#include "ref/twin.h"

enum { MOST_LEVELS = 6, MOST_OPERATIONS = 96, MOST_LAYERS = 2 * MOST_OPERATIONS, WIDEST = 256 };

typedef struct LevelShape {
    int width, blocks_down, blocks_up;
} LevelShape;

/* As version 2 lists it. Operands that it lacks are -1. */
typedef struct Entry {
    char name[12], type[12];
    int32_t level, width, operands[3];
} Entry;

/* Of one layer. Each output has a row: a weight for each input of each tap, then the bias. */
typedef struct Weights {
    char name[32]; /* of the step that runs it */
    int outputs, taps, inputs;
    const double *rows;
} Weights;

typedef struct Network {
    Weights layers[MOST_LAYERS];
    int layer_count;
    size_t weight_count;
} Network;

static inline size_t columns_of(const Weights *weights)
{
    return (size_t)weights->taps * (size_t)weights->inputs + 1;
}

/* Lists the layers of version 1, but leaves their rows unset. A level of no width ends `levels`. */
void lay_out_network(const LevelShape *levels, Network *network);
/* The same for version 2. */
void lay_out_entries(const Entry *entries, int count, Network *network);
/* NULL for a step that is no layer. */
const Weights *weights_named(const Network *network, const char *name);

/* All planes that the call's layer takes from a pixel; zeros outside the image. */
void gather(const Call *call, int argument, Pixel pixel, Estimate *inputs);
/* One output of the call's layer, for the inputs of all its taps. */
Estimate output_of(const Call *call, int output, const Estimate *inputs);
/* The feature that stands for locally exposed light. */
Estimate seen_light(Estimate light, double modulation);
/* A weight whose log2 was worked out in floats. */
Estimate weight_from_log(Estimate log_weight);
/* The mean of exact values under uncertain weights. */
Estimate weighted_mean(const Estimate *weights, const double *values, int count);

#endif
