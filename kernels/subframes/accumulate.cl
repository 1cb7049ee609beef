/* Adds one pass of a subframe, or of another accumulator, to a running weighted mean and its TALLY
 * (West 1979; Chan 1979). The grid counts samples, not pixels, so channels are never shuffled and
 * every access is in order. REACH is the pixel filter's. */
#include "lib/planes.h"
#include "lib/raw.h"

typedef AccumulateParams Params;
#define BUFFERS(IN, OUT) IN(image) IN(other_tally) OUT(sums) OUT(bad_counts)
#include "lib/job.h"

/* Keeps differences and filtered sums finite. */
#define LARGEST_SAMPLE 1e37f

/* For samples beyond the sides, which repeat the nearest pixel's, and for bad ones. */
RARE vf read_with_care(RAW_PARAMETERS, int x, int y, global int *bad_count)
{
    float samples[LANES], lanes[LANES];
#pragma unroll 1
    for (int lane = 0; lane < LANES; lane++) {
        const int shifted = x + lane + FOOTPRINT_REACH * channels;
        const int column = shifted / channels - FOOTPRINT_REACH, channel = shifted % channels;
        const int pixel = clamp(column, 0, width - 1), first = (y * width + pixel) * channels;
        samples[lane] = read_sample(data, is_half, first + channel);
        if (TALLY == TALLY_WEIGHT || !IS_BAD(as_int(samples[lane])))
            continue;
        store_lanes(read_mended(data, channels, is_half, width, height, pixel, y, channel), lanes);
        samples[lane] = lanes[0];
        bool is_first_fault = bad_count && column == pixel;
        for (int earlier = 0; earlier < channel; earlier++)
            is_first_fault &= !IS_BAD(as_int(read_sample(data, is_half, first + earlier)));
        if (is_first_fault)
            atomic_inc(bad_count);
    }
    return load_lanes(samples);
}

INLINE vf read_tap(const Job *job, int x, int y, int dx, int dy)
{
    const Format *format = &job->params.image;
    const Grid *grid = &job->grid;
    x += dx * format->channels;
    y = clamp(y + dy, 0, grid->height - 1);
    if (x >= 0 && x + LANES <= grid->width) {
        const int at = y * grid->width + x;
        const vf value = format->is_half ? load_halves((global const half *)job->image + at)
                                         : UNALIGNED(job->image + at);
        if (TALLY == TALLY_WEIGHT || !any_lane(IS_BAD(as_vi(value))))
            return value;
    }
    return read_with_care(job->image, format->channels, format->is_half, job->params.pixels_across,
                          grid->height, x, y, dx || dy ? 0 : (global int *)job->bad_counts);
}

INLINE vf read_filtered(const Job *job, int x, int y)
{
    vf sum = 0.0f;
#pragma unroll
    for (int dy = -REACH; dy <= REACH; dy++) {
#pragma unroll
        for (int dx = -REACH; dx <= REACH; dx++) {
            const float weight = REACH ? job->params.x_weights[FOOTPRINT_REACH + dx] *
                                             job->params.y_weights[FOOTPRINT_REACH + dy]
                                       : 1.0f;
            sum += weight * between(read_tap(job, x, y, dx, dy), -LARGEST_SAMPLE, LARGEST_SAMPLE);
        }
    }
    return sum;
}

INLINE vf read_other_tally(const Job *job, int x, int y)
{
    const Format floats = {1, false};
    return read_unchecked(raw_image(job->other_tally, floats, &job->grid), x, y, 0);
}

INLINE void process(const Job *job, int x, int y)
{
    const Grid *grid = &job->grid;
    const Params *params = &job->params;
    const int at = y * grid->pitch + x;
    const vf mean = params->is_first ? (vf)0.0f : load(grid, job->sums, SUM_MEAN, at);
    const vf tally =
        params->is_first || TALLY == TALLY_NONE ? (vf)0.0f : load(grid, job->sums, SUM_TALLY, at);
    if (TALLY == TALLY_WEIGHT) {
        /* The background's mark stays until a surface is met, and is never mixed with one. */
        const vf value = read_tap(job, x, y, 0, 0);
        const vf weight = params->has_other_tally ? read_other_tally(job, x, y)
                          : is_surface(value)     ? (vf)params->weight
                                                  : (vf)0.0f;
        const vf mixed = weight > 0.0f ? mean + (value - mean) * (weight / (tally + weight)) : mean;
        const vf alone = isnan(value) ? (vf)0.0f : between(value, -FLT_MAX, FLT_MAX);
        store(grid, job->sums, SUM_MEAN, at, tally > 0.0f ? mixed : alone);
        store(grid, job->sums, SUM_TALLY, at, tally + weight);
        return;
    }
    const vf departure = read_filtered(job, x, y) - mean;
    store(grid, job->sums, SUM_MEAN, at, mean + params->share * departure);
    if (TALLY == TALLY_SPREAD) {
        const vf other = params->has_other_tally ? read_other_tally(job, x, y) : (vf)0.0f;
        store(grid, job->sums, SUM_TALLY, at,
              lesser(tally + other + params->spread_weight * departure * departure, FLT_MAX));
    }
}

#include "schedules/point.h"
