/* The jobs that `lobecl bench` times. Each checks its result, and adds its figures to `report`. */
#ifndef LOBECL_CLI_BENCH_H
#define LOBECL_CLI_BENCH_H

#include "arguments.h"
#include "frame.h"
#include "report.h"

enum { MAX_RUNS = 1000 };

typedef struct Bench {
    const Arguments *arguments;
    int runs;
    bool tunes;
    lobecl_context *context;
    BenchFrame frame;
    const lobecl_device_info *device;     /* that ran the first timed frame */
    double operations_per_s, bytes_per_s; /* its limits */
    cJSON *report;
} Bench;

/* Before the first timed frame. Later calls do nothing. */
bool bench_take_limits(Bench *bench);
bool bench_name_filter(Bench *bench);

bool bench_denoise(Bench *bench);
bool bench_stream(Bench *bench);
bool bench_upsample(Bench *bench);
bool bench_accumulate(Bench *bench);

#endif
