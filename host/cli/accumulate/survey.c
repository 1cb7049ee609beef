/* Which subframe each file is, and whether they make whole frames of one size. */
#include "job.h"

#include "render.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_GUESSED_SUBFRAMES = 64 };

/* The numbers that the files run over, gaps included. */
static long long span_of(const Series *series)
{
    return series->files[series->count - 1].number - series->files->number + 1;
}

uint32_t job_likely_strata(const SubframeJob *job)
{
    /* Files that only go into a state are seldom all of a frame. */
    if (!job->output || (job->state && job->subframes.files->number > 1))
        return USUAL_STRATA;
    const long long span = span_of(&job->subframes), root = llround(sqrt((double)span));
    return span <= MOST_GUESSED_SUBFRAMES && root * root == span ? (uint32_t)root : USUAL_STRATA;
}

uint32_t job_index_of(const SubframeJob *job, const Numbered *file)
{
    return (uint32_t)((file->number - job->bookmark.first_number) % job->info->count);
}

static bool refuse_missing(const SubframeJob *job, long long number)
{
    const Series *series = &job->subframes;
    const uint32_t strata = job->info->sampling->strata;
    char name[PATH_BYTES];
    series_name(series, number, name);
    if (number < series->files[series->count - 1].number)
        return REFUSE("%s is missing: it is subframe %lld", name,
                      (number - job->bookmark.first_number) % job->info->count);
    return REFUSE("%s is missing: %ux%u strata take %u subframes a frame, and %d are given%s", name,
                  strata, strata, job->info->count, series->count,
                  argument(job->arguments, "strata") ? "" : " (see --strata)");
}

static bool check_whole_frames(SubframeJob *job)
{
    const Series *series = &job->subframes;
    const long long first = job->bookmark.first_number;
    for (int i = 0; i < series->count; i++)
        if (series->files[i].number != first + i)
            return refuse_missing(job, first + i);
    job->frame_count = series->count / (int)job->info->count;
    return series->count % job->info->count == 0 || refuse_missing(job, first + series->count);
}

static bool check_part_of_frame(SubframeJob *job)
{
    const Series *series = &job->subframes;
    const lobecl_sampling *sampling = job->info->sampling;
    const Numbered *last = &series->files[series->count - 1];
    const long long first = job->bookmark.first_number, count = job->info->count;
    /* Where indices change nothing, files that count from 1 may come in parts unannounced. */
    const bool wraps = first == 0 && series->files->number > 0 &&
                       strcmp(sampling->pixel_filter, "box") == 0 && !shutter_is_uneven(sampling);
    if (last->number - first >= count + wraps)
        return REFUSE(
            "%s is not one of the %lld subframes numbered from %lld: a state holds one frame "
            "(see --strata and --first-number)",
            last->text, count, first);
    if (!job->bookmark.is_set && !wraps && first == 0 && series->files->number == 1 &&
        !argument(job->arguments, "first-number"))
        console_warning("%s is taken as the second subframe: if it is the first, start again with "
                        "--first-number 1",
                        series->files->text);
    return true;
}

static bool check_numbers(SubframeJob *job)
{
    const Series *series = &job->subframes;
    Bookmark *bookmark = &job->bookmark;
    const bool is_part = job->state || job->states.count;
    const long long stored = bookmark->first_number;
    if (!bookmark->is_set)
        bookmark->first_number =
            !is_part || span_of(series) == job->info->count ? series->files->number : 0;
    bookmark->field = series->field;
    if (!argument_integer(job->arguments, "first-number", -LOBECL_MAX_PIXELS, 1000000000000000,
                          &bookmark->first_number))
        return false;
    if (bookmark->is_set && bookmark->first_number != stored)
        return REFUSE("%s counts from %lld: start a new state for --first-number %lld",
                      job->states.files->text, stored, bookmark->first_number);
    if (series->files->number < bookmark->first_number)
        return REFUSE("%s comes before the first number, %lld (see --first-number)",
                      series->files->text, bookmark->first_number);
    return is_part ? check_part_of_frame(job) : check_whole_frames(job);
}

static bool are_same(lobecl_window a, lobecl_window b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

/* OpenEXR keeps corners within half an int's range, so sizes fit. */
static lobecl_window union_of(lobecl_window a, lobecl_window b)
{
    const double left = fmin(a.x, b.x), top = fmin(a.y, b.y);
    const double right = fmax((double)a.x + a.width, (double)b.x + b.width);
    const double bottom = fmax((double)a.y + a.height, (double)b.y + b.height);
    return (lobecl_window){(int32_t)left, (int32_t)top, (int32_t)fmin(right - left, INT32_MAX),
                           (int32_t)fmin(bottom - top, INT32_MAX)};
}

/* Renderers that crop each subframe to what it shows give them different data windows. */
static bool widen(SubframeJob *job, const char *name, lobecl_windows own, const char *other)
{
    lobecl_windows *all = &job->bookmark.windows;
    if (own.display.width != all->display.width || own.display.height != all->display.height)
        return REFUSE("%s is %dx%d, but %s is %dx%d", name, own.display.width, own.display.height,
                      other, all->display.width, all->display.height);
    const lobecl_window both = union_of(all->data, own.data);
    if (!are_same(own.display, all->display) || (job->info->held && !are_same(both, all->data)))
        return REFUSE("%s covers another region of the picture than %s", name, other);
    /* A state must leave room for the crops that are still to come. */
    const bool needs_room = job->state && !job->info->held && !are_same(own.data, all->data);
    all->data = needs_room ? union_of(both, all->display) : both;
    return true;
}

static bool check_windows(SubframeJob *job)
{
    const char *other = job->bookmark.is_set ? job->states.files->text : NULL;
    for (int i = 0; i < job->subframes.count; i++) {
        const Numbered *file = &job->subframes.files[i];
        if (lobecl_accumulator_holds(job->accumulator, job_index_of(job, file)))
            continue;
        lobecl_frame *frame = NULL;
        const bool opens =
            render_open_as(job->arguments, file->text, &(Opening){.number = file->number}, &frame);
        const lobecl_windows windows =
            opens ? lobecl_frame_describe(frame)->windows : (lobecl_windows){{0}, {0}};
        lobecl_frame_close(frame);
        if (!opens || (other && !widen(job, file->text, windows, other)))
            return false;
        if (!other) {
            job->bookmark.windows = windows;
            other = file->text;
        }
    }
    return true;
}

bool job_survey(SubframeJob *job)
{
    job->frame_count = 1;
    return !job->subframes.count || (check_numbers(job) && check_windows(job));
}

bool job_check_identities(SubframeJob *job)
{
    const int each = job->subframes.count / job->frame_count;
    Identity *identity = &job->bookmark.identity, own;
    const char *source = identity->name[0] ? job->states.files->text : NULL;
    for (int i = 0; i < job->subframes.count; i++) {
        const Numbered *file = &job->subframes.files[i];
        identity_of(&job->subframes, file, &own);
        if (!source || (i && i % each == 0)) {
            *identity = own;
            source = file->text;
        } else if (!argument(job->arguments, "same-frame") &&
                   !identity_join(identity, source, &own, file->text)) {
            return false;
        }
    }
    return true;
}
