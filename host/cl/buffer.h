/* Device memory. */
#ifndef LOBECL_CL_BUFFER_H
#define LOBECL_CL_BUFFER_H

#include "base/image.h"
#include "cl/runtime.h"

typedef struct Buffer {
    cl_mem memory; /* NULL when empty */
    size_t bytes;
    bool is_borrowed; /* releasing it only forgets it */
} Buffer;

/* Filled with zeros. */
lobecl_status lcl_buffer_create(const Runtime *runtime, uint64_t bytes, Buffer *buffer);
void lcl_buffer_release(const Runtime *runtime, Buffer *buffer);
lobecl_status lcl_buffer_clear(const Runtime *runtime, const Buffer *buffer);

/* These are done with the host's memory when they return, unless the runtime copies later. */
lobecl_status lcl_buffer_write(const Runtime *runtime, const Buffer *buffer, const void *from);
lobecl_status lcl_buffer_read(const Runtime *runtime, const Buffer *buffer, void *to);

#endif
