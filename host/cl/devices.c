#include "cl/devices.h"

#include "base/memory_limits.h"
#include "base/process.h"
#include "cl/abilities.h"
#include "cl/advice.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PLATFORMS = 32, MAX_DEVICES_EACH = 64, LONGEST_TEXT = 2048 };

/* What a driver and its compiler may map as they start. */
enum { DRIVER_BYTES = 512 << 20 };

#define RUSTICL "rusticl"

/* Drivers pad names with spaces. */
static void keep_trimmed(const char *text, char *kept, size_t size)
{
    text += strspn(text, " ");
    size_t length = strlen(text);
    while (length > 0 && (text[length - 1] == ' ' || length >= size))
        length--;
    memcpy(kept, text, length);
    kept[length] = '\0';
}

static void device_text(const OpenCl *cl, cl_device_id id, cl_device_info key, char *kept,
                        size_t size)
{
    char text[LONGEST_TEXT] = "";
    cl->GetDeviceInfo(id, key, sizeof text - 1, text, NULL);
    keep_trimmed(text, kept, size);
}

static void platform_text(const OpenCl *cl, cl_platform_id platform, cl_platform_info key,
                          char *kept, size_t size)
{
    char text[LONGEST_TEXT] = "";
    cl->GetPlatformInfo(platform, key, sizeof text - 1, text, NULL);
    keep_trimmed(text, kept, size);
}

#define QUERY(key, variable) cl->GetDeviceInfo(id, key, sizeof(variable), &(variable), NULL)

static bool is_usable(const OpenCl *cl, cl_device_id id)
{
    cl_bool available = CL_FALSE, has_compiler = CL_FALSE;
    char version[64];
    QUERY(CL_DEVICE_AVAILABLE, available);
    QUERY(CL_DEVICE_COMPILER_AVAILABLE, has_compiler);
    device_text(cl, id, CL_DEVICE_OPENCL_C_VERSION, version, sizeof version);
    return available && has_compiler && strncmp(version, "OpenCL C 1.2", 12) >= 0;
}

/* Vendors count compute units differently: these are rough floats a cycle for each. */
static double unit_width(const Device *device)
{
    const cl_uint vendor = device->vendor_id;
    if (device->info.type != LOBECL_DEVICE_GPU)
        return device->vector_floats;
    return vendor == VENDOR_NVIDIA  ? 128
           : vendor == VENDOR_AMD   ? 96
           : vendor == VENDOR_INTEL ? 8
                                    : 64;
}

static bool has_local_memory(const OpenCl *cl, cl_device_id id, const Device *device)
{
    /* Mesa calls every GPU's local memory global, though only Mali's is. */
    if (strcmp(device->platform_name, RUSTICL) == 0)
        return !strstr(device->name, "Mali");
    cl_device_local_mem_type type = CL_LOCAL;
    QUERY(CL_DEVICE_LOCAL_MEM_TYPE, type);
    return type == CL_LOCAL;
}

static Device describe(const OpenCl *cl, cl_platform_id platform, cl_device_id id)
{
    Device device = {.platform = platform, .id = id};
    platform_text(cl, platform, CL_PLATFORM_NAME, device.platform_name,
                  sizeof device.platform_name);
    platform_text(cl, platform, CL_PLATFORM_VERSION, device.platform_version,
                  sizeof device.platform_version);
    device_text(cl, id, CL_DEVICE_NAME, device.name, sizeof device.name);
    device_text(cl, id, CL_DEVICE_VENDOR, device.vendor, sizeof device.vendor);
    device_text(cl, id, CL_DRIVER_VERSION, device.driver, sizeof device.driver);

    cl_device_type type = 0;
    cl_uint units = 1, megahertz = 0, vector_floats = 1;
    cl_ulong memory = 0, local_bytes = 0, buffer_limit = 0;
    cl_bool unified = CL_FALSE;
    size_t shape[16] = {1, 1};
    device.group_limit = 1;
    QUERY(CL_DEVICE_TYPE, type);
    QUERY(CL_DEVICE_MAX_COMPUTE_UNITS, units);
    QUERY(CL_DEVICE_MAX_CLOCK_FREQUENCY, megahertz);
    QUERY(CL_DEVICE_VENDOR_ID, device.vendor_id);
    QUERY(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, vector_floats);
    QUERY(CL_DEVICE_GLOBAL_MEM_SIZE, memory);
    QUERY(CL_DEVICE_LOCAL_MEM_SIZE, local_bytes);
    QUERY(CL_DEVICE_MAX_MEM_ALLOC_SIZE, buffer_limit);
    QUERY(CL_DEVICE_HOST_UNIFIED_MEMORY, unified);
    QUERY(CL_DEVICE_MAX_WORK_GROUP_SIZE, device.group_limit);
    QUERY(CL_DEVICE_MAX_WORK_ITEM_SIZES, shape);

    /* Mesa's mimic of a GPU is far slower than a CPU driver, and cuts a CPU's long loops short. */
    if (strncmp(device.name, "llvmpipe", 8) == 0)
        type = CL_DEVICE_TYPE_ACCELERATOR;
    device.info.type = type & CL_DEVICE_TYPE_GPU   ? LOBECL_DEVICE_GPU
                       : type & CL_DEVICE_TYPE_CPU ? LOBECL_DEVICE_CPU
                                                   : LOBECL_DEVICE_OTHER;
    device.info.compute_units = units;
    device.info.memory_bytes = memory;
    device.shares_host_memory = unified;
    device.has_local_memory = has_local_memory(cl, id, &device);
    device.vector_floats = (int)vector_floats;
    device.local_bytes = (size_t)local_bytes;
    device.buffer_limit = buffer_limit;
    device.group_shape_limit[0] = shape[0];
    device.group_shape_limit[1] = shape[1];
    device.speed = (double)units * (megahertz ? megahertz : 1000) * unit_width(&device);
    device.abilities = lcl_find_abilities(cl, &device);
    return device;
}

