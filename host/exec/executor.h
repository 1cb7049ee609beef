/* The one way in which graphs run on a device. For any task it chooses tiles that fit the memory,
 * compiles each shape once, moves the images, reports progress and can be cancelled. */
#ifndef LOBECL_EXEC_EXECUTOR_H
#define LOBECL_EXEC_EXECUTOR_H

#include "exec/arena.h"
#include "exec/backend.h"
#include "exec/compile.h"
#include "exec/timeline.h"
#include "graph/tiling.h"

/* Tasks that take turns in a frame keep their buffers apart while memory allows it, so that none
 * has to clear another's. */
enum { WORKSPACE_COUNT = 4 };

/* Adds the steps for the graph's tile. All tiles of a task must get the same list of steps and
 * tensors; only their sizes and parameters may differ. */
typedef lobecl_status (*Planner)(const void *subject, Graph *graph);

typedef struct Task {
    Planner plan;
    const void *subject;
    int width, height; /* of the outputs */
    int workspace;
    int schedule;            /* that option's choice */
    double max_memory;       /* bytes; NaN or 0 for what the device allows */
    uint64_t reserved_bytes; /* of those, what the caller holds on the device already */
    bool is_whole;           /* it is never tiled, as the caller has found that it fits */
    /* The outputs may overlap the user's inputs. They are then written only once every step has
     * succeeded, so that a failure leaves the inputs whole. If `sections_done` is not NULL, an
     * untiled task writes the outputs of later sections at once, and counts those sections there.
     */
    bool is_in_place;
    size_t *sections_done;
    Progress progress;
    RunStats *stats; /* which the task adds to */
} Task;

/* An output that waits on the host until no tile needs the input under it any more. */
typedef struct StagedOutput {
    Image copy, target;
} StagedOutput;

/* Starts zeroed but for `backend`. */
typedef struct Executor {
    Backend *backend;
    const Device *device; /* that all below belongs to; NULL until opened */
    Queue queue;
    bool owns_queue;
    Buffer counters;
    Arena arenas[WORKSPACE_COUNT];
    Compiled *compiled; /* a list, whose first entry is that of `graph` */
    Graph graph;        /* of the latest tile */
    Task task;          /* the latest */
    Timeline timeline;
    StagedOutput *staged; /* by tensor; NULL if there are none */
    bool owes_download;   /* of the latest tile's first section */

    /* For choosing a remedy after a failure. */
    uint64_t wanted_bytes;
    bool has_launched; /* a step, since its user last cleared this */
    bool is_tuned;     /* neither the schedule option nor the environment chose its kernels */

    /* Tests watch each step through this, before and after its launch. */
    void (*observer)(void *user, struct Executor *executor, int step, bool is_launched);
    void *observer_user;
} Executor;

/* Begins an attempt on the device in use. If work is to overlap that of other executors, it gets a
 * queue of its own. After this, `queue` may be used for copies that wait for their result. */
lobecl_status lcl_executor_open(Executor *executor, bool overlaps);
/* Whether the task needs no tiles, even with `extra` allocated beside it. A task without a planner
 * stands for its limits alone. */
lobecl_status lcl_executor_fits(Executor *executor, const Task *task, MemoryNeed extra, bool *fits);

/* Builds and allocates for the task's first tile, and runs nothing. */
lobecl_status lcl_executor_prepare(Executor *executor, const Task *task);
/* Returns when the outputs are written, or if `is_async`, as early as the task allows. Its images
 * and stats must then last until the finish, which waits for all that has been started. After a
 * failure of either call, nothing is left to finish. */
lobecl_status lcl_executor_run(Executor *executor, const Task *task, bool is_async);
lobecl_status lcl_executor_finish(Executor *executor);

/* One attempt at a whole piece of work. If it is async, it may start its last tasks and return. */
typedef lobecl_status (*Attempt)(void *subject, bool is_async);

/* Opens the executor and makes attempts until one succeeds. After a failure of the device it tries
 * less memory, then the plain kernels, and then the next device. */
lobecl_status lcl_executor_try(Executor *executor, Attempt attempt, void *subject, bool is_async);
/* Finishes what an async attempt started. If that fails, the work is tried again in the same way.
 */
lobecl_status lcl_executor_try_finish(Executor *executor, Attempt attempt, void *subject);

/* Lets all that was started end, without its results. It leaves the last error alone. */
void lcl_executor_abandon(Executor *executor);
/* Waits for the device and frees everything. Call it too when a model or a user's code, which
 * compiled graphs point to, is replaced. The executor can be opened again. */
void lcl_executor_release(Executor *executor);

/* The buffer that holds a tensor of the latest graph, with the tensor's size. */
Buffer lcl_executor_buffer(const Executor *executor, TensorId id);

#endif
