/* A filter or an upsampler, bound to the benchmark's frame. */
#ifndef LOBECL_CLI_BENCH_WORKLOAD_H
#define LOBECL_CLI_BENCH_WORKLOAD_H

#include "bench.h"

#include <lobecl/lobecl_upsample.h>

/* Goes before the other words of a tuning. */
#define TIMES_STEPS "times_steps=1 "

typedef enum Work { WORK_WHOLE_LIGHT, WORK_SPLIT_LIGHT, WORK_UPSAMPLE } Work;

/* Starts zeroed, and is closed also after a failure. */
typedef struct Workload {
    Bench *bench;
    lobecl_filter *filter; /* one of these two */
    lobecl_upsampler *upsampler;
    Sample small;
    float *expected; /* by the plain schedule */
    float *result;
} Workload;

/* Fills `expected`. */
bool workload_open(Bench *bench, Work work, Workload *workload);
void workload_close(Workload *workload);

lobecl_status workload_run(const Workload *workload);
/* Of the latest run; for an upsampler, without the denoising. */
const lobecl_run_info *workload_last_run(const Workload *workload);
const lobecl_step_info *workload_step_at(const Workload *workload, size_t index);

/* tune.c: gives the context the fastest correct tuning that it finds for this work's kernels. */
bool tune_for(Bench *bench, Work work);

#endif
