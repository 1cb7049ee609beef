#include "commands.h"
#include "setup.h"

static const Flag FILE_FLAGS[] = {
    {"guide", 'g', NULL, NULL}, {"output", 'o', "FILE", "the picture: .exr, .tif, .pfm or .png"},
    JOB_FLAG("exposure"),       JOB_FLAG("sample-type"),
    JOB_FLAG("compression"),    JOB_FLAG("reshade-mask"),
    JOB_FLAG("reshaded"),       {0},
};

static bool run(const Arguments *arguments)
{
    lobecl_job *job = arguments_job(arguments);
    return succeeded(lobecl_job_set_progress(job, show_sequence_progress, job)) &&
           succeeded(
               lobecl_job_upsample(job, operand(arguments, 0), argument(arguments, "output")));
}

const Command UPSAMPLE_COMMAND = {
    .name = "upsample",
    .usage = "FILE[:LAYER] --guide FILE -o FILE",
    .summary = "denoise light of a low resolution, and take it to that of its guides",
    .fewest_operands = 1,
    .most_operands = 1,
    .required_flag = "output",
    .groups = {{"Files:", FILE_FLAGS},
               {"View transform of a .png, which any of these turns on:", VIEW_TRANSFORM_FLAGS},
               {"Animation:", ANIMATION_FLAGS},
               {"Filter (auto, which is a network; or lobe, distribution or geometry):",
                FILTER_FLAGS},
               {"Passes. Albedo, normal, depth, position, roughness and emission are the guide's:",
                PASS_FLAGS},
               {"Encodings:", ENCODING_FLAGS},
               {"View, for lobes:", VIEW_FLAGS},
               {"Options:", UPSAMPLER_OPTIONS}},
    .run = run,
};
