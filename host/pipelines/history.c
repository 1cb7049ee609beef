#include "pipelines/history.h"

#include "methods/temporal/planner.h"
#include "pipelines/earlier.h"
#include "pipelines/links.h"

#include <stdlib.h>
#include <string.h>

typedef struct History {
    const Device *device; /* that holds the frames; NULL once they have moved to the host */
    FrameWindow window;
    StoredFrame *merged; /* only its images are used */
    LightLayer *layers;  /* the user's outputs, with the merged inputs */
    EarlierFrames *earlier;
} History;

static void release_frame(const OpenCl *cl, StoredFrame **place)
{
    StoredFrame *frame = *place;
    if (!frame)
        return;
    for (size_t i = 0; i < frame->image_count; i++)
        lcl_scratch_release(cl, &frame->images[i]);
    lcl_scratch_release(cl, &frame->prefiltered);
    lcl_scratch_release(cl, &frame->link.estimated);
    free(frame);
    *place = NULL;
}

void lcl_history_release(Denoiser *denoiser)
{
    History *history = denoiser->history;
    const OpenCl *cl = &denoiser->executor->backend->cl;
    if (!history)
        return;
    for (int i = 0; i < MAX_STORED_FRAMES; i++)
        release_frame(cl, &history->window.at[i]);
    release_frame(cl, &history->merged);
    free(history->layers);
    free(history->earlier);
    free(history);
    denoiser->history = NULL;
}

void lcl_history_follow_device(Denoiser *denoiser)
{
    const History *history = denoiser->history;
    if (!history || !history->device || history->device == denoiser->executor->device)
        return;
    lcl_log(&denoiser->log, LOBECL_LOG_WARNING,
            "the neighbouring frames were lost with the device");
    lcl_history_release(denoiser);
}

static uint64_t frame_bytes(const StoredFrame *frame)
{
    if (!frame)
        return 0;
    uint64_t bytes = lcl_image_packed_bytes(&frame->prefiltered) +
                     lcl_image_packed_bytes(&frame->link.estimated);
    for (size_t i = 0; i < frame->image_count; i++)
        bytes += lcl_image_packed_bytes(&frame->images[i]);
    return bytes;
}

uint64_t lcl_history_device_bytes(const History *history)
{
    if (!history || !history->device)
        return 0;
    uint64_t bytes = frame_bytes(history->merged);
    for (int i = 0; i < MAX_STORED_FRAMES; i++)
        bytes += frame_bytes(history->window.at[i]);
    return bytes;
}

static int radius_of(const Request *request)
{
    return lcl_choice(&request->settings, OPTION_TEMPORAL_RADIUS);
}

/* What a full window of frames like this one takes on the device beyond what is held already, so
 * that the first frame shows whether all will fit. */
static MemoryNeed window_need(const History *history, const Request *request)
{
    const Image *color = &request->inputs[ROLE_COLOR];
    const uint64_t plane = (uint64_t)color->width * (uint64_t)color->height * sizeof(float);
    const int neighbours = 2 * radius_of(request);
    /* With its prefiltered colour and, should it need them, its estimated vectors. */
    uint64_t frame = (3 + 2) * plane, merged = 0;
    for (size_t i = 0; i < ROLE_COUNT + request->layer_count; i++) {
        frame += lcl_image_packed_bytes(lcl_request_input(request, i));
        merged += lcl_is_merged(i) ? (uint64_t)lcl_request_input(request, i)->channels * plane : 0;
    }
    const uint64_t full = (uint64_t)(neighbours + 1) * frame + merged;
    const uint64_t held = lcl_history_device_bytes(history);
    /* Frames out of order can make it more than a full window. */
    const uint64_t more = full > held ? full - held : held > full ? frame : 0;
    return (MemoryNeed){more + lcl_merging_bytes(color->width, color->height, neighbours),
                        lcl_largest_merging_buffer(color->width, color->height)};
}

static lobecl_status move_to_host(const Queue *queue, Image *image)
{
    Image copy = {0}, on_host;
    const lobecl_status status = lcl_image_on_host(queue, image, &copy, &on_host);
    if (image->memory)
        lcl_scratch_release(queue->runtime->cl, status == LOBECL_OK ? image : &copy);
    if (status == LOBECL_OK)
        *image = on_host;
    return status;
}

static lobecl_status move_window_to_host(History *history, const Queue *queue)
{
    release_frame(queue->runtime->cl, &history->merged);
    for (int i = 0; i < MAX_STORED_FRAMES; i++) {
        StoredFrame *frame = history->window.at[i];
        if (!frame)
            continue;
        TRY(move_to_host(queue, &frame->prefiltered));
        TRY(move_to_host(queue, &frame->link.estimated));
        for (size_t k = 0; k < frame->image_count; k++)
            TRY(move_to_host(queue, &frame->images[k]));
    }
    history->device = NULL;
    return LOBECL_OK;
}

