/* The caller's own queue and buffers. */
#include "api/handles.h"

#include <lobecl/lobecl_cl.h>
#include <stdlib.h>
#include <string.h>

static lobecl_status adopt(lobecl_context *context, cl_command_queue queue)
{
    const OpenCl *cl = &context->cl;
    if (!lcl_opencl_load(&context->cl))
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
    TRY(lcl_devices_adopt(cl, device, &context->list));
    cl->RetainContext(owner);
    cl->RetainCommandQueue(queue);
    context->runtime =
        (Runtime){cl, context->list.devices, &context->log, .context = owner, .queue = queue};
    context->is_adopted = true;
    lcl_tuning_recall(context->list.devices);
    return LOBECL_OK;
}

lobecl_status lobecl_context_from_cl(cl_command_queue queue, lobecl_log_fn log, void *user,
                                     lobecl_context **out)
{
    NEEDS(out);
    *out = NULL;
    NEEDS(queue);
    lobecl_context *context = calloc(1, sizeof *context);
    if (!context)
        return FAIL_MEMORY();
    context->log = (Log){log, user};
    const lobecl_status status = adopt(context, queue);
    if (status == LOBECL_OK)
        *out = context;
    else
        lobecl_context_destroy(context);
    return status;
}

static lobecl_status check_buffer(const Runtime *runtime, const char *role, const Image *image,
                                  cl_mem_flags forbidden)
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
                    role);
    if (flags & forbidden)
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s: kernels may not %s the buffer", role,
                    forbidden == CL_MEM_READ_ONLY ? "write" : "read");
    const ptrdiff_t sample = image->half ? 2 : 4;
    if ((image->offset | image->channel_stride | image->pixel_stride | image->row_stride) % sample)
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s: the offset and the strides must be whole samples",
                    role);
    const Extent extent = lcl_image_extent(image);
    if (image->offset < -extent.first || (size_t)image->offset > size ||
        (size_t)extent.end > size - (size_t)image->offset)
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s: the image reaches outside its buffer of %zu bytes",
                    role, size);
    return LOBECL_OK;
}

/* For an image that was just bound as if the buffer's handle pointed at it. */
static lobecl_status place(lobecl_filter *filter, const char *role, cl_mem buffer, size_t offset,
                           cl_mem_flags forbidden, const Request *before, Image *bound)
{
    if (!buffer)
        return LOBECL_OK;
    bound->memory = buffer;
    bound->offset = (ptrdiff_t)offset;
    const lobecl_status status = check_buffer(&filter->context->runtime, role, bound, forbidden);
    if (status != LOBECL_OK)
        filter->request = *before;
    return status;
}

lobecl_status lobecl_filter_input_cl(lobecl_filter *filter, const char *role, cl_mem buffer,
                                     size_t offset, const lobecl_layout *layout)
{
    NEEDS(filter);
    const Request before = filter->request;
    Role found;
    TRY(lcl_role_find(role, &found));
    TRY(lobecl_filter_input(filter, role, buffer, layout));
    return place(filter, role, buffer, offset, CL_MEM_WRITE_ONLY, &before,
                 &filter->request.inputs[found]);
}

lobecl_status lobecl_filter_output_cl(lobecl_filter *filter, const char *role, cl_mem buffer,
                                      size_t offset, const lobecl_layout *layout)
{
    NEEDS(filter);
    const Request before = filter->request;
    TRY(lobecl_filter_output(filter, role, buffer, layout));
    return place(filter, role, buffer, offset, CL_MEM_READ_ONLY, &before,
                 strcmp(role, "color") == 0 ? &filter->request.result
                                            : &filter->request.weight_map);
}
