#include "api/pipeline.h"

#include "engine/prediction.h"
#include "engine/smoothing.h"
#include "engine/tiling.h"

#include <stdlib.h>

/* Drivers and displays need some of a device's memory, and a CPU's holds the images too. */
#define GPU_SHARE 0.8
#define CPU_SHARE 0.5
/* Of what a limit on the process leaves. The rest is for the caller, who has yet to save the frame.
 */
#define ROOM_SHARE 0.75

lobecl_status lcl_filter_analyse(lobecl_filter *filter, const Request *request, Analysis *analysis)
{
    Image sampled[ROLE_COUNT];
    TRY(lcl_sampler_take(&filter->sampler, &filter->context->runtime, request->inputs, sampled));
    const lobecl_camera *camera = request->has_camera ? &request->camera : NULL;
    TRY(lcl_analyse(sampled, camera, lcl_view_need(request), analysis));
    if (!analysis->lacks_pixels)
        return LOBECL_OK;
    void *memory[ROLE_COUNT] = {0};
    lobecl_status status =
        lcl_sampler_take_whole(&filter->context->runtime, request->inputs, sampled, memory);
    if (status == LOBECL_OK)
        status = lcl_analyse(sampled, camera, lcl_view_need(request), analysis);
    for (Role role = 0; role < ROLE_COUNT; role++)
        free(memory[role]);
    return status;
}

static lobecl_status plan(lobecl_filter *filter, const Passage *passage, Tile tile, size_t layer)
{
    Request request = passage->request;
    Analysis analysis = passage->analysis;
    const Settings *settings = &request.settings;
    request.layer = layer < passage->layer_count ? passage->layers[layer] : (LightLayer){0};
    request.filters_alpha = lcl_filters_alpha(&request, &analysis);
    analysis.glows |= request.filters_alpha;
    if (analysis.variance_fit != VARIANCE_TRUSTED)
        request.inputs[ROLE_VARIANCE] = (Image){0};
    lcl_tile_apply(tile, &request, &analysis);
    if (settings->filter != FILTER_AUTO) {
        TRY(lcl_plan_smoothing(&request, &analysis, filter->fitted, &filter->plan));
    } else {
        if (!filter->model)
            TRY(lcl_model_built_in(lcl_choice(settings, OPTION_QUALITY), &filter->model));
        lcl_plan_prediction(&request, &analysis, filter->model, &filter->plan);
    }
    filter->plan.kept = tile.kept;
    return LOBECL_OK;
}

/* Layers differ in their channels. */
static lobecl_status excess_of(lobecl_filter *filter, const Passage *passage, const Tiling *tiling,
                               Budget budget, double *excess)
{
    *excess = 0;
    for (size_t layer = 0; layer < passage->layer_count || !layer; layer++) {
        TRY(plan(filter, passage, lcl_largest_tile(tiling), layer));
        *excess = fmax(*excess, lcl_plan_excess(&filter->plan, budget));
    }
    return LOBECL_OK;
}

static lobecl_status refuse_budget(const Passage *passage, double bytes, bool was_asked, int halo)
{
    const lobecl_status status = was_asked ? LOBECL_ERROR_LIMIT : LOBECL_ERROR_DEVICE;
    const char *option = was_asked ? "max-memory: " : "";
    if (passage->spent_bytes)
        return FAIL(status,
                    "%s%.1f MiB of memory is too little: the neighbouring frames take %.1f, and "
                    "tiles need room beside them; a lower temporal-radius keeps fewer",
                    option, bytes / 0x1p20, (double)passage->spent_bytes / 0x1p20);
    return FAIL(status,
                "%s%.1f MiB of memory is too little for this filter, whose tiles need a halo of %d "
                "pixels",
                option, bytes / 0x1p20, halo);
}

/* The bytes that a limit on the process leaves for a tile; infinite if there is none. A compiler
 * keeps much of the memory that it takes, so the kernels are built before that is measured. */
static lobecl_status find_room(lobecl_filter *filter, const Passage *passage, const Tiling *none,
                               double *room)
{
    Runtime *runtime = &filter->context->runtime;
    *room = lcl_device_room(runtime->device);
    if (isinf(*room))
        return LOBECL_OK;
    const double held = (double)lcl_execution_bytes(&filter->execution);
    if (held == 0 && *room > 0) {
        TRY(plan(filter, passage, lcl_tile_at(none, 0), 0));
        TRY(lcl_execution_build(&filter->execution, runtime,
                                lcl_choice(&passage->request.settings, OPTION_SCHEDULE),
                                &filter->plan));
        *room = lcl_device_room(runtime->device);
    }
    *room = ROOM_SHARE * (*room + held);
    return LOBECL_OK;
}

