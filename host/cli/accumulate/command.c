#include "accumulation.h"
#include "cleanup.h"
#include "commands.h"
#include "report.h"
#include "setup.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const Flag OUTPUT_FLAGS[] = {
    {"output", 'o', "FILE",
     "the frame; an .exr also gets the guides and variance. Several frames are numbered at #"},
    {"first-frame", 0, "N", "the number of the first frame that is written (default: 0)"},
    JOB_FLAG("exposure"),
    JOB_FLAG("sample-type"),
    JOB_FLAG("compression"),
    {"denoise", 0, NULL, "write the frame as lobecl denoise would leave it"},
    JOB_FLAG("mix"),
    {"moments", 0, NULL, "also keep the moments of the samples, for the statmc filter"},
    {"state", 0, "FILE",
     "resume from this file if it exists, and save to it along the way; -o is then optional"},
    {"first-number", 0, "N",
     "in the name of subframe 0 (default: the lowest of a whole frame, else 0)"},
    {"same-frame", 0, NULL,
     "take subframes and states as one frame's, though their paths or headers differ"},
    {0},
};

static bool check_flags(Accumulation *own)
{
    const Arguments *arguments = own->arguments;
    if (!own->output && !own->state)
        return REFUSE("--output is missing: lobecl accumulate %s", ACCUMULATE_COMMAND.usage);
    if (own->output && own->state && lcl_paths_are_same(own->output, own->state))
        return REFUSE("%s is named as both the output and the state", own->output);
    if (argument(arguments, "variance") && strcmp(argument(arguments, "variance"), "none") != 0)
        return REFUSE("--variance: it is measured from the subframes");
    const char *unused = argument(arguments, "denoise") ? NULL : first_denoising_flag(arguments);
    if (unused)
        return REFUSE("--%s is for --denoise%s", unused,
                      strcmp(unused, "filter") == 0 ? " (see also --pixel-filter)" : "");
    if (argument(arguments, "denoise") && !own->output)
        return REFUSE("--denoise needs --output");
    return argument_integer(arguments, "first-frame", 0, INT_MAX, &own->first_frame);
}

static bool sort_operands(Accumulation *own)
{
    int count = 0;
    while (operand(own->arguments, count))
        count++;
    own->subframes.files = calloc((size_t)count + 1, sizeof(Numbered));
    own->states.files = calloc((size_t)count + 1, sizeof(Numbered));
    if (!own->subframes.files || !own->states.files)
        return REFUSE("out of memory");
    if (own->state && lcl_path_has_contents(own->state))
        own->states.files[own->states.count++] =
            (Numbered){own->state, 0, lcl_path_identity(own->state)};
    for (int i = 0; i < count; i++) {
        const char *text = operand(own->arguments, i);
        if (!lobecl_is_state_file(text))
            own->subframes.files[own->subframes.count++].text = text;
        else if (!own->state || !lcl_paths_are_same(text, own->state))
            own->states.files[own->states.count++] = (Numbered){text, 0, lcl_path_identity(text)};
    }
    return own->subframes.count || own->states.count ||
           REFUSE("a file is missing: lobecl accumulate %s", ACCUMULATE_COMMAND.usage);
}

static bool make_accumulator(Accumulation *own)
{
    if (own->states.count && !accumulation_resume(own))
        return false;
    own->subframes.field = own->state_note.field;
    if (own->subframes.count && !series_number(&own->subframes, own->state || own->states.count))
        return false;
    if (own->accumulator)
        return true;
    if (!sampling_choose(own->arguments, lobecl_usual_sampling(accumulation_likely_strata(own)),
                         &own->chosen) ||
        !accumulation_create(own))
        return false;
    own->info = lobecl_accumulator_describe(own->accumulator);
    warn_of_skew(own->info->sampling);
    return true;
}

static bool check_outputs(const Accumulation *own)
{
    for (int frame = 0; own->output && frame < own->frame_count; frame++) {
        char path[PATH_BYTES];
        frame_path(own->output, own->first_frame + frame, own->frame_count == 1, path);
        if (!series_spares(&own->subframes, path) || !series_spares(&own->states, path) ||
            !succeeded(lobecl_job_check_output(arguments_job(own->arguments), path, NULL, 0)))
            return false;
    }
    return !own->state || cleanup_make_folders(own->state);
}

static bool open_subframe(Accumulation *own, const Numbered *file)
{
    const lobecl_log_fn log = own->latest ? NULL : console_log;
    lobecl_frame_close(own->latest);
    own->latest = NULL;
    return succeeded(lobecl_job_open(arguments_job(own->arguments), file->text, file->number, 0,
                                     log, NULL, &own->latest)) &&
           succeeded(lobecl_frame_assign(own->latest, "variance", NULL, NULL)) &&
           succeeded(lobecl_frame_set_window(own->latest, &own->state_note.windows.data));
}

