/* One damped Jacobi step towards the least of Rudin, Osher and Fatemi's energy,
 *     sum of theta sqrt(|grad u|^2 + epsilon^2) + (u - original)^2 / 2,
 * with forward differences. */
#include "methods/classic/pass.h"

#define EPSILON_SHARE (1.0f / 32) /* of theta */
/* Below 1, or a checkerboard would only change its sign. */
#define DAMPING 0.8f

/* Between a pixel and those to its right and below it. */
INLINE vf conductance_at(const Args *args, int x, int y)
{
    const int at = place_at(args, x, y), below = place_at(args, x, y + 1);
    const vf3 mean = load_mean(args, at);
    const vf gradient =
        within_columns(args, x + 1) * within_chart(args, at, at + 1) *
            color_distance(mean, load_mean(args, at + 1)) +
        within_chart(args, at, below) * color_distance(mean, load_mean(args, below));
    const vf theta = tolerance_at(args, load_noise_level(args, at));
    return theta * reciprocal(square_root(gradient + square(EPSILON_SHARE * theta)));
}

INLINE void process(const Args *args, int x, int y)
{
    const int at = y * args->grid.pitch + x;
    const int above = place_at(args, x, y - 1), below = place_at(args, x, y + 1);
    load_planes_ahead(&args->grid, args->light, 0, LIGHT_PLANES, below);
    load_planes_ahead(&args->grid, args->statistics, STATISTIC_MEAN, 3, below);
    load_planes_ahead(&args->grid, args->original, 0, LIGHT_PLANES, at);
    const vf own = conductance_at(args, x, y);
    WeightedSum sum = start_sum(load_light(args, args->original, at), 1.0f);
    add_neighbour(args, &sum, at, at + 1, own * within_columns(args, x + 1));
    add_neighbour(args, &sum, at, below, own * within_rows(args, y + 1));
    add_neighbour(args, &sum, at, at - 1,
                  conductance_at(args, x - 1, y) * within_columns(args, x - 1));
    add_neighbour(args, &sum, at, above, conductance_at(args, x, y - 1) * within_rows(args, y - 1));
    const vf gathered = DAMPING * (1.0f - reciprocal(sum.weight));
    add_light(&sum, load_light(args, args->light, at), sum.weight * (1.0f / DAMPING - 1.0f));
    store_smoothed(args, &sum, gathered, at);
}

#include "schedules/point.h"
