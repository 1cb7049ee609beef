#include "pipelines/sampler.h"

static const Role SURVEYED[SURVEYED_ROLES] = {ROLE_COLOR,  ROLE_ALBEDO,   ROLE_NORMAL,
                                              ROLE_DEPTH,  ROLE_POSITION, ROLE_VARIANCE,
                                              ROLE_MOTION, ROLE_EMISSION};

void lcl_sampler_release(Sampler *sampler, const OpenCl *cl)
{
    lcl_buffer_release(cl, &sampler->places);
    lcl_buffer_release(cl, &sampler->samples);
    sampler->device = NULL;
}

static lobecl_status prepare(Sampler *sampler, const Queue *queue, int width, int height)
{
    if (sampler->device == queue->runtime->device && sampler->width == width &&
        sampler->height == height)
        return LOBECL_OK;
    lcl_sampler_release(sampler, queue->runtime->cl);
    const int count = lcl_survey_count(width, height);
    for (int i = 0; i < count * WINDOW_PIXELS; i++) {
        const Point point = lcl_survey_point(width, height, i % count, i / count);
        sampler->points[i][0] = point.x;
        sampler->points[i][1] = point.y;
    }
    TRY(lcl_buffer_create(queue, sizeof sampler->points, &sampler->places));
    TRY(lcl_buffer_write(queue, &sampler->places, sampler->points));
    TRY(lcl_buffer_create(queue, sizeof sampler->pixels, &sampler->samples));
    sampler->device = queue->runtime->device;
    sampler->width = width;
    sampler->height = height;
    return LOBECL_OK;
}

lobecl_status lcl_sampler_take(Sampler *sampler, const Queue *queue, const Image images[ROLE_COUNT],
                               Image sampled[ROLE_COUNT])
{
    size_t used = 0; /* pixels of four floats, which any pixel fits */
    for (Role role = 0; role < ROLE_COUNT; role++)
        sampled[role] = images[role];
    for (size_t i = 0; i < COUNT_OF(SURVEYED); i++) {
        const Image *image = &images[SURVEYED[i]];
        if (!image->memory)
            continue;
        TRY(prepare(sampler, queue, image->width, image->height));
        Image shape = *image;
        shape.width = (SURVEYED[i] == ROLE_COLOR ? WINDOW_PIXELS : PATCH_PIXELS) *
                      lcl_survey_count(image->width, image->height);
        shape.height = 1;
        Image row = lcl_buffer_image(&sampler->samples, &shape);
        row.offset = (ptrdiff_t)(used * sizeof sampler->pixels[0]);
        TRY(lcl_transfer_within(queue, image, &row, &sampler->places));
        Image *mosaic = &sampled[SURVEYED[i]];
        *mosaic = lcl_image_packed_like(image, sampler->pixels[used]);
        mosaic->is_mosaic = true;
        used += (size_t)shape.width;
    }
    const Buffer filled = {.memory = sampler->samples.memory,
                           .bytes = used * sizeof sampler->pixels[0]};
    return used ? lcl_buffer_read(queue, &filled, sampler->pixels) : LOBECL_OK;
}

lobecl_status lcl_sampler_analyse(Sampler *sampler, const Queue *queue, const Request *request,
                                  ViewNeed need, Analysis *analysis)
{
    const lobecl_camera *camera = request->has_camera ? &request->camera : NULL;
    Image sampled[ROLE_COUNT], copies[ROLE_COUNT] = {{0}};
    TRY(lcl_sampler_take(sampler, queue, request->inputs, sampled));
    TRY(lcl_analyse(sampled, camera, need, analysis));
    if (!analysis->lacks_pixels)
        return LOBECL_OK;
    lobecl_status status = LOBECL_OK;
    for (Role role = 0; role < ROLE_COUNT && status == LOBECL_OK; role++)
        if (sampled[role].is_mosaic)
            status =
                lcl_image_on_host(queue, &request->inputs[role], &copies[role], &sampled[role]);
    if (status == LOBECL_OK)
        status = lcl_analyse(sampled, camera, need, analysis);
    for (Role role = 0; role < ROLE_COUNT; role++)
        lcl_scratch_release(queue->runtime->cl, &copies[role]);
    return status;
}