/* The frame by itself: no layers, no weight map, and for now the input as the result. */
static Filtering alone_like(const Filtering *filtering)
{
    const Image color = filtering->request.inputs[ROLE_COLOR];
    return lcl_filtering_of(filtering, color, color, filtering->progress);
}

static lobecl_status choose_place(const Filtering *filtering)
{
    Denoiser *denoiser = filtering->denoiser;
    Executor *executor = denoiser->executor;
    if (!denoiser->history) {
        if (!(denoiser->history = calloc(1, sizeof *denoiser->history)))
            return FAIL_MEMORY();
        denoiser->history->device = executor->device;
    }
    if (!denoiser->history->device)
        return LOBECL_OK;
    const Filtering alone = alone_like(filtering);
    const Task task = lcl_filter_task(&alone);
    bool fits;
    TRY(lcl_executor_fits(executor, &task, window_need(denoiser->history, &filtering->request),
                          &fits));
    if (fits)
        return LOBECL_OK;
    lcl_log(
        &denoiser->log, LOBECL_LOG_INFO,
        "the neighbouring frames do not fit the device, so they stay on the host, which is slower");
    return move_window_to_host(denoiser->history, &executor->queue);
}

/* Keeps the memory of a frame that is there. */
static lobecl_status make_frame(const OpenCl *cl, const Request *request, StoredFrame **place)
{
    const size_t count = ROLE_COUNT + request->layer_count;
    const Image *color = &request->inputs[ROLE_COLOR];
    if (*place &&
        ((*place)->image_count != count || (*place)->images[ROLE_COLOR].width != color->width ||
         (*place)->images[ROLE_COLOR].height != color->height))
        release_frame(cl, place);
    if (!*place && !(*place = calloc(1, sizeof **place + count * sizeof(Image))))
        return FAIL_MEMORY();
    (*place)->image_count = count;
    return LOBECL_OK;
}

/* The frame's own place, or that of a frame too far away to be needed again, or an empty one. */
static StoredFrame **place_for(FrameWindow *window, const OpenCl *cl, int64_t number, int radius)
{
    StoredFrame **place = lcl_window_find(window, number), **empty = NULL;
    for (StoredFrame **other = window->at; other < window->at + MAX_STORED_FRAMES; other++) {
        if (*other && llabs((*other)->number - number) > 2LL * radius) {
            if (place)
                release_frame(cl, other);
            else
                place = other;
        }
        empty = *other ? empty : other;
    }
    return place ? place : empty;
}

static lobecl_status summarise(const Filtering *filtering, StoredFrame *frame)
{
    Denoiser *denoiser = filtering->denoiser;
    Image images[ROLE_COUNT], sampled[ROLE_COUNT];
    memcpy(images, filtering->request.inputs, sizeof images);
    /* It takes the place of a pass that the summary has no use for. */
    images[ROLE_VARIANCE] = frame->prefiltered;
    TRY(lcl_sampler_take(&denoiser->sampler, &denoiser->executor->queue, images, sampled));
    return lcl_summarise(sampled, &sampled[ROLE_VARIANCE], &frame->analysis, &frame->summary);
}

static lobecl_status fill(const Filtering *filtering, StoredFrame *frame)
{
    Executor *executor = filtering->denoiser->executor;
    const bool on_device = filtering->denoiser->history->device;
    for (size_t i = 0; i < frame->image_count; i++) {
        const Image *input = lcl_request_input(&filtering->request, i);
        TRY(lcl_scratch_resize(&executor->queue, input, on_device, &frame->images[i]));
        if (input->data)
            TRY(lcl_copy_image(&executor->queue, input, &frame->images[i]));
    }
    const Image *color = &frame->images[ROLE_COLOR];
    const Image floats = {.width = color->width, .height = color->height, .channels = 3};
    TRY(lcl_scratch_resize(&executor->queue, &floats, on_device, &frame->prefiltered));
    frame->analysis = filtering->analysis;
    Task task = lcl_filtering_task(filtering, lcl_plan_prefilter, frame, WORKSPACE_MERGE);
    task.is_whole = on_device;
    TRY(lcl_executor_run(executor, &task, false));
    frame->remembering_ms = task.stats->info.device_ms;
    return summarise(filtering, frame);
}

lobecl_status lcl_history_remember(const Filtering *filtering)
{
    const Denoiser *denoiser = filtering->denoiser;
    const OpenCl *cl = &denoiser->executor->backend->cl;
    TRY(choose_place(filtering));
    StoredFrame **place =
        place_for(&denoiser->history->window, cl, denoiser->number, radius_of(&filtering->request));
    TRY(make_frame(cl, &filtering->request, place));
    (*place)->number = denoiser->number;
    (*place)->tag = denoiser->tag;
    (*place)->is_waiting = true;
    for (int64_t later = 0; later <= 1; later++) {
        StoredFrame **linked =
            lcl_window_find(&denoiser->history->window, denoiser->number + later);
        if (linked)
            (*linked)->link.kind = LINK_UNKNOWN;
    }
    const lobecl_status status = fill(filtering, *place);
    if (status != LOBECL_OK)
        release_frame(cl, place);
    return status;
}

