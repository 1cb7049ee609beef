#include "api/history.h"

#include "cl/transfer.h"
#include "temporal/signature.h"

#include <stdlib.h>
#include <string.h>

static void release_record(const Runtime *runtime, Record **slot)
{
    Record *record = *slot;
    for (size_t i = 0; record && i < record->image_count; i++)
        lcl_buffer_release(runtime, &record->images[i].buffer);
    if (record)
        lcl_buffer_release(runtime, &record->sites);
    free(record);
    *slot = NULL;
}

void lcl_history_release(lobecl_filter *filter)
{
    History *history = filter->history;
    const Runtime *runtime = &filter->context->runtime;
    if (!history)
        return;
    for (int i = 0; i < MAX_RECORDS; i++)
        release_record(runtime, &history->records.at[i]);
    release_record(runtime, &history->merged);
    lcl_buffer_release(runtime, &history->denoised.buffer);
    lcl_execution_release(&history->describing, runtime);
    lcl_execution_release(&history->merging, runtime);
    free(history);
    filter->history = NULL;
}

static uint64_t record_bytes(const Record *record)
{
    uint64_t bytes = record ? record->sites.bytes : 0;
    for (size_t i = 0; record && i < record->image_count; i++)
        bytes += record->images[i].buffer.bytes;
    return bytes;
}

static int radius_of(const Passage *passage)
{
    return lcl_choice(&passage->request.settings, OPTION_TEMPORAL_RADIUS);
}

/* In the order of a record's. */
static const Image *image_at(const Passage *passage, size_t index)
{
    return index < ROLE_COUNT ? &passage->request.inputs[index]
                              : &passage->layers[index - ROLE_COUNT].input;
}

/* With a full window of frames like this one, so that the first frame shows whether all will fit.
 */
static uint64_t full_bytes(const Passage *passage)
{
    const Image *color = image_at(passage, ROLE_COLOR);
    const uint64_t float_bytes = (uint64_t)color->width * (uint64_t)color->height * sizeof(float);
    const int neighbours = 2 * radius_of(passage);
    uint64_t record = lcl_sites_bytes(color->width, color->height);
    uint64_t others = 3 * float_bytes + lcl_merging_bytes(color->width, color->height, neighbours);
    for (size_t i = 0; i < ROLE_COUNT + passage->layer_count; i++) {
        const Image *image = image_at(passage, i);
        record += image->data ? lcl_image_packed_bytes(image) : 0;
        others += lcl_is_merged(i) ? (uint64_t)image->channels * float_bytes : 0;
    }
    return (uint64_t)(neighbours + 1) * record + others;
}

/* Frames that are larger, or out of order, can make it more than a full window. */
static uint64_t history_bytes(const History *history, const Passage *passage)
{
    uint64_t bytes = record_bytes(history->merged) + history->denoised.buffer.bytes +
                     history->merging.run.peak_bytes;
    for (int i = 0; i < MAX_RECORDS; i++)
        bytes += record_bytes(history->records.at[i]);
    return bytes > full_bytes(passage) ? bytes : full_bytes(passage);
}

static lobecl_status open_history(lobecl_filter *filter)
{
    Runtime *runtime = &filter->context->runtime;
    if (filter->history && filter->history->device != runtime->device) {
        lcl_log(runtime->log, LOBECL_LOG_WARNING,
                "the neighbouring frames were lost with the device");
        lcl_history_release(filter);
    }
    if (!filter->history && !(filter->history = calloc(1, sizeof *filter->history)))
        return FAIL_MEMORY();
    filter->history->device = runtime->device;
    return lcl_runtime_open(runtime);
}

static lobecl_status resize(const Runtime *runtime, uint64_t bytes, Buffer *buffer)
{
    if (buffer->bytes == bytes)
        return LOBECL_OK;
    lcl_buffer_release(runtime, buffer);
    return bytes ? lcl_buffer_create(runtime, bytes, buffer) : LOBECL_OK;
}

