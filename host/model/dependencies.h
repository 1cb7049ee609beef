/* What a network's tensors depend on, in the list and in the picture. */
#ifndef LOBECL_MODEL_DEPENDENCIES_H
#define LOBECL_MODEL_DEPENDENCIES_H

#include "model/operations.h"

/* The side in pixels of the largest squares that the network treats as one. */
int lcl_graph_alignment(const Graph *graph);
/* The pixels around an aligned tile that its result depends on. */
int lcl_graph_reach(const Graph *graph);
/* Whether an operation reads that tensor's planes. */
bool lcl_operation_reads(const Graph *graph, int index, int tensor);

/* The guides that only the network sees. One whose weights are all 0 need not be read. */
typedef struct GuideUse {
    bool followed_normal, depth, roughness, lobes, variance, emission;
} GuideUse;

GuideUse lcl_graph_guide_use(const Graph *graph);

#endif
