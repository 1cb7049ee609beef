/* The functions and numbers by which a program calls Open Image Denoise 2, as its manual defines
 * them. Programs keep compiling against Intel's header, so this one is not installed. docs/oidn.md
 * says what each call does here. */
#ifndef LOBECL_OIDN_API_H
#define LOBECL_OIDN_API_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(LOBECL_OIDN_BUILDING)
#define EXPORTED __declspec(dllexport)
#elif defined(_WIN32)
#define EXPORTED
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

/* The release whose functions are all here. */
enum { OIDN_MAJOR = 2, OIDN_MINOR = 5, OIDN_PATCH = 1 };

typedef struct OidnDevice OidnDevice;
typedef struct OidnBuffer OidnBuffer;
typedef struct OidnFilter OidnFilter;

typedef int OidnError;
enum {
    OIDN_OK,
    OIDN_UNKNOWN_ERROR,
    OIDN_INVALID_ARGUMENT,
    OIDN_INVALID_OPERATION,
    OIDN_OUT_OF_MEMORY,
    OIDN_UNSUPPORTED_HARDWARE,
    OIDN_CANCELLED,
};

enum { OIDN_ANY_DEVICE, OIDN_CPU, OIDN_SYCL, OIDN_CUDA, OIDN_HIP, OIDN_METAL };
enum { OIDN_IN_HOST = 1, OIDN_IN_DEVICE, OIDN_MANAGED };
enum { OIDN_DEFAULT_QUALITY = 0, OIDN_FAST = 4, OIDN_BALANCED, OIDN_HIGH };
/* A pixel's format is one of these plus its count of channels, which is 1 to 4. */
enum { OIDN_FLOATS = 0, OIDN_HALVES = 256 };

typedef void (*OidnErrorFunction)(void *user, OidnError code, const char *message);
/* False cancels the run. */
typedef bool (*OidnProgressFunction)(void *user, double share);

/* ---- physical.c ---- */

EXPORTED int oidnGetNumPhysicalDevices(void);
EXPORTED bool oidnIsCPUDeviceSupported(void);
EXPORTED bool oidnGetPhysicalDeviceBool(int index, const char *key);
EXPORTED int oidnGetPhysicalDeviceInt(int index, const char *key);
EXPORTED const char *oidnGetPhysicalDeviceString(int index, const char *key);
EXPORTED const void *oidnGetPhysicalDeviceData(int index, const char *key, size_t *size);

/* ---- device.c ---- */

EXPORTED OidnDevice *oidnNewDevice(int type);
EXPORTED OidnDevice *oidnNewDeviceByID(int index);
EXPORTED void oidnRetainDevice(OidnDevice *device);
EXPORTED void oidnReleaseDevice(OidnDevice *device);
EXPORTED void oidnCommitDevice(OidnDevice *device);
EXPORTED void oidnSyncDevice(OidnDevice *device);
EXPORTED bool oidnGetDeviceBool(OidnDevice *device, const char *key);
EXPORTED int oidnGetDeviceInt(OidnDevice *device, const char *key);
EXPORTED void oidnSetDeviceBool(OidnDevice *device, const char *key, bool value);
EXPORTED void oidnSetDeviceInt(OidnDevice *device, const char *key, int value);

/* ---- errors.c ---- */

EXPORTED OidnError oidnGetDeviceError(OidnDevice *device, const char **message);
EXPORTED void oidnSetDeviceErrorFunction(OidnDevice *device, OidnErrorFunction function,
                                         void *user);

/* ---- buffer.c ---- */

EXPORTED OidnBuffer *oidnNewBuffer(OidnDevice *device, size_t size);
EXPORTED OidnBuffer *oidnNewBufferWithStorage(OidnDevice *device, size_t size, int storage);
EXPORTED OidnBuffer *oidnNewSharedBuffer(OidnDevice *device, void *memory, size_t size);
EXPORTED void oidnRetainBuffer(OidnBuffer *buffer);
EXPORTED void oidnReleaseBuffer(OidnBuffer *buffer);
EXPORTED void *oidnGetBufferData(OidnBuffer *buffer);
EXPORTED size_t oidnGetBufferSize(OidnBuffer *buffer);
EXPORTED int oidnGetBufferStorage(OidnBuffer *buffer);
EXPORTED void oidnReadBuffer(OidnBuffer *buffer, size_t offset, size_t size, void *to);
EXPORTED void oidnReadBufferAsync(OidnBuffer *buffer, size_t offset, size_t size, void *to);
EXPORTED void oidnWriteBuffer(OidnBuffer *buffer, size_t offset, size_t size, const void *from);
EXPORTED void oidnWriteBufferAsync(OidnBuffer *buffer, size_t offset, size_t size,
                                   const void *from);