/* Makes room for an image like this one, which may be absent. */
static lobecl_status hold(const Runtime *runtime, const Image *like, Held *held)
{
    held->image = (Image){0};
    TRY(resize(runtime, like->data ? lcl_image_packed_bytes(like) : 0, &held->buffer));
    if (like->data)
        held->image = lcl_buffer_image(&held->buffer, like);
    return LOBECL_OK;
}

/* Keeps the buffers of one that is there. */
static lobecl_status make_record(const Runtime *runtime, size_t image_count, Record **slot)
{
    if (*slot && (*slot)->image_count != image_count)
        release_record(runtime, slot);
    if (!*slot && !(*slot = calloc(1, sizeof **slot + image_count * sizeof(Held))))
        return FAIL_MEMORY();
    (*slot)->image_count = image_count;
    return LOBECL_OK;
}

/* Its own, or that of a frame too far away to be needed again, or an empty one. */
static Record **slot_for(History *history, const Runtime *runtime, int64_t number, int radius)
{
    Record **slot = lcl_records_find(&history->records, number), **empty = NULL;
    for (Record **other = history->records.at; other < history->records.at + MAX_RECORDS; other++) {
        if (*other && llabs((*other)->number - number) > 2LL * radius) {
            if (slot)
                release_record(runtime, other);
            else
                slot = other;
        }
        empty = *other ? empty : other;
    }
    return slot ? slot : empty;
}

static lobecl_status run_plan(lobecl_filter *filter, const Passage *passage, Execution *execution,
                              int first)
{
    const Plan *plan = &filter->history->plan;
    TRY(lcl_execution_prepare(execution, &filter->context->runtime,
                              lcl_choice(&passage->request.settings, OPTION_SCHEDULE), plan));
    execution->run.device_ms = 0;
    TRY(lcl_execution_run(execution, &filter->context->runtime, plan, first,
                          plan->step_count - first));
    filter->run.device_ms += execution->run.device_ms;
    return LOBECL_OK;
}

static lobecl_status sign(lobecl_filter *filter, const Passage *passage, Record *record)
{
    Image images[ROLE_COUNT], sampled[ROLE_COUNT];
    memcpy(images, passage->request.inputs, sizeof images);
    /* In a place that the signature has no use for. */
    images[ROLE_VARIANCE] = filter->history->denoised.image;
    TRY(lcl_sampler_take(&filter->sampler, &filter->context->runtime, images, sampled));
    return lcl_signature_take(sampled, &sampled[ROLE_VARIANCE], &record->analysis,
                              &record->signature);
}

static lobecl_status fill(lobecl_filter *filter, const Passage *passage, Record *record)
{
    History *history = filter->history;
    Runtime *runtime = &filter->context->runtime;
    Passage alone = {passage->request, passage->analysis, .start = passage->start,
                     .end = passage->end};
    for (size_t i = 0; i < record->image_count; i++) {
        const Image *image = image_at(passage, i);
        TRY(hold(runtime, image, &record->images[i]));
        if (image->data)
            TRY(lcl_transfer_in(runtime, image, &record->images[i].buffer));
        if (i < ROLE_COUNT)
            alone.request.inputs[i] = record->images[i].image;
    }
    Image shape = record->images[ROLE_COLOR].image;
    shape.channels = 3;
    shape.half = false;
    TRY(hold(runtime, &shape, &history->denoised));
    TRY(resize(runtime, lcl_sites_bytes(shape.width, shape.height), &record->sites));
    alone.request.result = history->denoised.image;
    alone.request.weight_map = (Image){0};
    alone.spent_bytes = history_bytes(history, passage);
    TRY(lcl_passage_run(filter, &alone));
    filter->run.bad_pixels = 0;

    record->analysis = passage->analysis;
    record->has_lobes =
        lcl_knows_view(&passage->analysis) && lcl_has(&passage->request, ROLE_ROUGHNESS);
    lcl_plan_sites(record, &history->denoised, &history->plan);
    TRY(run_plan(filter, passage, &history->describing, 0));
    return sign(filter, passage, record);
}

