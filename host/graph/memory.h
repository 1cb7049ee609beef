/* Which tensors share a buffer. Two may share if no step falls within both of their lifetimes. */
#ifndef LOBECL_GRAPH_MEMORY_H
#define LOBECL_GRAPH_MEMORY_H

#include "graph/graph.h"

typedef struct MemoryNeed {
    uint64_t total, largest; /* the bytes of all buffers, and of the largest one */
} MemoryNeed;

enum { NO_SLOT = -1 };

typedef struct Placement {
    int first, last; /* steps, from the first that needs the tensor to the last; -1 if none does */
    int slot;        /* NO_SLOT for constants, counters, and external or unused tensors */
} Placement;

typedef struct MemoryPlan {
    Placement *placements; /* by tensor */
    uint64_t *slot_bytes;  /* largest first */
    int slot_count;
    MemoryNeed need; /* of the slots and the constants */
} MemoryPlan;

/* The caller releases the plan, also after a failure. */
lobecl_status lcl_memory_plan(const Graph *graph, MemoryPlan *plan);
void lcl_memory_plan_release(MemoryPlan *plan);

#endif
