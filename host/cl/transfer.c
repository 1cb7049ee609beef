#include "cl/transfer.h"

#include <exec/params.h>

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

lobecl_status lcl_transfer_within(const Queue *queue, const Image *from, const Image *to,
                                  const Buffer *places)
{
    if (!places && lcl_image_is_packed(from) && lcl_image_is_packed(to)) {
        const cl_int code = queue->runtime->cl->EnqueueCopyBuffer(
            queue->handle, from->memory, to->memory, (size_t)from->offset, (size_t)to->offset,
            lcl_image_packed_bytes(to), 0, NULL, NULL);
        return CHECK_CL(code, "copying");
    }
    const Program *program;
    TRY(lcl_program_get(queue->runtime, "exec/move.cl", "", "", &program));
    const MoveParams params = {{to->channels, to->half}, to->width, to->height};
    const cl_long4 from_layout = layout_in_samples(from), to_layout = layout_in_samples(to);
    cl_mem list = places ? places->memory : NULL;
    const Argument arguments[] = {
        {&params, sizeof params},           {&from->memory, sizeof(cl_mem)},
        {&from_layout, sizeof from_layout}, {&to->memory, sizeof(cl_mem)},
        {&to_layout, sizeof to_layout},     {&list, sizeof(cl_mem)}};
    const size_t items[2] = {(size_t)to->width, (size_t)to->height};
    const Range range = lcl_range_over(queue->runtime, program, items, 128, 1);
    return lcl_launch(queue, program, arguments, COUNT_OF(arguments), &range, NULL);
}

/* Between the host's image and a region of the buffer's. */
static lobecl_status copy_mapped(const Queue *queue, const Buffer *buffer, const Image *whole,
                                 Area region, const Image *image, cl_map_flags access)
{
    const OpenCl *cl = queue->runtime->cl;
    cl_int code;
    void *mapped = cl->EnqueueMapBuffer(queue->handle, buffer->memory, CL_TRUE, access, 0,
                                        buffer->bytes, 0, NULL, NULL, &code);
    TRY(CHECK_CL(code, "mapping device memory"));
    const Image packed = lcl_image_packed_like(whole, mapped),
                part = lcl_image_crop(&packed, region);
    if (access == CL_MAP_READ)
        lcl_image_copy(&part, image);
    else
        lcl_image_copy(image, &part);
    code = cl->EnqueueUnmapMemObject(queue->handle, buffer->memory, mapped, 0, NULL, NULL);
    return CHECK_CL(code, "unmapping device memory");
}

/* Whether each row is packed, as those of a tile are. The driver can copy those by itself. */
static bool has_plain_rows(const Image *image)
{
    const Image row = lcl_image_crop(image, (Area){0, 0, image->width, 1});
    const Image packed = lcl_image_packed_like(&row, row.data);
    return row.channel_stride == packed.channel_stride && row.pixel_stride == packed.pixel_stride &&
           row.row_stride >= packed.row_stride;
}

static lobecl_status copy_rows(const Queue *queue, const Buffer *buffer, const Image *whole,
                               Area region, const Image *image, cl_map_flags access)
{
    const OpenCl *cl = queue->runtime->cl;
    const size_t pixel = (size_t)image->pixel_stride, start[3] = {0};
    const size_t origin[3] = {(size_t)region.x * pixel, (size_t)region.y, 0};
    const size_t size[3] = {(size_t)region.width * pixel, (size_t)region.height, 1};
    const size_t pitch = (size_t)whole->width * pixel, host_pitch = (size_t)image->row_stride;
    const cl_int code =
        access == CL_MAP_READ
            ? cl->EnqueueReadBufferRect(queue->handle, buffer->memory, !queue->is_async, origin,
                                        start, size, pitch, 0, host_pitch, 0, image->data, 0, NULL,
                                        NULL)
            : cl->EnqueueWriteBufferRect(queue->handle, buffer->memory, !queue->is_async, origin,
                                         start, size, pitch, 0, host_pitch, 0, image->data, 0, NULL,
                                         NULL);
    return CHECK_CL(code, access == CL_MAP_READ ? "downloading" : "uploading");
}

