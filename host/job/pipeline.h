/* The pipeline that a batch of frames goes through. Each device has a worker thread, which takes
 * frames from a shared list and filters them in order. Pools of other threads read ahead of the
 * workers and write behind them. The caller's thread only passes on messages and progress. */
#ifndef LOBECL_JOB_PIPELINE_H
#define LOBECL_JOB_PIPELINE_H

#include "job/frame_job.h"

typedef enum TaskState { TASK_OPEN, TASK_TAKEN, TASK_WRITTEN, TASK_FAILED } TaskState;

/* One frame to write. */
typedef struct Task {
    const char *input, *output; /* in a sequence, with # for the number */
    int number;                 /* -1 outside a sequence */
    TaskState state;
} Task;

typedef struct Pipeline {
    lobecl_job *job;
    const FrameStages *stages;
    GArray *tasks;
    const BeautyChoice *choice; /* NULL unless a sequence is denoised */
    int radius;                 /* frames to each side that one draws on; 0 for none */
    guint chunk;                /* tasks that a worker takes at once */
    guint depth;                /* frames that are read at once, and as many that are written */
    int threads;                /* that work on each of those */
    GThreadPool *readers, *writers;

    GMutex lock; /* for the tasks' states, and all below */
    GCond changed;
    guint working;   /* workers */
    guint unwritten; /* frames that the writers have been given */
    bool is_cancelled;
    lobecl_status first_failure;
    lobecl_job_info info;
    GQueue messages;
    GHashTable *said;
} Pipeline;

/* A frame in the pipeline: a task's, or a neighbour that is only drawn on. */
typedef struct QueuedFrame {
    Pipeline *pipeline;
    Task *task; /* NULL for a neighbour */
    FrameJob job;
    bool is_read, is_sound;
} QueuedFrame;

#define TASK_AT(tasks, index) (&g_array_index(tasks, Task, index))

/* The caller has set the fields down to `choice`, and zeroed the rest. End it even if this fails.
 */
lobecl_status lcl_pipeline_begin(Pipeline *pipeline);
void lcl_pipeline_end(Pipeline *pipeline);
/* For the caller's thread. Passes on messages and progress until no worker runs and all frames are
 * written. */
void lcl_pipeline_attend(Pipeline *pipeline);
/* A log that any thread may use. */
Log lcl_pipeline_log(Pipeline *pipeline);

/* Starts reading a frame into `resources`. `task` is NULL for the neighbour of that number. */
QueuedFrame *lcl_pipeline_read(Pipeline *pipeline, Task *task, int number, Resources resources);
void lcl_pipeline_wait_until_read(QueuedFrame *frame);
/* Logs this thread's latest error as the reason why the frame is not written. */
void lcl_pipeline_report(QueuedFrame *frame, lobecl_status status);
/* Both of these free the frame. Writing waits while the writers are busy, which bounds memory. */
void lcl_pipeline_write(QueuedFrame *frame);
void lcl_pipeline_finish(QueuedFrame *frame, TaskState state);

#endif
