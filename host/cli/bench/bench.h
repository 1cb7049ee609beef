/* The jobs that `lobecl bench` times. Each checks its result, and adds its figures to `report`. */
#ifndef LOBECL_CLI_BENCH_H
#define LOBECL_CLI_BENCH_H

#include "arguments.h"
#include "report.h"
#include "sample.h"

enum { MAX_RUNS = 1000 };

typedef struct Bench {
    const Arguments *arguments;
    int runs;
    bool tunes;
    lobecl_context *context;
    Sample frame;
    const lobecl_device_info *device;     /* that ran the first timed frame */
    double operations_per_s, bytes_per_s; /* its limits */
    cJSON *report;
} Bench;

/* Before the first timed frame. Later calls do nothing. */
bool bench_take_limits(Bench *bench);
void bench_name_filter(Bench *bench);

/* Whether an RGB result is that of the plain kernels, to rounding. */
bool bench_agrees(const Sample *frame, const float *result, const float *expected);
/* Refuses an RGB result that strays from that of the plain kernels, or is no better than the noisy
 * colour. Adds its gain to `figures`, which may be NULL. */
bool bench_check(const Sample *frame, const float *result, const float *expected, cJSON *figures);

bool bench_denoise(Bench *bench);
bool bench_stream(Bench *bench);
bool bench_temporal(Bench *bench);
bool bench_upsample(Bench *bench);
bool bench_accumulate(Bench *bench);

#endif
