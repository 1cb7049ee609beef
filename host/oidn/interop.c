/* What needs CUDA, HIP, SYCL, Metal or a graphics API. Every device says that it lacks these, so a
 * program that asks first never calls them, but it must find them all to start. */
#include "oidn/filter.h"

/* NOLINTBEGIN(misc-unused-parameters) */
#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wunused-parameter"
#endif

bool oidnIsCUDADeviceSupported(int index)
{
    return false;
}

bool oidnIsHIPDeviceSupported(int index)
{
    return false;
}

bool oidnIsMetalDeviceSupported(void *device)
{
    return false;
}

bool oidnIsSYCLDeviceSupported(const void *device)
{
    return false;
}

OidnDevice *oidnNewCUDADevice(const int *indices, const void *streams, int count)
{
    return oidnNewDevice(OIDN_CUDA);
}

OidnDevice *oidnNewHIPDevice(const int *indices, const void *streams, int count)
{
    return oidnNewDevice(OIDN_HIP);
}

OidnDevice *oidnNewMetalDevice(const void *queues, int count)
{
    return oidnNewDevice(OIDN_METAL);
}

OidnDevice *oidnNewSYCLDevice(const void *queues, int count)
{
    return oidnNewDevice(OIDN_SYCL);
}

static OidnDevice *refuse_identifier(const char *kind)
{
    succeeded(NULL, FAIL(OIDN_INVALID_ARGUMENT, "no physical device has a %s", kind));
    return NULL;
}

OidnDevice *oidnNewDeviceByLUID(const void *identifier)
{
    return refuse_identifier("LUID");
}

OidnDevice *oidnNewDeviceByUUID(const void *identifier)
{
    return refuse_identifier("UUID");
}

OidnDevice *oidnNewDeviceByPCIAddress(int domain, int bus, int slot, int function)
{
    return refuse_identifier("PCI address");
}

/* No type is among the device's "externalMemoryTypes" or "externalSemaphoreTypes". */
static void *refuse_external(OidnDevice *device, const char *what)
{
    if (device_is_ready(device))
        succeeded(device, FAIL(OIDN_INVALID_ARGUMENT, "the device takes no external %s", what));
    return NULL;
}

OidnBuffer *oidnNewSharedBufferFromFD(OidnDevice *device, unsigned type, int descriptor,
                                      size_t size)
{
    return refuse_external(device, "memory");
}

OidnBuffer *oidnNewSharedBufferFromMetal(OidnDevice *device, void *buffer)
{
    return refuse_external(device, "memory");
}

OidnBuffer *oidnNewSharedBufferFromWin32Handle(OidnDevice *device, unsigned type, void *handle,
                                               const void *name, size_t size)
{
    return refuse_external(device, "memory");
}

void *oidnNewSharedSemaphoreFromFD(OidnDevice *device, unsigned type, int descriptor)
{
    return refuse_external(device, "semaphores");
}

void *oidnNewSharedSemaphoreFromWin32Handle(OidnDevice *device, unsigned type, void *handle,
                                            const void *name)
{
    return refuse_external(device, "semaphores");
}

void oidnSignalSemaphoresAsync(OidnDevice *device, const void *semaphores, const uint64_t *values,
                               int count)
{
    if (count)
        refuse_external(device, "semaphores");
}

void oidnWaitSemaphoresAsync(OidnDevice *device, const void *semaphores, const uint64_t *values,
                             const uint32_t *timeouts_ms, int count)
{
    if (count)
        refuse_external(device, "semaphores");
}

/* None can have been made. */
void oidnRetainSemaphore(void *semaphore)
{
    is_handle(NULL, "semaphore");
}

void oidnReleaseSemaphore(void *semaphore)
{
    is_handle(NULL, "semaphore");
}

void oidnExecuteSYCLFilterAsync(OidnFilter *filter, const void *events, int count, void *done)
{
    if (is_handle(filter, "filter"))
        succeeded(filter->device, FAIL(OIDN_INVALID_ARGUMENT, "the device is not a SYCL device"));
}
/* NOLINTEND(misc-unused-parameters) */
