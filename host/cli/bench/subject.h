/* A filter or an upsampler, bound to the benchmark's frame. */
#ifndef LOBECL_CLI_BENCH_SUBJECT_H
#define LOBECL_CLI_BENCH_SUBJECT_H

#include "bench.h"

#include <lobecl/lobecl_upsample.h>

typedef enum Work { WORK_WHOLE_LIGHT, WORK_SPLIT_LIGHT, WORK_UPSAMPLE } Work;

/* Starts zeroed, and is closed also after a failure. */
typedef struct Subject {
    Bench *bench;
    lobecl_filter *filter; /* one of these two */
    lobecl_upsampler *upsampler;
    Sample small;
    float *expected; /* by the plain schedule */
    float *result;
} Subject;

/* Fills `expected`. */
bool subject_open(Bench *bench, Work work, Subject *subject);
void subject_close(Subject *subject);

lobecl_status subject_run(const Subject *subject);
/* Of the latest run; for an upsampler, without the denoising. */
const lobecl_run_info *subject_last_run(const Subject *subject);
const lobecl_step_info *subject_step_at(const Subject *subject, size_t index);

/* tune.c: gives the context the fastest correct tuning that it finds for this work's kernels. */
bool tune_for(Bench *bench, Work work);

#endif
