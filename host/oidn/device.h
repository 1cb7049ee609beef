/* Devices, and the buffers that belong to them. */
#ifndef LOBECL_OIDN_DEVICE_H
#define LOBECL_OIDN_DEVICE_H

#include "oidn/contexts.h"
#include "oidn/queue.h"

struct OidnDevice {
    atomic_int references; /* the program's, and one for each buffer and filter */
    Context *context;
    /* These run all of the device's filters, which thus share their memory as in OIDN, and last for
     * as long as any of those. Each quality has its own, since a change of network is slow. */
    lobecl_filter *by_quality[OIDN_HIGH - OIDN_FAST + 1];
    int filter_count;
    Queue queue;
    DeviceErrors errors;
    atomic_bool is_committed;
    atomic_int thread_count, sets_affinity; /* only given back: the driver has its own threads */
};

struct OidnBuffer {
    atomic_int references; /* the program's, and one for each image of a filter */
    OidnDevice *device;
    unsigned char *bytes; /* in host memory, whatever the storage; may be NULL if the size is 0 */
    size_t size;
    int storage;
    enum { OWNED_BY_PROGRAM, OWNED_BY_CONTEXT, OWNED_BY_HEAP } owner;
};

/* Waits for asynchronous work, and keeps other threads from the device and its filters. */
void device_lock(OidnDevice *device);
/* Then reports a failure of that work, and `code`. True if `code` is OIDN_OK. */
bool device_unlock(OidnDevice *device, OidnError code);

/* Reports a device that is NULL or not committed, and is false for one. */
bool device_is_ready(OidnDevice *device);

void device_run(OidnDevice *device, Operation operation, bool is_async);

#endif
