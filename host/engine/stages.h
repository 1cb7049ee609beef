/* The parts of a plan that all filters share. */
#ifndef LOBECL_ENGINE_STAGES_H
#define LOBECL_ENGINE_STAGES_H

#include "engine/plan.h"

/* Floats in a Tap of light, albedo, normal and nearness. */
enum { SURFACE_TAP = 10 };

/* What a run of passes carries. After the colour, and by its weights, may come its alpha, then the
 * colour again to be written with that matte, and then a layer. */
typedef enum Cargo { CARGO_COLOR, CARGO_ALPHA, CARGO_MATTED, CARGO_LAYER, CARGO_COUNT } Cargo;

bool lcl_has_cargo(const Request *request, Cargo cargo);
const char *lcl_cargo_prefix(Cargo cargo);
/* For the filtered alpha; NO_BUFFER if there is none. */
BufferId lcl_plan_matte(Plan *plan, const Request *request);
/* Where the cargo is written, and which matte it is written with. */
BufferId lcl_cargo_result(Cargo cargo, BufferId matte);
BufferId lcl_cargo_matte(Cargo cargo, BufferId matte);

/* These leave the inputs' formats to lcl_plan_input. */
PackParams lcl_pack_params(const Analysis *analysis);
UnpackParams lcl_unpack_params(const Request *request, const Analysis *analysis, int part,
                               Cargo cargo);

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
/* Begins the steps of a later cargo: it takes the colour's place, and is cleaned as that was.
 */
void lcl_plan_layer(Plan *plan, const Request *request, const Analysis *analysis,
                    const Cleaning *cleaning, Cargo cargo);

#endif
