#include "oidn/queue.h"

#include <stdlib.h>

static void run_first(Queue *queue)
{
    Operation *operation = queue->first;
    monitor_unlock(&queue->monitor);
    const OidnError code = operation->run(operation);
    monitor_lock(&queue->monitor);
    if (!queue->failure.code)
        queue->failure = error_latest(code);
    queue->first = operation->next;
    free(operation);
    monitor_wake(&queue->monitor);
}

static void serve(void *subject)
{
    Queue *queue = subject;
    monitor_lock(&queue->monitor);
    while (queue->first || !queue->is_closing) {
        if (queue->first)
            run_first(queue);
        else
            monitor_wait(&queue->monitor);
    }
    monitor_unlock(&queue->monitor);
}

void queue_init(Queue *queue)
{
    *queue = (Queue){.monitor = MONITOR_INITIALIZER, .thread = {serve, queue, 0}};
}

void queue_destroy(Queue *queue)
{
    monitor_lock(&queue->monitor);
    queue->is_closing = true;
    monitor_wake(&queue->monitor);
    monitor_unlock(&queue->monitor);
    if (queue->has_thread)
        thread_join(&queue->thread);
    monitor_destroy(&queue->monitor);
}

static OidnError append(Queue *queue, Operation operation)
{
    if (!queue->has_thread && !(queue->has_thread = thread_start(&queue->thread)))
        return FAIL(OIDN_OUT_OF_MEMORY, "cannot start a thread for asynchronous work");
    Operation *added = malloc(sizeof *added);
    if (!added)
        return error_from(FAIL_MEMORY());
    *added = operation;
    *(queue->first ? &queue->last->next : &queue->first) = added;
    queue->last = added;
    monitor_wake(&queue->monitor);
    return OIDN_OK;
}

OidnError queue_add(Queue *queue, Operation operation)
{
    monitor_lock(&queue->monitor);
    const OidnError code = append(queue, operation);
    monitor_unlock(&queue->monitor);
    return code;
}

void queue_lock(Queue *queue)
{
    monitor_lock(&queue->monitor);
    while (queue->first)
        monitor_wait(&queue->monitor);
}

Error queue_unlock(Queue *queue)
{
    const Error failure = queue->failure;
    queue->failure.code = OIDN_OK;
    monitor_unlock(&queue->monitor);
    return failure;
}
