#include "accumulate/job.h"
#include "camera_flags.h"
#include "commands.h"
#include "filtering.h"
#include "outputs.h"
#include "render.h"
#include "report.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const Flag OUTPUT_FLAGS[] = {
    {"output", 'o', "FILE",
     "the frame; an .exr also gets the guides and variance. Several frames are numbered at #"},
    {"first-frame", 0, "N", "the number of the first frame that is written (default: 0)"},
    EXPOSURE_FLAG,
    {"denoise", 0, NULL, "write the frame as lobecl denoise would leave it"},
    {"state", 0, "FILE",
     "resume from this file if it exists, and save to it along the way; -o is then optional"},
    {"first-number", 0, "N",
     "in the name of subframe 0 (default: the lowest of a whole frame, else 0)"},
    {"same-frame", 0, NULL, "take subframes and states as one frame's, though their names differ"},
    {0},
};

static bool check_flags(SubframeJob *job)
{
    const Arguments *arguments = job->arguments;
    if (!job->output && !job->state)
        return REFUSE("--output is missing: lobecl accumulate %s", ACCUMULATE_COMMAND.usage);
    if (job->output && job->state && paths_are_same(job->output, job->state))
        return REFUSE("%s is named as both the output and the state", job->output);
    if (argument(arguments, "variance") && strcmp(argument(arguments, "variance"), "none") != 0)
        return REFUSE("--variance: it is measured from the subframes");
    const char *unused = argument(arguments, "denoise") ? NULL : filtering_first_given(arguments);
    if (unused)
        return REFUSE("--%s is for --denoise%s", unused,
                      strcmp(unused, "filter") == 0 ? " (see also --pixel-filter)" : "");
    if (argument(arguments, "denoise") && !job->output)
        return REFUSE("--denoise needs --output");
    if (!argument_integer(arguments, "first-frame", 0, INT_MAX, &job->first_frame))
        return false;
    return !job->output || output_exposure(arguments, job->output, &job->exposure);
}

static bool sort_operands(SubframeJob *job)
{
    int count = 0;
    while (operand(job->arguments, count))
        count++;
    job->subframes.files = calloc((size_t)count + 1, sizeof(Numbered));
    job->states.files = calloc((size_t)count + 1, sizeof(Numbered));
    if (!job->subframes.files || !job->states.files)
        return REFUSE("out of memory");
    if (job->state && path_has_contents(job->state))
        job->states.files[job->states.count++] =
            (Numbered){job->state, 0, path_identity(job->state)};
    for (int i = 0; i < count; i++) {
        const char *text = operand(job->arguments, i);
        if (!lobecl_is_state_file(text))
            job->subframes.files[job->subframes.count++].text = text;
        else if (!job->state || !paths_are_same(text, job->state))
            job->states.files[job->states.count++] = (Numbered){text, 0, path_identity(text)};
    }
    return job->subframes.count || job->states.count ||
           REFUSE("a file is missing: lobecl accumulate %s", ACCUMULATE_COMMAND.usage);
}

static bool make_accumulator(SubframeJob *job)
{
    if (job->states.count && !job_resume(job))
        return false;
    job->subframes.field = job->bookmark.field;
    if (job->subframes.count && !series_number(&job->subframes, job->state || job->states.count))
        return false;
    if (job->accumulator)
        return true;
    if (!sampling_choose(job->arguments, lobecl_usual_sampling(job_likely_strata(job)),
                         &job->chosen) ||
        !succeeded(
            lobecl_accumulator_create(job->context, &job->chosen.sampling, &job->accumulator)))
        return false;
    job->info = lobecl_accumulator_describe(job->accumulator);
    warn_of_skew(job->info->sampling);
    return true;
}

static bool check_outputs(const SubframeJob *job)
{
    for (const Flag *flag = PASS_FLAGS; job->output && flag->name; flag++)
        if (argument(job->arguments, flag->name) &&
            paths_are_same(argument(job->arguments, flag->name), job->output))
            return output_refuse_input(job->output);
    for (int frame = 0; job->output && frame < job->frame_count; frame++) {
        char path[PATH_BYTES];
        frame_path(job->output, job->first_frame + frame, job->frame_count == 1, path);
        if (!series_spares(&job->subframes, path) || !series_spares(&job->states, path) ||
            !output_is_allowed(job->arguments, "", path))
            return false;
    }
    return !job->state || output_prepare(job->state);
}

static bool open_subframe(SubframeJob *job, const Numbered *file)
{
    const Opening opening = {.log = job->latest ? NULL : console_log, .number = file->number};
    lobecl_frame_close(job->latest);
    job->latest = NULL;
    return render_open_as(job->arguments, file->text, &opening, &job->latest) &&
           succeeded(lobecl_frame_assign(job->latest, "variance", NULL, NULL)) &&
           succeeded(lobecl_frame_set_window(job->latest, &job->bookmark.windows.data));
}

