/* Times a stream of half-float frames from host memory to host memory, as a renderer would feed
 * them: from pinned memory, through three filters that take turns. */
#include "setup.h"
#include "workload.h"

#include <lobecl/lobecl_subframes.h>

enum { TURNS = 3, WARMING_FRAMES = 2 * TURNS };

typedef struct Turn {
    lobecl_filter *filter;
    void *result;
} Turn;

static lobecl_layout half_layout(const Sample *frame, int pass)
{
    lobecl_layout layout = sample_layout(frame, pass);
    layout.sample_type = LOBECL_FLOAT16;
    return layout;
}

/* The mean of one subframe is that subframe, in whichever type it is read. */
static bool convert(const Bench *bench, int pass, bool to_halves, const void *from, void *to)
{
    const lobecl_layout floats = sample_layout(&bench->frame, pass),
                        halves = half_layout(&bench->frame, pass);
    const lobecl_layout rgb = sample_layout(&bench->frame, 0);
    const lobecl_sampling sampling = lobecl_usual_sampling(1);
    const char *role = sample_role(pass);
    lobecl_accumulator *one = NULL;
    const bool done =
        succeeded(lobecl_accumulator_create(bench->context, &sampling, &one)) &&
        succeeded(lobecl_accumulator_input(one, "color", bench->frame.passes[0], &rgb)) &&
        succeeded(lobecl_accumulator_input(one, role, from, to_halves ? &floats : &halves)) &&
        succeeded(lobecl_accumulator_add(one, 0)) &&
        succeeded(lobecl_accumulator_read(one, role, to, to_halves ? &halves : &floats));
    lobecl_accumulator_destroy(one);
    return done;
}

/* The context frees it. */
static bool allocate(const Bench *bench, const lobecl_layout *layout, void **memory)
{
    const size_t samples = (size_t)layout->width * layout->height * layout->channels;
    return succeeded(
        lobecl_context_allocate_pinned(bench->context, samples * sizeof(uint16_t), memory));
}

/* The frame's floats are rounded too, so that the plain result is of the same numbers. */
static bool prepare(Bench *bench, Turn *turn)
{
    if (!make_filter(bench->arguments, bench->context, &turn->filter))
        return false;
    for (int pass = 0; pass < WHOLE_PASSES; pass++) {
        const lobecl_layout layout = half_layout(&bench->frame, pass);
        float *floats = bench->frame.passes[pass];
        void *halves;
        if (!allocate(bench, &layout, &halves) || !convert(bench, pass, true, floats, halves) ||
            !convert(bench, pass, false, halves, floats) ||
            !succeeded(lobecl_filter_input(turn->filter, sample_role(pass), halves, &layout)))
            return false;
    }
    const lobecl_layout layout = half_layout(&bench->frame, 0);
    return allocate(bench, &layout, &turn->result) &&
           succeeded(lobecl_filter_output(turn->filter, "color", turn->result, &layout)) &&
           succeeded(lobecl_filter_set_camera(turn->filter, &bench->frame.camera));
}

/* The mean time from one finished frame to the next. */
static bool flow(Bench *bench, const Turn *turns)
{
    const int last = WARMING_FRAMES + bench->runs;
    double start = 0, end = 0;
    for (int frame = -TURNS; frame < last + TURNS; frame++) {
        lobecl_filter *filter = turns[(frame + TURNS) % TURNS].filter;
        if (frame >= 0 && !succeeded(lobecl_filter_finish(filter)))
            return false;
        start = frame == WARMING_FRAMES ? now_ms() : start;
        end = frame == last ? now_ms() : end;
        if (frame < last && !succeeded(lobecl_filter_start(filter)))
            return false;
    }
    report_add(bench->report, "total_ms", (end - start) / bench->runs);
    report_add(bench->report, "peak_bytes",
               (double)(TURNS * lobecl_filter_last_run(turns[0].filter)->peak_bytes));
    return true;
}

bool bench_stream(Bench *bench)
{
    Turn turns[TURNS] = {{0}};
    Workload plain = {0};
    bench_name_filter(bench);
    bool done = true;
    for (int i = 0; i < TURNS; i++)
        done = done && prepare(bench, &turns[i]);
    done = done && workload_open(bench, WORK_WHOLE_LIGHT, &plain) && bench_take_limits(bench) &&
           flow(bench, turns);
    for (int i = 0; i < TURNS; i++) {
        done = done && convert(bench, 0, false, turns[i].result, plain.result) &&
               bench_check(&bench->frame, plain.result, plain.expected, i ? NULL : bench->report);
        lobecl_filter_destroy(turns[i].filter);
    }
    workload_close(&plain);
    return done;
}
