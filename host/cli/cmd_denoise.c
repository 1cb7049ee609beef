#include "commands.h"
#include "filtering.h"
#include "render.h"
#include "shot.h"

static bool run(const Arguments *arguments)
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

const Command DENOISE_COMMAND = {
    .name = "denoise",
    .usage = "FILE[:LAYER] -o FILE",
    .summary = "remove the noise from a render",
    .fewest_operands = 1,
    .most_operands = 1,
    .required_flag = "output",
    .groups = {{"Output:", SHOT_FLAGS},
               {"Filter:", FILTER_FLAGS},
               {"Passes, found in the file unless given as FILE, FILE:LAYER, :LAYER or none:",
                PASS_FLAGS},
               {"Encodings:", ENCODING_FLAGS},
               {"View, for the lobe filter:", VIEW_FLAGS},
               {"Filter options:", FILTER_OPTIONS}},
    .run = run,
};
