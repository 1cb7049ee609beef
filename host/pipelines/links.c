#include "pipelines/links.h"

#include "methods/temporal/flow.h"
#include "methods/temporal/vectors.h"

#include <stdlib.h>

/* Right vectors match the frames better than any of these changes of them. The first is none. */
static const float TRIALS[][2] = {{1, 1}, {0, 0}, {-1, 1}, {1, -1}, {-1, -1}, {0.5F, 0.5F}, {2, 2}};
enum { TRIAL_COUNT = COUNT_OF(TRIALS), TRIED_POINTS = TRIAL_COUNT * PROBE_POINTS };

typedef struct Probe {
    int32_t points[PROBE_POINTS][2], places[TRIED_POINTS][2];
    double errors[TRIED_POINTS];
    ProbedMotion given, estimated;
    Image rows[2];
} Probe;

static lobecl_status probe_motion(const Queue *queue, const Image *vectors, Probe *probe,
                                  ProbedMotion *motion)
{
    TRY(lcl_gather_pixels(queue, vectors, probe->points[0], PROBE_POINTS, probe->rows));
    for (int i = 0; i < PROBE_POINTS; i++) {
        for (int axis = 0; axis < 2; axis++) {
            const float value = lcl_image_sample(probe->rows, i, 0, axis);
            motion->at[i][axis] = isfinite(value) ? value : 0;
        }
    }
    return LOBECL_OK;
}

/* Adds how far one image of the two frames differs at each of `count` places, up to 1. */
static lobecl_status add_errors(const Queue *queue, const Image *later, const Image *earlier,
                                bool is_signed, int count, Probe *probe)
{
    if (!later->data)
        return LOBECL_OK;
    TRY(lcl_gather_pixels(queue, later, probe->points[0], PROBE_POINTS, &probe->rows[0]));
    TRY(lcl_gather_pixels(queue, earlier, probe->places[0], count, &probe->rows[1]));
    for (int i = 0; i < count; i++) {
        float own[3], other[3];
        lcl_image_triple(&probe->rows[0], i % PROBE_POINTS, 0, own);
        lcl_image_triple(&probe->rows[1], i, 0, other);
        double difference = 0, size = 1e-30;
        for (int channel = 0; channel < 3; channel++) {
            difference += fabsf(own[channel] - other[channel]);
            size += fabsf(own[channel]) + fabsf(other[channel]);
        }
        probe->errors[i] += fmin((is_signed ? 2 : 4) * difference / size, 1);
    }
    return LOBECL_OK;
}

/* For each of `count` sets of vectors, the mean difference between the pixels that they pair. */
static lobecl_status try_vectors(const Queue *queue, FramePair pair, const ProbedMotion *sets,
                                 int count, Probe *probe, double *errors)
{
    const int sides[2] = {pair.later->denoised.width, pair.later->denoised.height};
    for (int i = 0; i < count * PROBE_POINTS; i++) {
        probe->errors[i] = 0;
        for (int axis = 0; axis < 2; axis++) {
            const double place = probe->points[i % PROBE_POINTS][axis] +
                                 (double)sets[i / PROBE_POINTS].at[i % PROBE_POINTS][axis];
            probe->places[i][axis] = (int32_t)lrint(fmin(fmax(place, 0), sides[axis] - 1));
        }
    }
    const Image *later = pair.later->images, *earlier = pair.earlier->images;
    const int points = count * PROBE_POINTS;
    TRY(add_errors(queue, &pair.later->denoised, &pair.earlier->denoised, false, points, probe));
    TRY(add_errors(queue, &later[ROLE_ALBEDO], &earlier[ROLE_ALBEDO], false, points, probe));
    TRY(add_errors(queue, &later[ROLE_NORMAL], &earlier[ROLE_NORMAL], true, points, probe));
    for (int i = 0; i < points; i++)
        errors[i / PROBE_POINTS] += probe->errors[i] / PROBE_POINTS;
    return LOBECL_OK;
}

/* A quick test, which spares most frames the estimate. */
static lobecl_status are_plainly_right(const Queue *queue, FramePair pair, MotionUnits units,
                                       Probe *probe, bool *are)
{
    ProbedMotion sets[TRIAL_COUNT];
    for (int trial = 0; trial < TRIAL_COUNT; trial++)
        for (int i = 0; i < PROBE_POINTS; i++)
            for (int axis = 0; axis < 2; axis++)
                sets[trial].at[i][axis] = TRIALS[trial][axis] * units.scale[axis] *
                                          (probe->given.at[i][axis] - units.centre);
    double errors[TRIAL_COUNT] = {0};
    TRY(try_vectors(queue, pair, sets, TRIAL_COUNT, probe, errors));
    *are = errors[0] < 0.95 * errors[1];
    for (int trial = 2; trial < TRIAL_COUNT; trial++)
        *are &= errors[0] <= errors[trial];
    return LOBECL_OK;
}

