#include "cl/abilities.h"

#include <net/params.h>
#include <string.h>

/* Of cl_nv_device_attribute_query and cl_intel_required_subgroup_size. */
enum { CAPABILITY_MAJOR = 0x4000, CAPABILITY_MINOR = 0x4001, SUB_GROUP_SIZES = 0x4108 };

static unsigned nvidia_unit(const OpenCl *cl, const Device *device)
{
    cl_uint major = 0, minor = 0;
    cl->GetDeviceInfo(device->id, CAPABILITY_MAJOR, sizeof major, &major, NULL);
    cl->GetDeviceInfo(device->id, CAPABILITY_MINOR, sizeof minor, &minor, NULL);
    /* The smaller Turing chips, such as the GTX 1660's, have no tensor cores. */
    const bool is_large_turing =
        major == 7 && minor == 5 && (strstr(device->name, "RTX") || strstr(device->name, "Tesla"));
    return major >= 8 ? ABILITY_AMPERE | ABILITY_TURING : is_large_turing ? ABILITY_TURING : 0;
}

/* AMD's own drivers name a device by its instruction set, and only they offer the built-ins. */
static unsigned amd_unit(const Device *device)
{
    return strncmp(device->name, "gfx11", strlen("gfx11")) == 0     ? ABILITY_RDNA3
           : strncmp(device->name, "gfx120", strlen("gfx120")) == 0 ? ABILITY_RDNA4
                                                                    : 0;
}

static unsigned intel_unit(const OpenCl *cl, const Device *device)
{
    char extensions[16384] = "";
    cl->GetDeviceInfo(device->id, CL_DEVICE_EXTENSIONS, sizeof extensions - 1, extensions, NULL);
    if (!strstr(extensions, "cl_intel_subgroup_matrix_multiply_accumulate"))
        return 0;
    size_t sizes[8] = {0};
    cl->GetDeviceInfo(device->id, SUB_GROUP_SIZES, sizeof sizes, sizes, NULL);
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        if (sizes[i] == 8)
            return ABILITY_XMX8;
    return ABILITY_XMX16;
}

/* CPUs with vectors of eight floats convert halves too. */
static unsigned cpu_abilities(const Device *device)
{
    const size_t winograd_bytes = sizeof(float) * WINOGRAD_SIDE * WINOGRAD_SIDE *
                                  (WINOGRAD_FLOATS + 2 * (size_t)device->vector_floats);
    return device->vector_floats < 8               ? 0
           : device->local_bytes >= winograd_bytes ? ABILITY_WINOGRAD | ABILITY_HALVES
                                                   : ABILITY_HALVES;
}

unsigned lcl_find_abilities(const OpenCl *cl, const Device *device)
{
    if (device->info.type != LOBECL_DEVICE_GPU)
        return device->info.type == LOBECL_DEVICE_CPU ? cpu_abilities(device) : 0;
    return ABILITY_HALVES | (device->vendor_id == VENDOR_NVIDIA  ? nvidia_unit(cl, device)
                             : device->vendor_id == VENDOR_AMD   ? amd_unit(device)
                             : device->vendor_id == VENDOR_INTEL ? intel_unit(cl, device)
                                                                 : 0);
}
