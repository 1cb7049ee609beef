#include "cl/scratch.h"

#include <stdlib.h>

void lcl_scratch_release(const OpenCl *cl, Image *image)
{
    if (image->memory)
        lcl_buffer_release(cl, &(Buffer){.memory = image->memory});
    else
        free(image->data);
    *image = (Image){0};
}

lobecl_status lcl_scratch_resize(const Queue *queue, const Image *like, bool on_device,
                                 Image *image)
{
    const size_t bytes = lcl_image_packed_bytes(like);
    const Image shape = *like;
    if (bytes != lcl_image_packed_bytes(image) || on_device != (image->memory != NULL))
        lcl_scratch_release(queue->runtime->cl, image);
    if (!bytes)
        return LOBECL_OK;
    if (on_device) {
        Buffer buffer = {image->memory, bytes};
        if (!buffer.memory)
            TRY(lcl_buffer_create(queue, bytes, &buffer));
        *image = lcl_buffer_image(&buffer, &shape);
    } else {
        void *memory = image->data ? image->data : malloc(bytes);
        if (!memory)
            return FAIL_MEMORY();
        *image = lcl_image_packed_like(&shape, memory);
    }
    image->is_scratch = true;
    return LOBECL_OK;
}

lobecl_status lcl_image_on_host(const Queue *queue, const Image *image, Image *scratch,
                                Image *on_host)
{
    *on_host = *image;
    if (!image->memory)
        return LOBECL_OK;
    TRY(lcl_scratch_resize(queue, image, false, scratch));
    *on_host = *scratch;
    return lcl_copy_image(queue, image, scratch);
}

static lobecl_status gather_on_device(const Queue *queue, const Image *image, const int32_t *points,
                                      const Image *row, Buffer *places, Buffer *pixels)
{
    TRY(lcl_buffer_create(queue, 2 * sizeof *points * (size_t)row->width, places));
    TRY(lcl_buffer_write(queue, places, points));
    TRY(lcl_buffer_create(queue, lcl_image_packed_bytes(row), pixels));
    const Image gathered = lcl_buffer_image(pixels, row);
    TRY(lcl_transfer_within(queue, image, &gathered, places));
    return lcl_buffer_read(queue, pixels, row->data);
}

lobecl_status lcl_gather_pixels(const Queue *queue, const Image *image, const int32_t *points,
                                int count, Image *row)
{
    const Image like = {
        .width = count, .height = 1, .channels = image->channels, .half = image->half};
    TRY(lcl_scratch_resize(queue, &like, false, row));
    if (image->memory) {
        Buffer places = {0}, pixels = {0};
        const lobecl_status status = gather_on_device(queue, image, points, row, &places, &pixels);
        lcl_buffer_release(queue->runtime->cl, &places);
        lcl_buffer_release(queue->runtime->cl, &pixels);
        return status;
    }
    for (int i = 0; i < count; i++, points += 2) {
        const Image from = lcl_image_crop(image, (Area){points[0], points[1], 1, 1});
        const Image to = lcl_image_crop(row, (Area){i, 0, 1, 1});
        lcl_image_copy(&from, &to);
    }
    return LOBECL_OK;
}

lobecl_status lcl_gather_both(const Queue *queue, PointLister list, const Image *small,
                              const Image *large, Image rows[2])
{
    for (int i = 0; i < 2; i++) {
        int32_t *points;
        const int count = list(small, i ? large : small, &points);
        const lobecl_status status =
            count ? lcl_gather_pixels(queue, i ? large : small, points, count, &rows[i])
                  : FAIL_MEMORY();
        free(points);
        TRY(status);
    }
    return LOBECL_OK;
}
