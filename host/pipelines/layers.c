#include "pipelines/layers.h"

#include <stdlib.h>

/* Views on the host of several images, with the copies that those on the device need. */
typedef struct HostImages {
    Image *views, *copies;
    size_t count;
} HostImages;

static lobecl_status allocate(size_t count, HostImages *images)
{
    Image *memory = calloc(2 * count, sizeof *memory);
    if (!memory)
        return FAIL_MEMORY();
    *images = (HostImages){memory, memory + count, count};
    return LOBECL_OK;
}

static void release(const OpenCl *cl, HostImages *images)
{
    for (size_t i = 0; i < images->count; i++)
        lcl_scratch_release(cl, &images->copies[i]);
    free(images->views);
}

static lobecl_status find_sums(const Queue *queue, const Request *request, LayerSums *sums)
{
    HostImages inputs = {0};
    lobecl_status status = allocate(request->layer_count + 1, &inputs);
    for (size_t i = 0; i < inputs.count && status == LOBECL_OK; i++) {
        const Image *input =
            i < request->layer_count ? &request->layers[i].input : &request->inputs[ROLE_COLOR];
        status = lcl_image_on_host(queue, input, &inputs.copies[i], &inputs.views[i]);
    }
    if (status == LOBECL_OK)
        status = lcl_layer_sums_find(inputs.views, inputs.count, sums);
    release(queue->runtime->cl, &inputs);
    return status;
}

static lobecl_status filter_alone(const Filtering *filtering, Image layer, Progress progress,
                                  Image *result)
{
    static const Role OF_THE_COLOR[] = {ROLE_VARIANCE, ROLE_DIFFUSE, ROLE_EMISSION};
    Denoiser *denoiser = filtering->denoiser;
    layer.channels = layer.channels < 3 ? 1 : 3;
    const Image floats = {.width = layer.width, .height = layer.height, .channels = layer.channels};
    TRY(lcl_scratch_resize(&denoiser->executor->queue, &floats, false, result));
    Filtering alone = lcl_filtering_of(filtering, layer, *result, progress);
    for (size_t i = 0; i < COUNT_OF(OF_THE_COLOR); i++)
        alone.request.inputs[OF_THE_COLOR[i]] = (Image){0};
    TRY(lcl_filtering_analyse(&alone, &alone.analysis));
    return lcl_filtering_run(&alone, false);
}

lobecl_status lcl_layers_begin(Filtering *filtering, LayerWork *work)
{
    /* Of one run's time, what a layer takes under the colour's weights. */
    const double shared_cost = 0.4;
    const Request *request = &filtering->request;
    /* After a failure, layers that were written in place no longer show their sums. */
    if (!request->layer_count || request->settings.filter != FILTER_AUTO || request->layers_done ||
        lcl_choice(&request->settings, OPTION_LAYER_WEIGHTS) == LAYER_WEIGHTS_SHARED)
        return LOBECL_OK;
    if (!(work->own = calloc(request->layer_count + 1, sizeof *work->own)))
        return FAIL_MEMORY();
    work->count = request->layer_count;
    TRY(find_sums(&filtering->denoiser->executor->queue, request, &work->sums));
    const double count = (double)work->count, each = 1 / (1 + (1 + shared_cost) * count);
    for (size_t i = 0; i < work->count; i++)
        TRY(filter_alone(
            filtering, request->layers[i].input,
            lcl_progress_part(filtering->progress, (double)i * each, ((double)i + 1) * each),
            &work->own[i]));
    filtering->progress = lcl_progress_part(filtering->progress, count * each, 1);
    return LOBECL_OK;
}

static const Image *output_at(const Request *request, size_t index)
{
    return index < request->layer_count ? &request->layers[index].output : &request->result;
}

static lobecl_status correct(const Queue *queue, const Request *request, const LayerWork *work,
                             const HostImages *outputs)
{
    for (size_t i = 0; i < outputs->count; i++)
        TRY(lcl_image_on_host(queue, output_at(request, i), &outputs->copies[i],
                              &outputs->views[i]));
    work->own[work->count] = outputs->views[work->count];
    TRY(lcl_layer_sums_keep(&work->sums, work->own, outputs->views));
    for (size_t i = 0; i < outputs->count; i++)
        if (output_at(request, i)->memory)
            TRY(lcl_copy_image(queue, &outputs->views[i], output_at(request, i)));
    return LOBECL_OK;
}

lobecl_status lcl_layers_finish(const Filtering *filtering, const LayerWork *work)
{
    if (!work->own)
        return LOBECL_OK;
    const Queue *queue = &filtering->denoiser->executor->queue;
    HostImages outputs = {0};
    TRY(allocate(work->count + 1, &outputs));
    const lobecl_status status = correct(queue, &filtering->request, work, &outputs);
    release(queue->runtime->cl, &outputs);
    return status;
}

void lcl_layers_release(const OpenCl *cl, LayerWork *work)
{
    for (size_t i = 0; i < work->count; i++)
        lcl_scratch_release(cl, &work->own[i]);
    free(work->own);
    lcl_layer_sums_release(&work->sums);
}
