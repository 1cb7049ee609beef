#include "cl/clock.h"

#include "base/process.h"

#include <math.h>

/* A glance shows whether a clock is slow. A longer gap then hides a command's latency. */
enum { GLANCE_NS = 500000, GAP_NS = 10000000, TRIES = 3 };

/* A coarse but true clock may seem nearly this slow. */
#define SLOW 2.0

/* When a small command ended, in ticks; 0 if the driver does not say. */
static cl_ulong stamp(const OpenCl *cl, cl_command_queue queue, cl_mem word)
{
    static const cl_int ZERO = 0;
    cl_event event;
    cl_ulong end = 0;
    if (cl->EnqueueFillBuffer(queue, word, &ZERO, sizeof ZERO, 0, sizeof ZERO, 0, NULL, &event))
        return 0;
    if (cl->WaitForEvents(1, &event) == CL_SUCCESS)
        cl->GetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    cl->ReleaseEvent(event);
    return end;
}

/* The gap lies wholly between the two commands, so a delay can only shorten the result. */
static double least_tick(const OpenCl *cl, cl_command_queue queue, cl_mem word, uint64_t gap_ns)
{
    const cl_ulong before = stamp(cl, queue, word);
    const uint64_t start = lcl_clock_ns();
    uint64_t passed = 0;
    while (passed < gap_ns)
        passed = lcl_clock_ns() - start;
    const cl_ulong after = stamp(cl, queue, word);
    return before && after > before ? (double)passed / (double)(after - before) : 0;
}

/* The first command of a queue pays for its start, but ends before the gap begins. */
static double measure(const OpenCl *cl, cl_command_queue queue, cl_mem word)
{
    bool seems_slow = false;
    for (int i = 0; i < TRIES && !seems_slow; i++)
        seems_slow = least_tick(cl, queue, word, GLANCE_NS) > SLOW;
    double tick = 0;
    for (int i = 0; i < TRIES && seems_slow; i++)
        tick = fmax(tick, least_tick(cl, queue, word, GAP_NS));
    return tick > SLOW ? tick : 1;
}

/* On a queue of its own, since the caller's may be waiting for something. */
double lcl_clock_measure_tick(const Runtime *runtime)
{
    const OpenCl *cl = runtime->cl;
    cl_command_queue queue = cl->CreateCommandQueue(runtime->context, runtime->device->id,
                                                    CL_QUEUE_PROFILING_ENABLE, NULL);
    cl_mem word = cl->CreateBuffer(runtime->context, CL_MEM_READ_WRITE, sizeof(cl_int), NULL, NULL);
    const double tick = queue && word ? measure(cl, queue, word) : 1;
    if (word)
        cl->ReleaseMemObject(word);
    if (queue)
        cl->ReleaseCommandQueue(queue);
    return tick;
}
