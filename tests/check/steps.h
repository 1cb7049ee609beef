/* Holding each step of a graph to its twin, given the same inputs as the device had. */
#ifndef LOBECL_TESTS_CHECK_STEPS_H
#define LOBECL_TESTS_CHECK_STEPS_H

#include "api/handles.h"
#include "ref/network.h"

/* Checks each step that the executor runs from now on, and gives the place of their count. The test
 * fails if a step has no twin, strays from it, reads what no step wrote, or changes anything else:
 * its inputs, other planes, the zeros around planes, or a tensor that a later step needs. `network`
 * is what the auto filter should be running, and NULL for the others. */
const int *watch_steps(Executor *executor, const Network *network);

/* Runs a filter whose images are bound, and checks its steps. */
void check_filter(lobecl_filter *filter, const Network *network);
/* The same for any graph of this image's size, with the filter's executor and schedule. */
void check_task(lobecl_filter *filter, Planner plan, const void *subject, const Image *size);
void check_network_task(lobecl_filter *filter, Planner plan, const void *subject, const Image *size,
                        const Network *network);

Device *device_in_use(void);
/* To that device, until everything is released. */
void give_abilities(unsigned abilities);

#endif
