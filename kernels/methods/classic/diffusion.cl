/* One explicit step of Perona and Malik's diffusion. What a pixel gives, its neighbour takes. */
#include "methods/classic/pass.h"

/* Below 1/4, so that a checkerboard fades too. */
#define TIME_STEP 0.2f

INLINE void process(const Args *args, int x, int y)
{
    const int at = y * args->grid.pitch + x;
    const int below = place_at(args, x, y + 1);
    load_planes_ahead(&args->grid, args->light, 0, LIGHT_PLANES, below);
    load_planes_ahead(&args->grid, args->statistics, STATISTIC_MEAN, 3, below);
    const vf3 mean = load_mean(args, at);
    const vf level = load_noise_level(args, at);
    const Light own = load_light(args, args->light, at);
    WeightedSum sum = start_sum(own, 0.0f);
#pragma unroll
    for (int side = 0; side < 4; side++) {
        const int column = x + (side == 0) - (side == 1), row = y + (side == 2) - (side == 3);
        const int other = place_at(args, column, row);
        const vf tolerance =
            square(tolerance_at(args, 0.5f * (level + load_noise_level(args, other))));
        const vf conductance =
            tolerance * reciprocal(tolerance + color_distance(mean, load_mean(args, other)));
        add_neighbour(args, &sum, at, other,
                      TIME_STEP * within_rows(args, row) * within_columns(args, column) *
                          conductance);
    }
    const vf gathered = sum.weight;
    add_light(&sum, own, 1.0f - gathered);
    store_smoothed(args, &sum, gathered, at);
}

#include "schedules/point.h"
