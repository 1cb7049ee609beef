/* The device buffers behind a memory plan. They are kept from run to run. */
#ifndef LOBECL_EXEC_ARENA_H
#define LOBECL_EXEC_ARENA_H

#include "cl/buffer.h"
#include "graph/memory.h"

typedef struct Slot {
    Buffer buffer;
    bool is_used;  /* until then it holds only zeros */
    Tensor latest; /* the padding is right for this tensor, for as many planes as it has */
} Slot;

typedef struct Constant {
    const void *values;
    Buffer buffer;
} Constant;

/* Starts zeroed. */
typedef struct Arena {
    Slot *slots;
    Constant *constants;
    int slot_count, constant_count;
    uint64_t bytes;
    int width, height; /* of the frames that it serves */
} Arena;

/* The bytes that it would hold after lcl_arena_grow, at most. */
uint64_t lcl_arena_grown_bytes(const Arena *arena, const MemoryPlan *plan);
/* Replaces the slots that are too small for the plan, and uploads the constants that it lacks. */
lobecl_status lcl_arena_grow(Arena *arena, const Queue *queue, const Graph *graph,
                             const MemoryPlan *plan);
void lcl_arena_release(Arena *arena, const OpenCl *cl);

/* Call when a tensor's lifetime begins. If its slot last held another layout, this enqueues the
 * clearing of the tensor's padding. */
lobecl_status lcl_arena_claim(Arena *arena, const Queue *queue, const Tensor *tensor, int slot);
/* The buffer of a tensor that is a constant or has a slot. */
cl_mem lcl_arena_memory(const Arena *arena, const Tensor *tensor, int slot);

#endif
