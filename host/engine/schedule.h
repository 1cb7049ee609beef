/* How a step's loops are laid out on a device. No choice here changes the picture. */
#ifndef LOBECL_ENGINE_SCHEDULE_H
#define LOBECL_ENGINE_SCHEDULE_H

#include "cl/runtime.h"
#include "engine/plan.h"

typedef struct Tuning {
    int lanes;                     /* pixels in a vector: 1, 4, 8 or 16 */
    int tiled;                     /* windows go through local memory where they fit */
    int group_width, group_height; /* work-items */
    int rows;                      /* that a window's work-item filters at once */
    int span, turns;               /* vectors across, and rows down, that a work-item loops over */
    int local_bytes;
} Tuning;

/* For a value of the "schedule" option. LOBECL_TUNING, such as "rows=4 group_height=4", overrides
 * its fields. */
lobecl_status lcl_tuning_choose(const Device *device, int schedule, Tuning *tuning);

typedef struct Launch {
    const Program *program;
    Range range;
} Launch;

/* Builds the step's program if need be. */
lobecl_status lcl_schedule(Runtime *runtime, const Tuning *tuning, const Step *step,
                           Launch *launch);

#endif
