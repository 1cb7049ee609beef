#include "exec/timeline.h"

#include <stdlib.h>
#include <string.h>

Progress lcl_progress_part(Progress progress, double from, double to)
{
    const double start = progress.start, length = progress.end - start;
    progress.start = start + length * from;
    progress.end = to < 1 ? start + length * to : progress.end;
    return progress;
}

void lcl_stats_reset(RunStats *stats)
{
    *stats = (RunStats){.steps = stats->steps};
}

lobecl_status lcl_stats_add_steps(RunStats *stats, const Graph *graph, bool is_first_tile)
{
    if (is_first_tile) {
        const size_t bytes = (size_t)graph->step_count * sizeof *stats->steps;
        StepReport *steps = realloc(stats->steps, bytes);
        if (!steps)
            return FAIL_MEMORY();
        stats->steps = memset(steps, 0, bytes);
        stats->step_count = graph->step_count;
    }
    for (int i = 0; i < graph->step_count; i++) {
        const lobecl_step_info info = lcl_step_describe(graph, &graph->steps[i]);
        StepReport *report = &stats->steps[i];
        report->info.name = memcpy(report->name, info.name, sizeof report->name);
        report->info.kernel = info.kernel;
        report->info.operations += info.operations;
        report->info.bytes += info.bytes;
    }
    return LOBECL_OK;
}

const lobecl_step_info *lcl_stats_step_at(const RunStats *stats, size_t index)
{
    return index < (size_t)stats->step_count ? &stats->steps[index].info : NULL;
}

/* Each band is flushed, or a driver might send them all to the device as one. */
static lobecl_status launch_bands(const Queue *queue, const Launch *launch,
                                  const Argument *arguments, size_t argument_count, Timing *timing)
{
    const size_t rows = launch->range.groups[1];
    Range band = launch->range;
    for (; rows - band.first_row > launch->band_rows; band.first_row += launch->band_rows) {
        band.groups[1] = launch->band_rows;
        TRY(lcl_launch(queue, launch->program, arguments, argument_count, &band,
                       band.first_row || !timing ? NULL : &timing->first_band));
        TRY(lcl_queue_flush(queue, launch->program->file));
    }
    band.groups[1] = rows - band.first_row;
    return lcl_launch(queue, launch->program, arguments, argument_count, &band,
                      timing ? &timing->last_band : NULL);
}

lobecl_status lcl_timeline_launch(Timeline *timeline, const Queue *queue, const Launch *launch,
                                  const Argument *arguments, size_t argument_count, Timing timing)
{
    timing.is_timed = launch->is_timed;
    if (!timing.is_timed && !timing.is_watched && !timing.follows_transfer)
        return launch_bands(queue, launch, arguments, argument_count, NULL);
    if (timeline->launched == timeline->capacity) {
        const size_t capacity = 2 * timeline->capacity + 64;
        Timing *grown = realloc(timeline->timings, capacity * sizeof *grown);
        if (!grown)
            return FAIL_MEMORY();
        timeline->timings = grown;
        timeline->capacity = capacity;
    }
    const lobecl_status status = launch_bands(queue, launch, arguments, argument_count, &timing);
    if (status == LOBECL_OK)
        timeline->timings[timeline->launched++] = timing;
    else
        lcl_event_release(queue->runtime, timing.first_band);
    return status;
}

static lobecl_status await_next(Timeline *timeline, const Runtime *runtime)
{
    const Timing *timing = &timeline->timings[timeline->awaited++];
    uint64_t first[2], last[2];
    const lobecl_status begun =
        timing->first_band ? lcl_event_finish(runtime, timing->first_band, first) : LOBECL_OK;
    TRY(lcl_event_finish(runtime, timing->last_band, last));
    TRY(begun);
    const uint64_t start = timing->first_band ? first[0] : last[0], end = last[1];
    const uint64_t since = timing->follows_transfer ? start : timeline->counted_ticks;
    const double tick_ms = runtime->tick_ns * 1e-6;
    if (timing->is_timed)
        timing->stats->steps[timing->step].info.device_ms += (double)(end - start) * tick_ms;
    timing->stats->info.device_ms += (double)(end - since) * tick_ms;
    timeline->counted_ticks = end;
    return LOBECL_OK;
}

lobecl_status lcl_timeline_await(Timeline *timeline, const Runtime *runtime, size_t pending,
                                 const Progress *progress)
{
    while (timeline->launched - timeline->awaited > pending) {
        const double share = timeline->timings[timeline->awaited].share;
        TRY(await_next(timeline, runtime));
        if (progress->function && progress->function(progress->user, share))
            return FAIL(LOBECL_ERROR_CANCELLED, "cancelled");
    }
    return LOBECL_OK;
}

static void count_bad_pixels(RunStats *stats)
{
    stats->info.bad_pixels = 0;
    for (int part = 0; part < PART_COUNT; part++)
        if (stats->bad_counts[part] > stats->info.bad_pixels)
            stats->info.bad_pixels = stats->bad_counts[part];
}

void lcl_timeline_finish(Timeline *timeline)
{
    for (size_t i = 0; i < timeline->launched; i++)
        count_bad_pixels(timeline->timings[i].stats);
    timeline->launched = timeline->awaited = 0;
}

void lcl_timeline_discard(Timeline *timeline, const Runtime *runtime)
{
    for (size_t i = timeline->awaited; i < timeline->launched; i++) {
        lcl_event_release(runtime, timeline->timings[i].first_band);
        lcl_event_release(runtime, timeline->timings[i].last_band);
    }
    timeline->launched = timeline->awaited = 0;
}
