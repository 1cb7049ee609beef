/* Times the enlargement of a frame of half the size, which has guides of its own. */
#include "bench.h"
#include "filtering.h"

#include <lobecl/lobecl_upsample.h>
#include <stdlib.h>

enum { GUIDED_PASSES = 5, MAX_TIMED_STEPS = 8 };

typedef struct Timing {
    Bench *bench;
    lobecl_upsampler *upsampler;
    BenchFrame small;
    float *expected, *result;
    double device_ms[MAX_RUNS], denoise_ms[MAX_RUNS], total_ms[MAX_RUNS],
        step_ms[MAX_TIMED_STEPS][MAX_RUNS];
} Timing;

static bool bind(const Timing *timing)
{
    const BenchFrame *large = &timing->bench->frame, *small = &timing->small;
    for (int pass = 0; pass < GUIDED_PASSES; pass++) {
        const lobecl_layout small_layout = bench_frame_layout(small, pass),
                            layout = bench_frame_layout(large, pass);
        const char *role = bench_frame_role(pass);
        if (!succeeded(lobecl_upsampler_input(timing->upsampler, role, small->passes[pass],
                                              &small_layout)) ||
            (pass && !succeeded(lobecl_upsampler_guide(timing->upsampler, role, large->passes[pass],
                                                       &layout))))
            return false;
    }
    return succeeded(lobecl_upsampler_set_camera(timing->upsampler, &large->camera));
}

static bool run_once(const Timing *timing, const char *schedule, float *into)
{
    const lobecl_layout layout = bench_frame_layout(&timing->bench->frame, 0);
    return succeeded(lobecl_upsampler_set(timing->upsampler, "schedule", schedule)) &&
           succeeded(lobecl_upsampler_output(timing->upsampler, "color", into, &layout)) &&
           succeeded(lobecl_upsampler_run(timing->upsampler));
}

static bool time_runs(Timing *timing)
{
    Bench *bench = timing->bench;
    const lobecl_upsampler_info *info = lobecl_upsampler_last_run(timing->upsampler);
    const lobecl_step_info *step;
    bench->device = lobecl_context_device(bench->context);
    for (int run = 0; run < bench->runs; run++) {
        const double start = now_ms();
        if (!succeeded(lobecl_upsampler_run(timing->upsampler)))
            return false;
        timing->total_ms[run] = now_ms() - start;
        timing->device_ms[run] = info->enlarging->device_ms;
        timing->denoise_ms[run] = info->denoising->device_ms;
        for (size_t i = 0;
             i < MAX_TIMED_STEPS && (step = lobecl_upsampler_step_at(timing->upsampler, i)); i++)
            timing->step_ms[i][run] = step->device_ms;
    }
    cJSON_AddStringToObject(bench->report, "filter", info->filter);
    report_add(bench->report, "device_ms", median_of(timing->device_ms, bench->runs));
    report_add(bench->report, "denoise_ms", median_of(timing->denoise_ms, bench->runs));
    report_add(bench->report, "total_ms", median_of(timing->total_ms, bench->runs));
    report_add(bench->report, "peak_bytes",
               (double)(info->enlarging->peak_bytes + info->denoising->peak_bytes));
    cJSON *steps = cJSON_AddObjectToObject(bench->report, "steps_ms");
    for (size_t i = 0;
         i < MAX_TIMED_STEPS && (step = lobecl_upsampler_step_at(timing->upsampler, i)); i++)
        report_add(steps, step->name, median_of(timing->step_ms[i], bench->runs));
    return true;
}

bool bench_upsample(Bench *bench)
{
    Timing *timing = calloc(1, sizeof *timing);
    if (!timing)
        return REFUSE("out of memory");
    const size_t pixels = (size_t)bench->frame.width * bench->frame.height;
    const char *schedule = argument(bench->arguments, "schedule");
    timing->bench = bench;
    timing->expected = calloc(pixels, 3 * sizeof(float));
    timing->result = calloc(pixels, 3 * sizeof(float));
    const bool done =
        ((timing->expected && timing->result) || REFUSE("out of memory")) &&
        bench_frame_halve(&bench->frame, GUIDED_PASSES, &timing->small) &&
        filtering_upsampler(bench->arguments, bench->context, &timing->upsampler) && bind(timing) &&
        run_once(timing, "direct", timing->expected) &&
        run_once(timing, schedule ? schedule : "auto", timing->result) && time_runs(timing) &&
        bench_frame_check(&bench->frame, timing->result, timing->expected, bench->report);
    lobecl_upsampler_destroy(timing->upsampler);
    bench_frame_release(&timing->small);
    free(timing->expected);
    free(timing->result);
    free(timing);
    return done;
}
