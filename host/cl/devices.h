/* The machine's OpenCL devices. */
#ifndef LOBECL_CL_DEVICES_H
#define LOBECL_CL_DEVICES_H

#include "base/error.h"
#include "cl/loader.h"

enum { TUNING_BYTES = 4096 };

typedef struct Device {
    lobecl_device_info info; /* its strings point into this struct */
    char name[256], vendor[128], platform_name[128], driver[128];
    cl_platform_id platform;
    cl_device_id id;
    bool shares_host_memory;
    int vector_floats; /* of a native vector */
    size_t local_bytes, group_limit, group_shape_limit[2];
    uint64_t buffer_limit;     /* bytes */
    double speed;              /* a guess, only for ranking */
    char tuning[TUNING_BYTES]; /* words that override the built-in tuning */
} Device;

typedef struct DeviceList {
    Device *devices; /* best first; the caller frees it */
    size_t count;
    bool pocl_is_idle; /* installed, but it offers no device */
} DeviceList;

/* Loads OpenCL and lists the devices that can compile OpenCL C 1.2. Having none is an error that
 * says what to install. */
lobecl_status lcl_devices_find(OpenCl *cl, const Log *log, DeviceList *list);
/* A list of that one device. */
lobecl_status lcl_devices_adopt(const OpenCl *cl, cl_device_id id, DeviceList *list);

/* The topic for lcl_advise_install when the list has no CPU. */
unsigned lcl_cpu_advice(const DeviceList *list);

#endif
