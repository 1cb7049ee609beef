/* The parts of a plan that all filters share. */
#ifndef LOBECL_ENGINE_STAGES_H
#define LOBECL_ENGINE_STAGES_H

#include "engine/plan.h"

/* Floats in a Tap of light, albedo, normal and nearness. */
enum { SURFACE_TAP = 10 };

/* These leave the inputs' formats to lcl_plan_input. */
PackParams lcl_pack_params(const Analysis *analysis);
UnpackParams lcl_unpack_params(const Request *request, const Analysis *analysis, int part,
                               bool is_layer);

/* The WEIGHT_ value of a hand-set filter. Those that have none compare distributions. */
int lcl_weight_of(const Settings *settings);
/* USES_ bits. */
int lcl_weight_uses(const Settings *settings, int weight);
/* Has the step compiled with that weight. */
void lcl_step_weight(Step *step, const Settings *settings, int weight);

/* The light is cleaned by way of the spare, which is as large. */
typedef struct Cleaning {
    BufferId light, spare, guides;
    BufferId outliers; /* that were found; NO_BUFFER if none were sought */
} Cleaning;

/* Cleans the light, if the settings ask for it. */
void lcl_plan_fireflies(Plan *plan, const Request *request, const char *prefix, Cleaning *cleaning);
/* Begins the steps of the request's layer: it takes the colour's place, and is cleaned as that was.
 */
void lcl_plan_layer(Plan *plan, const Request *request, const Analysis *analysis,
                    const Cleaning *cleaning);

#endif
