/* Host memory that a device reaches directly. */
#ifndef LOBECL_CL_PINNED_H
#define LOBECL_CL_PINNED_H

#include "cl/runtime.h"

/* A list of blocks. Each block holds on to its queue, and so outlasts a move to another device. */
typedef struct Pinned {
    struct Pinned *next;
    void *bytes;
    cl_mem buffer;
    cl_command_queue queue;
} Pinned;

/* Adds a block to the list. The runtime must be open. */
lobecl_status lcl_pinned_add(const Runtime *runtime, size_t size, Pinned **list, void **bytes);
/* Frees the block that has these bytes, if there is one. */
void lcl_pinned_remove(const OpenCl *cl, const void *bytes, Pinned **list);

#endif