static lobecl_status copy_region(const Queue *queue, const Buffer *buffer, const Image *whole,
                                 Area region, const Image *image, cl_map_flags access)
{
    return (has_plain_rows(image) ? copy_rows : copy_mapped)(queue, buffer, whole, region, image,
                                                             access);
}

bool lcl_transfer_can_be_async(const Image *image)
{
    return image->memory || lcl_image_is_packed(image) || has_plain_rows(image);
}

lobecl_status lcl_transfer_in(const Queue *queue, const Image *from, const Buffer *buffer)
{
    if (from->memory) {
        const Image to = lcl_buffer_image(buffer, from);
        return lcl_transfer_within(queue, from, &to, NULL);
    }
    return lcl_image_is_packed(from)
               ? lcl_buffer_write(queue, buffer, from->data)
               : copy_region(queue, buffer, from, (Area){0, 0, from->width, from->height}, from,
                             CL_MAP_WRITE_INVALIDATE_REGION);
}

lobecl_status lcl_transfer_out(const Queue *queue, const Buffer *buffer, const Image *whole,
                               Area region, const Image *to)
{
    if (to->memory) {
        const Image packed = lcl_buffer_image(buffer, whole),
                    from = lcl_image_crop(&packed, region);
        return lcl_transfer_within(queue, &from, to, NULL);
    }
    return lcl_image_is_packed(to) && lcl_image_packed_bytes(to) == buffer->bytes
               ? lcl_buffer_read(queue, buffer, to->data)
               : copy_region(queue, buffer, whole, region, to, CL_MAP_READ);
}

/* Through a buffer of our own, since the host may be barred from the user's. It holds a band of
 * rows, as a whole image might not fit. */
static lobecl_status copy_in_bands(const Queue *queue, const Image *from, const Image *to)
{
    enum { BAND_BYTES = 1 << 23 }; /* eight of the longest rows */
    const int row_bytes = (int)lcl_image_packed_like(from, NULL).row_stride;
    const int rows = BAND_BYTES / row_bytes < from->height ? BAND_BYTES / row_bytes : from->height;
    Buffer buffer = {0};
    lobecl_status status = lcl_buffer_create(queue, (uint64_t)rows * (uint64_t)row_bytes, &buffer);
    for (int y = 0; y < from->height && status == LOBECL_OK; y += rows) {
        /* The last band overlaps the one before, so that it fills the buffer too. */
        const Area area = {0, y + rows > from->height ? from->height - rows : y, from->width, rows};
        const Image source = lcl_image_crop(from, area), target = lcl_image_crop(to, area);
        status = lcl_transfer_in(queue, &source, &buffer);
        if (status == LOBECL_OK)
            status =
                lcl_transfer_out(queue, &buffer, &source, (Area){0, 0, area.width, rows}, &target);
    }
    lcl_buffer_release(queue->runtime->cl, &buffer);
    return status;
}

static bool fills_own_buffer(const Image *image)
{
    return image->memory && image->is_scratch && !image->offset && lcl_image_is_packed(image);
}

lobecl_status lcl_copy_image(const Queue *queue, const Image *from, const Image *to)
{
    const size_t bytes = lcl_image_packed_bytes(from);
    if (!from->memory && !to->memory) {
        lcl_image_copy(from, to);
        return LOBECL_OK;
    }
    if (fills_own_buffer(to))
        return lcl_transfer_in(queue, from, &(Buffer){to->memory, bytes});
    if (fills_own_buffer(from) && !to->memory)
        return lcl_transfer_out(queue, &(Buffer){from->memory, bytes}, from,
                                (Area){0, 0, from->width, from->height}, to);
    TRY(copy_in_bands(queue, from, to));
    return to->memory ? lcl_queue_finish(queue) : LOBECL_OK;
}
