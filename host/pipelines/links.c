#include "pipelines/links.h"

#include "methods/temporal/flow.h"
#include "methods/temporal/vectors.h"

#include <stdlib.h>

/* Right vectors match the frames better than any of these changes of them. The first is none. */
static const float TRIALS[][2] = {{1, 1}, {0, 0}, {-1, 1}, {1, -1}, {-1, -1}, {0.5F, 0.5F}, {2, 2}};
enum { TRIAL_COUNT = COUNT_OF(TRIALS), TRIED_POINTS = TRIAL_COUNT * PROBE_POINTS };

/* Pixels. In a still picture, noise seldom makes an estimate as long. */
#define CLEAR_MOTION 1.0F

/* The prefiltered light, the albedo and the normals. */
enum { COMPARED_IMAGES = 3, COMPARED_NORMALS = 2 };

static const Image *compared_image(const StoredFrame *frame, int index)
{
    return !index ? &frame->prefiltered
                  : &frame->images[index == COMPARED_NORMALS ? ROLE_NORMAL : ROLE_ALBEDO];
}

typedef struct Probe {
    int32_t points[PROBE_POINTS][2], places[TRIED_POINTS][2];
    double errors[TRIED_POINTS];
    ProbedMotion given, estimated;
    Image own[COMPARED_IMAGES]; /* the later frame's pixels at the points */
    Image row;                  /* the pixels that were gathered last */
} Probe;

static lobecl_status probe_motion(const Queue *queue, const Image *vectors, Probe *probe,
                                  ProbedMotion *motion)
{
    TRY(lcl_gather_pixels(queue, vectors, probe->points[0], PROBE_POINTS, &probe->row));
    for (int i = 0; i < PROBE_POINTS; i++) {
        for (int axis = 0; axis < 2; axis++) {
            const float value = lcl_image_sample(&probe->row, i, 0, axis);
            motion->at[i][axis] = isfinite(value) ? value : 0;
        }
    }
    return LOBECL_OK;
}

/* Adds how far one image of the two frames differs at each of `count` places, up to 1. */
static lobecl_status add_errors(const Queue *queue, const StoredFrame *earlier, int index,
                                int count, Probe *probe)
{
    TRY(lcl_gather_pixels(queue, compared_image(earlier, index), probe->places[0], count,
                          &probe->row));
    for (int i = 0; i < count; i++) {
        float own[3], other[3];
        lcl_image_triple(&probe->own[index], i % PROBE_POINTS, 0, own);
        lcl_image_triple(&probe->row, i, 0, other);
        double difference = 0, size = 1e-30;
        for (int channel = 0; channel < 3; channel++) {
            difference += fabsf(own[channel] - other[channel]);
            size += fabsf(own[channel]) + fabsf(other[channel]);
        }
        probe->errors[i] += fmin((index == COMPARED_NORMALS ? 2 : 4) * difference / size, 1);
    }
    return LOBECL_OK;
}

/* For each of `count` sets of vectors, the mean difference between the pixels that they pair. */
static lobecl_status try_vectors(const Queue *queue, FramePair pair, const ProbedMotion *sets,
                                 int count, Probe *probe, double *errors)
{
    const int sides[2] = {pair.later->prefiltered.width, pair.later->prefiltered.height};
    for (int i = 0; i < count * PROBE_POINTS; i++) {
        probe->errors[i] = 0;
        for (int axis = 0; axis < 2; axis++) {
            const double place = probe->points[i % PROBE_POINTS][axis] +
                                 (double)sets[i / PROBE_POINTS].at[i % PROBE_POINTS][axis];
            probe->places[i][axis] = (int32_t)lrint(fmin(fmax(place, 0), sides[axis] - 1));
        }
    }
    const int points = count * PROBE_POINTS;
    for (int i = 0; i < COMPARED_IMAGES; i++)
        if (probe->own[i].data)
            TRY(add_errors(queue, pair.earlier, i, points, probe));
    for (int i = 0; i < points; i++)
        errors[i / PROBE_POINTS] += probe->errors[i] / PROBE_POINTS;
    return LOBECL_OK;
}

static void convert(const ProbedMotion *given, MotionUnits units, const float factors[2],
                    ProbedMotion *pixels)
{
    for (int i = 0; i < PROBE_POINTS; i++)
        for (int axis = 0; axis < 2; axis++)
            pixels->at[i][axis] =
                factors[axis] * units.scale[axis] * (given->at[i][axis] - units.centre);
}