/* ---- filter.c ---- */

EXPORTED OidnFilter *oidnNewFilter(OidnDevice *device, const char *type);
EXPORTED void oidnRetainFilter(OidnFilter *filter);
EXPORTED void oidnReleaseFilter(OidnFilter *filter);
EXPORTED void oidnSetFilterProgressMonitorFunction(OidnFilter *filter,
                                                   OidnProgressFunction function, void *user);
EXPORTED void oidnCommitFilter(OidnFilter *filter);
EXPORTED void oidnExecuteFilter(OidnFilter *filter);
EXPORTED void oidnExecuteFilterAsync(OidnFilter *filter);

/* ---- images.c. Offsets and strides are in bytes, and a stride of 0 means tightly packed. ---- */

EXPORTED void oidnSetFilterImage(OidnFilter *filter, const char *key, OidnBuffer *buffer,
                                 int format, size_t width, size_t height, size_t offset,
                                 size_t pixel_stride, size_t row_stride);
EXPORTED void oidnSetSharedFilterImage(OidnFilter *filter, const char *key, void *memory,
                                       int format, size_t width, size_t height, size_t offset,
                                       size_t pixel_stride, size_t row_stride);
EXPORTED void oidnUnsetFilterImage(OidnFilter *filter, const char *key);

/* ---- parameters.c ---- */

EXPORTED bool oidnGetFilterBool(OidnFilter *filter, const char *key);
EXPORTED int oidnGetFilterInt(OidnFilter *filter, const char *key);
EXPORTED float oidnGetFilterFloat(OidnFilter *filter, const char *key);
EXPORTED void oidnSetFilterBool(OidnFilter *filter, const char *key, bool value);
EXPORTED void oidnSetFilterInt(OidnFilter *filter, const char *key, int value);
EXPORTED void oidnSetFilterFloat(OidnFilter *filter, const char *key, float value);
EXPORTED void oidnSetSharedFilterData(OidnFilter *filter, const char *key, void *data, size_t size);
EXPORTED void oidnUpdateFilterData(OidnFilter *filter, const char *key);
EXPORTED void oidnUnsetFilterData(OidnFilter *filter, const char *key);

/* ---- interop.c. These refuse, so the objects of other APIs need no types of their own. ---- */

EXPORTED bool oidnIsCUDADeviceSupported(int index);
EXPORTED bool oidnIsHIPDeviceSupported(int index);
EXPORTED bool oidnIsMetalDeviceSupported(void *device);
EXPORTED bool oidnIsSYCLDeviceSupported(const void *device);
EXPORTED OidnDevice *oidnNewCUDADevice(const int *indices, const void *streams, int count);
EXPORTED OidnDevice *oidnNewHIPDevice(const int *indices, const void *streams, int count);
EXPORTED OidnDevice *oidnNewMetalDevice(const void *queues, int count);
EXPORTED OidnDevice *oidnNewSYCLDevice(const void *queues, int count);
EXPORTED OidnDevice *oidnNewDeviceByLUID(const void *identifier);
EXPORTED OidnDevice *oidnNewDeviceByUUID(const void *identifier);
EXPORTED OidnDevice *oidnNewDeviceByPCIAddress(int domain, int bus, int slot, int function);
EXPORTED OidnBuffer *oidnNewSharedBufferFromFD(OidnDevice *device, unsigned type, int descriptor,
                                               size_t size);
EXPORTED OidnBuffer *oidnNewSharedBufferFromMetal(OidnDevice *device, void *buffer);
EXPORTED OidnBuffer *oidnNewSharedBufferFromWin32Handle(OidnDevice *device, unsigned type,
                                                        void *handle, const void *name,
                                                        size_t size);
EXPORTED void *oidnNewSharedSemaphoreFromFD(OidnDevice *device, unsigned type, int descriptor);
EXPORTED void *oidnNewSharedSemaphoreFromWin32Handle(OidnDevice *device, unsigned type,
                                                     void *handle, const void *name);
EXPORTED void oidnRetainSemaphore(void *semaphore);
EXPORTED void oidnReleaseSemaphore(void *semaphore);
EXPORTED void oidnSignalSemaphoresAsync(OidnDevice *device, const void *semaphores,
                                        const uint64_t *values, int count);
EXPORTED void oidnWaitSemaphoresAsync(OidnDevice *device, const void *semaphores,
                                      const uint64_t *values, const uint32_t *timeouts_ms,
                                      int count);
EXPORTED void oidnExecuteSYCLFilterAsync(OidnFilter *filter, const void *events, int count,
                                         void *done);

#endif
