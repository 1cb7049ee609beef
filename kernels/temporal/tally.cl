/* Adds one neighbouring frame to the evidence, as running means under the weights of the merge.
 * `earlier` is absent for the first. Of the track's parameters it takes the colour's format and the
 * exposure. */
#include "lib/planes.h"
#include "temporal/evidence.h"
#include "temporal/tone.h"

/* 1 for a later frame and -1 for an earlier one; 0 seeks no motion. */
#ifndef DIRECTION
#define DIRECTION 1
#endif

typedef TrackParams Params;
// clang-format off
#define BUFFERS(IN, OUT)                                                                           \
    IN(color) IN(other_color) IN(sites) IN(other_sites) IN(places) IN(weights) IN(earlier) \
    OUT(evidence)
// clang-format on
#include "lib/job.h"

#if LANES == 1

INLINE float grey_at(const Job *job, global const float *sites, int x, int y)
{
    const Grid *grid = &job->grid;
    const int at = clamp(y, 0, grid->height - 1) * grid->pitch + clamp(x, 0, grid->width - 1);
    return sum3(toned(load3(grid, sites, SITE_COLOR, at), job->params.exposure));
}

INLINE float so_far(const Job *job, int plane, int at)
{
    return job->earlier ? load(&job->grid, job->earlier, plane, at) : 0.0f;
}

/* Moves a running mean by `share` towards the value. */
INLINE float update(const Job *job, int plane, int at, float share, float value)
{
    const float mean = mix(so_far(job, plane, at), value, share);
    store(&job->grid, job->evidence, plane, at, mean);
    return mean;
}

/* Gives the mean change. */
INLINE float update_channel(const Job *job, int channel, int at, float share, float change)
{
    const float departure = change - so_far(job, EVIDENCE_CHANGE + channel, at);
    update(job, EVIDENCE_VARIANCE + channel, at, share, (1.0f - share) * square(departure));
    return update(job, EVIDENCE_CHANGE + channel, at, share, change);
}

INLINE void process(const Job *job, int x, int y)
{
    const Grid *grid = &job->grid;
    const int at = y * grid->pitch + x;
    const float weight = load(grid, job->weights, 0, at);
    const float total = greater(so_far(job, EVIDENCE_WEIGHT, at), 1.0f) + weight;
    const float share = weight / total;
    const float2 place = weight > 0.0f ? (float2)(load(grid, job->places, PLACE_X, at),
                                                  load(grid, job->places, PLACE_Y, at))
                                       : (float2)((float)x, (float)y);
    const int other_x = (int)rint(place.x), other_y = (int)rint(place.y);

    vi bad = 0;
    const vf3 own = read_triple(RAW(job, color), x, y, &bad);
    const vf3 theirs = mul3(
        read_triple(raw_image(job->other_color, job->params.color, grid), other_x, other_y, &bad),
        load3(grid, job->places, PLACE_GAIN, at));
    const vf3 change = sub3(toned(own, job->params.exposure), toned(theirs, job->params.exposure));
    const float grain = update_channel(job, 0, at, share, change.x) +
                        update_channel(job, 1, at, share, change.y) +
                        update_channel(job, 2, at, share, change.z);

    const float2 gradient =
        0.5f * (float2)(grey_at(job, job->sites, x + 1, y) - grey_at(job, job->sites, x - 1, y),
                        grey_at(job, job->sites, x, y + 1) - grey_at(job, job->sites, x, y - 1));
    const float drift =
        grey_at(job, job->sites, x, y) - grey_at(job, job->other_sites, other_x, other_y);
    const float2 slide = gradient * (DIRECTION * drift);
    const float across = update(job, EVIDENCE_SLIDE, at, share, slide.x);
    const float down = update(job, EVIDENCE_SLIDE + 1, at, share, slide.y);
    store(grid, job->evidence, EVIDENCE_SLIDE_SQUARE, at,
          square(across) + square(down) + GRAIN_SHARE * square(grain) * dot(gradient, gradient));
    update(job, EVIDENCE_GRADIENT_SQUARE, at, share, dot(gradient, gradient));
    update(job, EVIDENCE_PIXELS, at, share, 1.0f);
    store(grid, job->evidence, EVIDENCE_SIGNIFICANCE, at, 0.0f);
    store(grid, job->evidence, EVIDENCE_WEIGHT, at, total);
}

#include "schedules/point.h"

#endif
