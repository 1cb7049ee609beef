/* The weighted mean of one pass over a frame and its neighbours, as floats. Alpha stays the frame's
 * own. Buffers beyond the count of neighbours are absent. */
#include "lib/planes.h"
#include "lib/raw.h"
#include "methods/temporal/params.h"

typedef MergeParams Params;
// clang-format off
#define NEIGHBOURS(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7)
#define NEIGHBOUR(IN, i) IN(image##i) IN(places##i) IN(weights##i)
#define BUFFERS(IN, OUT)                                                                           \
    IN(own) OUT(result) NEIGHBOUR(IN, 0) NEIGHBOUR(IN, 1) NEIGHBOUR(IN, 2) NEIGHBOUR(IN, 3)        \
    NEIGHBOUR(IN, 4) NEIGHBOUR(IN, 5) NEIGHBOUR(IN, 6) NEIGHBOUR(IN, 7)
// clang-format on
#include "lib/args.h"

#if LANES == 1

typedef struct Sums {
    vf3 value;
    float weight;
} Sums;

INLINE void add_neighbour(const Args *args, int index, global const float *image,
                          global const float *places, global const float *weights, int at,
                          Sums *sums)
{
    const Grid *grid = &args->grid;
    if (index >= args->params.count)
        return;
    const float weight = load(grid, weights, 0, at);
    if (weight == 0.0f)
        return;
    const vf3 value =
        read_unchecked_triple(raw_image(image, args->params.own, grid),
                              (int)rint(load(grid, places, PLACE_X, at)) - args->params.origin[0],
                              (int)rint(load(grid, places, PLACE_Y, at)) - args->params.origin[1]);
    if (IS_BAD(as_int(sum3(value))))
        return;
    const vf3 factor =
        scale3(args->params.has_texture ? load3(grid, places, PLACE_GAIN, at) : all3(1.0f), weight);
    sums->value =
        add3(sums->value, mul3(value, args->params.is_variance ? mul3(factor, factor) : factor));
    sums->weight += weight;
}

INLINE void process(const Args *args, int x, int y)
{
    const Params *params = &args->params;
    const int at = y * args->grid.pitch + x;
    Sums sums = {read_unchecked_triple(RAW(args, own), x, y), 1.0f};
#define ADD(i) add_neighbour(args, i, args->image##i, args->places##i, args->weights##i, at, &sums);
    NEIGHBOURS(ADD)
    const float share = reciprocal(sums.weight);
    const vf3 mean = scale3(sums.value, params->is_variance ? share * share : share);
    /* What is not finite stays so, for the filter to repair and count. */
    global float *pixel = args->result + (y * args->grid.width + x) * params->own.channels;
    pixel[0] = mean.x;
    if (params->own.channels >= 3) {
        pixel[1] = mean.y;
        pixel[2] = mean.z;
    }
    if (params->own.channels == 4)
        pixel[3] = read_unchecked(RAW(args, own), x, y, 3);
}

#include "schedules/point.h"

#endif
