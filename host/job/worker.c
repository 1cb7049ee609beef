#include "job/worker.h"

#include "job/sequence.h"

/* One failure is not enough, since that frame may merely be too large for the device. */
enum { FAILURES_TO_GIVE_UP = 3 };

typedef struct PlannedRead {
    Task *task; /* NULL for a neighbour */
    int number;
} PlannedRead;

/* A worker's state during one pass over the tasks. */
typedef struct Round {
    Worker *worker;
    guint next_task;
    GArray *planned; /* the latest chunk of tasks, with their neighbours */
    guint next_planned;
    GQueue reading;    /* frames, in order */
    GQueue waiting;    /* frames whose later neighbours have not all been remembered */
    int latest_number; /* of the frame that was remembered last */
} Round;

lobecl_status lcl_worker_begin(Pipeline *pipeline, JobDevice *device, Worker *worker)
{
    *worker =
        (Worker){.pipeline = pipeline, .device = device, .tried = g_hash_table_new(NULL, NULL)};
    lcl_pool_begin(&worker->pool, device);
    worker->filters = lcl_filters_on(pipeline->job, device->context);
    return pipeline->stages->begin(&worker->filters);
}

void lcl_worker_release(Worker *worker)
{
    worker->device->log = worker->pipeline->job->log;
    lcl_filters_release(&worker->filters);
    lcl_pool_end(&worker->pool);
    g_hash_table_unref(worker->tried);
}

static bool has_stopped(const Worker *worker)
{
    g_mutex_lock(&worker->pipeline->lock);
    const bool is_cancelled = worker->pipeline->is_cancelled;
    g_mutex_unlock(&worker->pipeline->lock);
    return is_cancelled || worker->failures >= FAILURES_TO_GIVE_UP;
}

/* The next chunk of tasks that are open and that this worker has not tried. */
static GPtrArray *take_tasks(Round *round)
{
    Pipeline *pipeline = round->worker->pipeline;
    GPtrArray *taken = g_ptr_array_new();
    g_mutex_lock(&pipeline->lock);
    while (round->next_task < pipeline->tasks->len && taken->len < pipeline->chunk) {
        Task *task = TASK_AT(pipeline->tasks, round->next_task++);
        if (task->state == TASK_OPEN && g_hash_table_add(round->worker->tried, task)) {
            task->state = TASK_TAKEN;
            g_ptr_array_add(taken, task);
        }
    }
    g_mutex_unlock(&pipeline->lock);
    return taken;
}

static void plan_neighbours(const Round *round, const char *pattern, int first, int last)
{
    for (int number = first; number <= last; number++)
        if (lcl_frame_exists(pattern, number))
            g_array_append_val(round->planned, ((PlannedRead){NULL, number}));
}

/* Neighbours outside the range count too, so any part of it gives the same frames. */
static bool plan_chunk(Round *round)
{
    const int radius = round->worker->pipeline->radius;
    GPtrArray *taken = take_tasks(round);
    g_array_set_size(round->planned, round->next_planned = 0);
    int unplanned = 0; /* the lowest number that is not yet planned */
    for (guint i = 0; i < taken->len; i++) {
        Task *task = taken->pdata[i];
        const int next = i + 1 < taken->len ? ((Task *)taken->pdata[i + 1])->number : G_MAXINT;
        const int last = MIN(task->number + radius, next - 1);
        plan_neighbours(round, task->input, MAX(task->number - radius, unplanned),
                        task->number - 1);
        g_array_append_val(round->planned, ((PlannedRead){task, task->number}));
        plan_neighbours(round, task->input, task->number + 1, last);
        unplanned = last + 1;
    }
    g_ptr_array_unref(taken);
    return round->planned->len > 0;
}

static void read_ahead(Round *round)
{
    Worker *worker = round->worker;
    while (!has_stopped(worker) && round->reading.length <= worker->pipeline->depth &&
           (round->next_planned < round->planned->len || plan_chunk(round))) {
        const PlannedRead read = g_array_index(round->planned, PlannedRead, round->next_planned++);
        g_queue_push_tail(&round->reading,
                          lcl_pipeline_read(worker->pipeline, read.task, read.number,
                                            lcl_pool_resources(&worker->pool)));
    }
}

