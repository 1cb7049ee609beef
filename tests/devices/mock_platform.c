/* The mock's entry points, its platform and its devices. */
#include "mock.h"

#include <stdlib.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))
#define TEXT(text) mock_answer(text, strlen(text) + 1, room, to, size)
#define VALUE(type, value) mock_answer(&(type){value}, sizeof(type), room, to, size)

enum { MAX_DEVICES = 10 };
enum { CAPABILITY_MAJOR_NV = 0x4000, SUB_GROUP_SIZES_INTEL = 0x4108 };

static cl_icd_dispatch dispatch;
static Object platform = {&dispatch, .device = 0}, devices[MAX_DEVICES];

/* The rest of MOCK_DEVICES from this device on; NULL past the last. */
static const char *description(int device)
{
    const char *rest = getenv("MOCK_DEVICES");
    for (; rest && device > 0; device--) {
        rest = strchr(rest, ',');
        rest = rest ? rest + 1 : NULL;
    }
    return rest && *rest ? rest : NULL;
}

/* NULL if the device lacks it. */
static const char *find_trait(const void *handle, const char *trait)
{
    const char *rest = description(((const Object *)handle)->device);
    const char *found = rest ? strstr(rest, trait) : NULL;
    return found && found < rest + strcspn(rest, ",") ? found : NULL;
}

bool mock_has(const void *handle, const char *trait)
{
    return find_trait(handle, trait);
}

double mock_number(const void *handle, const char *name, double otherwise)
{
    const char *found = find_trait(handle, name);
    return found ? (double)strtol(found + strlen(name), NULL, 0) : otherwise;
}

cl_int mock_fail_if(const void *handle, const char *fault, cl_int code)
{
    return mock_has(handle, fault) ? code : CL_SUCCESS;
}

Object *mock_make(const void *parent, cl_int code, cl_int *code_out)
{
    if (code_out)
        *code_out = code;
    Object *object = code == CL_SUCCESS ? malloc(sizeof *object) : NULL;
    if (object)
        *object = *(const Object *)parent;
    return object;
}

cl_int mock_answer(const void *value, size_t size, size_t room, void *to, size_t *size_out)
{
    if (to && room < size)
        return CL_INVALID_VALUE;
    if (to)
        memcpy(to, value, size);
    if (size_out)
        *size_out = size;
    return CL_SUCCESS;
}

static cl_int platform_info(cl_platform_id id, cl_platform_info key, size_t room, void *to,
                            size_t *size)
{
    (void)id;
    const char *name = getenv("MOCK_PLATFORM"), *version = getenv("MOCK_VERSION");
    if (key == CL_PLATFORM_EXTENSIONS)
        return TEXT("cl_khr_icd");
    if (key == CL_PLATFORM_VERSION)
        return TEXT(version ? version : "OpenCL 1.2");
    return TEXT(name ? name : "Mock");
}

static cl_device_type type_of(const void *device)
{
    return mock_has(device, "gpu")   ? CL_DEVICE_TYPE_GPU
           : mock_has(device, "cpu") ? CL_DEVICE_TYPE_CPU
                                     : CL_DEVICE_TYPE_ACCELERATOR;
}

static cl_int device_ids(cl_platform_id id, cl_device_type type, cl_uint room, cl_device_id *to,
                         cl_uint *count_out)
{
    (void)id;
    cl_uint count = 0;
    for (int i = 0; i < MAX_DEVICES && description(i); i++) {
        devices[i] = (Object){&dispatch, .device = i};
        if (!(type & type_of(&devices[i])))
            continue;
        if (to && count < room)
            to[count] = (cl_device_id)&devices[i];
        count++;
    }
    if (count_out)
        *count_out = count;
    return count ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

static cl_int device_info(cl_device_id id, cl_device_info key, size_t room, void *to, size_t *size)
{
    static const size_t GROUP_SHAPE[] = {256, 256, 256};
    char name[] = " Mock ?  "; /* real drivers pad too */
    *strchr(name, '?') = (char)('0' + ((const Object *)id)->device);
    switch (key) {
    case CL_DEVICE_NAME:
        return mock_has(id, "rdna3")   ? TEXT("gfx1100")
               : mock_has(id, "rdna4") ? TEXT("gfx1201")
                                       : TEXT(name);
    case CL_DEVICE_EXTENSIONS:
        return mock_has(id, "xmx=") ? TEXT("cl_intel_subgroup_matrix_multiply_accumulate")
                                    : TEXT("");
    case SUB_GROUP_SIZES_INTEL:
        return VALUE(size_t, mock_number(id, "xmx=", 0));
    case CAPABILITY_MAJOR_NV:
        return VALUE(cl_uint, mock_number(id, "capability=", 0));
    case CL_DRIVER_VERSION:
        return TEXT(mock_has(id, "updated") ? "2.0" : "1.0");
    case CL_DEVICE_OPENCL_C_VERSION:
        return TEXT(mock_has(id, "old") ? "OpenCL C 1.1" : "OpenCL C 1.2");
    case CL_DEVICE_TYPE:
        return VALUE(cl_device_type, type_of(id));
    case CL_DEVICE_AVAILABLE:
        return VALUE(cl_bool, !mock_has(id, "busy"));
    case CL_DEVICE_COMPILER_AVAILABLE:
        return VALUE(cl_bool, CL_TRUE);
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
        return VALUE(cl_bool, mock_has(id, "integrated"));
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return VALUE(cl_uint, mock_has(id, "fast") ? 4000 : mock_number(id, "units=", 4));
    case CL_DEVICE_VENDOR_ID:
        return VALUE(cl_uint, mock_number(id, "vendor=", 0));
    case CL_DEVICE_GLOBAL_MEM_SIZE:
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return VALUE(cl_ulong,
                     mock_number(id, "memory=", mock_has(id, "small") ? 16 : 0x1p20) * 0x1p20);
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return VALUE(cl_ulong, mock_number(id, "local=", 32768));
    case CL_DEVICE_LOCAL_MEM_TYPE:
        return VALUE(cl_device_local_mem_type, mock_has(id, "global-local") ? CL_GLOBAL : CL_LOCAL);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return VALUE(size_t, GROUP_SHAPE[0]);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return mock_answer(GROUP_SHAPE, sizeof GROUP_SHAPE, room, to, size);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int platform_ids(cl_uint room, cl_platform_id *to, cl_uint *count)
{
    dispatch.clGetPlatformInfo = platform_info;
    dispatch.clGetDeviceIDs = device_ids;
    dispatch.clGetDeviceInfo = device_info;
    mock_add_programs(&dispatch);
    mock_add_work(&dispatch);
    if (to && room)
        *to = (cl_platform_id)&platform;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

EXPORTED void *clGetExtensionFunctionAddress(const char *func_name)
{
    if (strcmp(func_name, "clIcdGetPlatformIDsKHR") == 0)
        return __extension__(void *) platform_ids;
    return strcmp(func_name, "clGetPlatformInfo") == 0 ? __extension__(void *) platform_info : NULL;
}
