/* Times a filter or an upsampler, step by step. */
#include "filtering.h"
#include "subject.h"

#include <glib.h>
#include <math.h>

enum { MAX_TIMED_STEPS = 256 };

typedef struct Times {
    double total_ms[MAX_RUNS], device_ms[MAX_RUNS], denoise_ms[MAX_RUNS];
    double step_ms[MAX_TIMED_STEPS][MAX_RUNS];
} Times;

static const lobecl_step_info *timed_step(const Subject *subject, size_t index)
{
    return index < MAX_TIMED_STEPS ? subject_step_at(subject, index) : NULL;
}

/* NULL if there is none. */
static const lobecl_run_info *denoising_of(const Subject *subject)
{
    return subject->upsampler ? lobecl_upsampler_last_run(subject->upsampler)->denoising : NULL;
}

static bool time_runs(const Subject *subject, Times *times)
{
    const lobecl_step_info *step;
    for (int run = 0; run < subject->bench->runs; run++) {
        const double start = now_ms();
        if (!succeeded(subject_run(subject)))
            return false;
        times->total_ms[run] = now_ms() - start;
        times->device_ms[run] = subject_last_run(subject)->device_ms;
        times->denoise_ms[run] = denoising_of(subject) ? denoising_of(subject)->device_ms : 0;
        for (size_t i = 0; (step = timed_step(subject, i)); i++)
            times->step_ms[i][run] = step->device_ms;
    }
    return true;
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

static void add_figures(const Subject *subject, Times *times, cJSON *figures)
{
    const int runs = subject->bench->runs;
    const lobecl_run_info *denoising = denoising_of(subject);
    report_add(figures, "device_ms", median_of(times->device_ms, runs));
    if (denoising)
        report_add(figures, "denoise_ms", median_of(times->denoise_ms, runs));
    report_add(figures, "total_ms", median_of(times->total_ms, runs));
    report_add(
        figures, "peak_bytes",
        (double)(subject_last_run(subject)->peak_bytes + (denoising ? denoising->peak_bytes : 0)));
    if (subject->upsampler)
        cJSON_AddStringToObject(figures, "filter",
                                lobecl_upsampler_last_run(subject->upsampler)->filter);
    cJSON *steps = cJSON_AddObjectToObject(figures, "steps");
    const lobecl_step_info *step;
    for (size_t i = 0; (step = timed_step(subject, i)); i++)
        add_step(subject->bench, step, median_of(times->step_ms[i], runs), steps);
}

/* The first and the last result are both checked. */
static bool measure(Bench *bench, Work work, cJSON *figures)
{
    Subject subject = {0};
    Times *times = g_new(Times, 1);
    const bool done = subject_open(bench, work, &subject) && succeeded(subject_run(&subject)) &&
                      bench_check(&bench->frame, subject.result, subject.expected, NULL) &&
                      bench_take_limits(bench) && time_runs(&subject, times) &&
                      bench_check(&bench->frame, subject.result, subject.expected, figures);
    if (done)
        add_figures(&subject, times, figures);
    g_free(times);
    subject_close(&subject);
    return done;
}

bool bench_name_filter(Bench *bench)
{
    Recipe recipe = {0};
    const bool done = filtering_recipe(bench->arguments, &recipe);
    cJSON_AddStringToObject(bench->report, "filter",
                            recipe.filter ? recipe.filter : lobecl_filter_at(0)->name);
    recipe_release(&recipe);
    return done;
}

bool bench_denoise(Bench *bench)
{
    return bench_name_filter(bench) && (!bench->tunes || tune_for(bench, WORK_WHOLE_LIGHT)) &&
           measure(bench, WORK_WHOLE_LIGHT, bench->report) &&
           measure(bench, WORK_SPLIT_LIGHT, cJSON_AddObjectToObject(bench->report, "split"));
}

bool bench_upsample(Bench *bench)
{
    return (!bench->tunes || tune_for(bench, WORK_UPSAMPLE)) &&
           measure(bench, WORK_UPSAMPLE, bench->report);
}
