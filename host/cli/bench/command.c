#include "bench.h"
#include "commands.h"
#include "setup.h"

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const Flag BENCH_FLAGS[] = {
    {"size", 0, "WxH", "of the frame (default: 1920x1080)"},
    {"runs", 0, "N", "frames to time, of which the median is given (default: 15)"},
    {"tune", 0, NULL, "first find the fastest tuning of the job's kernels, and keep it"},
    {"json", 0, NULL, "print the figures as JSON"},
    {0},
};

typedef struct Column {
    const char *title, *key; /* of its object in the report; NULL for the report itself */
} Column;

enum { MAX_COLUMNS = 3 };

typedef struct BenchJob {
    const char *name;
    bool (*measure)(Bench *bench);
    bool can_tune;
    Column columns[MAX_COLUMNS]; /* none if it has only one */
} BenchJob;

static const BenchJob JOBS[] = {
    {"denoise", bench_denoise, true, {{"whole light", NULL}, {"split light", "split"}}},
    {"stream", bench_stream, .can_tune = false},
    {"temporal",
     bench_temporal,
     false,
     {{"with vectors", NULL}, {"estimated", "estimated"}, {"single frame", "single"}}},
    {"upsample", bench_upsample, .can_tune = true},
    {"accumulate", bench_accumulate, .can_tune = false}};

bool bench_take_limits(Bench *bench)
{
    if (bench->device)
        return true;
    bench->device = lobecl_context_device(bench->context);
    return succeeded(lobecl_context_measure_limits(bench->context, &bench->operations_per_s,
                                                   &bench->bytes_per_s));
}

/* On one device alone, so that a tuning which fails there does not move the work to the next. */
static bool prepare_to_tune(Bench *bench)
{
    if (argument(bench->arguments, "schedule") || getenv("LOBECL_TUNING"))
        return REFUSE("--tune chooses the schedule: leave out --schedule and LOBECL_TUNING");
    /* Keeping the present tuning shows at once whether a better one could be kept. */
    return open_only_device(lobecl_context_device(bench->context)->index, &bench->context) &&
           succeeded(lobecl_context_keep_tuning(bench->context));
}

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

static void print_steps(const cJSON *report)
{
    const cJSON *steps = cJSON_GetObjectItem(report, "steps"), *step;
    if (steps)
        printf("\n  %-18s%10s%10s%10s\n", "step", "ms", "of frame", "of limit");
    cJSON_ArrayForEach (step, steps) {
        const char *limit = cJSON_GetStringValue(cJSON_GetObjectItem(step, "limit"));
        const double ms = report_number(step, "ms");
        printf("  %-18s%10.3f%9.0f%%", step->string, ms,
               100 * ms / report_number(report, "device_ms"));
        if (limit)
            printf("%9.0f%%  %s", 100 * report_number(step, "share_of_limit"), limit);
        putchar('\n');
    }
}

static void print_table(const Bench *bench, const BenchJob *job)
{
    const cJSON *report = bench->report;
    const char *filter = cJSON_GetStringValue(cJSON_GetObjectItem(report, "filter"));
    printf("%s, %ux%u, on %s\n\n", filter ? filter : job->name, bench->frame.width,
           bench->frame.height, bench->device->name);
    int columns = 0;
    for (; columns < MAX_COLUMNS && job->columns[columns].title; columns++)
        printf("%*s", columns ? 14 : 28, job->columns[columns].title);
    if (columns)
        putchar('\n');
    static const struct {
        const char *key;
        int decimals;
    } ROWS[] = {{"device_ms", 3},  {"denoise_ms", 3}, {"total_ms", 3},
                {"peak_bytes", 0}, {"gain_db", 2},    {"share_of_limit", 2}};
    for (size_t i = 0; i < COUNT_OF(ROWS); i++) {
        if (!cJSON_HasObjectItem(report, ROWS[i].key))
            continue;
        printf("%-14s%14.*f", ROWS[i].key, ROWS[i].decimals, report_number(report, ROWS[i].key));
        for (int k = 1; k < columns; k++)
            printf("%14.*f", ROWS[i].decimals,
                   report_number(cJSON_GetObjectItem(report, job->columns[k].key), ROWS[i].key));
        putchar('\n');
    }
    print_steps(report);
    printf("\nlimits: %.4g billion multiply-adds and %.4g GB a second\n",
           bench->operations_per_s * 1e-9, bench->bytes_per_s * 1e-9);
    const char *network = cJSON_GetStringValue(cJSON_GetObjectItem(report, "network"));
    if (network)
        printf("network: %s\n", network);
    const char *tuning = cJSON_GetStringValue(cJSON_GetObjectItem(report, "tuning"));
    printf("tuning: %s\n", tuning[0] ? tuning : "built in");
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
    bench->tunes = argument(arguments, "tune");
    if (bench->tunes && !JOBS[job].can_tune)
        return REFUSE("--tune is for denoise and upsample, not %s", name);
    uint32_t width, height;
    long long runs = 15;
    if (!parse_size(size ? size : "1920x1080", &width, &height) ||
        !argument_integer(arguments, "runs", 1, MAX_RUNS, &runs) ||
        !open_context(arguments, &bench->context) || (bench->tunes && !prepare_to_tune(bench)) ||
        !sample_make(width, height, 1, &bench->frame))
        return false;
    if (bench->tunes && width * height < 512 * 512)
        console_warning("the tuning will serve every size, and so small a frame is a poor guide");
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
    if (bench->tunes && !succeeded(lobecl_context_keep_tuning(bench->context)))
        return false;
    cJSON_AddNumberToObject(report, "operations_per_s", bench->operations_per_s);
    cJSON_AddNumberToObject(report, "bytes_per_s", bench->bytes_per_s);
    char *tuning = tuning_in_force(arguments, bench->context);
    cJSON_AddStringToObject(report, "tuning", tuning);
    g_free(tuning);
    cJSON_AddStringToObject(report, "device", device->name);
    cJSON_AddStringToObject(report, "driver", device->driver);
    cJSON_AddStringToObject(report, "version", lobecl_version());
    if (argument(arguments, "json"))
        return report_print_json(report);
    print_table(bench, &JOBS[job]);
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
    sample_release(&bench.frame);
    return done;
}

const Command BENCH_COMMAND = {
    .name = "bench",
    .usage = "[denoise|stream|temporal|upsample|accumulate]",
    .summary = "time a job on a path-traced frame, after checking its result",
    .most_operands = 1,
    .groups = {{"Benchmark:", BENCH_FLAGS},
               {"Filter:", FILTER_FLAGS},
               {"Filter options:", FILTER_OPTIONS}},
    .run = run,
};
