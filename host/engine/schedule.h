/* How a step's loops are laid out on a device. */
#ifndef LOBECL_ENGINE_SCHEDULE_H
#define LOBECL_ENGINE_SCHEDULE_H

#include "cl/runtime.h"
#include "engine/plan.h"
#include "engine/tuning.h"

typedef struct Launch {
    const Program *program;
    Range range;
    size_t band_rows; /* of work-groups, that one launch may take */
} Launch;

/* Builds the step's program if need be. A weight file that turns out not to compile for vectors is
 * marked so. */
lobecl_status lcl_schedule(Runtime *runtime, const Tuning *tuning, const Step *step,
                           Launch *launch);

/* For a launch that has been scheduled. `operations` is the step's count, or 0 if it has none. */
size_t lcl_band_rows(const Tuning *tuning, const Step *step, double operations, const Range *range);

#endif
