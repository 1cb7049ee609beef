#include "subject.h"

#include "filtering.h"

#include <stdlib.h>

static bool aim(const Subject *subject, const char *schedule, float *into)
{
    const lobecl_layout layout = sample_layout(&subject->bench->frame, 0);
    if (subject->filter)
        return succeeded(lobecl_filter_set(subject->filter, "schedule", schedule)) &&
               succeeded(lobecl_filter_output(subject->filter, "color", into, &layout));
    return succeeded(lobecl_upsampler_set(subject->upsampler, "schedule", schedule)) &&
           succeeded(lobecl_upsampler_output(subject->upsampler, "color", into, &layout));
}

bool subject_open(Bench *bench, Work work, Subject *subject)
{
    const Arguments *arguments = bench->arguments;
    const char *schedule = argument(arguments, "schedule");
    subject->bench = bench;
    subject->expected = sample_new_image(&bench->frame, 0);
    subject->result = sample_new_image(&bench->frame, 0);
    const bool is_bound =
        subject->expected && subject->result &&
        (work == WORK_UPSAMPLE
             ? filtering_upsampler(arguments, bench->context, &subject->upsampler) &&
                   sample_halve(&bench->frame, WHOLE_PASSES, &subject->small) &&
                   sample_bind_upsampler(&subject->small, &bench->frame, subject->upsampler)
             : filtering_filter(arguments, bench->context, &subject->filter) &&
                   sample_bind(&bench->frame, work == WORK_SPLIT_LIGHT, subject->filter));
    return is_bound && aim(subject, "direct", subject->expected) &&
           succeeded(subject_run(subject)) &&
           aim(subject, schedule ? schedule : "auto", subject->result);
}

void subject_close(Subject *subject)
{
    lobecl_filter_destroy(subject->filter);
    lobecl_upsampler_destroy(subject->upsampler);
    sample_release(&subject->small);
    free(subject->expected);
    free(subject->result);
}

lobecl_status subject_run(const Subject *subject)
{
    return subject->filter ? lobecl_filter_run(subject->filter)
                           : lobecl_upsampler_run(subject->upsampler);
}

const lobecl_run_info *subject_last_run(const Subject *subject)
{
    return subject->filter ? lobecl_filter_last_run(subject->filter)
                           : lobecl_upsampler_last_run(subject->upsampler)->enlarging;
}

const lobecl_step_info *subject_step_at(const Subject *subject, size_t index)
{
    return subject->filter ? lobecl_filter_step_at(subject->filter, index)
                           : lobecl_upsampler_step_at(subject->upsampler, index);
}
