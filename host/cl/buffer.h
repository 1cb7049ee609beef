/* Device memory. */
#ifndef LOBECL_CL_BUFFER_H
#define LOBECL_CL_BUFFER_H

#include "base/image.h"
#include "cl/runtime.h"

typedef struct Buffer {
    cl_mem memory; /* NULL when empty */
    size_t bytes;
} Buffer;

/* The new buffer is filled with zeros. */
lobecl_status lcl_buffer_create(const Queue *queue, uint64_t bytes, Buffer *buffer);
void lcl_buffer_release(const OpenCl *cl, Buffer *buffer);
lobecl_status lcl_buffer_clear(const Queue *queue, const Buffer *buffer);

/* These copy all of the buffer's bytes. */
lobecl_status lcl_buffer_write(const Queue *queue, const Buffer *buffer, const void *from);
lobecl_status lcl_buffer_read(const Queue *queue, const Buffer *buffer, void *to);

#endif
