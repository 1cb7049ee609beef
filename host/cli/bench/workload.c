#include "workload.h"

#include "setup.h"

#include <stdlib.h>

static bool set_target(const Workload *workload, const char *schedule, float *into)
{
    const lobecl_layout layout = sample_layout(&workload->bench->frame, 0);
    if (workload->filter)
        return succeeded(lobecl_filter_set(workload->filter, "schedule", schedule)) &&
               succeeded(lobecl_filter_output(workload->filter, "color", into, &layout));
    return succeeded(lobecl_upsampler_set(workload->upsampler, "schedule", schedule)) &&
           succeeded(lobecl_upsampler_output(workload->upsampler, "color", into, &layout));
}

bool workload_open(Bench *bench, Work work, Workload *workload)
{
    const Arguments *arguments = bench->arguments;
    const char *schedule = argument(arguments, "schedule");
    workload->bench = bench;
    workload->expected = sample_new_image(&bench->frame, 0);
    workload->result = sample_new_image(&bench->frame, 0);
    const bool is_bound =
        workload->expected && workload->result &&
        (work == WORK_UPSAMPLE
             ? succeeded(lobecl_job_create_upsampler(arguments_job(arguments), bench->context,
                                                     &workload->upsampler)) &&
                   sample_halve(&bench->frame, WHOLE_PASSES, &workload->small) &&
                   sample_bind_upsampler(&workload->small, &bench->frame, workload->upsampler)
             : make_filter(arguments, bench->context, &workload->filter) &&
                   sample_bind(&bench->frame, work == WORK_SPLIT_LIGHT, workload->filter));
    return is_bound && set_target(workload, "direct", workload->expected) &&
           succeeded(workload_run(workload)) &&
           set_target(workload, schedule ? schedule : "auto", workload->result);
}

void workload_close(Workload *workload)
{
    lobecl_filter_destroy(workload->filter);
    lobecl_upsampler_destroy(workload->upsampler);
    sample_release(&workload->small);
    free(workload->expected);
    free(workload->result);
}

lobecl_status workload_run(const Workload *workload)
{
    return workload->filter ? lobecl_filter_run(workload->filter)
                            : lobecl_upsampler_run(workload->upsampler);
}

const lobecl_run_info *workload_last_run(const Workload *workload)
{
    return workload->filter ? lobecl_filter_last_run(workload->filter)
                            : lobecl_upsampler_last_run(workload->upsampler)->enlarging;
}

const lobecl_step_info *workload_step_at(const Workload *workload, size_t index)
{
    return workload->filter ? lobecl_filter_step_at(workload->filter, index)
                            : lobecl_upsampler_step_at(workload->upsampler, index);
}
