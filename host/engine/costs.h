/* What a step's formula needs at the least, to compare its time with the device's limits. */
#ifndef LOBECL_ENGINE_COSTS_H
#define LOBECL_ENGINE_COSTS_H

#include "engine/plan.h"

/* Fills in all but the time. The costs are 0 for kernels off the main paths. */
lobecl_step_info lcl_step_describe(const Plan *plan, const Step *step);

#endif
