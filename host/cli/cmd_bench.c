#include "bench.h"
#include "commands.h"
#include "filtering.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const Flag BENCH_FLAGS[] = {
    {"size", 0, "WxH", "of the frame (default: 1920x1080)"},
    {"runs", 0, "N", "frames to time, of which the median is given (default: 15)"},
    {"json", 0, NULL, "print the figures as JSON"},
    {0},
};

static const struct {
    const char *name;
    bool (*measure)(Bench *bench);
} JOBS[] = {
    {"denoise", bench_denoise}, {"upsample", bench_upsample}, {"accumulate", bench_accumulate}};

static bool parse_size(const char *text, uint32_t *width, uint32_t *height)
{
    char *end;
    const long columns = strtol(text, &end, 10);
    const long rows = *end == 'x' || *end == 'X' ? strtol(end + 1, &end, 10) : 0;
    if (*end || columns < 1 || rows < 1)
        return REFUSE("size: expected WIDTHxHEIGHT, such as 1920x1080, not '%s'", text);
    if (columns > LOBECL_MAX_SIDE || rows > LOBECL_MAX_SIDE || columns > LOBECL_MAX_PIXELS / rows)
        return REFUSE("size: %s is past the limit of %d pixels a side and %d in all", text,
                      LOBECL_MAX_SIDE, LOBECL_MAX_PIXELS);
    *width = (uint32_t)columns;
    *height = (uint32_t)rows;
    return true;
}

static void print_table(const Bench *bench, const char *job)
{
    const cJSON *report = bench->report, *split = cJSON_GetObjectItem(report, "split"), *step;
    const char *filter = cJSON_GetStringValue(cJSON_GetObjectItem(report, "filter"));
    printf("%s, %ux%u, on %s\n\n", filter ? filter : job, bench->frame.width, bench->frame.height,
           bench->device->name);
    if (split)
        printf("%-14s%14s%14s\n", "", "whole light", "split light");
    static const struct {
        const char *key;
        int decimals;
    } ROWS[] = {{"device_ms", 3}, {"denoise_ms", 3}, {"total_ms", 3},      {"peak_bytes", 0},
                {"gain_db", 2},   {"gb_per_s", 1},   {"copy_gb_per_s", 1}, {"share_of_copy", 2}};
    for (size_t i = 0; i < COUNT_OF(ROWS); i++) {
        if (!cJSON_HasObjectItem(report, ROWS[i].key))
            continue;
        printf("%-14s%14.*f", ROWS[i].key, ROWS[i].decimals, report_number(report, ROWS[i].key));
        if (split)
            printf("%14.*f", ROWS[i].decimals, report_number(split, ROWS[i].key));
        putchar('\n');
    }
    if (cJSON_HasObjectItem(report, "steps_ms"))
        putchar('\n');
    cJSON_ArrayForEach (step, cJSON_GetObjectItem(report, "steps_ms"))
        printf("  %-14s%10.3f\n", step->string, step->valuedouble);
}

static bool benchmark(Bench *bench)
{
    const Arguments *arguments = bench->arguments;
    const char *size = argument(arguments, "size"), *name = operand(arguments, 0);
    size_t job = 0;
    while (name && job < COUNT_OF(JOBS) && strcmp(name, JOBS[job].name) != 0)
        job++;
    if (job == COUNT_OF(JOBS))
        return REFUSE("unknown job '%s': lobecl bench %s", name, BENCH_COMMAND.usage);
    uint32_t width, height;
    long long runs = 15;
    if (!parse_size(size ? size : "1920x1080", &width, &height) ||
        !argument_integer(arguments, "runs", 1, MAX_RUNS, &runs) ||
        !filtering_context(arguments, &bench->context) ||
        !bench_frame_make(width, height, &bench->frame))
        return false;
    bench->runs = (int)runs;
    cJSON *report = bench->report;
    cJSON_AddStringToObject(report, "job", JOBS[job].name);
    cJSON_AddNumberToObject(report, "width", width);
    cJSON_AddNumberToObject(report, "height", height);
    if (!JOBS[job].measure(bench))
        return false;
    const lobecl_device_info *device = bench->device;
    if (device != lobecl_context_device(bench->context))
        return REFUSE("%s failed part of the way through", device->name);
    cJSON_AddStringToObject(report, "device", device->name);
    cJSON_AddStringToObject(report, "driver", device->driver);
    cJSON_AddStringToObject(report, "version", lobecl_version());
    if (argument(arguments, "json"))
        return report_print_json(report);
    print_table(bench, JOBS[job].name);
    return true;
}

static bool run(const Arguments *arguments)
{
    if (!argument(arguments, "verbose") && !argument(arguments, "quiet"))
        console_set_level(LOBECL_LOG_WARNING);
    Bench bench = {.arguments = arguments, .report = cJSON_CreateObject()};
    const bool done = benchmark(&bench);
    cJSON_Delete(bench.report);
    lobecl_context_destroy(bench.context);
    bench_frame_release(&bench.frame);
    return done;
}

const Command BENCH_COMMAND = {
    .name = "bench",
    .usage = "[denoise|upsample|accumulate]",
    .summary = "time a job on a path-traced frame, after checking its result",
    .most_operands = 1,
    .groups = {{"Benchmark:", BENCH_FLAGS},
               {"Filter:", FILTER_FLAGS},
               {"Filter options:", FILTER_OPTIONS}},
    .run = run,
};
