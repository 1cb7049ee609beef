/* The order of a device's work. Asynchronous operations run one by one on a thread of the queue's,
 * and all other work waits for them, so only one thread at a time uses lobecl's context. */
#ifndef LOBECL_OIDN_QUEUE_H
#define LOBECL_OIDN_QUEUE_H

#include "oidn/errors.h"
#include "oidn/threads.h"

typedef struct Operation {
    OidnError (*run)(const struct Operation *operation);
    void *target;       /* a filter, or where a copy goes */
    const void *source; /* of a copy */
    size_t size;
    struct Operation *next;
} Operation;

typedef struct Queue {
    Monitor monitor;
    Operation *first, *last; /* the first stays in the list while it runs */
    Thread thread;           /* started by the first asynchronous operation */
    bool has_thread, is_closing;
    Error failure; /* the first of an asynchronous operation, until queue_unlock takes it */
} Queue;

void queue_init(Queue *queue);
/* Waits for what is left. */
void queue_destroy(Queue *queue);

/* Returns at once, unless another thread has locked the queue. */
OidnError queue_add(Queue *queue, Operation operation);

/* Waits until the queue is empty, and keeps it so. */
void queue_lock(Queue *queue);
/* Gives the failure of any operation that was waited for. */
Error queue_unlock(Queue *queue);

#endif
