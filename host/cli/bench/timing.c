/* Times a filter or an upsampler, step by step. */
#include "setup.h"
#include "workload.h"

#include <glib.h>
#include <math.h>

enum { MAX_TIMED_STEPS = 256 };

typedef struct Times {
    double total_ms[MAX_RUNS], device_ms[MAX_RUNS], denoise_ms[MAX_RUNS];
    double step_ms[MAX_TIMED_STEPS][MAX_RUNS];
} Times;

static const lobecl_step_info *timed_step(const Workload *workload, size_t index)
{
    return index < MAX_TIMED_STEPS ? workload_step_at(workload, index) : NULL;
}

/* NULL if there is none. */
static const lobecl_run_info *denoising_of(const Workload *workload)
{
    return workload->upsampler ? lobecl_upsampler_last_run(workload->upsampler)->denoising : NULL;
}

static void note_steps(const Workload *workload, int run, Times *times)
{
    const lobecl_step_info *step;
    for (size_t i = 0; (step = timed_step(workload, i)); i++)
        times->step_ms[i][run] = step->device_ms;
}

static bool time_runs(const Workload *workload, Times *times)
{
    for (int run = 0; run < workload->bench->runs; run++) {
        const double start = now_ms();
        if (!succeeded(workload_run(workload)))
            return false;
        times->total_ms[run] = now_ms() - start;
        times->device_ms[run] = workload_last_run(workload)->device_ms;
        times->denoise_ms[run] = denoising_of(workload) ? denoising_of(workload)->device_ms : 0;
        note_steps(workload, run, times);
    }
    return true;
}

/* For a device whose steps are not timed unasked, since that would slow the frame. */
static bool time_steps(const Workload *workload, Times *times)
{
    lobecl_context *context = workload->bench->context;
    char *usual = g_strdup(lobecl_context_tuning(context));
    char *words = g_strconcat(TIMES_STEPS, usual, NULL);
    bool done = succeeded(lobecl_context_set_tuning(context, words));
    for (int run = 0; run < workload->bench->runs && done; run++)
        if ((done = succeeded(workload_run(workload))))
            note_steps(workload, run, times);
    done = done && succeeded(lobecl_context_set_tuning(context, usual));
    g_free(words);
    g_free(usual);
    return done;
}

/* The nearer of the two limits sets the least time that a step could take. */
static void add_step(const Bench *bench, const lobecl_step_info *step, double ms, cJSON *steps)
{
    const double arithmetic_ms = step->operations / bench->operations_per_s * 1e3;
    const double memory_ms = step->bytes / bench->bytes_per_s * 1e3;
    cJSON *item = cJSON_AddObjectToObject(steps, step->name);
    cJSON_AddStringToObject(item, "kernel", step->kernel);
    report_add(item, "ms", ms);
    if (step->bytes > 0) {
        cJSON_AddStringToObject(item, "limit", arithmetic_ms > memory_ms ? "arithmetic" : "memory");
        report_add(item, "share_of_limit", fmax(arithmetic_ms, memory_ms) / ms);
    }
}

static void add_figures(const Workload *workload, Times *times, cJSON *figures)
{
    const int runs = workload->bench->runs;
    const lobecl_run_info *denoising = denoising_of(workload);
    report_add(figures, "device_ms", median_of(times->device_ms, runs));
    if (denoising)
        report_add(figures, "denoise_ms", median_of(times->denoise_ms, runs));
    report_add(figures, "total_ms", median_of(times->total_ms, runs));
    report_add(figures, "peak_bytes",
               (double)(workload_last_run(workload)->peak_bytes +
                        (denoising ? denoising->peak_bytes : 0)));
    const char *network = (denoising ? denoising : workload_last_run(workload))->network;
    if (network)
        cJSON_AddStringToObject(figures, "network", network);
    if (workload->upsampler)
        cJSON_AddStringToObject(figures, "filter",
                                lobecl_upsampler_last_run(workload->upsampler)->filter);
    cJSON *steps = cJSON_AddObjectToObject(figures, "steps");
    const lobecl_step_info *step;
    for (size_t i = 0; (step = timed_step(workload, i)); i++)
        add_step(workload->bench, step, median_of(times->step_ms[i], runs), steps);
}

/* The first and the last result are both checked. */
static bool measure(Bench *bench, Work work, cJSON *figures)
{
    Workload workload = {0};
    Times *times = g_new0(Times, 1);
    const bool done = workload_open(bench, work, &workload) && succeeded(workload_run(&workload)) &&
                      bench_check(&bench->frame, workload.result, workload.expected, NULL) &&
                      bench_take_limits(bench) && time_runs(&workload, times) &&
                      (times->step_ms[0][0] > 0 || time_steps(&workload, times)) &&
                      bench_check(&bench->frame, workload.result, workload.expected, figures);
    if (done)
        add_figures(&workload, times, figures);
    g_free(times);
    workload_close(&workload);
    return done;
}

void bench_name_filter(Bench *bench)
{
    const char *name = lobecl_job_filter_name(arguments_job(bench->arguments));
    cJSON_AddStringToObject(bench->report, "filter", name ? name : lobecl_filter_at(0)->name);
}

bool bench_denoise(Bench *bench)
{
    bench_name_filter(bench);
    return (!bench->tunes || tune_for(bench, WORK_WHOLE_LIGHT)) &&
           measure(bench, WORK_WHOLE_LIGHT, bench->report) &&
           measure(bench, WORK_SPLIT_LIGHT, cJSON_AddObjectToObject(bench->report, "split"));
}

bool bench_upsample(Bench *bench)
{
    return (!bench->tunes || tune_for(bench, WORK_UPSAMPLE)) &&
           measure(bench, WORK_UPSAMPLE, bench->report);
}
