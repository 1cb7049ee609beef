#include "cl/transfer.h"

#include <params.h>

Image lcl_buffer_image(const Buffer *buffer, const Image *like)
{
    Image image = lcl_image_packed_like(like, buffer->memory);
    image.memory = buffer->memory;
    return image;
}

static cl_long4 layout_in_samples(const Image *image)
{
    const ptrdiff_t bytes = image->half ? 2 : 4;
    return (cl_long4){{image->offset / bytes, image->channel_stride / bytes,
                       image->pixel_stride / bytes, image->row_stride / bytes}};
}

lobecl_status lcl_transfer_within(Runtime *runtime, const Image *from, const Image *to,
                                  const Buffer *places)
{
    if (!places && lcl_image_is_packed(from) && lcl_image_is_packed(to)) {
        const cl_int code = runtime->cl->EnqueueCopyBuffer(
            runtime->queue, from->memory, to->memory, (size_t)from->offset, (size_t)to->offset,
            lcl_image_packed_bytes(to), 0, NULL, NULL);
        return CHECK_CL(code, "copying");
    }
    const Program *program;
    TRY(lcl_program_get(runtime, "transfer/move.cl", "", "", &program));
    const MoveParams params = {{to->channels, to->half}, to->width, to->height};
    const cl_long4 from_layout = layout_in_samples(from), to_layout = layout_in_samples(to);
    cl_mem list = places ? places->memory : NULL;
    const Argument arguments[] = {
        {&params, sizeof params},           {&from->memory, sizeof(cl_mem)},
        {&from_layout, sizeof from_layout}, {&to->memory, sizeof(cl_mem)},
        {&to_layout, sizeof to_layout},     {&list, sizeof(cl_mem)}};
    size_t group = 128;
    while (group > program->group_limit || group > runtime->device->group_shape_limit[0])
        group /= 2;
    const Range range = {{((size_t)to->width + group - 1) / group, (size_t)to->height}, {group, 1}};
    return lcl_launch(runtime, program, arguments, COUNT_OF(arguments), &range, NULL);
}

/* Between the host's image and a region of the buffer's. */
static lobecl_status copy_mapped(const Runtime *runtime, const Buffer *buffer, const Image *whole,
                                 Area region, const Image *image, cl_map_flags access)
{
    const OpenCl *cl = runtime->cl;
    cl_int code;
    void *mapped = cl->EnqueueMapBuffer(runtime->queue, buffer->memory, CL_TRUE, access, 0,
                                        buffer->bytes, 0, NULL, NULL, &code);
    TRY(CHECK_CL(code, "mapping device memory"));
    const Image packed = lcl_image_packed_like(whole, mapped),
                part = lcl_image_crop(&packed, region);
    if (access == CL_MAP_READ)
        lcl_image_copy(&part, image);
    else
        lcl_image_copy(image, &part);
    code = cl->EnqueueUnmapMemObject(runtime->queue, buffer->memory, mapped, 0, NULL, NULL);
    return CHECK_CL(code, "unmapping device memory");
}

/* As a tile's are. The driver can copy those by itself. */
static bool has_plain_rows(const Image *image)
{
    const Image row = lcl_image_crop(image, (Area){0, 0, image->width, 1});
    const Image packed = lcl_image_packed_like(&row, row.data);
    return row.channel_stride == packed.channel_stride && row.pixel_stride == packed.pixel_stride &&
           row.row_stride >= packed.row_stride;
}

static lobecl_status copy_rows(const Runtime *runtime, const Buffer *buffer, const Image *whole,
                               Area region, const Image *image, cl_map_flags access)
{
    const OpenCl *cl = runtime->cl;
    const size_t pixel = (size_t)image->pixel_stride, start[3] = {0};
    const size_t origin[3] = {(size_t)region.x * pixel, (size_t)region.y, 0};
    const size_t size[3] = {(size_t)region.width * pixel, (size_t)region.height, 1};
    const size_t pitch = (size_t)whole->width * pixel, host_pitch = (size_t)image->row_stride;
    const cl_int code =
        access == CL_MAP_READ
            ? cl->EnqueueReadBufferRect(runtime->queue, buffer->memory, CL_TRUE, origin, start,
                                        size, pitch, 0, host_pitch, 0, image->data, 0, NULL, NULL)
            : cl->EnqueueWriteBufferRect(runtime->queue, buffer->memory, CL_TRUE, origin, start,
                                         size, pitch, 0, host_pitch, 0, image->data, 0, NULL, NULL);
    return CHECK_CL(code, access == CL_MAP_READ ? "downloading" : "uploading");
}

static lobecl_status copy_region(const Runtime *runtime, const Buffer *buffer, const Image *whole,
                                 Area region, const Image *image, cl_map_flags access)
{
    return (has_plain_rows(image) ? copy_rows : copy_mapped)(runtime, buffer, whole, region, image,
                                                             access);
}

lobecl_status lcl_transfer_in(Runtime *runtime, const Image *from, const Buffer *buffer)
{
    if (from->memory) {
        const Image to = lcl_buffer_image(buffer, from);
        return lcl_transfer_within(runtime, from, &to, NULL);
    }
    return lcl_image_is_packed(from)
               ? lcl_buffer_write(runtime, buffer, from->data)
               : copy_region(runtime, buffer, from, (Area){0, 0, from->width, from->height}, from,
                             CL_MAP_WRITE_INVALIDATE_REGION);
}

lobecl_status lcl_transfer_out(Runtime *runtime, const Buffer *buffer, const Image *whole,
                               Area region, const Image *to)
{
    if (to->memory) {
        const Image packed = lcl_buffer_image(buffer, whole),
                    from = lcl_image_crop(&packed, region);
        return lcl_transfer_within(runtime, &from, to, NULL);
    }
    return lcl_image_is_packed(to) && lcl_image_packed_bytes(to) == buffer->bytes
               ? lcl_buffer_read(runtime, buffer, to->data)
               : copy_region(runtime, buffer, whole, region, to, CL_MAP_READ);
}