static lobecl_status estimate(const Filtering *filtering, FramePair pair, Link *link)
{
    Executor *executor = filtering->denoiser->executor;
    const Image *color = &pair.later->denoised;
    const Image like = {.width = color->width, .height = color->height, .channels = 2};
    TRY(lcl_scratch_resize(&executor->queue, &like, color->memory, &link->estimated));
    Task task = lcl_filtering_task(filtering, lcl_plan_flow, &pair, WORKSPACE_MERGE);
    task.is_whole = color->memory;
    task.progress = (Progress){0};
    return lcl_executor_run(executor, &task, false);
}

static lobecl_status compare_with_estimate(const Queue *queue, FramePair pair, Probe *probe,
                                           MotionUnits *units, LinkKind *kind)
{
    /* The estimate, then the same two pixels off along x and along y, and then the pass. */
    ProbedMotion sets[] = {probe->estimated, probe->estimated, probe->estimated, probe->given};
    for (int i = 0; i < 2 * PROBE_POINTS; i++)
        sets[1 + i % 2].at[i / 2][i % 2] += 2;
    double errors[COUNT_OF(sets)] = {0}, certainties[PROBE_POINTS];
    TRY(try_vectors(queue, pair, sets, COUNT_OF(sets), probe, errors));
    for (int i = 0; i < PROBE_POINTS; i++)
        certainties[i] =
            fmin(probe->errors[PROBE_POINTS + i], probe->errors[2 * PROBE_POINTS + i]) -
            probe->errors[i];
    const int sides[2] = {pair.later->denoised.width, pair.later->denoised.height};
    /* The estimate may be what is wrong, as on a repeating pattern. */
    *kind = errors[3] < 0.95 * errors[0]
                ? LINK_GIVEN
                : lcl_fit_vectors(&probe->given, &probe->estimated, certainties, sides, units);
    bool are_right = false;
    if (*kind == LINK_ESTIMATED)
        TRY(are_plainly_right(queue, pair, *units, probe, &are_right));
    *kind = are_right ? LINK_RESCALED : *kind;
    return LOBECL_OK;
}

static lobecl_status judge_vectors(const Filtering *filtering, FramePair pair, Probe *probe,
                                   Link *link, LinkKind *kind)
{
    const Queue *queue = &filtering->denoiser->executor->queue;
    const Image *vectors = &pair.later->images[ROLE_MOTION];
    for (int i = 0; i < PROBE_POINTS; i++)
        lcl_probe_point(vectors->width, vectors->height, i, probe->points[i]);
    TRY(probe_motion(queue, vectors, probe, &probe->given));
    bool are_right;
    *kind = LINK_GIVEN;
    TRY(are_plainly_right(queue, pair, PIXEL_UNITS, probe, &are_right));
    if (are_right)
        return LOBECL_OK;
    TRY(estimate(filtering, pair, link));
    TRY(probe_motion(queue, &link->estimated, probe, &probe->estimated));
    return compare_with_estimate(queue, pair, probe, &link->units, kind);
}

static lobecl_status find_kind(const Filtering *filtering, FramePair pair, Link *link,
                               LinkKind *kind)
{
    const FrameSummary *earlier = &pair.earlier->summary, *later = &pair.later->summary;
    if (!earlier->motion_is_empty || !later->motion_is_empty) {
        Probe *probe = calloc(1, sizeof *probe);
        if (!probe)
            return FAIL_MEMORY();
        const lobecl_status status = judge_vectors(filtering, pair, probe, link, kind);
        for (size_t i = 0; i < COUNT_OF(probe->rows); i++)
            lcl_scratch_release(&filtering->denoiser->executor->backend->cl, &probe->rows[i]);
        free(probe);
        return status;
    }
    const bool moves = lcl_picture_moved(earlier, later) || lcl_picture_shift(earlier, later) > 0;
    *kind = lcl_camera_moved(earlier, later) ? LINK_PROJECTED : moves ? LINK_ESTIMATED : LINK_STILL;
    return *kind == LINK_ESTIMATED ? estimate(filtering, pair, link) : LOBECL_OK;
}

static lobecl_status find_link(const Filtering *filtering, const StoredFrame *earlier,
                               StoredFrame *later)
{
    Link *link = &later->link;
    LinkKind kind = lcl_barrier_between(earlier, later);
    if (kind == LINK_UNKNOWN)
        TRY(find_kind(filtering, (FramePair){earlier, later}, link, &kind));
    link->kind = kind;
    if (kind != LINK_RESCALED)
        link->units = PIXEL_UNITS;
    if (kind != LINK_ESTIMATED)
        lcl_scratch_release(&filtering->denoiser->executor->backend->cl, &link->estimated);
    return LOBECL_OK;
}

lobecl_status lcl_links_find(const Filtering *filtering, FrameWindow *window, int64_t number,
                             int radius)
{
    for (int64_t later = number - radius + 1; later <= number + radius; later++) {
        StoredFrame **second = lcl_window_find(window, later);
        StoredFrame **first = lcl_window_find(window, later - 1);
        if (first && second && (*second)->link.kind == LINK_UNKNOWN)
            TRY(find_link(filtering, *first, *second));
    }
    return LOBECL_OK;
}
