#include "pipelines/jittered.h"

#include <stdlib.h>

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

static size_t place_of(int64_t number)
{
    return (size_t)((number % MAX_JITTERED_FRAMES + MAX_JITTERED_FRAMES) % MAX_JITTERED_FRAMES);
}

lobecl_status lcl_jittered_measure(JitteredFrames *frames, const Queue *queue, int32_t number,
                                   const Image small[ROLE_COUNT], const Image large[ROLE_COUNT])
{
    static const Role ROLES[] = {ROLE_ALBEDO, ROLE_NORMAL};
    JitterFit fit = {0};
    for (const Role *role = ROLES; role < ROLES + COUNT_OF(ROLES); role++) {
        if (!small[*role].data || !large[*role].data)
            continue;
        Image rows[2] = {{0}};
        const lobecl_status status =
            lcl_gather_both(queue, lcl_jitter_points, &small[*role], &large[*role], rows);
        if (status == LOBECL_OK)
            lcl_jitter_add(&fit, &small[*role], &large[*role], rows);
        for (int i = 0; i < 2; i++)
            lcl_scratch_release(queue->runtime->cl, &rows[i]);
        TRY(status);
    }
    bool is_clear;
    frames->latest = lcl_jitter_best(&fit, &is_clear);
    frames->verdicts[place_of(number)] = (JitterVerdict){number, is_clear};
    frames->is_active = false;
    for (int64_t other = (int64_t)number - 1; other <= (int64_t)number + 1; other++) {
        const JitterVerdict *verdict = &frames->verdicts[place_of(other)];
        frames->is_active |= verdict->number == other && verdict->is_clear;
    }
    return LOBECL_OK;
}

static void release_frame(JitteredFrame *frame, const OpenCl *cl)
{
    lcl_scratch_release(cl, &frame->light);
    lcl_scratch_release(cl, &frame->albedo);
    lcl_scratch_release(cl, &frame->normal);
}

static lobecl_status keep(const Queue *queue, const Image *image, Image *copy)
{
    TRY(lcl_scratch_resize(queue, image, false, copy));
    return image->data ? lcl_copy_image(queue, image, copy) : LOBECL_OK;
}

lobecl_status lcl_jittered_store(JitteredFrames *frames, const Queue *queue, int32_t number,
                                 const Image small[ROLE_COUNT])
{
    JitteredFrame *frame = &frames->at[place_of(number)];
    frame->number = number;
    frame->jitter = frames->latest;
    lobecl_status status = keep(queue, &small[ROLE_COLOR], &frame->light);
    if (status == LOBECL_OK)
        status = keep(queue, &small[ROLE_ALBEDO], &frame->albedo);
    if (status == LOBECL_OK)
        status = keep(queue, &small[ROLE_NORMAL], &frame->normal);
    if (status != LOBECL_OK)
        release_frame(frame, queue->runtime->cl);
    return status;
}

void lcl_jittered_list(const JitteredFrames *frames, int32_t number, int radius,
                       Enlargement *enlargement)
{
    const JitteredFrame *own = &frames->at[place_of(number)];
    enlargement->frames[0] = own;
    enlargement->frame_count = 1;
    for (int64_t step = -1; step <= 1; step += 2) {
        for (int64_t other = number + step; llabs(other - number) <= radius; other += step) {
            const JitteredFrame *frame = &frames->at[place_of(other)];
            if (frame->number != other || frame->light.width != own->light.width ||
                frame->light.height != own->light.height)
                break;
            enlargement->frames[enlargement->frame_count++] = frame;
        }
    }
}

void lcl_jittered_release(JitteredFrames *frames, const OpenCl *cl)
{
    for (int i = 0; i < MAX_JITTERED_FRAMES; i++)
        release_frame(&frames->at[i], cl);
    *frames = (JitteredFrames){0};
}
