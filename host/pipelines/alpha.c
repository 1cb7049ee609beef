#include "pipelines/alpha.h"

#include "analysis/clean_alpha.h"

#include <stdlib.h>

static Image alpha_of(const Image *image)
{
    Image alpha = *image;
    alpha.channels = 1;
    if (image->memory)
        alpha.offset += 3 * image->channel_stride;
    else
        alpha.data += 3 * image->channel_stride;
    return alpha;
}

/* `color` is on the host. */
static lobecl_status decide(Filtering *filtering, const Image *color, const AlphaNoise *noise,
                            AlphaWork *work)
{
    const Request *request = &filtering->request;
    Analysis *analysis = &filtering->analysis;
    work->is_noisy = true;
    /* The colour's weights cannot serve light that is not premultiplied by alpha. */
    work->is_filtered_apart = noise->has_shadow || analysis->glows;
    analysis->alpha_is_noisy = !work->is_filtered_apart;
    /* Light that followed alpha would take on its noise. */
    analysis->glows = true;
    const bool filters_all =
        !work->is_filtered_apart && lcl_choice(&request->settings, OPTION_ALPHA) == ALPHA_FILTER;
    if (filters_all || request->result.channels < 4 ||
        filtering->denoiser->action == ACTION_REMEMBER)
        return LOBECL_OK;
    work->clean = malloc((size_t)color->width * (size_t)color->height * sizeof *work->clean);
    if (!work->clean)
        return FAIL_MEMORY();
    lcl_clean_alpha_find(color, noise, analysis->exposure, work->clean);
    return LOBECL_OK;
}

lobecl_status lcl_alpha_examine(Filtering *filtering, AlphaWork *work)
{
    const Request *request = &filtering->request;
    if (!filtering->analysis.has_transparency ||
        lcl_choice(&request->settings, OPTION_ALPHA) == ALPHA_KEEP)
        return LOBECL_OK;
    const Queue *queue = &filtering->denoiser->executor->queue;
    Image color, copy = {0};
    AlphaNoise noise = {0};
    lobecl_status status = lcl_image_on_host(queue, &request->inputs[ROLE_COLOR], &copy, &color);
    if (status == LOBECL_OK)
        status = lcl_alpha_noise_find(&color, filtering->analysis.exposure, &noise);
    if (status == LOBECL_OK && noise.blocks)
        status = decide(filtering, &color, &noise, work);
    free(noise.blocks);
    lcl_scratch_release(queue->runtime->cl, &copy);
    return status;
}

lobecl_status lcl_alpha_begin(Filtering *filtering, AlphaWork *work)
{
    static const Role OF_THE_COLOR[] = {ROLE_ALBEDO,   ROLE_DIFFUSE_ALBEDO, ROLE_SPECULAR_ALBEDO,
                                        ROLE_VARIANCE, ROLE_DIFFUSE,        ROLE_EMISSION,
                                        ROLE_MOMENT1,  ROLE_MOMENT2,        ROLE_MOMENT3};
    if (!work->clean || !work->is_filtered_apart)
        return LOBECL_OK;
    Executor *executor = filtering->denoiser->executor;
    const Image channel = alpha_of(&filtering->request.result);
    TRY(lcl_scratch_resize(&executor->queue, &channel, false, &work->filtered));
    Filtering own =
        lcl_filtering_of(filtering, alpha_of(&filtering->request.inputs[ROLE_COLOR]),
                         work->filtered, lcl_progress_part(filtering->progress, 0, 0.5));
    for (size_t i = 0; i < COUNT_OF(OF_THE_COLOR); i++)
        own.request.inputs[OF_THE_COLOR[i]] = (Image){0};
    TRY(lcl_filtering_analyse(&own, &own.analysis));
    TRY(lcl_filtering_run(&own, false));
    lcl_clean_alpha_restore(work->clean, &work->filtered);
    filtering->progress.start = own.progress.end;
    return lcl_settings_set(&filtering->request.settings, "alpha", "keep");
}

/* `alpha` is the result's filtered alpha, on the host. */
static lobecl_status restore_output(const Queue *queue, const float *clean, const Image *alpha,
                                    const Image *output)
{
    Image on_host, copy = {0};
    lobecl_status status = lcl_image_on_host(queue, output, &copy, &on_host);
    if (status == LOBECL_OK) {
        lcl_clean_alpha_rescale(clean, alpha, &on_host);
        if (on_host.channels == 4) {
            const Image own = alpha_of(&on_host);
            lcl_clean_alpha_restore(clean, &own);
        }
        if (output->memory)
            status = lcl_copy_image(queue, &on_host, output);
    }
    lcl_scratch_release(queue->runtime->cl, &copy);
    return status;
}

/* `result` is the request's, on the host. */
static lobecl_status restore_outputs(const Queue *queue, const Request *request, const float *clean,
                                     const Image *result)
{
    const Image alpha = alpha_of(result);
    for (size_t i = 0; i < request->layer_count; i++)
        TRY(restore_output(queue, clean, &alpha, &request->layers[i].output));
    TRY(restore_output(queue, clean, &alpha, result));
    return request->result.memory ? lcl_copy_image(queue, result, &request->result) : LOBECL_OK;
}

lobecl_status lcl_alpha_finish(const Filtering *filtering, const AlphaWork *work)
{
    const Queue *queue = &filtering->denoiser->executor->queue;
    if (!work->clean)
        return LOBECL_OK;
    if (work->is_filtered_apart) {
        const Image channel = alpha_of(&filtering->request.result);
        return lcl_copy_image(queue, &work->filtered, &channel);
    }
    Image result, copy = {0};
    lobecl_status status = lcl_image_on_host(queue, &filtering->request.result, &copy, &result);
    if (status == LOBECL_OK)
        status = restore_outputs(queue, &filtering->request, work->clean, &result);
    lcl_scratch_release(queue->runtime->cl, &copy);
    return status;
}

void lcl_alpha_release(const OpenCl *cl, AlphaWork *work)
{
    free(work->clean);
    lcl_scratch_release(cl, &work->filtered);
}
