/* The weighted mean of one pass over a frame and its neighbours, as floats. Alpha stays the frame's
 * own. */
#include "methods/temporal/gather.h"
#include "methods/temporal/params.h"
#include "methods/temporal/slots.h"

typedef MergeParams Params;
#define BUFFERS(IN, OUT) OUT(result) IN(weights) IN(own) FOR_SLOTS(IN, places) FOR_SLOTS(IN, image)
#include "lib/args.h"

/* Unlike write_channel it keeps what is not finite, for the filter to repair and count. */
INLINE void write_as_it_is(const Args *args, int x, int y, int channel, vf value)
{
    const int width = args->grid.width, channels = args->params.own.channels;
    float values[LANES];
    store_lanes(value, values);
#pragma unroll
    for (int lane = 0; lane < LANES; lane++)
        if (x + lane < width)
            args->result[(y * width + x + lane) * channels + channel] = values[lane];
}

INLINE void process(const Args *args, int x, int y)
{
    const Grid *grid = &args->grid;
    const Params *params = &args->params;
    const int at = y * grid->pitch + x;
    global const float *const places[] = {FOR_SLOTS(SLOT_BUFFER, places)};
    global const float *const images[] = {FOR_SLOTS(SLOT_BUFFER, image)};
    const vi own = own_index(grid, x, y);
    vf channels[4];
    gather(RAW(args, own), own, channels);
    vf3 sum = make3(channels[0], channels[1], channels[2]);
    vf total = 1.0f;
    UNROLLED_IF_SCALAR
    for (int slot = 0; slot < MAX_NEIGHBOURS; slot++) {
        if (!places[slot])
            continue;
        load_planes_ahead(grid, args->weights, slot, 1, at + LANES);
        load_planes_ahead(grid, places[slot], 0, PLACE_PLANES, at + LANES);
        const vf weight = load(grid, args->weights, slot, at);
        const vf across = load(grid, places[slot], PLACE_X, at);
        const vi index =
            nearest_index(grid, params->origin, across, load(grid, places[slot], PLACE_Y, at));
        const vi is_found = (across > LOST) & (LANE_INDEX + x < grid->width);
        const vf3 value =
            gather_triple(raw_image(images[slot], params->own, grid), is_found ? index : own);
        const vi counts = (weight > 0.0f) & !IS_BAD(as_vi(sum3(value)));
        total += counts ? weight : (vf)0.0f;
        const vf3 added = add_scaled3(sum, value, params->is_variance ? weight * weight : weight);
        sum = make3(counts ? added.x : sum.x, counts ? added.y : sum.y, counts ? added.z : sum.z);
    }
    vf3 factor = all3(reciprocal(total));
    if (params->has_texture)
        factor = mul3(factor, load3(grid, args->weights, MERGE_GAIN, at));
    const vf3 mean = mul3(sum, params->is_variance ? mul3(factor, factor) : factor);
    write_as_it_is(args, x, y, 0, mean.x);
    if (params->own.channels >= 3) {
        write_as_it_is(args, x, y, 1, mean.y);
        write_as_it_is(args, x, y, 2, mean.z);
    }
    if (params->own.channels == 4)
        write_as_it_is(args, x, y, 3, channels[3]);
}

#include "schedules/point.h"
