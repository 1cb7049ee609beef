#include "cl/interop.h"

lobecl_status lcl_adopt_queue(OpenCl *cl, cl_command_queue queue, DeviceList *list,
                              Runtime *runtime)
{
    if (!lcl_opencl_load(cl))
        return FAIL(LOBECL_ERROR_NO_DEVICE, "no loader of OpenCL 1.2 can be opened");
    cl_context owner;
    cl_device_id device;
    cl_command_queue_properties properties;
    if (cl->GetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &owner, NULL) ||
        cl->GetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL) ||
        cl->GetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL))
        return FAIL(LOBECL_ERROR_ARGUMENT, "the queue is not valid");
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return FAIL(LOBECL_ERROR_ARGUMENT, "the queue must be in order");
    TRY(lcl_devices_adopt(cl, device, list));
    cl->RetainContext(owner);
    cl->RetainCommandQueue(queue);
    runtime->device = list->devices;
    runtime->context = owner;
    runtime->queue = queue;
    return LOBECL_OK;
}

lobecl_status lcl_check_device_image(const Runtime *runtime, const char *what, const Image *image,
                                     bool is_output)
{
    const OpenCl *cl = runtime->cl;
    cl_mem buffer = image->memory;
    cl_context owner;
    cl_mem_object_type type;
    cl_mem_flags flags;
    size_t size;
    if (cl->GetMemObjectInfo(buffer, CL_MEM_CONTEXT, sizeof(cl_context), &owner, NULL) ||
        cl->GetMemObjectInfo(buffer, CL_MEM_TYPE, sizeof type, &type, NULL) ||
        cl->GetMemObjectInfo(buffer, CL_MEM_FLAGS, sizeof flags, &flags, NULL) ||
        cl->GetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL) ||
        owner != runtime->context || type != CL_MEM_OBJECT_BUFFER)
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "%s: expected a buffer of the context that lobecl_context_from_cl was given",
                    what);
    if (flags & (is_output ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY))
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s: kernels may not %s the buffer", what,
                    is_output ? "write" : "read");
    const ptrdiff_t sample = image->half ? 2 : 4;
    if ((image->offset | image->channel_stride | image->pixel_stride | image->row_stride) % sample)
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s: the offset and the strides must be whole samples",
                    what);
    const Extent extent = lcl_image_extent(image);
    if (image->offset < -extent.first || (size_t)image->offset > size ||
        (size_t)extent.end > size - (size_t)image->offset)
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s: the image reaches outside its buffer of %zu bytes",
                    what, size);
    return LOBECL_OK;
}
