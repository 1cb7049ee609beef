/* A run in two halves. Each filter has a queue of its own for them, so one's transfers overlap
 * another's kernels. */
#include "api/pipeline.h"

void lcl_flight_release(lobecl_filter *filter)
{
    Flight *flight = &filter->flight;
    const Runtime *runtime = &filter->context->runtime;
    lcl_execution_await(&filter->execution, runtime);
    if (flight->queue) {
        lcl_queue_drain(runtime->cl, flight->queue);
        runtime->cl->ReleaseCommandQueue(flight->queue);
    }
    *flight = (Flight){0};
}

/* A caller's own queue orders its work with ours, so that is kept to. */
static lobecl_status open_queue(lobecl_filter *filter)
{
    Runtime *runtime = &filter->context->runtime;
    if (filter->flight.device == runtime->device)
        return LOBECL_OK;
    lcl_flight_release(filter);
    TRY(lcl_runtime_open(runtime));
    if (filter->context->is_adopted) {
        runtime->cl->RetainCommandQueue(filter->flight.queue = runtime->queue);
    } else {
        TRY(lcl_runtime_add_queue(runtime, &filter->flight.queue));
    }
    filter->flight.device = runtime->device;
    return LOBECL_OK;
}

static lobecl_status on_own_queue(lobecl_filter *filter, Passage *passage,
                                  lobecl_status (*work)(lobecl_filter *, Passage *))
{
    Runtime *runtime = &filter->context->runtime;
    cl_command_queue shared = runtime->queue;
    runtime->queue = filter->flight.queue;
    const lobecl_status status = work(filter, passage);
    runtime->queue = shared;
    return status;
}

/* The driver can then write it unwatched: a failure leaves the inputs for another device. */
static bool can_fetch_ahead(const Passage *passage, const Image *output)
{
    return !output->data ||
           (lcl_image_is_packed(output) && !lcl_passage_overlaps_input(passage, output));
}

static lobecl_status enqueue(lobecl_filter *filter, const Passage *passage)
{
    Runtime *runtime = &filter->context->runtime;
    Execution *execution = &filter->execution;
    filter->flight.is_fetching = can_fetch_ahead(passage, &passage->request.result) &&
                                 can_fetch_ahead(passage, &passage->request.weight_map);
    TRY(lcl_execution_upload(execution, runtime, &filter->plan));
    TRY(lcl_execution_launch(execution, runtime, &filter->plan));
    if (filter->flight.is_fetching)
        TRY(lcl_execution_fetch_outputs(execution, runtime, &filter->plan));
    const cl_int code = runtime->cl->Flush(runtime->queue);
    return CHECK_CL(code, "starting");
}

static lobecl_status launch(lobecl_filter *filter, Passage *passage)
{
    Runtime *runtime = &filter->context->runtime;
    TRY(lcl_passage_prepare_whole(filter, passage));
    runtime->copies_later = true;
    const lobecl_status status = enqueue(filter, passage);
    runtime->copies_later = false;
    if (status != LOBECL_OK) {
        lcl_execution_await(&filter->execution, runtime);
        lcl_queue_drain(runtime->cl, runtime->queue);
    }
    return status;
}

lobecl_status lcl_flight_start(lobecl_filter *filter, Passage *passage)
{
    bool is_whole;
    TRY(lcl_passage_is_whole(filter, passage, &is_whole));
    if (!is_whole || passage->layer_count || filter->progress.function)
        return lcl_passage_run(filter, passage);
    TRY(open_queue(filter));
    TRY(on_own_queue(filter, passage, launch));
    filter->flight.is_launched = true;
    return LOBECL_OK;
}

static lobecl_status land(lobecl_filter *filter, Passage *passage)
{
    (void)passage;
    Runtime *runtime = &filter->context->runtime;
    const lobecl_status finished = lcl_runtime_finish(runtime);
    TRY(lcl_execution_await(&filter->execution, runtime));
    TRY(finished);
    if (!filter->flight.is_fetching) {
        TRY(lcl_execution_fetch_outputs(&filter->execution, runtime, &filter->plan));
        TRY(lcl_runtime_finish(runtime));
    }
    lcl_execution_count_bad_pixels(&filter->execution);
    filter->run = filter->execution.run;
    return LOBECL_OK;
}

lobecl_status lcl_flight_finish(lobecl_filter *filter)
{
    if (!filter->flight.is_launched)
        return LOBECL_OK;
    filter->flight.is_launched = false;
    return on_own_queue(filter, NULL, land);
}
