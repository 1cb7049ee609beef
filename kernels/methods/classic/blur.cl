/* One axis of a Gaussian blur. */
#include "methods/classic/pass.h"

INLINE void process(const Args *args, int x, int y)
{
    const Params *params = &args->params;
    const int at = y * args->grid.pitch + x;
    WeightedSum sum = start_sum(load_light(args, args->light, at), 1.0f);
    /* Successive squares differ by the odd numbers, so one exponential serves all taps. */
    vf weight = 1.0f, ratio = power_of_two(-gaussian_sharpness(params->sigma_spatial));
    const vf fall = square(ratio);
    for (int distance = 1; distance <= params->reach; distance++) {
        weight *= ratio;
        ratio *= fall;
#pragma unroll
        for (int side = -1; side <= 1; side += 2) {
            const int column = x + (params->is_vertical ? 0 : side * distance);
            const int row = y + (params->is_vertical ? side * distance : 0);
            add_neighbour(args, &sum, at, place_at(args, column, row),
                          weight * within_columns(args, column) * within_rows(args, row));
        }
    }
    store_smoothed(args, &sum, sum.weight - 1.0f, at);
}

#include "schedules/point.h"
