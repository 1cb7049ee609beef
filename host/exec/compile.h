/* A graph's memory plan and launches. They depend only on its shape, the device and the tuning, so
 * they are made once and found again for every later frame and tile of that shape. */
#ifndef LOBECL_EXEC_COMPILE_H
#define LOBECL_EXEC_COMPILE_H

#include "exec/schedule.h"
#include "graph/memory.h"

typedef struct Compiled {
    struct Compiled *next; /* the list starts with the one that was used last */
    uint64_t key;
    MemoryPlan memory;
    bool is_built;
    Launch launches[]; /* by step, once it is built */
} Compiled;

/* Finds the graph in the list, or adds it with its memory plan. The result is valid until the next
 * call. `schedule` is that option's choice. */
lobecl_status lcl_compiled_find(Compiled **list, const Device *device, int schedule,
                                const Graph *graph, Compiled **compiled);
/* Builds its programs and lays out its launches, unless that has been done. */
lobecl_status lcl_compiled_build(Compiled *compiled, Runtime *runtime, int schedule,
                                 const Graph *graph);
void lcl_compiled_release(Compiled **list);

#endif
