#include "camera_flags.h"
#include "commands.h"
#include "filtering.h"
#include "paths.h"
#include "render.h"
#include "sequence/frames.h"
#include "sequence/sequence.h"

static bool denoise_one(const Arguments *arguments)
{
    lobecl_context *context = NULL;
    lobecl_filter *filter = NULL;
    Shot *shot = NULL;
    bool done = shot_read(arguments, -1, console_log, &shot) &&
                filtering_context(arguments, &context) &&
                filtering_filter(arguments, context, &filter);
    for (size_t view = 0; done && view < shot_view_count(shot); view++)
        done = shot_bind(shot, view, filter) && succeeded(lobecl_filter_run(filter));
    done = done && shot_write(shot);
    lobecl_filter_destroy(filter);
    lobecl_context_destroy(context);
    shot_free(shot);
    return done;
}

static bool run(const Arguments *arguments)
{
    const char *output = argument(arguments, "output");
    if (argument(arguments, "temporal-radius") && !argument(arguments, "temporal"))
        return REFUSE("--temporal-radius is for --temporal");
    if (frames_are_named(arguments))
        return sequence_run(arguments);
    if (argument(arguments, "temporal"))
        return REFUSE("--temporal needs numbered frames, as in shot.####.exr --frames 1-100");
    if (path_has_mark(path_name(output)) && !path_has_mark(path_name(operand(arguments, 0))))
        return REFUSE("%s has a place for a frame's number, but %s has none", output,
                      operand(arguments, 0));
    if (!shot_is_skipped(arguments, -1))
        return denoise_one(arguments);
    console_info("%s is there already", output);
    return true;
}

const Command DENOISE_COMMAND = {
    .name = "denoise",
    .usage = "FILE[:LAYER] -o FILE",
    .summary = "remove the noise from a render",
    .fewest_operands = 1,
    .most_operands = 1,
    .required_flag = "output",
    .groups = {{"Output:", SHOT_FLAGS},
               {"Animation:", SEQUENCE_FLAGS},
               {"Filter:", FILTER_FLAGS},
               {"Passes, found in the file unless given as FILE, FILE:LAYER, :LAYER or none:",
                PASS_FLAGS},
               {"Encodings:", ENCODING_FLAGS},
               {"View, for the lobe filter:", VIEW_FLAGS},
               {"Filter options:", FILTER_OPTIONS}},
    .run = run,
};
