#include "engine/sampler.h"

#include "cl/transfer.h"

static const Role SURVEYED[] = {ROLE_COLOR,    ROLE_ALBEDO,   ROLE_NORMAL, ROLE_DEPTH,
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
    int32_t places[SURVEY_PATCHES][4][2] = {{{0}}};
    for (int i = 0; i < lcl_survey_count(width, height); i++) {
        for (int corner = 0; corner < 4; corner++) {
            const Spot spot = lcl_survey_spot(width, height, i, corner);
            places[i][corner][0] = spot.x;
            places[i][corner][1] = spot.y;
        }
    }
    TRY(lcl_buffer_create(runtime, sizeof places, &sampler->places));
    TRY(lcl_buffer_write(runtime, &sampler->places, places));
    TRY(lcl_buffer_create(runtime, COUNT_OF(SURVEYED) * sizeof sampler->pixels[0],
                          &sampler->samples));
    sampler->device = runtime->device;
    sampler->width = width;
    sampler->height = height;
    return LOBECL_OK;
}

lobecl_status lcl_sampler_take(Sampler *sampler, Runtime *runtime, const Image images[ROLE_COUNT],
                               Image sampled[ROLE_COUNT])
{
    bool has_any = false;
    for (Role role = 0; role < ROLE_COUNT; role++)
        sampled[role] = images[role];
    for (size_t i = 0; i < COUNT_OF(SURVEYED); i++) {
        const Image *image = &images[SURVEYED[i]];
        if (!image->memory)
            continue;
        has_any = true;
        TRY(prepare(sampler, runtime, image->width, image->height));
        Image shape = *image;
        shape.width = 4 * lcl_survey_count(image->width, image->height);
        shape.height = 1;
        Image row = lcl_buffer_image(&sampler->samples, &shape);
        row.offset = (ptrdiff_t)(i * sizeof sampler->pixels[0]);
        TRY(lcl_transfer_within(runtime, image, &row, &sampler->places));
        Image *mosaic = &sampled[SURVEYED[i]];
        *mosaic = lcl_image_packed_like(image, sampler->pixels[i]);
        mosaic->is_mosaic = true;
    }
    return has_any ? lcl_buffer_read(runtime, &sampler->samples, sampler->pixels) : LOBECL_OK;
}
