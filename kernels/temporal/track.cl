/* Follows each pixel into one neighbouring frame, and compares it with the nearest pixel there.
 * Taking one pixel, not a blend of four, keeps each pixel's noise its own. */
#include "lib/planes.h"
#include "temporal/tone.h"
#include "weights/distribution.h"
#include "weights/gaussian.h"

typedef TrackParams Params;
// clang-format off
#define BUFFERS(IN, OUT)                                                                           \
    IN(color) IN(position) IN(motion) IN(sites) IN(other_sites) IN(earlier_places) \
    OUT(places) OUT(track)
// clang-format on
#include "lib/job.h"

#if LANES == 1

INLINE float2 motion_at(const Job *job, float2 place)
{
    const int x = (int)rint(place.x), y = (int)rint(place.y), first = job->params.motion_channel;
    return (float2)(read_unchecked(RAW(job, motion), x, y, first),
                    read_unchecked(RAW(job, motion), x, y, first + 1));
}

INLINE float2 projected(const float rows[12], vf3 point)
{
    float parts[3];
    for (int i = 0; i < 3; i++)
        parts[i] =
            dot3(point, make3(rows[4 * i], rows[4 * i + 1], rows[4 * i + 2])) + rows[4 * i + 3];
    return parts[2] > 0.0f ? (float2)(parts[0], parts[1]) / parts[2] : (float2)LOST;
}

INLINE bool is_within(const Grid *grid, float2 place)
{
    return place.x > -0.5f && place.y > -0.5f && place.x < (float)grid->width - 0.5f &&
           place.y < (float)grid->height - 0.5f;
}

/* From its place in the frame before. */
INLINE float2 follow(const Job *job, int x, int y, int at)
{
    const Grid *grid = &job->grid;
    const Params *params = &job->params;
    const float2 place = job->earlier_places
                             ? (float2)(load(grid, job->earlier_places, PLACE_X, at),
                                        load(grid, job->earlier_places, PLACE_Y, at))
                             : (float2)((float)x, (float)y);
    if (params->position.channels) {
        const vf3 point = read_unchecked_triple(RAW(job, position), x, y);
        return dot3(point, point) == 0.0f ? place
                                          : place + projected(params->projection, point) -
                                                projected(params->earlier_projection, point);
    }
    if (!params->motion.channels || !is_within(grid, place))
        return place;
    if (!params->is_reversed)
        return place + motion_at(job, place);
    const float2 guess = place - motion_at(job, place);
    return is_within(grid, guess) ? place - motion_at(job, guess) : guess;
}

INLINE float surface_penalty(const Job *job, int at, int other)
{
    const Grid *grid = &job->grid;
    const Params *params = &job->params;
    float penalty = gaussian_sharpness(params->sigma_normal) *
                    squared_distance3(load3(grid, job->sites, SITE_NORMAL, at),
                                      load3(grid, job->other_sites, SITE_NORMAL, other));
    penalty += gaussian_sharpness(params->sigma_albedo) *
               squared_distance3(load3(grid, job->sites, SITE_TINT, at),
                                 load3(grid, job->other_sites, SITE_TINT, other));
    const float own = load(grid, job->sites, SITE_NEARNESS, at),
                theirs = load(grid, job->other_sites, SITE_NEARNESS, other);
    penalty += mutual_depth_penalty(own, theirs > 0.0f ? theirs * params->nearness_scale : theirs,
                                    gaussian_sharpness(params->sigma_depth));
    if (params->beta > 0.0f)
        penalty +=
            params->beta *
            overlap_penalty(squared_distance3(load3(grid, job->sites, SITE_AXIS, at),
                                              load3(grid, job->other_sites, SITE_AXIS, other)),
                            load(grid, job->sites, SITE_VARIANCE, at) + params->smoothing,
                            load(grid, job->other_sites, SITE_VARIANCE, other) + params->smoothing,
                            2.0f);
    return penalty;
}

