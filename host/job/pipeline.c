#include "job/pipeline.h"

#include "io/parallel.h"
#include "job/options.h"

#include <string.h>

/* Several frames at once keep the processors busy while others wait for the disk. A frame whose
 * passes are kept takes several times the memory, so fewer of those go at once. */
enum { PROCESSORS_A_FRAME = 3, PROCESSORS_A_KEPT_FRAME = 8, MAX_DEPTH = 6 };
enum { PROGRESS_INTERVAL_US = 100000 };

typedef struct Message {
    int32_t level;
    char *text;
} Message;

/* Takes the text. Nothing is said twice: `key` tells whether it is a repeat. */
static void post(Pipeline *pipeline, int32_t level, const char *key, char *text)
{
    g_mutex_lock(&pipeline->lock);
    if (g_hash_table_add(pipeline->said, g_strdup(key))) {
        g_queue_push_tail(&pipeline->messages, g_memdup2(&(Message){level, text}, sizeof(Message)));
        g_cond_broadcast(&pipeline->changed);
    } else {
        g_free(text);
    }
    g_mutex_unlock(&pipeline->lock);
}

static void log_plainly(void *pipeline, int32_t level, const char *message)
{
    post(pipeline, level, message, g_strdup(message));
}

Log lcl_pipeline_log(Pipeline *pipeline)
{
    return (Log){log_plainly, pipeline};
}

/* Warnings and errors name their frame. Where decisions are mostly the same for all frames, only
 * the first tells of them, and a sequence gives a warning only for the first frame that earns it.
 */
static void log_for_frame(void *user, int32_t level, const char *message)
{
    const QueuedFrame *frame = user;
    Pipeline *pipeline = frame->pipeline;
    const char *input = frame->job.paths.input;
    if (level == LOBECL_LOG_INFO && !pipeline->stages->frames_decide_apart &&
        frame->task != TASK_AT(pipeline->tasks, 0))
        return;
    const bool in_sequence = frame->job.number >= 0;
    char *text = level > LOBECL_LOG_WARNING ? g_strdup(message)
                 : in_sequence ? g_strdup_printf("frame %d: %s", frame->job.number, message)
                 : g_str_has_prefix(message, input) ? g_strdup(message)
                                                    : g_strdup_printf("%s: %s", input, message);
    post(pipeline, level, in_sequence && level != LOBECL_LOG_ERROR ? message : text, text);
}

void lcl_pipeline_report(QueuedFrame *frame, lobecl_status status)
{
    if (!frame->task) {
        lcl_log(&frame->job.log, LOBECL_LOG_WARNING, "%s; the frames beside it go without it",
                lobecl_last_error());
        return;
    }
    lcl_log(&frame->job.log, LOBECL_LOG_ERROR, "%s", lobecl_last_error());
    g_mutex_lock(&frame->pipeline->lock);
    if (frame->pipeline->first_failure == LOBECL_OK)
        frame->pipeline->first_failure = status;
    g_mutex_unlock(&frame->pipeline->lock);
}

/* A frame can fail for what only its own output needs. Another chunk would draw on it all the same,
 * so this one must too. */
static lobecl_status read_as_neighbour(QueuedFrame *frame)
{
    const FrameJob failed = frame->job;
    frame->pipeline->stages->release(&frame->job);
    frame->job = (FrameJob){.job = failed.job,
                            .paths = failed.paths,
                            .number = failed.number,
                            .is_neighbour = true,
                            .choice = failed.choice,
                            .log = failed.log,
                            .resources = failed.resources};
    return frame->pipeline->stages->read(&frame->job);
}

static void read_frame(void *item, void *user)
{
    QueuedFrame *frame = item;
    Pipeline *pipeline = user;
    const double start = lcl_now_ms();
    lobecl_status status = pipeline->stages->read(&frame->job);
    if (status != LOBECL_OK) {
        lcl_pipeline_report(frame, status);
        if (frame->task && pipeline->radius)
            status = read_as_neighbour(frame);
    }
    g_mutex_lock(&pipeline->lock);
    pipeline->info.read_ms += lcl_now_ms() - start;
    frame->is_sound = status == LOBECL_OK;
    frame->is_read = true;
    g_cond_broadcast(&pipeline->changed);
    g_mutex_unlock(&pipeline->lock);
}

static void write_frame(void *item, void *user)
{
    QueuedFrame *frame = item;
    Pipeline *pipeline = user;
    const double start = lcl_now_ms();
    const lobecl_status status = pipeline->stages->write(&frame->job);
    if (status != LOBECL_OK)
        lcl_pipeline_report(frame, status);
    lcl_pipeline_finish(frame, status == LOBECL_OK ? TASK_WRITTEN : TASK_FAILED);
    g_mutex_lock(&pipeline->lock);
    pipeline->info.write_ms += lcl_now_ms() - start;
    pipeline->unwritten--;
    g_cond_broadcast(&pipeline->changed);
    g_mutex_unlock(&pipeline->lock);
}

