#include "engine/sampler.h"

#include "cl/transfer.h"

#include <stdlib.h>

static const Role SURVEYED[SURVEYED_ROLES] = {ROLE_COLOR,    ROLE_ALBEDO,   ROLE_NORMAL, ROLE_DEPTH,
                                              ROLE_POSITION, ROLE_VARIANCE, ROLE_MOTION};

void lcl_sampler_release(Sampler *sampler, const Runtime *runtime)
{
    lcl_buffer_release(runtime, &sampler->places);
    lcl_buffer_release(runtime, &sampler->samples);
    sampler->device = NULL;
}

static lobecl_status prepare(Sampler *sampler, Runtime *runtime, int width, int height)
{
    if (sampler->device == runtime->device && sampler->width == width && sampler->height == height)
        return LOBECL_OK;
    lcl_sampler_release(sampler, runtime);
    const int count = lcl_survey_count(width, height);
    for (int i = 0; i < count * WINDOW_PIXELS; i++) {
        const Spot spot = lcl_survey_spot(width, height, i % count, i / count);
        sampler->spots[i][0] = spot.x;
        sampler->spots[i][1] = spot.y;
    }
    TRY(lcl_buffer_create(runtime, sizeof sampler->spots, &sampler->places));
    TRY(lcl_buffer_write(runtime, &sampler->places, sampler->spots));
    TRY(lcl_buffer_create(runtime, sizeof sampler->pixels, &sampler->samples));
    sampler->device = runtime->device;
    sampler->width = width;
    sampler->height = height;
    return LOBECL_OK;
}

lobecl_status lcl_sampler_take(Sampler *sampler, Runtime *runtime, const Image images[ROLE_COUNT],
                               Image sampled[ROLE_COUNT])
{
    size_t used = 0; /* pixels of four floats, which any pixel fits */
    for (Role role = 0; role < ROLE_COUNT; role++)
        sampled[role] = images[role];
    for (size_t i = 0; i < COUNT_OF(SURVEYED); i++) {
        const Image *image = &images[SURVEYED[i]];
        if (!image->memory)
            continue;
        TRY(prepare(sampler, runtime, image->width, image->height));
        Image shape = *image;
        shape.width = (SURVEYED[i] == ROLE_COLOR ? WINDOW_PIXELS : PATCH_PIXELS) *
                      lcl_survey_count(image->width, image->height);
        shape.height = 1;
        Image row = lcl_buffer_image(&sampler->samples, &shape);
        row.offset = (ptrdiff_t)(used * sizeof sampler->pixels[0]);
        TRY(lcl_transfer_within(runtime, image, &row, &sampler->places));
        Image *mosaic = &sampled[SURVEYED[i]];
        *mosaic = lcl_image_packed_like(image, sampler->pixels[used]);
        mosaic->is_mosaic = true;
        used += (size_t)shape.width;
    }
    const Buffer filled = {.memory = sampler->samples.memory,
                           .bytes = used * sizeof sampler->pixels[0]};
    return used ? lcl_buffer_read(runtime, &filled, sampler->pixels) : LOBECL_OK;
}

/* Through a buffer of our own, since the host may be barred from the user's. It holds a band of
 * rows, as a whole image might not fit. */
static lobecl_status download(Runtime *runtime, const Image *from, const Image *to)
{
    enum { BAND_BYTES = 1 << 23 }; /* eight of the longest rows */
    const int rows = (int)fmin(from->height, (double)BAND_BYTES / (double)to->row_stride);
    Buffer buffer = {0};
    lobecl_status status = lcl_buffer_create(runtime, (uint64_t)(rows * to->row_stride), &buffer);
    for (int y = 0; y < from->height && status == LOBECL_OK; y += rows) {
        /* The last band overlaps the one before, so that it fills the buffer too. */
        const Area area = {0, y + rows > from->height ? from->height - rows : y, from->width, rows};
        const Image band = lcl_image_crop(from, area);
        status = lcl_transfer_in(runtime, &band, &buffer);
        if (status == LOBECL_OK)
            status = lcl_buffer_read(runtime, &buffer, lcl_image_crop(to, area).data);
    }
    lcl_buffer_release(runtime, &buffer);
    return status;
}

lobecl_status lcl_image_on_host(Runtime *runtime, const Image *image, Image *copy, void **memory)
{
    *copy = *image;
    if (!image->memory)
        return LOBECL_OK;
    if (!(*memory = malloc(lcl_image_packed_bytes(image))))
        return FAIL_MEMORY();
    *copy = lcl_image_packed_like(image, *memory);
    return download(runtime, image, copy);
}

lobecl_status lcl_sampler_take_whole(Runtime *runtime, const Image images[ROLE_COUNT],
                                     Image sampled[ROLE_COUNT], void *memory[ROLE_COUNT])
{
    for (Role role = 0; role < ROLE_COUNT; role++)
        if (sampled[role].is_mosaic)
            TRY(lcl_image_on_host(runtime, &images[role], &sampled[role], &memory[role]));
    return LOBECL_OK;
}
