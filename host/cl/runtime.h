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

/* The tuned kernels give way to the plain ones when they fail, unless the caller chose them. */
typedef enum Kernels { KERNELS_TUNED, KERNELS_PLAIN, KERNELS_CHOSEN } Kernels;

typedef struct Runtime {
    const OpenCl *cl;
    const Device *device;
    const Log *log;
    cl_context context; /* NULL until opened */
    cl_command_queue queue;
    Program *programs;
    bool has_compiled; /* from source, so that the driver's compiler is loaded */
    bool copies_later; /* the host's memory must then last until the queue is finished */
    double tick_ns;    /* of the driver's clock; 0 until opened */
    /* What failures on this device have taught. */
    uint64_t tile_bytes; /* the most that a tile's buffers may take; 0 for no such limit */
    Kernels kernels;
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

/* The same for a band: the rows of work-groups from `first_row` on, of which `range` counts. */
lobecl_status lcl_launch_band(const Runtime *runtime, const Program *program,
                              const Argument *arguments, size_t argument_count, const Range *range,
                              size_t first_row, cl_event *event);

/* Waits for a launch, gives its start and end in ticks of `tick_ns`, and releases the event. */
lobecl_status lcl_event_finish(const Runtime *runtime, cl_event event, uint64_t times[2]);

#endif
