/* The graph of the auto filter, in which a network predicts the weights. */
#ifndef LOBECL_METHODS_NEURAL_PLANNER_H
#define LOBECL_METHODS_NEURAL_PLANNER_H

#include "graph/graph.h"
#include "methods/common/request.h"
#include "net/model.h"

/* The graph points into the model. The model is prepared for the implementation. */
void lcl_plan_neural(const Request *request, const Analysis *analysis, const Model *model,
                     const Implementation *implementation, Graph *graph);

#endif
