/* The parts of a graph that the neural and the classic filters share. */
#ifndef LOBECL_METHODS_COMMON_STEPS_H
#define LOBECL_METHODS_COMMON_STEPS_H

#include "graph/graph.h"
#include "methods/common/request.h"

/* Floats in a kernel's Tap of light, albedo, normal and nearness. */
enum { SURFACE_TAP = 10 };

/* What a filter's passes are applied to. The colour comes first and decides the weights. If alpha
 * is filtered, it follows, and then the colour is written again with that matte. Each layer is
 * last. */
typedef enum Signal { SIGNAL_COLOR, SIGNAL_ALPHA, SIGNAL_MATTED, SIGNAL_LAYER } Signal;

typedef struct Builder {
    Graph *graph;
    const Request *request;
    const Analysis *analysis;
    Signal signal;
    size_t layer;       /* the index of that signal */
    const char *prefix; /* of the steps' names */
    TensorId counters;
    TensorId charts; /* a number for each pixel, if light is kept within charts */
    TensorId matte;  /* the filtered alpha, if there is one */
    TensorId total;  /* the sum of the weights, if there is a weight map */

    /* The filter sets the first two, and a later signal replaces the colour planes of the first. */
    TensorId light, guides;
    TensorId outliers; /* the colour's fireflies, if they were sought */
} Builder;

Builder lcl_builder_begin(Graph *graph, const Request *request, const Analysis *analysis);
/* NO_TENSOR unless the role is bound and `wanted`. */
TensorId lcl_builder_input(const Builder *builder, Role role, bool wanted, Format *format);
Step *lcl_builder_step(const Builder *builder, const char *name, const char *file);

/* The charts on a grid of half the size. NO_TENSOR if there are none. */
TensorId lcl_add_coarse_charts(Graph *graph, TensorId finer, Grid grid);

/* Takes the fireflies out of `light`, if the settings ask for it. */
void lcl_add_fireflies(Builder *builder);
/* Adds the steps that put the builder's signal into `light`, in the colour's place. */
void lcl_add_signal(const Builder *builder);
/* Moves to the next signal, and adds the steps that put it into `light`. False after the last. */
bool lcl_next_signal(Builder *builder);

/* The parameters and tensors of a kernel that includes lib/result.h. */
typedef struct ResultArguments {
    UnpackParams params;
    TensorId color, emission, total, result, weight_map, matte;
} ResultArguments;

ResultArguments lcl_result_arguments(const Builder *builder, int part, bool adds_emission);

/* All but the inputs' formats. */
PackParams lcl_pack_params(const Analysis *analysis, Tile tile);
/* Adds a step of pack.cl, without its tensors. */
Step *lcl_add_pack(const Builder *builder, int weight, int part);

/* The WEIGHT_ value of a classic filter. Those that have none compare distributions. */
int lcl_weight_of(const Settings *settings);
/* The USES_ bits of a weight, and the planes that describe the lobes for it. */
int lcl_weight_uses(const Settings *settings, int weight);
int lcl_lobe_planes(const Settings *settings, int weight);
/* Has the step compiled with that weight. */
void lcl_step_weight(Step *step, const Settings *settings, int weight);

#endif