static lobecl_status choose_tiling(lobecl_filter *filter, const Passage *passage, Tiling *tiling)
{
    const Device *device = filter->context->runtime.device;
    const double asked = passage->request.settings.values[OPTION_MAX_MEMORY];
    const double offered =
        (double)device->info.memory_bytes * (device->shares_host_memory ? CPU_SHARE : GPU_SHARE);
    const bool was_asked = asked < offered;
    const double bytes = was_asked ? asked : offered;
    const Tiling none =
        lcl_tiling_none(passage->request.result.width, passage->request.result.height);
    double room;
    TRY(find_room(filter, passage, &none, &room));
    const double unspent = bytes - (double)passage->spent_bytes,
                 cap = (double)filter->context->runtime.tile_bytes;
    const bool is_capped = cap > 0 && cap < unspent;
    const double usable = is_capped ? cap : unspent;
    const Budget budget = {(uint64_t)fmax(fmin(usable, room), 1), device->buffer_limit};
    double excess, pixels = (double)none.width * none.height;
    *tiling = none;
    TRY(excess_of(filter, passage, tiling, budget, &excess));
    while (excess > 1) {
        pixels /= fmax(excess, 1.02);
        TRY(plan(filter, passage, lcl_tile_at(&none, 0), 0));
        const bool is_found = lcl_tiling_choose(&filter->plan, pixels, tiling);
        if (!is_found && room < usable)
            return FAIL(
                LOBECL_ERROR_DEVICE,
                "the %.0f MiB of memory that are left are too little for any tile: " ROOM_ADVICE,
                room / 0x1p20);
        if (!is_found)
            return refuse_budget(passage, bytes, was_asked,
                                 filter->plan.least_halo ? filter->plan.least_halo
                                                         : filter->plan.halo);
        /* A short halo may leave seams, which the next device may have the memory to avoid. */
        const bool is_devices_limit = usable < room && (!was_asked || is_capped);
        if (tiling->halo < filter->plan.halo && is_devices_limit &&
            device->info.index != filter->context->last_allowed)
            return refuse_budget(passage, is_capped ? usable : bytes, false, filter->plan.halo);
        TRY(excess_of(filter, passage, tiling, budget, &excess));
    }
    return LOBECL_OK;
}

lobecl_status lcl_passage_is_whole(lobecl_filter *filter, const Passage *passage, bool *is_whole)
{
    Tiling tiling;
    TRY(choose_tiling(filter, passage, &tiling));
    *is_whole = tiling.columns * tiling.rows == 1;
    return LOBECL_OK;
}

static lobecl_status prepare(lobecl_filter *filter, const Passage *passage, Tile tile, size_t layer)
{
    TRY(plan(filter, passage, tile, layer));
    return lcl_execution_prepare(&filter->execution, &filter->context->runtime,
                                 lcl_choice(&passage->request.settings, OPTION_SCHEDULE),
                                 &filter->plan);
}

lobecl_status lcl_passage_prepare(lobecl_filter *filter, Passage *passage)
{
    Tiling tiling;
    TRY(choose_tiling(filter, passage, &tiling));
    return prepare(filter, passage, lcl_tile_at(&tiling, 0), 0);
}

lobecl_status lcl_passage_prepare_whole(lobecl_filter *filter, Passage *passage)
{
    const Image *result = &passage->request.result;
    const Tiling none = lcl_tiling_none(result->width, result->height);
    return prepare(filter, passage, lcl_tile_at(&none, 0), 0);
}

/* Outputs may be their inputs' memory. So the colour's is written last, and a device that takes
 * over from another begins at the first layer that is not done. */
static lobecl_status run_tile(lobecl_filter *filter, Passage *passage, Tile tile, double start,
                              double end)
{
    Execution *execution = &filter->execution;
    Runtime *runtime = &filter->context->runtime;
    const size_t first_layer = passage->layers_done;
    const double each = (end - start) / fmax((double)(passage->layer_count - first_layer), 1);
    size_t layer = first_layer;
    do {
        TRY(prepare(filter, passage, tile, layer));
        const int first = layer > first_layer ? filter->plan.first_layer_step : 0;
        TRY(first ? lcl_execution_send(execution, runtime, &filter->plan, BUFFER_LAYER)
                  : lcl_execution_upload(execution, runtime, &filter->plan));
        execution->progress = filter->progress;
        execution->progress.start = start + each * (double)(layer - first_layer);
        execution->progress.end = execution->progress.start + each;
        TRY(lcl_execution_run(execution, runtime, &filter->plan, first,
                              filter->plan.step_count - first));
        TRY(lcl_execution_fetch(execution, runtime, &filter->plan, BUFFER_LAYER_RESULT));
        passage->layers_done += layer < passage->layer_count;
        filter->run.peak_bytes =
            (uint64_t)fmax((double)filter->run.peak_bytes,
                           (double)(execution->run.peak_bytes + passage->spent_bytes));
    } while (++layer < passage->layer_count);
    TRY(lcl_execution_download(execution, runtime, &filter->plan));
    filter->run.device_ms += execution->run.device_ms;
    filter->run.bad_pixels += execution->run.bad_pixels;
    return LOBECL_OK;
}