/* Makes room for the averages, and points the request at them and at the frame's other images. */
static lobecl_status redirect_inputs(History *history, const Queue *queue, const StoredFrame *frame,
                                     Request *request)
{
    TRY(make_frame(queue->runtime->cl, request, &history->merged));
    LightLayer *layers = realloc(history->layers, (request->layer_count + 1) * sizeof *layers);
    if (!layers)
        return FAIL_MEMORY();
    history->layers = layers;
    for (size_t i = 0; i < frame->image_count; i++) {
        Image *merged = &history->merged->images[i];
        Image floats = lcl_is_merged(i) ? frame->images[i] : (Image){0};
        floats.half = false;
        TRY(lcl_scratch_resize(queue, &floats, history->device, merged));
        if (i < ROLE_COUNT)
            request->inputs[i] = merged->data ? *merged : frame->images[i];
        else
            layers[i - ROLE_COUNT] = (LightLayer){*merged, request->layers[i - ROLE_COUNT].output};
    }
    request->layers = layers;
    return LOBECL_OK;
}

static lobecl_status choose_network(const Filtering *filtering, Merging *merging)
{
    Denoiser *denoiser = filtering->denoiser;
    TRY(lcl_choose_for_built_in(
        denoiser->executor, lcl_choice(&filtering->request.settings, OPTION_SCHEDULE),
        TEMPORAL_MODEL, &denoiser->temporal_model, &denoiser->temporal_choice));
    merging->model = denoiser->temporal_model;
    merging->implementation = denoiser->temporal_choice.implementation;
    return LOBECL_OK;
}

static lobecl_status merge(Filtering *filtering, Merging *merging)
{
    Executor *executor = filtering->denoiser->executor;
    History *history = filtering->denoiser->history;
    TRY(redirect_inputs(history, &executor->queue, merging->frame, &filtering->request));
    merging->results = history->merged->images;
    TRY(choose_network(filtering, merging));
    if (!history->device)
        merging->largest_motion = lcl_largest_motion(merging->frame, &merging->neighbours);
    Task task = lcl_filtering_task(filtering, lcl_plan_merging, merging, WORKSPACE_MERGE);
    task.is_whole = history->device;
    task.progress = lcl_progress_part(filtering->progress, 0, 0.3);
    filtering->progress.start = task.progress.end;
    TRY(lcl_executor_run(executor, &task, false));
    /* Only the noise has changed. */
    Analysis merged;
    TRY(lcl_filtering_analyse(filtering, &merged));
    filtering->analysis.noise_variance = merged.noise_variance;
    return LOBECL_OK;
}

static bool is_waiting(const Denoiser *denoiser)
{
    const Request *request = &denoiser->request;
    StoredFrame *const *place =
        denoiser->history ? lcl_window_find(&denoiser->history->window, denoiser->number) : NULL;
    return place && (*place)->is_waiting &&
           (*place)->image_count == ROLE_COUNT + request->layer_count &&
           (*place)->images[ROLE_COLOR].width == request->inputs[ROLE_COLOR].width &&
           (*place)->images[ROLE_COLOR].height == request->inputs[ROLE_COLOR].height;
}

lobecl_status lcl_history_merge(Filtering *filtering)
{
    Denoiser *denoiser = filtering->denoiser;
    const bool was_remembered = is_waiting(denoiser);
    if (was_remembered) {
        /* The limit on memory may have fallen since. */
        TRY(choose_place(filtering));
    } else {
        Filtering first = *filtering;
        first.progress = lcl_progress_part(filtering->progress, 0, 0.1);
        TRY(lcl_history_remember(&first));
        filtering->progress.start = first.progress.end;
    }
    FrameWindow *window = &denoiser->history->window;
    StoredFrame *frame = *lcl_window_find(window, denoiser->number);
    /* Whatever follows, the next call may bind other pixels. */
    frame->is_waiting = false;
    /* A frame's time is the same whether or not it was remembered ahead. */
    denoiser->stats.info.device_ms += was_remembered ? frame->remembering_ms : 0;
    TRY(lcl_links_find(filtering, window, frame->number, radius_of(&filtering->request)));
    Merging merging = {.frame = frame,
                       .neighbours = lcl_neighbours_choose(
                           window, frame, radius_of(&filtering->request), &denoiser->log)};
    if (lcl_takes_earlier_frames(&filtering->request))
        return lcl_give_earlier_frames(filtering, frame, &merging.neighbours,
                                       &denoiser->history->earlier);
    return merging.neighbours.count ? merge(filtering, &merging) : LOBECL_OK;
}