/* Files that a state holds are not added, but show whether it is theirs, and lend metadata. */
static bool check_held(Accumulation *own)
{
    for (int i = 0; i < own->subframes.count; i++) {
        const Numbered *file = &own->subframes.files[i];
        const uint32_t index = accumulation_index_of(own, file);
        if (lobecl_accumulator_holds(own->accumulator, index) &&
            (!own->latest || index == own->state_note.checksum_index) &&
            !(open_subframe(own, file) && accumulation_verify(own, file)))
            return false;
    }
    if (!own->subframes.count && own->output && !accumulation_recall(own))
        console_warning("the first subframe of %s is not where it was, so the output has no "
                        "metadata, such as primaries or the camera: name one of the subframes too",
                        own->states.files->text);
    return true;
}

static bool add_subframe(Accumulation *own, const Numbered *file)
{
    if (!open_subframe(own, file))
        return false;
    const char *role;
    for (size_t i = 0; (role = lobecl_role_at(i)); i++) {
        const float *data;
        lobecl_layout layout;
        if (!succeeded(lobecl_frame_read(own->latest, role, &data, &layout)) ||
            !succeeded(lobecl_accumulator_input(own->accumulator, role, data, &layout)))
            return false;
    }
    if (lobecl_accumulator_add(own->accumulator, accumulation_index_of(own, file)) != LOBECL_OK)
        return REFUSE("%s: %s", file->text, lobecl_last_error());
    return accumulation_verify(own, file);
}

/* The state is saved after the first subframe, then about every second or a tenth of the time. */
static bool add_frame(Accumulation *own, const Numbered *files, int count)
{
    double next_save = 0;
    int skipped = 0;
    for (const Numbered *file = files; file < files + count; file++) {
        if (lobecl_accumulator_holds(own->accumulator, accumulation_index_of(own, file))) {
            skipped++;
        } else if (!add_subframe(own, file)) {
            if (own->state && next_save > 0)
                accumulation_save(own);
            return false;
        } else if (own->state && now_ms() >= next_save && file + 1 < files + count) {
            const double start = now_ms();
            if (!succeeded(accumulation_save(own)))
                return false;
            next_save = now_ms() + fmax(1000, 9 * (now_ms() - start));
        }
    }
    if (skipped)
        console_info("%d of the files %s in the state already", skipped,
                     skipped == 1 ? "is" : "are");
    return !own->state || succeeded(accumulation_save(own));
}

static bool report_progress(const Accumulation *own)
{
    const uint32_t held = own->info->held, count = own->info->count;
    uint32_t missing = 0;
    while (lobecl_accumulator_holds(own->accumulator, missing))
        missing++;
    if (held < count && !own->state)
        return REFUSE("subframe %u is missing: the inputs hold %u of %u (--state allows a part)",
                      missing, held, count);
    if (held < count && own->output)
        console_warning("%s has only %u of %u subframes; the first missing is %u", own->output,
                        held, count, missing);
    else if (own->state)
        console_info("%s holds %u of %u subframes", own->state, held, count);
    return true;
}

static bool accumulate(Accumulation *own)
{
    const Arguments *arguments = own->arguments;
    if (!check_flags(own) || !sort_operands(own) || !open_context(arguments, &own->context) ||
        (argument(arguments, "denoise") && !make_filter(arguments, own->context, &own->filter)) ||
        !make_accumulator(own) || !accumulation_survey(own) || !check_outputs(own) ||
        !check_held(own))
        return false;
    const int each = own->subframes.count / own->frame_count;
    for (int frame = 0; frame < own->frame_count; frame++) {
        if (frame)
            lobecl_accumulator_reset(own->accumulator);
        if (!add_frame(own, own->subframes.files + (ptrdiff_t)frame * each, each) ||
            !report_progress(own))
            return false;
        if (!own->output)
            continue;
        char path[PATH_BYTES];
        frame_path(own->output, own->first_frame + frame, own->frame_count == 1, path);
        if (!accumulation_write(own, path))
            return false;
        if (own->frame_count > 1 && frame == own->frame_count - 1)
            console_info("wrote %d frames, the last as %s", own->frame_count, path);
    }
    return true;
}

static bool run(const Arguments *arguments)
{
    Accumulation own = {.arguments = arguments,
                        .output = argument(arguments, "output"),
                        .state = argument(arguments, "state")};
    const bool done = accumulate(&own);
    lobecl_frame_close(own.latest);
    lobecl_filter_destroy(own.filter);
    lobecl_accumulator_destroy(own.accumulator);
    lobecl_context_destroy(own.context);
    free(own.subframes.files);
    free(own.states.files);
    return done;
}

const Command ACCUMULATE_COMMAND = {
    .name = "accumulate",
    .usage = "SUBFRAME|STATE... -o FILE",
    .summary = "integrate jittered subframes into an antialiased frame",
    .most_operands = INT_MAX,
    .groups =
        {{"Output:", OUTPUT_FLAGS},
         {"View transform of a .png, which any of these turns on:", VIEW_TRANSFORM_FLAGS},
         {"Sampling, as the subframes were rendered:", SAMPLING_FLAGS},
         {"Device, and the filter for --denoise:", FILTER_FLAGS},
         {"Passes, found in each subframe unless given as for denoise, with # for its number:",
          PASS_FLAGS},
         {"Encodings:", ENCODING_FLAGS},
         {"View, for the lobe filter:", VIEW_FLAGS},
         {"Filter options:", FILTER_OPTIONS}},
    .run = run,
};
