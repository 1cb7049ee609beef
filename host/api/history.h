/* Drawing on neighbouring frames. Each is kept on the device, and denoised by itself once. Those
 * results show where two frames agree; there their noisy passes are averaged, and the filter then
 * runs on the averages. */
#ifndef LOBECL_API_HISTORY_H
#define LOBECL_API_HISTORY_H

#include "api/pipeline.h"
#include "temporal/neighbours.h"

struct History {
    const Device *device;
    Records records;
    Held denoised;
    Record *merged; /* only its images are used */
    Plan plan;
    Execution describing, merging;
};

lobecl_status lcl_history_remember(lobecl_filter *filter, const Passage *passage, int64_t number);
lobecl_status lcl_history_run(lobecl_filter *filter, Passage *passage, int64_t number);
void lcl_history_release(lobecl_filter *filter);

#endif
