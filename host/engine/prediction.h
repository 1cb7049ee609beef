/* The plan of the auto filter. */
#ifndef LOBECL_ENGINE_PREDICTION_H
#define LOBECL_ENGINE_PREDICTION_H

#include "engine/plan.h"
#include "model/model.h"

/* The plan points into the model. */
void lcl_plan_prediction(const Request *request, const Analysis *analysis, const Model *model,
                         Plan *plan);

#endif