QueuedFrame *lcl_pipeline_read(Pipeline *pipeline, Task *task, int number, Resources resources)
{
    const Task *names = task ? task : TASK_AT(pipeline->tasks, 0);
    QueuedFrame *frame = g_new0(QueuedFrame, 1);
    frame->pipeline = pipeline;
    frame->task = task;
    resources.threads = pipeline->threads;
    frame->job = (FrameJob){.job = pipeline->job,
                            .number = number,
                            .is_neighbour = !task,
                            .choice = pipeline->choice,
                            .log = {log_for_frame, frame},
                            .resources = resources};
    lcl_frame_paths(pipeline->job, names->input, names->output, number, &frame->job.paths);
    g_thread_pool_push(pipeline->readers, frame, NULL);
    return frame;
}

void lcl_pipeline_wait_until_read(QueuedFrame *frame)
{
    Pipeline *pipeline = frame->pipeline;
    g_mutex_lock(&pipeline->lock);
    while (!frame->is_read)
        g_cond_wait(&pipeline->changed, &pipeline->lock);
    g_mutex_unlock(&pipeline->lock);
}

void lcl_pipeline_write(QueuedFrame *frame)
{
    Pipeline *pipeline = frame->pipeline;
    pipeline->stages->drop_inputs(&frame->job);
    g_mutex_lock(&pipeline->lock);
    while (pipeline->unwritten > pipeline->depth)
        g_cond_wait(&pipeline->changed, &pipeline->lock);
    pipeline->unwritten++;
    g_mutex_unlock(&pipeline->lock);
    g_thread_pool_push(pipeline->writers, frame, NULL);
}

void lcl_pipeline_finish(QueuedFrame *frame, TaskState state)
{
    Pipeline *pipeline = frame->pipeline;
    pipeline->stages->release(&frame->job);
    g_mutex_lock(&pipeline->lock);
    if (frame->task) {
        frame->task->state = state;
        pipeline->info.written += state == TASK_WRITTEN;
        pipeline->info.failed += state == TASK_FAILED;
    }
    g_mutex_unlock(&pipeline->lock);
    g_free(frame);
}

/* The callbacks run outside the lock, so that a slow one holds up no frame. */
static bool call_back(lobecl_job *job, GQueue *messages)
{
    for (Message *message; (message = g_queue_pop_head(messages)); g_free(message)) {
        if (job->log.function)
            job->log.function(job->log.user, message->level, message->text);
        g_free(message->text);
    }
    const double share = (double)(job->info.written + job->info.failed) / job->info.frames;
    return job->progress && job->progress(job->progress_user, share);
}

void lcl_pipeline_attend(Pipeline *pipeline)
{
    for (bool is_over = false; !is_over;) {
        g_mutex_lock(&pipeline->lock);
        if ((pipeline->working || pipeline->unwritten) && !pipeline->messages.length)
            g_cond_wait_until(&pipeline->changed, &pipeline->lock,
                              g_get_monotonic_time() + PROGRESS_INTERVAL_US);
        is_over = !pipeline->working && !pipeline->unwritten;
        GQueue messages = pipeline->messages;
        g_queue_init(&pipeline->messages);
        pipeline->job->info = pipeline->info;
        g_mutex_unlock(&pipeline->lock);
        if (call_back(pipeline->job, &messages)) {
            g_mutex_lock(&pipeline->lock);
            pipeline->is_cancelled = true;
            g_mutex_unlock(&pipeline->lock);
        }
    }
}

lobecl_status lcl_pipeline_begin(Pipeline *pipeline)
{
    g_mutex_init(&pipeline->lock);
    g_cond_init(&pipeline->changed);
    pipeline->said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    pipeline->info = pipeline->job->info;
    const int processors = lcl_processor_count();
    const int each =
        lcl_option(pipeline->job, "keep-passes") ? PROCESSORS_A_KEPT_FRAME : PROCESSORS_A_FRAME;
    const int depth = CLAMP(processors / each, 1, MAX_DEPTH);
    pipeline->depth = (guint)depth;
    /* Either side can use nearly all processors, whichever is the slower. A batch that is shorter
     * than the pipeline has more threads for each frame. */
    pipeline->threads = processors / MIN(depth, (int)pipeline->tasks->len);
    GError *error = NULL;
    pipeline->readers = g_thread_pool_new(read_frame, pipeline, depth, true, &error);
    if (!error)
        pipeline->writers = g_thread_pool_new(write_frame, pipeline, depth, true, &error);
    const lobecl_status status =
        error ? FAIL(LOBECL_ERROR_MEMORY, "%s", error->message) : LOBECL_OK;
    g_clear_error(&error);
    return status;
}

void lcl_pipeline_end(Pipeline *pipeline)
{
    if (pipeline->readers)
        g_thread_pool_free(pipeline->readers, false, true);
    if (pipeline->writers)
        g_thread_pool_free(pipeline->writers, false, true);
    g_hash_table_unref(pipeline->said);
    g_cond_clear(&pipeline->changed);
    g_mutex_clear(&pipeline->lock);
}
