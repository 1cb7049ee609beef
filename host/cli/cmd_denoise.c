#include "commands.h"
#include "setup.h"

#include <limits.h>

static const Flag OUTPUT_FLAGS[] = {
    {"output", 'o', "FILE", "the clean picture: .exr, .tif, .pfm or .png; or a folder for several"},
    JOB_FLAG("exposure"),
    JOB_FLAG("sample-type"),
    JOB_FLAG("compression"),
    JOB_FLAG("mix"),
    JOB_FLAG("weight-map"),
    JOB_FLAG("layers"),
    JOB_FLAG("keep-passes"),
    JOB_FLAG("view-layer"),
    {0},
};

static bool run(const Arguments *arguments)
{
    lobecl_job *job = arguments_job(arguments);
    size_t count;
    const char *const *inputs = operands(arguments, &count);
    return succeeded(lobecl_job_set_progress(job, show_sequence_progress, job)) &&
           succeeded(lobecl_job_denoise(job, inputs, count, argument(arguments, "output")));
}

const Command DENOISE_COMMAND = {
    .name = "denoise",
    .usage = "FILE[:LAYER]... -o FILE",
    .summary = "remove the noise from a render",
    .fewest_operands = 1,
    .most_operands = INT_MAX,
    .required_flag = "output",
    .groups = {{"Output:", OUTPUT_FLAGS},
               {"View transform of a .png, which any of these turns on:", VIEW_TRANSFORM_FLAGS},
               {"Animation:", ANIMATION_FLAGS},
               {"Filter:", FILTER_FLAGS},
               {"Passes, found in the file unless given as FILE, FILE:LAYER, :LAYER or none:",
                PASS_FLAGS},
               {"Encodings:", ENCODING_FLAGS},
               {"View, for the lobe filter:", VIEW_FLAGS},
               {"Filter options:", FILTER_OPTIONS}},
    .run = run,
};
