/* Launching steps, waiting for them in order, and recording their times and the progress. */
#ifndef LOBECL_EXEC_TIMELINE_H
#define LOBECL_EXEC_TIMELINE_H

#include "exec/schedule.h"

typedef struct Progress {
    lobecl_progress_fn function; /* may be NULL */
    void *user;
    double start, end; /* the part of the whole run, from 0 to 1, that this work makes up */
} Progress;

/* A part of that part: `from` and `to` are shares of it. */
Progress lcl_progress_part(Progress progress, double from, double to);

typedef struct StepReport {
    lobecl_step_info info; /* summed over the tiles */
    char name[STEP_NAME_BYTES];
} StepReport;

/* What users are told of a run, which may consist of several tasks. Starts zeroed. */
typedef struct RunStats {
    lobecl_run_info info;
    StepReport *steps; /* of the latest task; the owner frees them */
    int step_count;
    uint32_t bad_counts[PART_COUNT]; /* of the latest task */
    unsigned workspaces;             /* a bit for each that the run has used */
} RunStats;

void lcl_stats_reset(RunStats *stats);
/* Adds the costs of a tile's steps, after forgetting any earlier steps if it is a task's first. */
lobecl_status lcl_stats_add_steps(RunStats *stats, const Graph *graph, bool is_first_tile);
/* NULL past the last step. */
const lobecl_step_info *lcl_stats_step_at(const RunStats *stats, size_t index);

/* One launched step. A long step is launched in bands of rows. */
typedef struct Timing {
    cl_event first_band, last_band; /* the first is NULL if there is only one band */
    RunStats *stats;
    int step;
    bool follows_transfer; /* so that the wait before it is not counted as the device's time */
    bool is_watched;       /* its end is needed, even if steps are not timed */
    bool is_timed;         /* its own time is reported */
    double share;          /* of the progress, once it has ended */
} Timing;

/* Starts zeroed. The owner frees `timings`. */
typedef struct Timeline {
    Timing *timings;
    size_t launched, awaited, capacity;
    uint64_t counted_ticks; /* the end of the latest awaited step, on the driver's clock */
} Timeline;

/* `timing` gives all but the events and `is_timed`. A step that needs no event is only launched. */
lobecl_status lcl_timeline_launch(Timeline *timeline, const Queue *queue, const Launch *launch,
                                  const Argument *arguments, size_t argument_count, Timing timing);
/* Waits until at most `pending` steps are left, and reports the progress after each. It stops at a
 * failure or when the progress function cancels. */
lobecl_status lcl_timeline_await(Timeline *timeline, const Runtime *runtime, size_t pending,
                                 const Progress *progress);
/* Empties it once all steps have been awaited and the counts of bad pixels have been downloaded. */
void lcl_timeline_finish(Timeline *timeline);
/* Empties it after a failure, without waiting. */
void lcl_timeline_discard(Timeline *timeline, const Runtime *runtime);

#endif
