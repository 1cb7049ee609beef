#include "bench_frame.h"
#include "commands.h"
#include "filtering.h"

#include <cjson/cJSON.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MAX_RUNS = 1000, MAX_TIMED_STEPS = 64, AGREEMENT_DB = 60 };

static const Flag BENCH_FLAGS[] = {
    {"size", 0, "WxH", "of the frame (default: 1920x1080)"},
    {"runs", 0, "N", "frames to time, of which the median is given (default: 15)"},
    {"json", 0, NULL, "print the figures as JSON"},
    {0},
};

typedef struct Bench {
    const Arguments *arguments;
    int runs;
    lobecl_context *context;
    lobecl_filter *filter;
    BenchFrame frame;
    float *expected, *result;
    const lobecl_device_info *device; /* that ran the first timed frame */
    double total_ms[MAX_RUNS], device_ms[MAX_RUNS], step_ms[MAX_TIMED_STEPS][MAX_RUNS];
} Bench;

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

static double now_ms(void)
{
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static int ascending(const void *a, const void *b)
{
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static void add_median(cJSON *object, const char *key, double *values, int count)
{
    qsort(values, (size_t)count, sizeof *values, ascending);
    cJSON_AddNumberToObject(object, key, round(values[count / 2] * 1e4) / 1e4);
}

static bool run_once(Bench *bench, const char *schedule, float *into)
{
    const lobecl_layout layout = lobecl_packed_layout(bench->frame.width, bench->frame.height, 3);
    return succeeded(lobecl_filter_set(bench->filter, "schedule", schedule)) &&
           succeeded(lobecl_filter_output(bench->filter, "color", into, &layout)) &&
           succeeded(lobecl_filter_run(bench->filter));
}

static bool check(const Bench *bench, cJSON *figures)
{
    const BenchFrame *frame = &bench->frame;
    const double agreement = bench_frame_psnr(frame, bench->result, bench->expected);
    const double gain = bench_frame_psnr(frame, bench->result, frame->reference) -
                        bench_frame_psnr(frame, frame->passes[0], frame->reference);
    if (!(agreement >= AGREEMENT_DB))
        return REFUSE("not timed: the tuned kernels match the plain ones to only %.1f dB",
                      agreement);
    if (frame->holds_whole_sample && !(gain > 0))
        return REFUSE("not timed: the result is no nearer to the reference than the input is");
    if (figures)
        cJSON_AddNumberToObject(figures, "gain_db", round(gain * 100) / 100);
    return true;
}

static bool time_runs(Bench *bench, cJSON *figures)
{
    const lobecl_step_info *step;
    if (!bench->device)
        bench->device = lobecl_context_device(bench->context);
    for (int run = 0; run < bench->runs; run++) {
        const double start = now_ms();
        if (!succeeded(lobecl_filter_run(bench->filter)))
            return false;
        bench->total_ms[run] = now_ms() - start;
        bench->device_ms[run] = lobecl_filter_last_run(bench->filter)->device_ms;
        for (size_t i = 0; i < MAX_TIMED_STEPS && (step = lobecl_filter_step_at(bench->filter, i));
             i++)
            bench->step_ms[i][run] = step->device_ms;
    }
    add_median(figures, "device_ms", bench->device_ms, bench->runs);
    add_median(figures, "total_ms", bench->total_ms, bench->runs);
    cJSON_AddNumberToObject(figures, "peak_bytes",
                            (double)lobecl_filter_last_run(bench->filter)->peak_bytes);
    cJSON *steps = cJSON_AddObjectToObject(figures, "steps_ms");
    for (size_t i = 0; i < MAX_TIMED_STEPS && (step = lobecl_filter_step_at(bench->filter, i)); i++)
        add_median(steps, step->name, bench->step_ms[i], bench->runs);
    return true;
}

/* The first and the last result are both checked. */
static bool measure(Bench *bench, bool split, cJSON *figures)
{
    const char *schedule = argument(bench->arguments, "schedule");
    return bench_frame_bind(&bench->frame, split, bench->filter) &&
           run_once(bench, "direct", bench->expected) &&
           run_once(bench, schedule ? schedule : "auto", bench->result) && check(bench, NULL) &&
           time_runs(bench, figures) && check(bench, figures);
}

static double number(const cJSON *object, const char *key)
{
    return cJSON_GetNumberValue(cJSON_GetObjectItem(object, key));
}

static void print_table(const Bench *bench, const cJSON *report)
{
    const cJSON *split = cJSON_GetObjectItem(report, "split"), *step;
    printf("%s, %ux%u, on %s\n\n%-12s%14s%14s\n", filtering_name(bench->arguments),
           bench->frame.width, bench->frame.height, lobecl_context_device(bench->context)->name, "",
           "whole light", "split light");
    static const struct {
        const char *key;
        int decimals;
    } ROWS[] = {{"device_ms", 3}, {"total_ms", 3}, {"peak_bytes", 0}, {"gain_db", 2}};
    for (size_t i = 0; i < COUNT_OF(ROWS); i++)
        printf("%-12s%14.*f%14.*f\n", ROWS[i].key, ROWS[i].decimals, number(report, ROWS[i].key),
               ROWS[i].decimals, number(split, ROWS[i].key));
    putchar('\n');
    cJSON_ArrayForEach(step, cJSON_GetObjectItem(report, "steps_ms"))
        printf("  %-14s%10.3f\n", step->string, step->valuedouble);
}

static bool print_json(const cJSON *report)
{
    char *text = cJSON_Print(report);
    if (!text)
        return REFUSE("out of memory");
    puts(text);
    cJSON_free(text);
    return true;
}

static bool benchmark(Bench *bench, cJSON *report)
{
    const Arguments *arguments = bench->arguments;
    const char *size = argument(arguments, "size");
    uint32_t width, height;
    double runs = 15;
    if (!parse_size(size ? size : "1920x1080", &width, &height) ||
        !argument_number(arguments, "runs", 1, MAX_RUNS, &runs) ||
        !filtering_context(arguments, &bench->context) ||
        !filtering_filter(arguments, bench->context, &bench->filter) ||
        !bench_frame_make(width, height, &bench->frame))
        return false;
    bench->runs = (int)runs;
    if (bench->runs != runs)
        return REFUSE("runs: expected a whole number, not '%s'", argument(arguments, "runs"));
    bench->expected = calloc((size_t)width * height, 3 * sizeof(float));
    bench->result = calloc((size_t)width * height, 3 * sizeof(float));
    if (!bench->expected || !bench->result)
        return REFUSE("out of memory");

    cJSON_AddStringToObject(report, "filter", filtering_name(arguments));
    cJSON_AddNumberToObject(report, "width", width);
    cJSON_AddNumberToObject(report, "height", height);
    if (!measure(bench, false, report) ||
        !measure(bench, true, cJSON_AddObjectToObject(report, "split")))
        return false;
    const lobecl_device_info *device = bench->device;
    if (device != lobecl_context_device(bench->context))
        return REFUSE("%s failed part of the way through", device->name);
    cJSON_AddStringToObject(report, "device", device->name);
    cJSON_AddStringToObject(report, "driver", device->driver);
    cJSON_AddStringToObject(report, "version", lobecl_version());
    if (argument(arguments, "json"))
        return print_json(report);
    print_table(bench, report);
    return true;
}

static bool run(const Arguments *arguments)
{
    Bench *bench = calloc(1, sizeof *bench);
    if (!bench)
        return REFUSE("out of memory");
    if (!argument(arguments, "verbose") && !argument(arguments, "quiet"))
        console_set_level(LOBECL_LOG_WARNING);
    bench->arguments = arguments;
    cJSON *report = cJSON_CreateObject();
    const bool done = benchmark(bench, report);
    cJSON_Delete(report);
    lobecl_filter_destroy(bench->filter);
    lobecl_context_destroy(bench->context);
    bench_frame_release(&bench->frame);
    free(bench->expected);
    free(bench->result);
    free(bench);
    return done;
}

const Command BENCH_COMMAND = {
    .name = "bench",
    .usage = "",
    .summary = "time a filter on a path-traced frame, after checking its result",
    .groups = {{"Benchmark:", BENCH_FLAGS}, {"Filter:", FILTER_FLAGS}, {"Filter options:", NULL}},
    .run = run,
};
