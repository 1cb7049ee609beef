#include "pipelines/jittered.h"

#include <stdlib.h>
#include <string.h>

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
    JitterVerdict *verdict = &frames->verdicts[place_of(number)];
    *verdict = (JitterVerdict){number, small[ROLE_COLOR].width, small[ROLE_COLOR].height,
                               .is_measured = true};
    verdict->jitter = lcl_jitter_best(&fit, &verdict->is_clear);
    return LOBECL_OK;
}

static bool is_measured(const JitteredFrames *frames, int64_t number)
{
    const JitterVerdict *verdict = &frames->verdicts[place_of(number)];
    return verdict->is_measured && verdict->number == number;
}

bool lcl_jitter_is_clear(const JitteredFrames *frames, int64_t number)
{
    return is_measured(frames, number) && frames->verdicts[place_of(number)].is_clear;
}

bool lcl_frame_is_jittered(const JitteredFrames *frames, int32_t number)
{
    const int64_t before = (int64_t)number - 1, after = (int64_t)number + 1;
    const int measured = is_measured(frames, before) + is_measured(frames, after);
    const int clear = lcl_jitter_is_clear(frames, before) + lcl_jitter_is_clear(frames, after);
    return lcl_jitter_is_clear(frames, number) || (clear > 0 && clear == measured);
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
                                 const Denoiser *denoiser, bool lacks_emission)
{
    const Image *small = denoiser->request.inputs;
    JitterVerdict *verdict = &frames->verdicts[place_of(number)];
    JitteredFrame *frame = &frames->at[place_of(number)];
    frame->number = number;
    frame->jitter = verdict->jitter;
    frame->lacks_emission = lacks_emission;
    lobecl_status status = keep(queue, &denoiser->request.result, &frame->light);
    if (status == LOBECL_OK)
        status = keep(queue, &small[ROLE_ALBEDO], &frame->albedo);
    if (status == LOBECL_OK)
        status = keep(queue, &small[ROLE_NORMAL], &frame->normal);
    if (status != LOBECL_OK)
        release_frame(frame, queue->runtime->cl);
    verdict->is_stored = status == LOBECL_OK;
    verdict->findings = (Findings){denoiser->analysis.exposure, .energy = denoiser->energy,
                                   .info = denoiser->stats.info};
    memcpy(verdict->findings.faults, denoiser->guides.faults, sizeof denoiser->guides.faults);
    return status;
}

void lcl_jittered_wait(JitteredFrames *frames, int32_t number)
{
    frames->verdicts[place_of(number)].is_waiting = true;
}

bool lcl_jittered_take(JitteredFrames *frames, int32_t number, const Image *color)
{
    JitterVerdict *verdict = &frames->verdicts[place_of(number)];
    const bool was_waiting = verdict->is_waiting && verdict->number == number &&
                             verdict->width == color->width && verdict->height == color->height;
    verdict->is_waiting = false;
    return was_waiting;
}

bool lcl_jittered_recall(const JitteredFrames *frames, int32_t number, Denoiser *denoiser)
{
    const JitterVerdict *verdict = &frames->verdicts[place_of(number)];
    if (!verdict->is_stored)
        return false;
    denoiser->request.result = frames->at[place_of(number)].light;
    denoiser->analysis.exposure = verdict->findings.exposure;
    denoiser->energy = verdict->findings.energy;
    denoiser->stats.info = verdict->findings.info;
    memcpy(denoiser->guides.faults, verdict->findings.faults, sizeof denoiser->guides.faults);
    return true;
}

/* A frame without clear jitter is stored if the one before it has that. So that a chunk equals one
 * run, it is used only if that frame lies in the window too. */
static bool is_neighbour(const JitteredFrames *frames, int64_t number, int64_t first)
{
    return lcl_jitter_is_clear(frames, number) ||
           (number > first && lcl_jitter_is_clear(frames, number - 1));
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
                frame->light.height != own->light.height ||
                frame->lacks_emission != own->lacks_emission ||
                !is_neighbour(frames, other, (int64_t)number - radius))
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
