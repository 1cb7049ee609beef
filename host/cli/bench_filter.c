/* Times a filter, with the light whole and split. */
#include "bench.h"
#include "filtering.h"

#include <stdlib.h>

enum { MAX_TIMED_STEPS = 256 };

typedef struct Timing {
    Bench *bench;
    lobecl_filter *filter;
    float *expected, *result;
    double total_ms[MAX_RUNS], device_ms[MAX_RUNS], step_ms[MAX_TIMED_STEPS][MAX_RUNS];
} Timing;

static bool run_once(Timing *timing, const char *schedule, float *into)
{
    const lobecl_layout layout =
        lobecl_packed_layout(timing->bench->frame.width, timing->bench->frame.height, 3);
    return succeeded(lobecl_filter_set(timing->filter, "schedule", schedule)) &&
           succeeded(lobecl_filter_output(timing->filter, "color", into, &layout)) &&
           succeeded(lobecl_filter_run(timing->filter));
}

static bool time_runs(Timing *timing, cJSON *figures)
{
    const lobecl_step_info *step;
    if (!timing->bench->device)
        timing->bench->device = lobecl_context_device(timing->bench->context);
    for (int run = 0; run < timing->bench->runs; run++) {
        const double start = now_ms();
        if (!succeeded(lobecl_filter_run(timing->filter)))
            return false;
        timing->total_ms[run] = now_ms() - start;
        timing->device_ms[run] = lobecl_filter_last_run(timing->filter)->device_ms;
        for (size_t i = 0; i < MAX_TIMED_STEPS && (step = lobecl_filter_step_at(timing->filter, i));
             i++)
            timing->step_ms[i][run] = step->device_ms;
    }
    report_add(figures, "device_ms", median_of(timing->device_ms, timing->bench->runs));
    report_add(figures, "total_ms", median_of(timing->total_ms, timing->bench->runs));
    cJSON_AddNumberToObject(figures, "peak_bytes",
                            (double)lobecl_filter_last_run(timing->filter)->peak_bytes);
    cJSON *steps = cJSON_AddObjectToObject(figures, "steps_ms");
    for (size_t i = 0; i < MAX_TIMED_STEPS && (step = lobecl_filter_step_at(timing->filter, i));
         i++)
        report_add(steps, step->name, median_of(timing->step_ms[i], timing->bench->runs));
    return true;
}

/* The first and the last result are both checked. */
static bool measure(Timing *timing, bool split, cJSON *figures)
{
    const char *schedule = argument(timing->bench->arguments, "schedule");
    return bench_frame_bind(&timing->bench->frame, split, timing->filter) &&
           run_once(timing, "direct", timing->expected) &&
           run_once(timing, schedule ? schedule : "auto", timing->result) &&
           bench_frame_check(&timing->bench->frame, timing->result, timing->expected, NULL) &&
           time_runs(timing, figures) &&
           bench_frame_check(&timing->bench->frame, timing->result, timing->expected, figures);
}

bool bench_denoise(Bench *bench)
{
    Timing *timing = calloc(1, sizeof *timing);
    if (!timing)
        return REFUSE("out of memory");
    const size_t pixels = (size_t)bench->frame.width * bench->frame.height;
    timing->bench = bench;
    timing->expected = calloc(pixels, 3 * sizeof(float));
    timing->result = calloc(pixels, 3 * sizeof(float));
    Recipe recipe = {0};
    const bool done = ((timing->expected && timing->result) || REFUSE("out of memory")) &&
                      filtering_recipe(bench->arguments, &recipe) &&
                      recipe_make_filter(&recipe, bench->context, &timing->filter) &&
                      measure(timing, false, bench->report) &&
                      measure(timing, true, cJSON_AddObjectToObject(bench->report, "split"));
    cJSON_AddStringToObject(bench->report, "filter",
                            recipe.filter ? recipe.filter : lobecl_filter_at(0)->name);
    recipe_release(&recipe);
    lobecl_filter_destroy(timing->filter);
    free(timing->expected);
    free(timing->result);
    free(timing);
    return done;
}
