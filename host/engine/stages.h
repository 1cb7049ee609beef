/* The parts of a plan that all filters share. */
#ifndef LOBECL_ENGINE_STAGES_H
#define LOBECL_ENGINE_STAGES_H

#include "engine/plan.h"

/* Floats in a Tap of light, albedo, normal and nearness. */
enum { SURFACE_TAP = 10 };

/* These leave the inputs' formats to lcl_plan_input. */
PackParams lcl_pack_params(const Analysis *analysis);
UnpackParams lcl_unpack_params(const Request *request, const Analysis *analysis, int part);

/* The WEIGHT_ value of a hand-set filter. */
int lcl_weight_of(const Settings *settings);

/* Cleans light[0] by way of light[1], if the settings ask for it. */
void lcl_plan_fireflies(Plan *plan, const Settings *settings, const char *prefix,
                        const BufferId light[2], BufferId guides);

#endif