lobecl_status lcl_history_remember(lobecl_filter *filter, const Passage *passage, int64_t number)
{
    const Runtime *runtime = &filter->context->runtime;
    TRY(open_history(filter));
    Passage full = *passage;
    full.spent_bytes = full_bytes(passage);
    bool is_whole;
    TRY(lcl_passage_is_whole(filter, &full, &is_whole));
    Record **slot = slot_for(filter->history, runtime, number, radius_of(passage));
    TRY(make_record(runtime, ROLE_COUNT + passage->layer_count, slot));
    (*slot)->number = number;
    (*slot)->tag = filter->tag;
    (*slot)->is_waiting = true;
    const lobecl_status status = fill(filter, passage, *slot);
    if (status != LOBECL_OK)
        release_record(runtime, slot);
    return status;
}

/* Puts the averages in the place of the passage's inputs. */
static lobecl_status merge(lobecl_filter *filter, const Record *record,
                           const Neighbours *neighbours, Passage *passage, LightLayer *layers)
{
    History *history = filter->history;
    const Runtime *runtime = &filter->context->runtime;
    TRY(make_record(runtime, record->image_count, &history->merged));
    for (size_t i = 0; i < record->image_count; i++) {
        Image *input = i < ROLE_COUNT ? &passage->request.inputs[i] : &layers[i - ROLE_COUNT].input;
        Held *result = &history->merged->images[i];
        Image shape = *input = record->images[i].image;
        shape.half = false;
        TRY(hold(runtime, lcl_is_merged(i) ? &shape : &(Image){0}, result));
        if (!result->image.data)
            continue;
        lcl_plan_merging(record, neighbours, i, result, &history->plan);
        TRY(run_plan(filter, passage, &history->merging, i ? history->plan.first_layer_step : 0));
        *input = result->image;
    }
    /* Only the noise has changed. */
    Analysis merged;
    TRY(lcl_filter_analyse(filter, &passage->request, &merged));
    passage->analysis.noise_variance = merged.noise_variance;
    return LOBECL_OK;
}

static bool is_waiting(Record *const *slot, const Passage *passage)
{
    const Image *color = &passage->request.inputs[ROLE_COLOR];
    return slot && (*slot)->is_waiting &&
           (*slot)->image_count == ROLE_COUNT + passage->layer_count &&
           (*slot)->images[ROLE_COLOR].image.width == color->width &&
           (*slot)->images[ROLE_COLOR].image.height == color->height;
}

lobecl_status lcl_history_run(lobecl_filter *filter, Passage *passage, int64_t number)
{
    TRY(open_history(filter));
    Records *records = &filter->history->records;
    Passage own = *passage;
    if (!is_waiting(lcl_records_find(records, number), passage)) {
        own.end = 0.5;
        TRY(lcl_history_remember(filter, &own, number));
        own.start = own.end;
        own.end = 1;
    }
    Record *record = *lcl_records_find(records, number);
    const Neighbours neighbours =
        lcl_neighbours_choose(records, record, radius_of(passage), &filter->context->log);
    LightLayer *layers = calloc(passage->layer_count + 1, sizeof *layers);
    if (!layers)
        return FAIL_MEMORY();
    for (size_t i = 0; i < passage->layer_count; i++)
        layers[i] = passage->layers[i];
    own.layers = layers;
    lobecl_status status =
        neighbours.count ? merge(filter, record, &neighbours, &own, layers) : LOBECL_OK;
    own.spent_bytes = history_bytes(filter->history, passage);
    if (status == LOBECL_OK)
        status = lcl_passage_run(filter, &own);
    /* Even after a failure: the next call may bind other pixels. */
    record->is_waiting = false;
    passage->layers_done = own.layers_done;
    free(layers);
    return status;
}
