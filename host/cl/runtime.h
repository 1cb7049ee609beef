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
    bool copies_later; /* the host's memory must then last until the queue is finished */
} Runtime;

/* Does nothing if it is open already. */
lobecl_status lcl_runtime_open(Runtime *runtime);
/* Another queue for an open runtime. The caller releases it. */
lobecl_status lcl_runtime_add_queue(const Runtime *runtime, cl_command_queue *queue);
/* Both wait for all that is enqueued; the first leaves the last error alone. */
cl_int lcl_queue_drain(const OpenCl *cl, cl_command_queue queue);
lobecl_status lcl_runtime_finish(const Runtime *runtime);
void lcl_runtime_close(Runtime *runtime);

/* The kernel file compiled between `defines` and `appendix`: from memory, from disk or built now.
 * An appendix is the user's, so a program that has one and does not compile is LOBECL_ERROR_FILE,
 * with the compiler's first error as the message. */
lobecl_status lcl_program_get(Runtime *runtime, const char *file, const char *defines,
                              const char *appendix, const Program **program);
void lcl_programs_release(Runtime *runtime);

typedef struct Argument {
    const void *value;
    size_t size;
} Argument;

/* Whole work-groups. */
typedef struct Range {
    size_t groups[2], group_size[2];
} Range;

/* The caller passes `event`, unless it is NULL, to lcl_event_finish. */
lobecl_status lcl_launch(const Runtime *runtime, const Program *program, const Argument *arguments,
                         size_t argument_count, const Range *range, cl_event *event);

/* Waits for a launch, gives its start and end in nanoseconds, and releases the event. */
lobecl_status lcl_event_finish(const Runtime *runtime, cl_event event, uint64_t times[2]);

#endif
