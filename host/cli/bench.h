/* The jobs that `lobecl bench` times. Each checks its result, and adds its figures to `report`. */
#ifndef LOBECL_CLI_BENCH_H
#define LOBECL_CLI_BENCH_H

#include "arguments.h"
#include "bench_frame.h"
#include "report.h"

enum { MAX_RUNS = 1000 };

typedef struct Bench {
    const Arguments *arguments;
    int runs;
    lobecl_context *context;
    BenchFrame frame;
    const lobecl_device_info *device; /* that ran the first timed frame */
    cJSON *report;
} Bench;

bool bench_denoise(Bench *bench);
bool bench_upsample(Bench *bench);
bool bench_accumulate(Bench *bench);

#endif
