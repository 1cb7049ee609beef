/* The machine's OpenCL devices as OIDN's physical devices. Each passes for a CPU, which is the one
 * type that takes the program's ordinary memory and needs no other API. */
#include "oidn/contexts.h"
#include "oidn/errors.h"

#include <string.h>

/* The device of this index, or NULL. Contexts are never destroyed, so it stays valid. */
static const lobecl_device_info *device_at(int index)
{
    Context *context;
    if (index < 0 || context_take("auto", &context) != OIDN_OK)
        return NULL;
    const lobecl_device_info *info = lobecl_context_device_at(context->lobecl, (size_t)index);
    context_put_back(context);
    return info;
}

int oidnGetNumPhysicalDevices(void)
{
    int count = 0;
    while (device_at(count))
        count++;
    return count;
}

bool oidnIsCPUDeviceSupported(void)
{
    return device_at(0) != NULL;
}

/* The device, if the key is among the `known`, which end with NULL. Otherwise it reports why. */
static const lobecl_device_info *query(int index, const char *key, const char *type,
                                       const char *const *known)
{
    const lobecl_device_info *info = device_at(index);
    if (!info) {
        succeeded(NULL, FAIL(OIDN_INVALID_ARGUMENT, "there is no physical device %d", index));
        return NULL;
    }
    if (!succeeded(NULL, check_key(key)))
        return NULL;
    while (*known && strcmp(key, *known) != 0)
        known++;
    return *known || succeeded(NULL, refuse_key("physical device", type, key)) ? info : NULL;
}

int oidnGetPhysicalDeviceInt(int index, const char *key)
{
    static const char *const KNOWN[] = {"type", "uuidSupported", "luidSupported",
                                        "pciAddressSupported", NULL};
    return query(index, key, "integer", KNOWN) && strcmp(key, "type") == 0 ? OIDN_CPU : 0;
}

bool oidnGetPhysicalDeviceBool(int index, const char *key)
{
    return oidnGetPhysicalDeviceInt(index, key) != 0;
}

const char *oidnGetPhysicalDeviceString(int index, const char *key)
{
    const lobecl_device_info *info = query(index, key, "string", (const char *[]){"name", NULL});
    return info ? info->name : NULL;
}

const void *oidnGetPhysicalDeviceData(int index, const char *key, size_t *size)
{
    query(index, key, "data", (const char *[]){NULL});
    if (size)
        *size = 0;
    return NULL;
}
