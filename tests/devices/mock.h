/* An OpenCL driver whose kernels do nothing and whose memory reads as zeros.
 *
 * MOCK_DEVICES lists its devices, such as "gpu+integrated,cpu+no-build". They are named "Mock 0",
 * "Mock 1" and so on. The variable is read at every call, so a device can break while in use.
 *     kinds:   gpu, cpu; else an accelerator
 *     traits:  integrated, fast, small (16 MiB), busy, old (OpenCL C 1.1), updated (its driver)
 *     faults:  no-open, no-allocate, no-build, no-binary, no-upload, no-launch, no-run,
 * no-download, crash (at a launch) MOCK_PLATFORM renames the platform. */
#ifndef LOBECL_TESTS_MOCK_H
#define LOBECL_TESTS_MOCK_H

#include <CL/cl_icd.h>
#include <stdbool.h>

/* Every handle points to one of these. The loader calls through the first field. */
typedef struct Object {
    const cl_icd_dispatch *dispatch;
    int device;
} Object;

bool mock_has(const void *handle, const char *trait);

/* As every clGet...Info call answers. */
cl_int mock_answer(const void *value, size_t size, size_t room, void *to, size_t *size_out);

/* Fills in everything but platforms and devices. */
void mock_add_work(cl_icd_dispatch *dispatch);

#endif
