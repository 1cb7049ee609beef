/* A loop whose steps are shared among threads. */
#ifndef LOBECL_IO_PARALLEL_H
#define LOBECL_IO_PARALLEL_H

#include "base/error.h"

/* Every function gets `shared`, and `local`, which is memory of the calling thread's own. */
typedef struct ParallelLoop {
    int count;   /* of steps */
    int threads; /* at most this many, the caller's included; 0 for one on each processor */
    void *shared;
    size_t local_size; /* in bytes; the memory starts zeroed */
    lobecl_status (*step)(void *shared, void *local, int index);
    /* Optional. It follows each step on the same thread, in the order of the steps. */
    lobecl_status (*finish_in_order)(void *shared, void *local);
    void (*release)(void *shared, void *local);
} ParallelLoop;

/* Stops at the first failure, whose message becomes the calling thread's last error. */
lobecl_status lcl_parallel_run(const ParallelLoop *loop);

/* The processors that this process may use, up to the number that one file can keep busy. */
int lcl_processor_count(void);

#endif
