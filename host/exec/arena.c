#include "exec/arena.h"

#include <exec/params.h>
#include <limits.h>
#include <stdlib.h>

static const Constant *find_constant(const Arena *arena, const void *values)
{
    for (int i = 0; i < arena->constant_count; i++)
        if (arena->constants[i].values == values)
            return &arena->constants[i];
    return NULL;
}

uint64_t lcl_arena_grown_bytes(const Arena *arena, const MemoryPlan *plan)
{
    uint64_t slots = 0, constants = plan->need.total, held_constants = arena->bytes;
    for (int i = 0; i < plan->slot_count || i < arena->slot_count; i++) {
        const uint64_t needed = i < plan->slot_count ? plan->slot_bytes[i] : 0;
        const uint64_t held = i < arena->slot_count ? arena->slots[i].buffer.bytes : 0;
        slots += needed > held ? needed : held;
        constants -= needed;
        held_constants -= held;
    }
    return slots + (constants > held_constants ? constants : held_constants);
}

static lobecl_status add_constant(Arena *arena, const Queue *queue, const Tensor *tensor)
{
    Constant *grown =
        realloc(arena->constants, (size_t)(arena->constant_count + 1) * sizeof *grown);
    if (!grown)
        return FAIL_MEMORY();
    arena->constants = grown;
    Constant *constant = &grown[arena->constant_count];
    TRY(lcl_buffer_create(queue, lcl_tensor_bytes(tensor), &constant->buffer));
    constant->values = tensor->values;
    arena->constant_count++;
    arena->bytes += constant->buffer.bytes;
    return lcl_buffer_write(queue, &constant->buffer, tensor->values);
}

static lobecl_status replace_slot(Arena *arena, const Queue *queue, uint64_t bytes, Slot *slot)
{
    /* A buffer's memory comes free only once the commands that use it have ended. */
    if (slot->buffer.memory)
        TRY(lcl_queue_finish(queue));
    arena->bytes -= slot->buffer.bytes;
    lcl_buffer_release(queue->runtime->cl, &slot->buffer);
    slot->is_used = false;
    TRY(lcl_buffer_create(queue, bytes, &slot->buffer));
    arena->bytes += bytes;
    return LOBECL_OK;
}

lobecl_status lcl_arena_grow(Arena *arena, const Queue *queue, const Graph *graph,
                             const MemoryPlan *plan)
{
    if (plan->slot_count > arena->slot_count) {
        Slot *grown = realloc(arena->slots, (size_t)plan->slot_count * sizeof *grown);
        if (!grown)
            return FAIL_MEMORY();
        arena->slots = grown;
        while (arena->slot_count < plan->slot_count)
            grown[arena->slot_count++] = (Slot){0};
    }
    for (int i = 0; i < plan->slot_count; i++)
        if (arena->slots[i].buffer.bytes < plan->slot_bytes[i])
            TRY(replace_slot(arena, queue, plan->slot_bytes[i], &arena->slots[i]));
    for (TensorId id = 1; id < graph->tensor_count; id++) {
        const Tensor *tensor = &graph->tensors[id];
        if (tensor->kind == TENSOR_CONSTANT && plan->placements[id].first >= 0 &&
            !find_constant(arena, tensor->values))
            TRY(add_constant(arena, queue, tensor));
    }
    return LOBECL_OK;
}

void lcl_arena_release(Arena *arena, const OpenCl *cl)
{
    for (int i = 0; i < arena->slot_count; i++)
        lcl_buffer_release(cl, &arena->slots[i].buffer);
    for (int i = 0; i < arena->constant_count; i++)
        lcl_buffer_release(cl, &arena->constants[i].buffer);
    free(arena->slots);
    free(arena->constants);
    *arena = (Arena){0};
}

static lobecl_status clear_padding(const Queue *queue, const Tensor *tensor, cl_mem memory)
{
    static const char *const DEFINES[] = {[ELEMENT_FLOAT32] = "#define ELEMENT uint\n",
                                          [ELEMENT_FLOAT16] = "#define ELEMENT ushort\n",
                                          [ELEMENT_HALF_BLOCK] = "#define ELEMENT uint4\n",
                                          [ELEMENT_FLOAT_BLOCK] = "#define ELEMENT uint4\n"};
    /* The gap after most rows is 32 elements or less. A GPU clears it with one store by as many
     * work-items, and a CPU with one work-item's loop. */
    const bool is_cpu = queue->runtime->device->info.type == LOBECL_DEVICE_CPU;
    const size_t across = is_cpu ? 1 : 32, down = is_cpu ? 256 : 16;
    const Program *program;
    TRY(lcl_program_get(queue->runtime, "exec/clear.cl", DEFINES[tensor->element], "", &program));
    const ClearParams params = {tensor->grid, tensor->channels};
    const Argument arguments[] = {{&params, sizeof params}, {&memory, sizeof(cl_mem)}};
    const size_t items[2] = {across, 1 + (size_t)params.planes * (size_t)params.grid.height};
    const Range range = lcl_range_over(queue->runtime, program, items, across, down);
    return lcl_launch(queue, program, arguments, COUNT_OF(arguments), &range, NULL);
}

lobecl_status lcl_arena_claim(Arena *arena, const Queue *queue, const Tensor *tensor, int slot)
{
    Slot *own = &arena->slots[slot];
    const bool was_used = own->is_used;
    if (was_used && lcl_same_padding(tensor, &own->latest) &&
        tensor->channels <= own->latest.channels)
        return LOBECL_OK;
    if (was_used && lcl_needs_padding(tensor))
        TRY(clear_padding(queue, tensor, own->buffer.memory));
    own->is_used = true;
    own->latest = *tensor;
    if (!was_used)
        own->latest.channels = INT_MAX;
    return LOBECL_OK;
}

cl_mem lcl_arena_memory(const Arena *arena, const Tensor *tensor, int slot)
{
    return tensor->kind == TENSOR_CONSTANT ? find_constant(arena, tensor->values)->buffer.memory
                                           : arena->slots[slot].buffer.memory;
}
