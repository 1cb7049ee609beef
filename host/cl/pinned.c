#include "cl/pinned.h"

#include <stdlib.h>

/* OpenCL has no word for it, but GPU drivers pin a mapped buffer that was allocated on the host. */
static lobecl_status map(const Runtime *runtime, size_t size, Pinned *block)
{
    const OpenCl *cl = runtime->cl;
    cl_int code;
    block->buffer = cl->CreateBuffer(runtime->context, CL_MEM_ALLOC_HOST_PTR, size, NULL, &code);
    TRY(CHECK_CL(code, "allocating"));
    block->bytes = cl->EnqueueMapBuffer(runtime->queue, block->buffer, CL_TRUE,
                                        CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, NULL, NULL, &code);
    if (code != CL_SUCCESS)
        cl->ReleaseMemObject(block->buffer);
    return CHECK_CL(code, "mapping");
}

lobecl_status lcl_pinned_add(const Runtime *runtime, size_t size, Pinned **list, void **bytes)
{
    Pinned *block = malloc(sizeof *block);
    if (!block)
        return FAIL_MEMORY();
    *block = (Pinned){.next = *list, .queue = runtime->queue};
    if (map(runtime, size, block) != LOBECL_OK) {
        free(block);
        return FAIL(LOBECL_ERROR_MEMORY, "cannot pin %zu bytes: %s", size, lobecl_last_error());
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
    lcl_queue_drain(cl, block->queue);
    cl->ReleaseMemObject(block->buffer);
    cl->ReleaseCommandQueue(block->queue);
    free(block);
}
