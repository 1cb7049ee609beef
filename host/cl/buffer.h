/* Device memory. */
#ifndef LOBECL_CL_BUFFER_H
#define LOBECL_CL_BUFFER_H

#include "base/image.h"
#include "cl/runtime.h"

typedef struct Buffer {
    cl_mem memory; /* NULL when empty */
    size_t bytes;
} Buffer;

/* Filled with zeros. */
lobecl_status lcl_buffer_create(const Runtime *runtime, uint64_t bytes, Buffer *buffer);
void lcl_buffer_release(const Runtime *runtime, Buffer *buffer);
lobecl_status lcl_buffer_clear(const Runtime *runtime, const Buffer *buffer);
/* Between buffers of one size. */
lobecl_status lcl_buffer_copy(const Runtime *runtime, const Buffer *from, const Buffer *to,
                              double *device_ms);

/* All of these are done with the host's memory when they return. Images are tightly packed on the
 * device. */
lobecl_status lcl_buffer_write(const Runtime *runtime, const Buffer *buffer, const void *from);
lobecl_status lcl_buffer_read(const Runtime *runtime, const Buffer *buffer, void *to);
lobecl_status lcl_buffer_write_image(const Runtime *runtime, const Buffer *buffer,
                                     const Image *from);
lobecl_status lcl_buffer_read_image(const Runtime *runtime, const Buffer *buffer, const Image *to);

#endif
