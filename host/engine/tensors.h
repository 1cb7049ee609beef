/* The buffers that hold a network's tensors and weights. */
#ifndef LOBECL_ENGINE_TENSORS_H
#define LOBECL_ENGINE_TENSORS_H

#include "engine/plan.h"
#include "model/operations.h"

/* Light and its operations' weights have a second buffer, for the diffuse part. */
typedef struct Tensors {
    Grid grids[MAX_LEVELS];
    BufferId values[MAX_OPERATIONS][2], weights[MAX_OPERATIONS][2];
} Tensors;

/* Planes take over a buffer that nothing reads any more. Pools and blends that are `repeated` at
 * the end, for alpha or layers, keep theirs. The exposure and the result get none. */
void lcl_plan_tensors(Plan *plan, const Graph *graph, bool is_split, bool repeated,
                      Tensors *tensors);

#endif
