/* One device's share of a batch. */
#ifndef LOBECL_JOB_WORKER_H
#define LOBECL_JOB_WORKER_H

#include "job/buffers.h"
#include "job/pipeline.h"

typedef struct Worker {
    Pipeline *pipeline;
    JobDevice *device;
    Filters filters;
    BufferPool pool;
    GHashTable *tried; /* the tasks that it has taken */
    int failures;      /* of its device, in a row */
} Worker;

/* Release the worker even if this fails. */
lobecl_status lcl_worker_begin(Pipeline *pipeline, JobDevice *device, Worker *worker);
void lcl_worker_release(Worker *worker);

/* A GThreadFunc, given a Worker. It returns when it has tried every open task, or its device is
 * lost, and then takes 1 from the pipeline's `working`. A task that the device fails on is opened
 * again. */
void *lcl_worker_run(void *data);

#endif
