/* The graph of every filter but auto. */
#ifndef LOBECL_METHODS_CLASSIC_PLANNER_H
#define LOBECL_METHODS_CLASSIC_PLANNER_H

#include "graph/graph.h"
#include "methods/classic/fitted.h"
#include "methods/common/request.h"

lobecl_status lcl_plan_classic(const Request *request, const Analysis *analysis,
                               const FittedTable *fitted, Graph *graph);

#endif