/* False if the frame has left the pipeline: as failed, or as open for another device. */
static bool filter_frame(Worker *worker, QueuedFrame *frame, FilterCall call)
{
    Pipeline *pipeline = worker->pipeline;
    if (!frame->is_sound || has_stopped(worker)) {
        lcl_pipeline_finish(frame, frame->is_sound ? TASK_OPEN : TASK_FAILED);
        return false;
    }
    g_mutex_lock(&worker->device->lock);
    const double start = lcl_now_ms();
    worker->device->log = frame->job.log;
    worker->filters.kernel_ms = 0;
    const lobecl_status status = pipeline->stages->filter(&frame->job, &worker->filters, call);
    worker->device->log = lcl_pipeline_log(pipeline);
    g_mutex_unlock(&worker->device->lock);

    g_mutex_lock(&pipeline->lock);
    pipeline->info.filter_ms += lcl_now_ms() - start;
    pipeline->info.kernel_ms += worker->filters.kernel_ms;
    g_mutex_unlock(&pipeline->lock);
    worker->failures = status == LOBECL_ERROR_DEVICE ? worker->failures + 1 : 0;
    if (status == LOBECL_OK)
        return true;
    if (worker->failures)
        lcl_log(&frame->job.log, LOBECL_LOG_WARNING, "%s", lobecl_last_error());
    else
        lcl_pipeline_report(frame, status);
    lcl_pipeline_finish(frame, worker->failures ? TASK_OPEN : TASK_FAILED);
    return false;
}

static void finish_waiting(Round *round, int last_number)
{
    while (round->waiting.head &&
           ((QueuedFrame *)round->waiting.head->data)->job.number <= last_number) {
        QueuedFrame *frame = g_queue_pop_head(&round->waiting);
        if (filter_frame(round->worker, frame, CALL_RUN_FRAME))
            lcl_pipeline_write(frame);
    }
}

/* A frame is remembered at once, and filtered when the frames after it have been too. */
static void receive_temporal(Round *round, QueuedFrame *frame)
{
    const int radius = round->worker->pipeline->radius, number = frame->job.number;
    finish_waiting(round, number > round->latest_number ? number - radius - 1 : G_MAXINT);
    round->latest_number = number;
    lcl_pipeline_wait_until_read(frame);
    if (filter_frame(round->worker, frame, CALL_REMEMBER)) {
        if (frame->job.is_neighbour)
            lcl_pipeline_finish(frame, TASK_FAILED); /* if it has a task at all */
        else
            g_queue_push_tail(&round->waiting, frame);
    }
    finish_waiting(round, number - radius);
}

static void receive_alone(Worker *worker, QueuedFrame *frame)
{
    lcl_pipeline_wait_until_read(frame);
    if (filter_frame(worker, frame, CALL_STREAM))
        lcl_pipeline_write(frame);
}

void *lcl_worker_run(void *data)
{
    Worker *worker = data;
    Pipeline *pipeline = worker->pipeline;
    worker->device->log = lcl_pipeline_log(pipeline);
    Round round = {.worker = worker,
                   .planned = g_array_new(false, false, sizeof(PlannedRead)),
                   .latest_number = -1};
    for (read_ahead(&round); round.reading.head; read_ahead(&round)) {
        if (pipeline->radius)
            receive_temporal(&round, g_queue_pop_head(&round.reading));
        else
            receive_alone(worker, g_queue_pop_head(&round.reading));
    }
    finish_waiting(&round, G_MAXINT);

    g_mutex_lock(&pipeline->lock);
    /* A worker that stopped early has taken tasks that it never began. */
    for (guint i = round.next_planned; i < round.planned->len; i++)
        if (g_array_index(round.planned, PlannedRead, i).task)
            g_array_index(round.planned, PlannedRead, i).task->state = TASK_OPEN;
    pipeline->working--;
    g_cond_broadcast(&pipeline->changed);
    g_mutex_unlock(&pipeline->lock);
    g_array_unref(round.planned);
    return NULL;
}
