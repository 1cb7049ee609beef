/* One damped Jacobi step towards the least of Rudin, Osher and Fatemi's energy,
 *     sum of theta sqrt(|grad u|^2 + epsilon^2) + (u - original)^2 / 2,
 * with forward differences. */
#include "filters/pass.h"

#define EPSILON_SHARE (1.0f / 32) /* of theta */
/* Below 1, or a checkerboard would only change its sign. */
#define DAMPING 0.8f

/* Between a pixel and those to its right and below it. */
INLINE vf conductance_at(const Job *job, int x, int y)
{
    const int at = place_at(job, x, y);
    const vf3 mean = load_mean(job, at);
    const vf gradient = within_columns(job, x + 1) * color_distance(mean, load_mean(job, at + 1)) +
                        color_distance(mean, load_mean(job, place_at(job, x, y + 1)));
    const vf theta = tolerance_at(job, load_noise_level(job, at));
    return theta * reciprocal(square_root(gradient + square(EPSILON_SHARE * theta)));
}

INLINE void process(const Job *job, int x, int y)
{
    const int at = y * job->grid.pitch + x;
    const int above = place_at(job, x, y - 1), below = place_at(job, x, y + 1);
    load_planes_ahead(&job->grid, job->light, 0, LIGHT_PLANES, below);
    load_planes_ahead(&job->grid, job->statistics, STATISTIC_MEAN, 3, below);
    load_planes_ahead(&job->grid, job->original, 0, LIGHT_PLANES, at);
    const vf own = conductance_at(job, x, y);
    WeightedSum sum = start_sum(load_light(job, job->original, at), 1.0f);
    add_light(&sum, load_light(job, job->light, at + 1), own * within_columns(job, x + 1));
    add_light(&sum, load_light(job, job->light, below), own * within_rows(job, y + 1));
    add_light(&sum, load_light(job, job->light, at - 1),
              conductance_at(job, x - 1, y) * within_columns(job, x - 1));
    add_light(&sum, load_light(job, job->light, above),
              conductance_at(job, x, y - 1) * within_rows(job, y - 1));
    const vf gathered = DAMPING * (1.0f - reciprocal(sum.weight));
    add_light(&sum, load_light(job, job->light, at), sum.weight * (1.0f / DAMPING - 1.0f));
    store_smoothed(job, &sum, gathered, at);
}

#include "schedules/point.h"
