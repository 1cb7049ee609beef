/* An OpenCL driver whose kernels do nothing and whose memory reads as zeros.
 *
 * MOCK_DEVICES lists its devices, such as "gpu+integrated,cpu+no-build". They are named "Mock 0",
 * "Mock 1" and so on. The variable is read at every call, so a device can break while in use.
 *
 *     kinds    gpu, cpu; else an accelerator
 *     traits   integrated, fast, small (16 MiB), busy, old (OpenCL C 1.1), updated (its driver),
 *              global-local (its local memory is global memory), ticks (a clock of 125/3 ns, by
 *              which each kernel takes 1 ms), lazy (buffers take memory only at a launch)
 *     numbers  vendor=ID, units=N, local=BYTES, memory=MIB, free=MIB (that others have left),
 *              watchdog=N (the millions of taps between two flushes that reset the device)
 *     units    rdna3, rdna4 (these set the name), xmx=SUB_GROUP_SIZE, capability=NVIDIA_MAJOR
 *     faults   no-open, no-allocate, no-build, no-binary, no-kernel, no-upload, no-launch, no-run,
 *              no-download, crash (at a launch), stale (binaries build, but give no kernel),
 *              no-local (programs with local memory do not build), lax-fill (a fill without an
 *              event leaves the buffer as it was)
 *
 * MOCK_PLATFORM and MOCK_VERSION are the platform's name and version. Each program that is built
 * from source is saved in the folder MOCK_SOURCES. */
#ifndef LOBECL_TESTS_MOCK_H
#define LOBECL_TESTS_MOCK_H

#include <CL/cl_icd.h>
#include <stdbool.h>

/* Every handle points to one of these. The loader calls through the first field. */
typedef struct Object {
    const cl_icd_dispatch *dispatch;
    int device;
    bool is_dirty;              /* a buffer that reads as ones */
    bool is_binary, uses_local; /* of a program */
    size_t bytes;               /* of a buffer */
    double taps;  /* of a kernel, those of a work-item; of a queue, those not yet flushed */
    cl_ulong end; /* of an event, in ticks */
} Object;

bool mock_has(const void *handle, const char *trait);
double mock_number(const void *handle, const char *name, double otherwise);

/* `code` if the handle's device has the fault. */
cl_int mock_fail_if(const void *handle, const char *fault, cl_int code);
/* A copy of `parent`, unless `code` is a failure. Each object is a block of the heap, so ASan sees
 * one that is leaked, released twice or used after its release. */
Object *mock_make(const void *parent, cl_int code, cl_int *code_out);

/* As every clGet...Info call answers. */
cl_int mock_answer(const void *value, size_t size, size_t room, void *to, size_t *size_out);

/* These fill in programs and kernels, and then contexts, memory and launches. */
void mock_add_programs(cl_icd_dispatch *dispatch);
void mock_add_work(cl_icd_dispatch *dispatch);

#endif
