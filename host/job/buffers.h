/* Memory for images that is used again from frame to frame, so that its pages are faulted in and
 * pinned only once. Any thread may take and return buffers, unless it holds the device's lock. */
#ifndef LOBECL_JOB_BUFFERS_H
#define LOBECL_JOB_BUFFERS_H

#include "io/passes/pass.h"
#include "job/device.h"

typedef struct BufferPool {
    JobDevice *device;
    GMutex lock;
    GArray *buffers;
    uint64_t pinnable_bytes; /* how much more may be pinned */
} BufferPool;

/* Buffers are pinned if the device is a GPU. */
void lcl_pool_begin(BufferPool *pool, JobDevice *device);
/* Every buffer must have been returned. */
void lcl_pool_end(BufferPool *pool);
/* Resources that allocate from the pool. */
Resources lcl_pool_resources(BufferPool *pool);

#endif
