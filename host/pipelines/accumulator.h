/* Adding up subframes. The sums lie on the device if they fit, and else on the host. */
#ifndef LOBECL_PIPELINES_ACCUMULATOR_H
#define LOBECL_PIPELINES_ACCUMULATOR_H

#include "exec/executor.h"
#include "methods/subframes/planner.h"

typedef struct Accumulator {
    Executor executor;
    SubframeSet set;
    Image inputs[ROLE_COUNT];
    double max_memory; /* as in a Task */
    bool keeps_moments;
    Progress progress;
    Sums sums;
    const Device *device; /* that holds the sums; NULL if they are on the host */
    bool has_lost_sums;   /* with a device that failed */

    /* The call in hand: a subframe, or if `state` is not NULL, the sums of a saved state. */
    FrameShape shape;
    Sums updated; /* those of the sums that it adds to */
    uint32_t index;
    const State *state;
    double state_weight;
    RunStats stats;
} Accumulator;

void lcl_accumulator_release(Accumulator *accumulator);

/* Adding the bound inputs as a subframe is these two in turn. If it is async, the first may return
 * while the device works. */
lobecl_status lcl_accumulator_start(Accumulator *accumulator, uint32_t index, bool is_async);
lobecl_status lcl_accumulator_finish(Accumulator *accumulator);

/* Adds a state that has been read, with the subframes of `other`. */
lobecl_status lcl_accumulator_merge(Accumulator *accumulator, const SubframeSet *other,
                                    const State *state);
/* The readout's `sums` need not be set. */
lobecl_status lcl_accumulator_read(Accumulator *accumulator, Readout readout);
lobecl_status lcl_accumulator_save(Accumulator *accumulator, const char *path, const char *note);

#endif