/* Files that a state holds are not added, but show whether it is theirs, and lend metadata. */
static bool check_held(SubframeJob *job)
{
    for (int i = 0; i < job->subframes.count; i++) {
        const Numbered *file = &job->subframes.files[i];
        const uint32_t index = job_index_of(job, file);
        if (lobecl_accumulator_holds(job->accumulator, index) &&
            (!job->latest || index == job->bookmark.proof_index) &&
            !(open_subframe(job, file) && job_prove(job, file)))
            return false;
    }
    if (!job->subframes.count && job->output && !job_recall(job))
        console_warning("the first subframe of %s is not where it was, so the output has no "
                        "metadata, such as primaries or the camera: name one of the subframes too",
                        job->states.files->text);
    return true;
}

static bool add_subframe(SubframeJob *job, const Numbered *file)
{
    if (!open_subframe(job, file))
        return false;
    const char *role;
    for (size_t i = 0; (role = lobecl_role_at(i)); i++) {
        const float *data;
        lobecl_layout layout;
        if (!succeeded(lobecl_frame_read(job->latest, role, &data, &layout)) ||
            !succeeded(lobecl_accumulator_input(job->accumulator, role, data, &layout)))
            return false;
    }
    if (lobecl_accumulator_add(job->accumulator, job_index_of(job, file)) != LOBECL_OK)
        return REFUSE("%s: %s", file->text, lobecl_last_error());
    return job_prove(job, file);
}

/* The state is saved after the first subframe, then about every second or a tenth of the time. */
static bool add_frame(SubframeJob *job, const Numbered *files, int count)
{
    double next_save = 0;
    int skipped = 0;
    for (const Numbered *file = files; file < files + count; file++) {
        if (lobecl_accumulator_holds(job->accumulator, job_index_of(job, file))) {
            skipped++;
        } else if (!add_subframe(job, file)) {
            if (job->state && next_save > 0)
                job_save(job);
            return false;
        } else if (job->state && now_ms() >= next_save && file + 1 < files + count) {
            const double start = now_ms();
            if (!succeeded(job_save(job)))
                return false;
            next_save = now_ms() + fmax(1000, 9 * (now_ms() - start));
        }
    }
    if (skipped)
        console_info("%d of the files %s in the state already", skipped,
                     skipped == 1 ? "is" : "are");
    return !job->state || succeeded(job_save(job));
}

static bool report_progress(const SubframeJob *job)
{
    const uint32_t held = job->info->held, count = job->info->count;
    uint32_t missing = 0;
    while (lobecl_accumulator_holds(job->accumulator, missing))
        missing++;
    if (held < count && !job->state)
        return REFUSE("subframe %u is missing: the inputs hold %u of %u (--state allows a part)",
                      missing, held, count);
    if (held < count && job->output)
        console_warning("%s has only %u of %u subframes; the first missing is %u", job->output,
                        held, count, missing);
    else if (job->state)
        console_info("%s holds %u of %u subframes", job->state, held, count);
    return true;
}

static bool accumulate(SubframeJob *job)
{
    const Arguments *arguments = job->arguments;
    if (!check_flags(job) || !sort_operands(job) || !filtering_context(arguments, &job->context) ||
        (argument(arguments, "denoise") &&
         !filtering_filter(arguments, job->context, &job->filter)) ||
        !make_accumulator(job) || !job_survey(job) || !job_check_identities(job) ||
        !check_outputs(job) || !check_held(job))
        return false;
    const int each = job->subframes.count / job->frame_count;
    for (int frame = 0; frame < job->frame_count; frame++) {
        if (frame)
            lobecl_accumulator_reset(job->accumulator);
        if (!add_frame(job, job->subframes.files + (ptrdiff_t)frame * each, each) ||
            !report_progress(job))
            return false;
        if (!job->output)
            continue;
        char path[PATH_BYTES];
        frame_path(job->output, job->first_frame + frame, job->frame_count == 1, path);
        if (!job_write(job, path))
            return false;
        if (job->frame_count > 1 && frame == job->frame_count - 1)
            console_info("wrote %d frames, the last as %s", job->frame_count, path);
    }
    return true;
}

static bool run(const Arguments *arguments)
{
    SubframeJob job = {.arguments = arguments,
                       .output = argument(arguments, "output"),
                       .state = argument(arguments, "state"),
                       .exposure = 1};
    const bool done = accumulate(&job);
    lobecl_frame_close(job.latest);
    lobecl_filter_destroy(job.filter);
    lobecl_accumulator_destroy(job.accumulator);
    lobecl_context_destroy(job.context);
    free(job.subframes.files);
    free(job.states.files);
    return done;
}

const Command ACCUMULATE_COMMAND = {
    .name = "accumulate",
    .usage = "SUBFRAME|STATE... -o FILE",
    .summary = "integrate jittered subframes into an antialiased frame",
    .most_operands = INT_MAX,
    .groups =
        {{"Output:", OUTPUT_FLAGS},
         {"Sampling, as the subframes were rendered:", SAMPLING_FLAGS},
         {"Device, and the filter for --denoise:", FILTER_FLAGS},
         {"Passes, found in each subframe unless given as for denoise, with # for its number:",
          PASS_FLAGS},
         {"Encodings:", ENCODING_FLAGS},
         {"View, for the lobe filter:", VIEW_FLAGS},
         {"Filter options:", FILTER_OPTIONS}},
    .run = run,
};
