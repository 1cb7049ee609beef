/* The plan of the geometry, distribution and lobe filters. */
#ifndef LOBECL_ENGINE_SMOOTHING_H
#define LOBECL_ENGINE_SMOOTHING_H

#include "analysis/analysis.h"
#include "engine/fitted.h"
#include "engine/plan.h"

lobecl_status lcl_plan_smoothing(const Request *request, const Analysis *analysis,
                                 const FittedTable *fitted, Plan *plan);

#endif
