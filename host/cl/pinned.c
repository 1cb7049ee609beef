#include "cl/pinned.h"

#include <stdlib.h>

/* OpenCL has no word for it, but GPU drivers pin a mapped buffer that was allocated on the host. */
static lobecl_status map(const Runtime *runtime, size_t size, Pinned *block)
{
    const OpenCl *cl = runtime->cl;
    cl_int code;
    block->buffer = cl->CreateBuffer(runtime->context, CL_MEM_ALLOC_HOST_PTR, size, NULL, &code);
    TRY(CHECK_CL(code, "allocating host memory"));
    block->bytes = cl->EnqueueMapBuffer(runtime->queue, block->buffer, CL_TRUE,
                                        CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, NULL, NULL, &code);
    if (code != CL_SUCCESS)
        cl->ReleaseMemObject(block->buffer);
    return CHECK_CL(code, "mapping host memory");
}

lobecl_status lcl_pinned_add(Runtime *runtime, size_t size, Pinned **list, void **bytes)
{
    TRY(lcl_runtime_open(runtime));
    Pinned *block = malloc(sizeof *block);
    if (!block)
        return FAIL_MEMORY();
    *block = (Pinned){.next = *list, .queue = runtime->queue};
    const lobecl_status status = map(runtime, size, block);
    if (status != LOBECL_OK) {
        free(block);
        return status;
    }
    runtime->cl->RetainCommandQueue(block->queue);
    *list = block;
    *bytes = block->bytes;
    return LOBECL_OK;
}

void lcl_pinned_remove(const OpenCl *cl, const void *bytes, Pinned **list)
{
    while (*list && (*list)->bytes != bytes)
        list = &(*list)->next;
    Pinned *block = *list;
    if (!block)
        return;
    *list = block->next;
    cl->EnqueueUnmapMemObject(block->queue, block->buffer, block->bytes, 0, NULL, NULL);
    cl->Finish(block->queue);
    cl->ReleaseMemObject(block->buffer);
    cl->ReleaseCommandQueue(block->queue);
    free(block);
}
