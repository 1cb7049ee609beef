#include "job/buffers.h"

#include <stdlib.h>

typedef struct PooledBuffer {
    void *memory;
    size_t size;
    bool is_pinned, is_taken;
} PooledBuffer;

#define BUFFER_AT(array, index) (&g_array_index(array, PooledBuffer, index))

void lcl_pool_begin(BufferPool *pool, JobDevice *device)
{
    /* Pinned memory cannot be swapped, and a GPU without memory of its own counts it as taken. */
    const uint64_t most_pinned = 4ULL << 30;
    const lobecl_device_info *info = lobecl_context_device(device->context);
    *pool = (BufferPool){.device = device,
                         .buffers = g_array_new(false, false, sizeof(PooledBuffer)),
                         .pinnable_bytes = info->type == LOBECL_DEVICE_GPU
                                               ? MIN(info->memory_bytes / 4, most_pinned)
                                               : 0};
    g_mutex_init(&pool->lock);
}

/* Takes the array. */
static void free_buffers(const BufferPool *pool, GArray *buffers)
{
    for (guint i = 0; i < buffers->len; i++) {
        if (!BUFFER_AT(buffers, i)->is_pinned) {
            free(BUFFER_AT(buffers, i)->memory);
            continue;
        }
        g_mutex_lock(&pool->device->lock);
        lobecl_context_free_pinned(pool->device->context, BUFFER_AT(buffers, i)->memory);
        g_mutex_unlock(&pool->device->lock);
    }
    g_array_unref(buffers);
}

void lcl_pool_end(BufferPool *pool)
{
    free_buffers(pool, pool->buffers);
    g_mutex_clear(&pool->lock);
}

/* One that is at most a quarter too large; NULL if there is none. */
static void *take_idle(const BufferPool *pool, size_t size)
{
    PooledBuffer *best = NULL;
    for (guint i = 0; i < pool->buffers->len; i++) {
        PooledBuffer *buffer = BUFFER_AT(pool->buffers, i);
        if (!buffer->is_taken && buffer->size >= size && buffer->size - size <= size / 4 &&
            (!best || buffer->size < best->size))
            best = buffer;
    }
    if (best)
        best->is_taken = true;
    return best ? best->memory : NULL;
}

/* Frames of changing sizes leave buffers that fit no later one. Once idle buffers far outweigh
 * those in use, they are taken out of the pool, for the caller to free. */
static GArray *remove_surplus(BufferPool *pool, size_t wanted)
{
    GArray *surplus = g_array_new(false, false, sizeof(PooledBuffer));
    uint64_t idle = 0, taken = wanted;
    for (guint i = 0; i < pool->buffers->len; i++)
        *(BUFFER_AT(pool->buffers, i)->is_taken ? &taken : &idle) +=
            BUFFER_AT(pool->buffers, i)->size;
    for (guint i = pool->buffers->len; idle > 2 * taken && i-- > 0;) {
        const PooledBuffer buffer = *BUFFER_AT(pool->buffers, i);
        if (buffer.is_taken)
            continue;
        pool->pinnable_bytes += buffer.is_pinned ? buffer.size : 0;
        g_array_append_val(surplus, buffer);
        g_array_remove_index_fast(pool->buffers, i);
    }
    return surplus;
}

static PooledBuffer allocate(const BufferPool *pool, size_t size, bool pins)
{
    PooledBuffer buffer = {.size = size, .is_taken = true};
    if (pins) {
        g_mutex_lock(&pool->device->lock);
        buffer.is_pinned = lobecl_context_allocate_pinned(pool->device->context, size,
                                                          &buffer.memory) == LOBECL_OK;
        g_mutex_unlock(&pool->device->lock);
    }
    if (!buffer.is_pinned && (buffer.memory = malloc(size)))
        lcl_prefer_large_pages(buffer.memory, size);
    return buffer;
}

static void *take(void *user, size_t size)
{
    BufferPool *pool = user;
    g_mutex_lock(&pool->lock);
    void *idle = take_idle(pool, size);
    GArray *surplus = idle ? NULL : remove_surplus(pool, size);
    const bool pins = !idle && size <= pool->pinnable_bytes;
    pool->pinnable_bytes -= pins ? size : 0;
    g_mutex_unlock(&pool->lock);
    if (idle)
        return idle;
    /* These may wait for the device, so they run outside the pool's lock. */
    free_buffers(pool, surplus);
    const PooledBuffer buffer = allocate(pool, size, pins);
    g_mutex_lock(&pool->lock);
    if (buffer.memory)
        g_array_append_val(pool->buffers, buffer);
    g_mutex_unlock(&pool->lock);
    return buffer.memory;
}

static void give_back(void *user, void *memory)
{
    BufferPool *pool = user;
    g_mutex_lock(&pool->lock);
    for (guint i = 0; i < pool->buffers->len; i++)
        if (BUFFER_AT(pool->buffers, i)->memory == memory)
            BUFFER_AT(pool->buffers, i)->is_taken = false;
    g_mutex_unlock(&pool->lock);
}

Resources lcl_pool_resources(BufferPool *pool)
{
    return (Resources){.allocate = take, .release = give_back, .user = pool};
}
