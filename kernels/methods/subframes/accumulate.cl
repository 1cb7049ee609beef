/* Adds one pass of a subframe, or of another accumulator, to a running weighted mean and its TALLY
 * (West 1979; Chan 1979; Pebay 2008). The grid counts samples, not pixels, so channels are never
 * shuffled and every access is in order. REACH is the pixel filter's. */
#include "lib/planes.h"
#include "lib/raw.h"
#include "methods/subframes/params.h"

typedef AccumulateParams Params;
#define BUFFERS(IN, OUT) IN(image) IN(other_tally) IN(other_cubes) OUT(sums) OUT(bad_counts)
#include "lib/args.h"

/* Keeps differences and filtered sums finite. */
#define LARGEST_SAMPLE 1e37f
#define LARGEST_ROOT 1e10f /* and cubes */

/* For samples beyond the sides, which repeat the nearest pixel's, and for bad ones. Bad pixels
 * are counted in the columns from `left` up to `right`. */
RARE vf read_with_care(RAW_PARAMETERS, int x, int y, global int *bad_count, int left, int right)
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
        store_lanes(read_repaired(data, channels, is_half, width, height, pixel, y, channel),
                    lanes);
        samples[lane] = lanes[0];
        bool is_first_fault = bad_count && column >= left && column < right;
        for (int earlier = 0; earlier < channel; earlier++)
            is_first_fault &= !IS_BAD(as_int(read_sample(data, is_half, first + earlier)));
        if (is_first_fault)
            atomic_inc(bad_count);
    }
    return load_lanes(samples);
}

INLINE vf read_tap(const Args *args, int x, int y, int dx, int dy)
{
    const Format *format = &args->params.image;
    const Grid *grid = &args->grid;
    x += dx * format->channels;
    y = clamp(y + dy, 0, grid->height - 1);
    if (x >= 0 && x + LANES <= grid->width) {
        const int at = y * grid->width + x;
        const vf value = format->is_half ? load_halves((global const half *)args->image + at)
                                         : UNALIGNED(args->image + at);
        if (TALLY == TALLY_WEIGHT || !any_lane(IS_BAD(as_vi(value))))
            return value;
    }
    const int *counted = args->params.counted;
    const bool counts = !dx && !dy && y >= counted[1] && y < counted[3];
    return read_with_care(args->image, format->channels, format->is_half,
                          args->params.pixels_across, grid->height, x, y,
                          counts ? (global int *)args->bad_counts : 0, counted[0], counted[2]);
}

INLINE vf read_filtered(const Args *args, int x, int y)
{
    vf sum = 0.0f;
#pragma unroll
    for (int dy = -REACH; dy <= REACH; dy++) {
#pragma unroll
        for (int dx = -REACH; dx <= REACH; dx++) {
            const float weight = REACH ? args->params.x_weights[FOOTPRINT_REACH + dx] *
                                             args->params.y_weights[FOOTPRINT_REACH + dy]
                                       : 1.0f;
            sum += weight * between(read_tap(args, x, y, dx, dy), -LARGEST_SAMPLE, LARGEST_SAMPLE);
        }
    }
    return sum;
}

/* A plane of the other accumulator; 0 for a subframe. */
INLINE vf read_other(const Args *args, global const float *plane, int x, int y)
{
    const Format floats = {1, false};
    return args->params.has_other_tally
               ? read_unchecked(raw_image(plane, floats, &args->grid), x, y, 0)
               : (vf)0.0f;
}

INLINE void process(const Args *args, int x, int y)
{
    const Grid *grid = &args->grid;
    const Params *params = &args->params;
    const int at = y * grid->pitch + x;
    const vf mean = params->is_first ? (vf)0.0f : load(grid, args->sums, SUM_MEAN, at);
    const vf tally =
        params->is_first || TALLY == TALLY_NONE ? (vf)0.0f : load(grid, args->sums, SUM_TALLY, at);
    if (TALLY == TALLY_WEIGHT) {
        /* The background's mark stays until a surface is met, and is never mixed with one. */
        const vf value = read_tap(args, x, y, 0, 0);
        const vf weight = params->has_other_tally ? read_other(args, args->other_tally, x, y)
                          : is_surface(value)     ? (vf)params->weight
                                                  : (vf)0.0f;
        const vf mixed = weight > 0.0f ? mean + (value - mean) * (weight / (tally + weight)) : mean;
        const vf alone = isnan(value) ? (vf)0.0f : between(value, -FLT_MAX, FLT_MAX);
        store(grid, args->sums, SUM_MEAN, at, tally > 0.0f ? mixed : alone);
        store(grid, args->sums, SUM_TALLY, at, tally + weight);
        return;
    }
    vf value = read_filtered(args, x, y);
    if (TALLY == TALLY_MOMENTS && !params->has_other_tally)
        value = lesser(square_root(positive_part(value)), LARGEST_ROOT);
    const vf departure = value - mean;
    const float share = params->share;
    store(grid, args->sums, SUM_MEAN, at, mean + share * departure);
    if (TALLY == TALLY_NONE)
        return;
    const vf other = read_other(args, args->other_tally, x, y);
    const vf spread = params->spread_weight * departure * departure;
    store(grid, args->sums, SUM_TALLY, at, lesser(tally + other + spread, FLT_MAX));
    if (TALLY == TALLY_MOMENTS) {
        const vf cubes = params->is_first ? (vf)0.0f : load(grid, args->sums, SUM_CUBES, at);
        const vf added = departure * ((1.0f - 2.0f * share) * spread +
                                      3.0f * ((1.0f - share) * other - share * tally));
        store(grid, args->sums, SUM_CUBES, at,
              cubes + read_other(args, args->other_cubes, x, y) + added);
    }
}

#include "schedules/point.h"