/* Catmull and Rom's weights for the four pixels around a place, `rest` past the second. */
INLINE float4 cubic_weights(float rest)
{
    return (((float4)(-0.5f, 1.5f, -1.5f, 0.5f) * rest + (float4)(1.0f, -2.5f, 2.0f, -0.5f)) *
                rest +
            (float4)(-0.5f, 0.0f, 0.5f, 0.0f)) *
               rest +
           (float4)(0.0f, 1.0f, 0.0f, 0.0f);
}

/* Of a plane of the neighbour. */
INLINE float value_at(const Job *job, int plane, float2 place)
{
    const Grid *grid = &job->grid;
    const float2 corner = floor(place);
    const float4 across = cubic_weights(place.x - corner.x),
                 down = cubic_weights(place.y - corner.y);
    const int4 columns =
        clamp((int)corner.x + (int4)(-1, 0, 1, 2), (int4)0, (int4)(grid->width - 1));
    float rows[4];
#pragma unroll
    for (int i = 0; i < 4; i++) {
        global const float *row = job->other_sites + plane_start(grid, plane) +
                                  clamp((int)corner.y + i - 1, 0, grid->height - 1) * grid->pitch;
        rows[i] = across.x * row[columns.x] + across.y * row[columns.y] +
                  across.z * row[columns.z] + across.w * row[columns.w];
    }
    return down.x * rows[0] + down.y * rows[1] + down.z * rows[2] + down.w * rows[3];
}

/* Against the nearest pixel's. Aliased guides cannot be interpolated, but the frame's own are
 * exact. */
INLINE float ratio_at(const Job *job, int plane, float2 place, int at, int other, float darkest)
{
    const float value = job->params.is_aliased ? load(&job->grid, job->sites, plane, at)
                                               : value_at(job, plane, place);
    return greater(value, darkest) /
           greater(load(&job->grid, job->other_sites, plane, other), darkest);
}

/* Carries the nearest pixel's texture to the place itself: by the albedo's ratio, as far as the
 * denoised colour's bears it out. */
INLINE float texture_gain(const Job *job, int channel, float2 place, int at, int other)
{
    const float by_albedo = square(ratio_at(job, SITE_TINT + channel, place, at, other, 0.2f));
    const float by_color =
        ratio_at(job, SITE_COLOR + channel, place, at, other, 1e-6f / job->params.exposure);
    return between(by_color, lesser(by_albedo, 1.0f), greater(by_albedo, 1.0f));
}

INLINE void process(const Job *job, int x, int y)
{
    const Grid *grid = &job->grid;
    const int at = y * grid->pitch + x;
    const float2 place = follow(job, x, y, at);
    const bool is_found = is_within(grid, place);
    const int other = is_found ? (int)rint(place.y) * grid->pitch + (int)rint(place.x) : at;
    const float exposure = job->params.exposure;
    vi bad = 0;
    const vf3 own = toned(load3(grid, job->sites, SITE_COLOR, at), exposure);
    const vf3 theirs = toned(load3(grid, job->other_sites, SITE_COLOR, other), exposure);
    const vf3 noisy = toned(read_triple(RAW(job, color), x, y, &bad), exposure);
    const float likeness = is_found ? power_of_two(-surface_penalty(job, at, other)) : 0.0f;
    store(grid, job->places, PLACE_X, at, is_found ? place.x : LOST);
    store(grid, job->places, PLACE_Y, at, is_found ? place.y : LOST);
    for (int channel = 0; channel < 3; channel++)
        store(grid, job->places, PLACE_GAIN + channel, at,
              is_found ? texture_gain(job, channel, place, at, other) : 1.0f);
    store(grid, job->track, TRACK_LIKENESS, at, likeness);
    store(grid, job->track, TRACK_CHANGE, at, squared_distance3(own, theirs));
    store(grid, job->track, TRACK_NOISE, at, squared_distance3(own, noisy));
    store(grid, job->track, TRACK_DRIFT, at, sum3(sub3(own, theirs)) * (1.0f / 3));
}

#include "schedules/point.h"

#endif
