/* Choosing how a network runs on a device. A fast implementation is used only after each of the
 * network's layers has matched the portable one on that device, and the cache keeps the verdict. */
#ifndef LOBECL_PIPELINES_VERDICT_H
#define LOBECL_PIPELINES_VERDICT_H

#include "exec/executor.h"
#include "net/model.h"

/* The fastest implementation that the device's tuning allows and that has not failed there. */
const Implementation *lcl_expected_implementation(const Device *device, int schedule);

/* Remembers the latest choice, so that frames after the first cost nothing. Starts zeroed, and is
 * zeroed again when the model changes. */
typedef struct Choice {
    const Device *device;
    unsigned abilities;
    const Implementation *implementation;
} Choice;

/* Chooses for the device of the open executor, and prepares the model for the choice. */
lobecl_status lcl_choose_implementation(Executor *executor, int schedule, Model *model,
                                        Choice *choice);
/* The same for the built-in model `which`. It is loaded if `*model` is NULL. */
lobecl_status lcl_choose_for_built_in(Executor *executor, int schedule, int which, Model **model,
                                      Choice *choice);

#endif
