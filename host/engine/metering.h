/* The steps that find the local exposure by which a network sees light. */
#ifndef LOBECL_ENGINE_METERING_H
#define LOBECL_ENGINE_METERING_H

#include "engine/plan.h"

/* Gives a plane of the usual log2 level at each corner of the frame's blocks, and its grid. */
BufferId lcl_plan_metering(Plan *plan, const Request *request, const Analysis *analysis,
                           Grid *corners);

#endif
