/* One device in use: its context, its in-order queue, and the programs built for it. */
#ifndef LOBECL_CL_RUNTIME_H
#define LOBECL_CL_RUNTIME_H

#include "cl/devices.h"

typedef struct Program {
    struct Program *next;
    char *file, *defines, *appendix;
    cl_program program;
    cl_kernel kernel;   /* every program has one, named "run" */
    size_t group_limit; /* work-items */
} Program;

typedef struct Runtime {
    const OpenCl *cl;
    const Device *device;
    const Log *log;
    cl_context context; /* NULL until opened */
    cl_command_queue queue;
    Program *programs;
    bool has_compiled; /* from source, so that the driver's compiler is loaded */
    double tick_ns;    /* the nanoseconds in a tick of the driver's clock; 0 until opened */
} Runtime;

/* Does nothing if it is open already. */
lobecl_status lcl_runtime_open(Runtime *runtime);
void lcl_runtime_close(Runtime *runtime);

/* An in-order queue of an open runtime. */
typedef struct Queue {
    Runtime *runtime;
    cl_command_queue handle;
    bool is_async; /* copies return at once, so host memory must last until the queue is finished */
} Queue;

/* The runtime's own, which lasts until it is closed. */
Queue lcl_shared_queue(Runtime *runtime);
/* Another one, which lasts until it is released. A failure leaves `queue` alone. */
lobecl_status lcl_queue_create(Runtime *runtime, Queue *queue);
void lcl_queue_release(const Queue *queue);
/* Sends what is enqueued to the device. `action` starts the message of a failure. */
lobecl_status lcl_queue_flush(const Queue *queue, const char *action);
/* Both wait for all that is enqueued. Draining leaves the last error's message alone. */
lobecl_status lcl_queue_finish(const Queue *queue);
cl_int lcl_queue_drain(const OpenCl *cl, cl_command_queue queue);

/* The kernel file with `defines` before it and `appendix` after it, found in memory or on disk, or
 * else built now. An appendix is a user's code, so if a program with one does not compile, the
 * status is LOBECL_ERROR_FILE and the message is the compiler's first error. */
lobecl_status lcl_program_get(Runtime *runtime, const char *file, const char *defines,
                              const char *appendix, const Program **program);
void lcl_programs_release(Runtime *runtime);

typedef struct Argument {
    const void *value;
    size_t size;
} Argument;

/* Whole work-groups, across and down. */
typedef struct Range {
    size_t groups[2], group_size[2];
    size_t first_row; /* of work-groups, for a launch that is one band of several */
} Range;

/* Covers `items` with work-groups of this size, or of the largest that the program allows. */
Range lcl_range_over(const Runtime *runtime, const Program *program, const size_t items[2],
                     size_t group_width, size_t group_height);

/* The caller finishes or releases `event`, unless it is NULL. */
lobecl_status lcl_launch(const Queue *queue, const Program *program, const Argument *arguments,
                         size_t argument_count, const Range *range, cl_event *event);

/* Waits for a launch, gives its start and end in ticks of `tick_ns`, and releases the event. */
lobecl_status lcl_event_finish(const Runtime *runtime, cl_event event, uint64_t times[2]);
/* NULL is allowed. */
void lcl_event_release(const Runtime *runtime, cl_event event);

#endif
