/* How a step's loops are laid out on a device. */
#ifndef LOBECL_EXEC_SCHEDULE_H
#define LOBECL_EXEC_SCHEDULE_H

#include "cl/runtime.h"
#include "exec/tuning.h"
#include "graph/graph.h"

typedef struct Launch {
    const Program *program;
    Range range;
    size_t band_rows; /* the rows of work-groups that one launch may take */
    bool is_timed;    /* by the tuning's times_steps */
} Launch;

/* Builds the step's program if need be. If its user's code turns out not to compile for vectors,
 * that is noted in the code's `scalar_line`. */
lobecl_status lcl_schedule(Runtime *runtime, const Tuning *tuning, const Step *step,
                           Launch *launch);

#endif
