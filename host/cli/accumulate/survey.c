/* Which subframe each file is, and whether they make whole frames of one size. */
#include "accumulation.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_GUESSED_SUBFRAMES = 64 };

/* The numbers that the files run over, gaps included. */
static long long span_of(const Series *series)
{
    return series->files[series->count - 1].number - series->files->number + 1;
}

uint32_t accumulation_likely_strata(const Accumulation *own)
{
    /* Files that only go into a state are seldom all of a frame. */
    if (!own->output || (own->state && own->subframes.files->number > 1))
        return USUAL_STRATA;
    const long long span = span_of(&own->subframes), root = llround(sqrt((double)span));
    return span <= MOST_GUESSED_SUBFRAMES && root * root == span ? (uint32_t)root : USUAL_STRATA;
}

uint32_t accumulation_index_of(const Accumulation *own, const Numbered *file)
{
    return (uint32_t)((file->number - own->state_note.first_number) % own->info->count);
}

static bool refuse_missing(const Accumulation *own, long long number)
{
    const Series *series = &own->subframes;
    const uint32_t strata = own->info->sampling->strata;
    char name[PATH_BYTES];
    series_name(series, number, name);
    if (number < series->files[series->count - 1].number)
        return REFUSE("%s is missing: it is subframe %lld", name,
                      (number - own->state_note.first_number) % own->info->count);
    return REFUSE("%s is missing: %ux%u strata take %u subframes a frame, and %d are given%s", name,
                  strata, strata, own->info->count, series->count,
                  argument(own->arguments, "strata") ? "" : " (see --strata)");
}

static bool check_whole_frames(Accumulation *own)
{
    const Series *series = &own->subframes;
    const long long first = own->state_note.first_number;
    for (int i = 0; i < series->count; i++)
        if (series->files[i].number != first + i)
            return refuse_missing(own, first + i);
    own->frame_count = series->count / (int)own->info->count;
    return series->count % own->info->count == 0 || refuse_missing(own, first + series->count);
}

static bool check_part_of_frame(Accumulation *own)
{
    const Series *series = &own->subframes;
    const lobecl_sampling *sampling = own->info->sampling;
    const Numbered *last = &series->files[series->count - 1];
    const long long first = own->state_note.first_number, count = own->info->count;
    /* Where indices change nothing, files that count from 1 may come in parts unannounced. */
    const bool wraps = first == 0 && series->files->number > 0 &&
                       strcmp(sampling->pixel_filter, "box") == 0 && !shutter_is_uneven(sampling);
    if (last->number - first >= count + wraps)
        return REFUSE(
            "%s is not one of the %lld subframes numbered from %lld: a state holds one frame "
            "(see --strata and --first-number)",
            last->text, count, first);
    if (!own->state_note.is_set && !wraps && first == 0 && series->files->number == 1 &&
        !argument(own->arguments, "first-number"))
        console_warning("%s is taken as the second subframe: if it is the first, start again with "
                        "--first-number 1",
                        series->files->text);
    return true;
}

static bool check_numbers(Accumulation *own)
{
    const Series *series = &own->subframes;
    StateNote *state_note = &own->state_note;
    const bool is_part = own->state || own->states.count;
    const long long stored = state_note->first_number;
    if (!state_note->is_set)
        state_note->first_number =
            !is_part || span_of(series) == own->info->count ? series->files->number : 0;
    state_note->field = series->field;
    if (!argument_integer(own->arguments, "first-number", -LOBECL_MAX_PIXELS, 1000000000000000,
                          &state_note->first_number))
        return false;
    if (state_note->is_set && state_note->first_number != stored)
        return REFUSE("%s counts from %lld: start a new state for --first-number %lld",
                      own->states.files->text, stored, state_note->first_number);
    if (series->files->number < state_note->first_number)
        return REFUSE("%s comes before the first number, %lld (see --first-number)",
                      series->files->text, state_note->first_number);
    return is_part ? check_part_of_frame(own) : check_whole_frames(own);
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
static bool widen(Accumulation *own, const char *name, lobecl_windows its, const char *other)
{
    lobecl_windows *all = &own->state_note.windows;
    if (its.display.width != all->display.width || its.display.height != all->display.height)
        return REFUSE("%s is %dx%d, but %s is %dx%d", name, its.display.width, its.display.height,
                      other, all->display.width, all->display.height);
    const lobecl_window both = union_of(all->data, its.data);
    if (!are_same(its.display, all->display) || (own->info->held && !are_same(both, all->data)))
        return REFUSE("%s covers another region of the picture than %s", name, other);
    /* A state must leave room for the crops that are still to come. */
    const bool needs_room = own->state && !own->info->held && !are_same(its.data, all->data);
    all->data = needs_room ? union_of(both, all->display) : both;
    return true;
}

/* `frame` may be NULL. `source` is what the identity so far comes from. */
static bool check_identity(Accumulation *own, const Numbered *file, const lobecl_frame *frame,
                           const char *source)
{
    Identity its;
    identity_of(&own->subframes, file, frame, &its);
    return identity_join(&own->state_note.identity, source, &its, file->text,
                         argument(own->arguments, "same-frame"));
}

/* Left to itself, a subframe that lacked the view layer of the others would give another. */
static bool open_header(const Accumulation *own, const Numbered *file, lobecl_frame **frame)
{
    lobecl_job *job = arguments_job(own->arguments);
    const char *view_layer = own->state_note.identity.view_layer;
    return (!view_layer[0] || lobecl_job_set(job, "view-layer", view_layer) == LOBECL_OK) &&
           lobecl_job_open(job, file->text, file->number, 0, NULL, NULL, frame) == LOBECL_OK;
}

static bool check_headers(Accumulation *own)
{
    const int each = own->subframes.count / own->frame_count;
    const char *other = own->state_note.is_set ? own->states.files->text : NULL, *source = other;
    for (int i = 0; i < own->subframes.count; i++) {
        const Numbered *file = &own->subframes.files[i];
        const bool is_held =
            lobecl_accumulator_holds(own->accumulator, accumulation_index_of(own, file));
        if (i && i % each == 0) {
            identity_next_frame(&own->state_note.identity);
            source = file[-1].text;
        }
        lobecl_frame *frame = NULL;
        if (!open_header(own, file, &frame) && !is_held)
            return REFUSE("%s", lobecl_last_error());
        const bool fits = check_identity(own, file, frame, source ? source : file->text);
        const lobecl_windows windows =
            frame ? lobecl_frame_describe(frame)->windows : (lobecl_windows){{0}, {0}};
        lobecl_frame_close(frame);
        if (!fits || (!is_held && other && !widen(own, file->text, windows, other)))
            return false;
        if (!other) {
            own->state_note.windows = windows;
            other = file->text;
        }
        if (!source || (i && i % each == 0))
            source = file->text;
    }
    return true;
}

bool accumulation_survey(Accumulation *own)
{
    own->frame_count = 1;
    return !own->subframes.count || (check_numbers(own) && check_headers(own));
}
