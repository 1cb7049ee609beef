/* Holding each step of a plan to its twin, given the same inputs as the device had. */
#ifndef LOBECL_TESTS_CHECK_STEPS_H
#define LOBECL_TESTS_CHECK_STEPS_H

#include "engine/schedule.h"

/* Fails the test if a step has no twin, strays from it, reads what no step wrote, or changes any
 * other memory: inputs, other planes, and the zeros between planes. */
void check_plan(Runtime *runtime, const Tuning *tuning, const Request *request, const Plan *plan);

/* Runs a filter whose images are bound, then checks the plan that it followed. */
void check_filter(lobecl_filter *filter);

#endif
