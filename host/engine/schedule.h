/* How a step's loops are laid out on a device. */
#ifndef LOBECL_ENGINE_SCHEDULE_H
#define LOBECL_ENGINE_SCHEDULE_H

#include "cl/runtime.h"
#include "engine/plan.h"
#include "engine/tuning.h"

typedef struct Launch {
    const Program *program;
    Range range;
} Launch;

/* Builds the step's program if need be. A weight file that turns out not to compile for vectors is
 * marked so. */
lobecl_status lcl_schedule(Runtime *runtime, const Tuning *tuning, const Step *step,
                           Launch *launch);

#endif