/* A quick test, which spares most frames the estimate. */
static lobecl_status are_plainly_right(const Queue *queue, FramePair pair, MotionUnits units,
                                       Probe *probe, bool *are)
{
    ProbedMotion sets[TRIAL_COUNT];
    for (int trial = 0; trial < TRIAL_COUNT; trial++)
        convert(&probe->given, units, TRIALS[trial], &sets[trial]);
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
    const Image *color = &pair.later->prefiltered;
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
    const int sides[2] = {pair.later->prefiltered.width, pair.later->prefiltered.height};
    /* The estimate may be what is wrong, as on a repeating pattern. */
    *kind = errors[3] < 0.95 * errors[0]
                ? LINK_GIVEN
                : lcl_fit_vectors(&probe->given, &probe->estimated, certainties, sides, units);
    bool are_right = false;
    if (*kind == LINK_ESTIMATED)
        TRY(are_plainly_right(queue, pair, *units, probe, &are_right));
    *kind = are_right ? LINK_RESCALED : *kind;
    double replaced = *kind == LINK_RESCALED ? 0 : errors[0];
    if (*kind == LINK_RESCALED) {
        convert(&probe->given, *units, TRIALS[0], sets);
        TRY(try_vectors(queue, pair, sets, 1, probe, &replaced));
    }
    /* Where little moves, noise and reflections mislead the estimate. So whatever replaces the
     * vectors must pair pixels better than they do, and the estimate, which follows noise, by more.
     */
    if (replaced > (*kind == LINK_RESCALED ? 0.98 : 0.9) * errors[3])
        *kind = LINK_GIVEN;
    return LOBECL_OK;
}

static lobecl_status judge_vectors(const Filtering *filtering, FramePair pair, Probe *probe,
                                   Link *link, LinkKind *kind)
{
    const Queue *queue = &filtering->denoiser->executor->queue;
    for (int i = 0; i < COMPARED_IMAGES; i++)
        if (compared_image(pair.later, i)->data)
            TRY(lcl_gather_pixels(queue, compared_image(pair.later, i), probe->points[0],
                                  PROBE_POINTS, &probe->own[i]));
    TRY(probe_motion(queue, &pair.later->images[ROLE_MOTION], probe, &probe->given));
    bool are_right;
    *kind = LINK_GIVEN;
    TRY(are_plainly_right(queue, pair, PIXEL_UNITS, probe, &are_right));
    if (are_right)
        return LOBECL_OK;
    TRY(estimate(filtering, pair, link));
    TRY(probe_motion(queue, &link->estimated, probe, &probe->estimated));
    return compare_with_estimate(queue, pair, probe, &link->units, kind);
}

/* Without guides, only the estimate shows motion that has no one direction, as of a camera that
 * circles its subject. */
static lobecl_status judge_estimate(const Filtering *filtering, FramePair pair, Probe *probe,
                                    Link *link, LinkKind *kind)
{
    TRY(estimate(filtering, pair, link));
    TRY(probe_motion(&filtering->denoiser->executor->queue, &link->estimated, probe,
                     &probe->estimated));
    int moving = 0;
    for (int i = 0; i < PROBE_POINTS; i++)
        moving += hypotf(probe->estimated.at[i][0], probe->estimated.at[i][1]) > CLEAR_MOTION;
    *kind = 4 * moving > PROBE_POINTS ? LINK_ESTIMATED : LINK_STILL;
    return LOBECL_OK;
}

static lobecl_status find_kind(const Filtering *filtering, FramePair pair, Probe *probe, Link *link,
                               LinkKind *kind)
{
    const FrameSummary *earlier = &pair.earlier->summary, *later = &pair.later->summary;
    const Image *images = pair.later->images;
    for (int i = 0; i < PROBE_POINTS; i++)
        lcl_probe_point(images[ROLE_COLOR].width, images[ROLE_COLOR].height, i, probe->points[i]);
    if (!earlier->motion_is_empty || !later->motion_is_empty)
        return judge_vectors(filtering, pair, probe, link, kind);
    const bool moves = lcl_picture_moved(earlier, later) || lcl_picture_shift(earlier, later) > 0;
    *kind = lcl_camera_moved(earlier, later) ? LINK_PROJECTED : moves ? LINK_ESTIMATED : LINK_STILL;
    if (*kind == LINK_STILL && !images[ROLE_ALBEDO].data && !images[ROLE_NORMAL].data &&
        !images[ROLE_DEPTH].data)
        return judge_estimate(filtering, pair, probe, link, kind);
    return *kind == LINK_ESTIMATED ? estimate(filtering, pair, link) : LOBECL_OK;
}

static lobecl_status find_kind_by_probe(const Filtering *filtering, FramePair pair, Link *link,
                                        LinkKind *kind)
{
    Probe *probe = calloc(1, sizeof *probe);
    if (!probe)
        return FAIL_MEMORY();
    const lobecl_status status = find_kind(filtering, pair, probe, link, kind);
    const OpenCl *cl = &filtering->denoiser->executor->backend->cl;
    for (int i = 0; i < COMPARED_IMAGES; i++)
        lcl_scratch_release(cl, &probe->own[i]);
    lcl_scratch_release(cl, &probe->row);
    free(probe);
    return status;
}

static lobecl_status find_link(const Filtering *filtering, const StoredFrame *earlier,
                               StoredFrame *later)
{
    Link *link = &later->link;
    LinkKind kind = lcl_barrier_between(earlier, later);
    if (kind == LINK_UNKNOWN)
        TRY(find_kind_by_probe(filtering, (FramePair){earlier, later}, link, &kind));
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
