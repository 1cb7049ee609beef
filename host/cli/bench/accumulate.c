/* Times the addition of a subframe's colour, against the device's bandwidth. */
#include "bench.h"
#include "setup.h"

#include <lobecl/lobecl_subframes.h>
#include <math.h>
#include <stdlib.h>

/* The image is read, and the mean and the spread are read and written. */
enum { TRANSFERS = 5, STRATA = 32 };
_Static_assert(STRATA *STRATA > MAX_RUNS, "every run adds a subframe, after a first one");

static bool check(const Sample *frame, int noisy_count, int count, const float *mean)
{
    const double share = (double)noisy_count / count;
    for (size_t i = 0; i < (size_t)frame->width * frame->height * 3; i++) {
        const double noisy = frame->passes[0][i], clean = frame->reference[i];
        if (!(fabs(mean[i] - (share * noisy + (1 - share) * clean)) <=
              1e-5 * (fabs(noisy) + fabs(clean))))
            return REFUSE("not timed: the result is not the mean of the subframes");
    }
    return true;
}

/* The noisy frame and its reference take turns as subframes. */
static bool measure(Bench *bench, lobecl_accumulator *accumulator, float *mean)
{
    const Sample *frame = &bench->frame;
    const lobecl_layout layout = lobecl_packed_layout(frame->width, frame->height, 3);
    const lobecl_run_info *last = lobecl_accumulator_describe(accumulator)->last_run;
    const uint64_t bytes = (uint64_t)frame->width * frame->height * 3 * sizeof(float) * TRANSFERS;
    double device_ms[MAX_RUNS + 1], total_ms[MAX_RUNS + 1];
    for (int run = 0; run <= bench->runs; run++) {
        const double start = now_ms();
        if (!succeeded(lobecl_accumulator_input(
                accumulator, "color", run % 2 ? frame->reference : frame->passes[0], &layout)) ||
            !succeeded(lobecl_accumulator_add(accumulator, (uint32_t)run)))
            return false;
        total_ms[run] = now_ms() - start;
        device_ms[run] = last->device_ms;
        if (!bench_take_limits(bench))
            return false;
    }
    if (!succeeded(lobecl_accumulator_read(accumulator, "color", mean, &layout)) ||
        !check(frame, bench->runs / 2 + 1, bench->runs + 1, mean))
        return false;
    const double adding = median_of(device_ms + 1, bench->runs);
    report_add(bench->report, "device_ms", adding);
    report_add(bench->report, "total_ms", median_of(total_ms + 1, bench->runs));
    report_add(bench->report, "peak_bytes", (double)last->peak_bytes);
    report_add(bench->report, "share_of_limit", (double)bytes / bench->bytes_per_s * 1e3 / adding);
    return true;
}

bool bench_accumulate(Bench *bench)
{
    const char *unused = first_filter_flag(bench->arguments);
    if (unused)
        return REFUSE("--%s does not apply to accumulate", unused);
    const lobecl_sampling sampling = lobecl_usual_sampling(STRATA);
    lobecl_accumulator *accumulator = NULL;
    float *mean = sample_new_image(&bench->frame, 0);
    const bool done =
        mean && succeeded(lobecl_accumulator_create(bench->context, &sampling, &accumulator)) &&
        measure(bench, accumulator, mean);
    lobecl_accumulator_destroy(accumulator);
    free(mean);
    return done;
}