static bool is_better(const Device *a, const Device *b)
{
    if (a->info.type != b->info.type)
        return a->info.type < b->info.type;
    if (a->shares_host_memory != b->shares_host_memory && a->info.type == LOBECL_DEVICE_GPU)
        return b->shares_host_memory;
    return a->speed > b->speed;
}

/* Equals keep the driver's order, so that indices are the same from run to run. */
static lobecl_status insert(DeviceList *list, const Device *device)
{
    Device *grown = realloc(list->devices, (list->count + 1) * sizeof *grown);
    if (!grown)
        return FAIL_MEMORY();
    list->devices = grown;
    size_t place = list->count++;
    for (; place > 0 && is_better(device, &grown[place - 1]); place--)
        grown[place] = grown[place - 1];
    grown[place] = *device;
    return LOBECL_OK;
}

static lobecl_status add_platform(const OpenCl *cl, const Log *log, cl_platform_id platform,
                                  DeviceList *list)
{
    cl_device_id ids[MAX_DEVICES_EACH];
    cl_uint count = 0;
    /* While PoCL sets up its devices for one thread, it gives them half made to any other. */
    lcl_drivers_lock();
    if (cl->GetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES_EACH, ids, &count) != CL_SUCCESS)
        count = 0;
    lcl_drivers_unlock();
    char name[128];
    platform_text(cl, platform, CL_PLATFORM_NAME, name, sizeof name);
    list->pocl_is_idle |= !count && strcmp(name, "Portable Computing Language") == 0;
    list->rusticl_is_idle |= !count && strcmp(name, RUSTICL) == 0;
    for (cl_uint i = 0; i < count && i < MAX_DEVICES_EACH; i++) {
        const Device device = describe(cl, platform, ids[i]);
        if (is_usable(cl, ids[i]))
            TRY(insert(list, &device));
        else
            lcl_log(log, LOBECL_LOG_INFO, "skipping %s: it is busy or lacks OpenCL C 1.2",
                    device.name);
    }
    return LOBECL_OK;
}

unsigned lcl_cpu_advice(const DeviceList *list)
{
    return list->pocl_is_idle ? ADVISE_POCL_CACHE : ADVISE_CPU;
}

unsigned lcl_gpu_advice(const DeviceList *list)
{
    return list->rusticl_is_idle ? ADVISE_RUSTICL | ADVISE_GPU : ADVISE_GPU;
}

double lcl_device_room(const Device *device)
{
    /* A driver compiles in this process, even as late as a kernel's first launch. */
    enum { COMPILER_BYTES = 64 << 20 };
    return device->shares_host_memory ? fmax(lcl_memory_room() - COMPILER_BYTES, 0) : INFINITY;
}

static void publish(DeviceList *list)
{
    for (size_t i = 0; i < list->count; i++) {
        Device *device = &list->devices[i];
        device->info.index = (uint32_t)i;
        device->info.name = device->name;
        device->info.vendor = device->vendor;
        device->info.platform = device->platform_name;
        device->info.driver = device->driver;
    }
}

lobecl_status lcl_devices_adopt(const OpenCl *cl, cl_device_id id, DeviceList *list)
{
    TRY(lcl_opencl_check_process());
    cl_platform_id platform = NULL;
    cl->GetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    const Device device = describe(cl, platform, id);
    if (!is_usable(cl, id))
        return FAIL(LOBECL_ERROR_NO_DEVICE, "%s is busy or lacks OpenCL C 1.2", device.name);
    TRY(insert(list, &device));
    publish(list);
    return LOBECL_OK;
}

lobecl_status lcl_devices_find(OpenCl *cl, const Log *log, DeviceList *list)
{
    *list = (DeviceList){0};
    TRY(lcl_opencl_check_process());
    char advice[ADVICE_BYTES];
    if (!lcl_opencl_load(cl)) {
        lcl_advise_install(ADVISE_LOADER | ADVISE_CPU | ADVISE_GPU, advice);
        return FAIL(LOBECL_ERROR_NO_DEVICE, "OpenCL is not installed: %s", advice);
    }
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    /* The loader's first call starts every driver. */
    lcl_drivers_lock();
    if (cl->GetPlatformIDs(MAX_PLATFORMS, platforms, &count) != CL_SUCCESS)
        count = 0;
    lcl_drivers_unlock();
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++)
        TRY(add_platform(cl, log, platforms[i], list));
    if (!list->count) {
        lcl_advise_install(lcl_cpu_advice(list) | lcl_gpu_advice(list), advice);
        return FAIL(LOBECL_ERROR_NO_DEVICE, "no OpenCL device was found: %s%s",
                    lcl_memory_room() < DRIVER_BYTES
                        ? "a driver may have lacked the memory to start, so " ROOM_ADVICE "; "
                        : "",
                    advice);
    }

    publish(list);
    bool has_nvidia = false;
    for (size_t i = 0; i < list->count; i++)
        has_nvidia |= strstr(list->devices[i].vendor, "NVIDIA") != NULL;
    if (!has_nvidia && lcl_nvidia_is_unregistered())
        lcl_log(log, LOBECL_LOG_WARNING, "%s", NVIDIA_ADVICE);
    if (list->rusticl_is_idle && list->devices[0].info.type != LOBECL_DEVICE_GPU)
        lcl_log(log, LOBECL_LOG_INFO, "%s", RUSTICL_ADVICE);
    return LOBECL_OK;
}
