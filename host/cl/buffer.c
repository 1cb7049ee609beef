#include "cl/buffer.h"

#include "base/system.h"

/* Kernels read more rows of planes at once than a CPU can translate small pages for. Mapping shows
 * where its driver put the buffer. */
static void prefer_large_pages(const Queue *queue, const Buffer *buffer)
{
    enum { LEAST_BYTES = 4 << 20 };
    if (queue->runtime->device->info.type != LOBECL_DEVICE_CPU ||
        !queue->runtime->device->shares_host_memory || buffer->bytes < LEAST_BYTES)
        return;
    void *bytes = queue->runtime->cl->EnqueueMapBuffer(queue->handle, buffer->memory, CL_TRUE,
                                                       CL_MAP_WRITE_INVALIDATE_REGION, 0,
                                                       buffer->bytes, 0, NULL, NULL, NULL);
    if (!bytes)
        return;
    lcl_prefer_large_pages(bytes, buffer->bytes);
    queue->runtime->cl->EnqueueUnmapMemObject(queue->handle, buffer->memory, bytes, 0, NULL, NULL);
}

lobecl_status lcl_buffer_create(const Queue *queue, uint64_t bytes, Buffer *buffer)
{
    *buffer = (Buffer){0};
    if (bytes > queue->runtime->device->buffer_limit || bytes > SIZE_MAX)
        return FAIL(LOBECL_ERROR_DEVICE,
                    "the frame needs a buffer of %.0f MiB, past the %.0f allowed",
                    (double)bytes / 0x1p20, (double)queue->runtime->device->buffer_limit / 0x1p20);
    /* PoCL allocates at a buffer's first use, and aborts if it cannot. */
    if ((double)bytes > lcl_device_room(queue->runtime->device)) {
        lcl_faults_set(FAULT_MEMORY);
        return FAIL(LOBECL_ERROR_DEVICE, "the frame needs more memory than is left: " ROOM_ADVICE);
    }
    cl_int code;
    buffer->memory = queue->runtime->cl->CreateBuffer(queue->runtime->context, CL_MEM_READ_WRITE,
                                                      (size_t)bytes, NULL, &code);
    TRY(CHECK_CL(code, "allocating"));
    buffer->bytes = (size_t)bytes;
    prefer_large_pages(queue, buffer);
    const lobecl_status status = lcl_buffer_clear(queue, buffer);
    if (status != LOBECL_OK)
        lcl_buffer_release(queue->runtime->cl, buffer);
    return status;
}

void lcl_buffer_release(const OpenCl *cl, Buffer *buffer)
{
    if (buffer->memory)
        cl->ReleaseMemObject(buffer->memory);
    *buffer = (Buffer){0};
}

lobecl_status lcl_buffer_clear(const Queue *queue, const Buffer *buffer)
{
    /* Drivers fill pattern by pattern, so the longest that divides the size is fastest. */
    static const unsigned char ZEROS[128] = {0};
    size_t pattern = sizeof ZEROS;
    while (buffer->bytes % pattern)
        pattern /= 2;
    /* Apple's driver fills reliably only when it is asked for an event. */
    cl_event event;
    const cl_int code = queue->runtime->cl->EnqueueFillBuffer(
        queue->handle, buffer->memory, ZEROS, pattern, 0, buffer->bytes, 0, NULL, &event);
    if (code == CL_SUCCESS)
        queue->runtime->cl->ReleaseEvent(event);
    return CHECK_CL(code, "allocating");
}

lobecl_status lcl_buffer_write(const Queue *queue, const Buffer *buffer, const void *from)
{
    const cl_int code = queue->runtime->cl->EnqueueWriteBuffer(
        queue->handle, buffer->memory, !queue->is_async, 0, buffer->bytes, from, 0, NULL, NULL);
    return CHECK_CL(code, "uploading");
}

lobecl_status lcl_buffer_read(const Queue *queue, const Buffer *buffer, void *to)
{
    const cl_int code = queue->runtime->cl->EnqueueReadBuffer(
        queue->handle, buffer->memory, !queue->is_async, 0, buffer->bytes, to, 0, NULL, NULL);
    return CHECK_CL(code, "downloading");
}
