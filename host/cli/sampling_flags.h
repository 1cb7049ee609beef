/* The strata, pixel filter and shutter that the user chose. */
#ifndef LOBECL_CLI_SAMPLING_FLAGS_H
#define LOBECL_CLI_SAMPLING_FLAGS_H

#include "arguments.h"

#include <lobecl/lobecl_subframes.h>

enum { USUAL_STRATA = 8, MAX_CURVE_POINTS = 1024 };

extern const Flag SAMPLING_FLAGS[];

typedef struct ChosenSampling {
    lobecl_sampling sampling; /* may point into the curve */
    double curve[2 * MAX_CURVE_POINTS];
} ChosenSampling;

bool sampling_is_given(const Arguments *arguments);
/* `usual`, changed by the flags. Any flag of the shutter replaces all of it. */
bool sampling_choose(const Arguments *arguments, lobecl_sampling usual, ChosenSampling *chosen);

/* Whether subframes differ in weight. */
bool shutter_is_uneven(const lobecl_sampling *sampling);
void warn_of_skew(const lobecl_sampling *sampling);

#endif
