/* The machine's OpenCL devices. */
#ifndef LOBECL_CL_DEVICES_H
#define LOBECL_CL_DEVICES_H

#include "base/abilities.h"
#include "base/error.h"
#include "cl/fault.h"

enum { TUNING_BYTES = 4096 };
enum { VENDOR_NVIDIA = 0x10de, VENDOR_AMD = 0x1002, VENDOR_INTEL = 0x8086 };

typedef struct Device {
    lobecl_device_info info; /* its strings point into this struct */
    char name[256], vendor[128], platform_name[128], platform_version[256], driver[128];
    cl_platform_id platform;
    cl_device_id id;
    cl_uint vendor_id;
    unsigned abilities; /* a set of Ability bits */
    bool shares_host_memory;
    bool has_local_memory; /* of its own, and not merely a part of global memory */
    int vector_floats;     /* the floats in a native vector */
    size_t local_bytes, group_limit, group_shape_limit[2];
    uint64_t buffer_limit;     /* bytes */
    double speed;              /* a guess, in millions of multiply-adds a second */
    char tuning[TUNING_BYTES]; /* words that override the built-in tuning */
} Device;

typedef struct DeviceList {
    Device *devices; /* best first; the caller frees it */
    size_t count;
    bool pocl_is_idle;    /* installed, but it offers no device */
    bool rusticl_is_idle; /* likewise */
} DeviceList;

/* Loads OpenCL and lists the devices that can compile OpenCL C 1.2. Having none is an error that
 * says what to install. */
lobecl_status lcl_devices_find(OpenCl *cl, const Log *log, DeviceList *list);
/* Makes a list of just this device. */
lobecl_status lcl_devices_adopt(const OpenCl *cl, cl_device_id id, DeviceList *list);

/* The topics for lcl_advise_install when the list has no CPU, and when it has no GPU. */
unsigned lcl_cpu_advice(const DeviceList *list);
unsigned lcl_gpu_advice(const DeviceList *list);

/* The bytes that the device's buffers may still take within the limits on this process's memory. A
 * driver may crash if it meets those limits. Infinite for a device with memory of its own. */
double lcl_device_room(const Device *device);
#define ROOM_ADVICE "raise the limit on this process's memory (ulimit -v or -d, or its container's)"

#endif
