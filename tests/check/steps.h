/* Holding each step of a plan to its twin, given the same inputs as the device had. */
#ifndef LOBECL_TESTS_CHECK_STEPS_H
#define LOBECL_TESTS_CHECK_STEPS_H

#include "ref/network.h"

/* Runs a filter whose images are bound, then each step of the plan that it followed. Fails the test
 * if a step has no twin, strays from it, reads what no step wrote, or changes any other memory:
 * inputs, constants, other planes, and the zeros around planes. `network` is what the auto filter
 * should be running, and NULL for the others. */
void check_filter(lobecl_filter *filter, const Network *network);

/* The same for plans that share their working buffers, on the filter's device and schedule. */
void check_plans(const lobecl_filter *filter, const Plan *plans, int count);

#endif
