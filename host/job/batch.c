#include "job/batch.h"

#include "job/options.h"
#include "job/sequence.h"
#include "job/worker.h"

/* Each chunk of a temporal run reads its neighbours again, so such chunks are long. */
enum { TEMPORAL_CHUNK = 24, MAX_LISTED_FAILURES = 20 };

static void remove_skipped(lobecl_job *job, GArray *tasks)
{
    guint kept = 0;
    for (guint i = 0; i < tasks->len; i++) {
        const Task task = *TASK_AT(tasks, i);
        FramePaths paths;
        lcl_frame_paths(job, task.input, task.output, task.number, &paths);
        if (!lcl_frame_is_skipped(job, &paths))
            *TASK_AT(tasks, kept++) = task;
    }
    job->info = (lobecl_job_info){.is_batch = 1, .skipped = tasks->len - kept, .frames = kept};
    if (job->info.skipped)
        lcl_log(&job->log, LOBECL_LOG_INFO, "%u of %u frames are there already", job->info.skipped,
                tasks->len);
    g_array_set_size(tasks, kept);
}

static guint count_attempts(const Worker *workers, guint count)
{
    guint attempts = 0;
    for (guint i = 0; i < count; i++)
        attempts += g_hash_table_size(workers[i].tried);
    return attempts;
}

static lobecl_status run_round(Pipeline *pipeline, Worker *workers, guint count)
{
    GThread **threads = g_new(GThread *, count);
    guint started = 0;
    g_mutex_lock(&pipeline->lock);
    while (started < count &&
           (threads[started] = g_thread_try_new("lobecl", lcl_worker_run, &workers[started], NULL)))
        started++;
    pipeline->working = started;
    g_mutex_unlock(&pipeline->lock);
    lcl_pipeline_attend(pipeline);
    for (guint i = 0; i < started; i++)
        g_thread_join(threads[i]);
    g_free(threads);
    return started ? LOBECL_OK : FAIL(LOBECL_ERROR_MEMORY, "cannot start a thread");
}

/* A device may fail on a frame that the others have passed by, so rounds go on until one finds
 * nothing to try. */
static lobecl_status run_rounds(Pipeline *pipeline, Worker *workers, guint count)
{
    const guint tasks = pipeline->tasks->len;
    pipeline->radius = lcl_temporal_radius(pipeline->job);
    pipeline->chunk = !pipeline->radius ? 1
                      : count <= 1      ? tasks
                                        : MIN(TEMPORAL_CHUNK, tasks / count + 1);
    lcl_pipeline_attend(pipeline); /* tells the caller that the work begins */
    guint attempts;
    do {
        attempts = count_attempts(workers, count);
        TRY(run_round(pipeline, workers, count));
    } while (pipeline->info.written + pipeline->info.failed < tasks &&
             count_attempts(workers, count) > attempts);
    return LOBECL_OK;
}

static lobecl_status report(const Pipeline *pipeline)
{
    const lobecl_job *job = pipeline->job;
    const lobecl_job_info *info = &job->info;
    if (info->written)
        lcl_log(
            &job->log, LOBECL_LOG_INFO,
            "%u frames in %.1f s; threads spent %.1f s reading, %.1f filtering and %.1f writing",
            info->written, info->total_ms / 1e3, info->read_ms / 1e3, info->filter_ms / 1e3,
            info->write_ms / 1e3);
    if (info->written == info->frames)
        return LOBECL_OK;
    if (pipeline->is_cancelled)
        return FAIL(LOBECL_ERROR_CANCELLED, "cancelled after %u of %u frames", info->written,
                    info->frames);
    GString *list = g_string_new("");
    for (guint i = 0, listed = 0; i < info->frames && listed <= MAX_LISTED_FAILURES; i++) {
        const Task *task = TASK_AT(pipeline->tasks, i);
        if (task->state == TASK_WRITTEN)
            continue;
        g_string_append(list, listed ? "," : "");
        if (listed++ == MAX_LISTED_FAILURES)
            g_string_append(list, "...");
        else if (task->number >= 0)
            g_string_append_printf(list, "%d", task->number);
        else
            g_string_append(list, task->input);
    }
    lcl_set_error("%u of %u frames were not written: %s", info->frames - info->written,
                  info->frames, list->str);
    g_string_free(list, true);
    return pipeline->first_failure != LOBECL_OK ? pipeline->first_failure : LOBECL_ERROR_DEVICE;
}

lobecl_status lcl_batch_run(lobecl_job *job, const FrameStages *stages, GArray *tasks,
                            const BeautyChoice *choice)
{
    remove_skipped(job, tasks);
    if (!tasks->len)
        return LOBECL_OK;
    TRY(lcl_job_open_devices(job, true));
    const double start = lcl_now_ms();
    Pipeline pipeline = {.job = job, .stages = stages, .tasks = tasks, .choice = choice};
    Worker *workers = g_new(Worker, job->devices->len);
    guint count = 0;
    lobecl_status status = lcl_pipeline_begin(&pipeline);
    for (; status == LOBECL_OK && count < job->devices->len; count++)
        status = lcl_worker_begin(&pipeline, lcl_job_device(job, count), &workers[count]);
    if (status == LOBECL_OK)
        status = run_rounds(&pipeline, workers, count);
    job->info.total_ms = lcl_now_ms() - start;
    for (guint i = 0; i < count; i++)
        lcl_worker_release(&workers[i]);
    if (status == LOBECL_OK)
        status = report(&pipeline);
    lcl_pipeline_end(&pipeline);
    g_free(workers);
    return status;
}

lobecl_status lcl_batch_run_sequence(lobecl_job *job, const FrameStages *stages, const char *input,
                                     const char *output, const GArray *numbers,
                                     const BeautyChoice *choice)
{
    GArray *tasks = g_array_new(false, false, sizeof(Task));
    for (guint i = 0; i < numbers->len; i++)
        g_array_append_val(tasks,
                           ((Task){input, output, g_array_index(numbers, int, i), TASK_OPEN}));
    const lobecl_status status = lcl_batch_run(job, stages, tasks, choice);
    g_array_unref(tasks);
    return status;
}
