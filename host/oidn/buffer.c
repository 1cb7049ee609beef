#include "oidn/device.h"

#include <stdlib.h>
#include <string.h>

static OidnBuffer *create(OidnDevice *device, void *bytes, size_t size, int storage)
{
    OidnBuffer *buffer = malloc(sizeof *buffer);
    if (!buffer) {
        succeeded(device, error_from(FAIL_MEMORY()));
        return NULL;
    }
    *buffer = (OidnBuffer){1, device, bytes, size, storage, OWNED_BY_PROGRAM};
    oidnRetainDevice(device);
    return buffer;
}

/* Pinned if possible, because a GPU then copies it several times faster. */
static OidnError allocate(OidnBuffer *buffer)
{
    /* No machine has so much, and sanitizers end a program that asks for it. */
    const bool is_possible = (uint64_t)buffer->size < UINT64_C(1) << 40;
    lobecl_context *context = buffer->device->context->lobecl;
    void *bytes = NULL;
    if (is_possible && lobecl_context_allocate_pinned(context, buffer->size, &bytes) == LOBECL_OK)
        buffer->owner = OWNED_BY_CONTEXT;
    else if (is_possible && (bytes = malloc(buffer->size)))
        buffer->owner = OWNED_BY_HEAP;
    else
        return FAIL(OIDN_OUT_OF_MEMORY, "out of memory for a buffer of %zu bytes", buffer->size);
    buffer->bytes = bytes;
    return OIDN_OK;
}

OidnBuffer *oidnNewBufferWithStorage(OidnDevice *device, size_t size, int storage)
{
    if (!device_is_ready(device))
        return NULL;
    if (storage < 0 || storage > OIDN_MANAGED) {
        succeeded(device, FAIL(OIDN_INVALID_ARGUMENT, "%d is not a kind of storage", storage));
        return NULL;
    }
    OidnBuffer *buffer = create(device, NULL, size, storage ? storage : OIDN_MANAGED);
    if (!buffer || !size)
        return buffer;
    device_lock(device);
    if (device_unlock(device, allocate(buffer)))
        return buffer;
    free(buffer);
    oidnReleaseDevice(device);
    return NULL;
}

OidnBuffer *oidnNewBuffer(OidnDevice *device, size_t size)
{
    return oidnNewBufferWithStorage(device, size, OIDN_MANAGED);
}

OidnBuffer *oidnNewSharedBuffer(OidnDevice *device, void *memory, size_t size)
{
    if (!device_is_ready(device))
        return NULL;
    if (memory || !size)
        return create(device, memory, size, OIDN_IN_HOST);
    succeeded(device, FAIL(OIDN_INVALID_ARGUMENT, "a shared buffer's memory is NULL"));
    return NULL;
}

void oidnRetainBuffer(OidnBuffer *buffer)
{
    if (is_handle(buffer, "buffer"))
        buffer->references++;
}

void oidnReleaseBuffer(OidnBuffer *buffer)
{
    if (!is_handle(buffer, "buffer") || --buffer->references > 0)
        return;
    OidnDevice *device = buffer->device;
    device_lock(device);
    if (buffer->owner == OWNED_BY_CONTEXT)
        lobecl_context_free_pinned(device->context->lobecl, buffer->bytes);
    else if (buffer->owner == OWNED_BY_HEAP)
        free(buffer->bytes);
    device_unlock(device, OIDN_OK);
    free(buffer);
    oidnReleaseDevice(device);
}

void *oidnGetBufferData(OidnBuffer *buffer)
{
    return is_handle(buffer, "buffer") ? buffer->bytes : NULL;
}

size_t oidnGetBufferSize(OidnBuffer *buffer)
{
    return is_handle(buffer, "buffer") ? buffer->size : 0;
}

int oidnGetBufferStorage(OidnBuffer *buffer)
{
    return is_handle(buffer, "buffer") ? buffer->storage : 0;
}

/* ---- Copying ---- */

static OidnError run_copy(const Operation *copy)
{
    /* A shared buffer may be read into the memory that it wraps. */
    memmove(copy->target, copy->source, copy->size);
    return OIDN_OK;
}

static OidnError check_range(const OidnBuffer *buffer, size_t offset, size_t size,
                             const void *memory)
{
    if (offset > buffer->size || size > buffer->size - offset)
        return FAIL(OIDN_INVALID_ARGUMENT, "%zu bytes from offset %zu do not fit a buffer of %zu",
                    size, offset, buffer->size);
    if (size && !memory)
        return FAIL(OIDN_INVALID_ARGUMENT, "the host's memory for a copy is NULL");
    return OIDN_OK;
}

/* The buffer stands in for whichever of `to` and `from` is NULL. */
static void copy(OidnBuffer *buffer, size_t offset, size_t size, void *to, const void *from,
                 bool is_async)
{
    if (!is_handle(buffer, "buffer") ||
        !succeeded(buffer->device, check_range(buffer, offset, size, to ? to : from)) || !size)
        return;
    unsigned char *part = buffer->bytes + offset;
    const Operation operation = {run_copy, to ? to : part, from ? from : part, size, NULL};
    device_run(buffer->device, operation, is_async);
}

void oidnReadBuffer(OidnBuffer *buffer, size_t offset, size_t size, void *to)
{
    copy(buffer, offset, size, to, NULL, false);
}

void oidnReadBufferAsync(OidnBuffer *buffer, size_t offset, size_t size, void *to)
{
    copy(buffer, offset, size, to, NULL, true);
}

void oidnWriteBuffer(OidnBuffer *buffer, size_t offset, size_t size, const void *from)
{
    copy(buffer, offset, size, NULL, from, false);
}

void oidnWriteBufferAsync(OidnBuffer *buffer, size_t offset, size_t size, const void *from)
{
    copy(buffer, offset, size, NULL, from, true);
}