bool lcl_passage_overlaps_input(const Passage *passage, const Image *output)
{
    bool overlaps = false;
    for (Role role = 0; role < ROLE_COUNT; role++)
        overlaps |= lcl_images_overlap(output, &passage->request.inputs[role]);
    for (size_t i = 0; i < passage->layer_count; i++)
        overlaps |= lcl_images_overlap(output, &passage->layers[i].input);
    return overlaps;
}

static Image *output_at(Passage *passage, LightLayer *layers, size_t index)
{
    return index == 0   ? &passage->request.result
           : index == 1 ? &passage->request.weight_map
                        : &layers[index - 2].output;
}

/* Later tiles read what earlier ones would write over, so such outputs wait in `memory`. */
static lobecl_status stage_outputs(Passage *staged, LightLayer *layers, void **memory)
{
    for (size_t i = 0; i < staged->layer_count + 2; i++) {
        Image *output = output_at(staged, layers, i);
        if (!lcl_passage_overlaps_input(staged, output))
            continue;
        if (output->memory)
            return FAIL(LOBECL_ERROR_ARGUMENT,
                        "a frame that needs tiles cannot be filtered in place "
                        "on the device: give the output a buffer of its own");
        if (!(memory[i] = malloc(lcl_image_packed_bytes(output))))
            return FAIL_MEMORY();
        *output = lcl_image_packed_like(output, memory[i]);
    }
    return LOBECL_OK;
}

static lobecl_status run_tiles(lobecl_filter *filter, const Tiling *tiling, Passage *passage,
                               LightLayer *layers, void **memory)
{
    Passage staged = *passage;
    for (size_t i = 0; i < passage->layer_count; i++)
        layers[i] = passage->layers[i];
    staged.layers = layers;
    TRY(stage_outputs(&staged, layers, memory));
    const int count = tiling->columns * tiling->rows;
    const double each = (passage->end - passage->start) / count;
    lcl_log(&filter->context->log, LOBECL_LOG_DEBUG, "%d tiles of %dx%d, with a halo of %d", count,
            tiling->tile_width, tiling->tile_height, tiling->halo);
    if (tiling->halo < filter->plan.halo - MENDING_REACH)
        lcl_log(&filter->context->log, LOBECL_LOG_WARNING,
                "the memory allows tiles a halo of only %d of the filter's %d pixels, so smooth "
                "areas may show faint seams; more memory, or a larger max-memory, avoids them",
                tiling->halo, filter->plan.halo);
    for (int i = 0; i < count; i++) {
        staged.layers_done = passage->layers_done;
        TRY(run_tile(filter, &staged, lcl_tile_at(tiling, i), passage->start + i * each,
                     passage->start + (i + 1) * each));
    }
    for (size_t i = 0; i < passage->layer_count + 2; i++)
        if (memory[i] && (i < 2 || i - 2 >= passage->layers_done))
            lcl_image_copy(output_at(&staged, layers, i),
                           i < 2 ? output_at(passage, NULL, i) : &passage->layers[i - 2].output);
    return LOBECL_OK;
}

lobecl_status lcl_passage_run(lobecl_filter *filter, Passage *passage)
{
    Tiling tiling;
    TRY(choose_tiling(filter, passage, &tiling));
    if (tiling.columns * tiling.rows == 1)
        return run_tile(filter, passage, lcl_tile_at(&tiling, 0), passage->start, passage->end);
    LightLayer *layers = calloc(passage->layer_count + 1, sizeof *layers);
    void **memory = calloc(passage->layer_count + 2, sizeof *memory);
    const lobecl_status status =
        layers && memory ? run_tiles(filter, &tiling, passage, layers, memory) : FAIL_MEMORY();
    for (size_t i = 0; memory && i < passage->layer_count + 2; i++)
        free(memory[i]);
    free(memory);
    free(layers);
    return status;
}
