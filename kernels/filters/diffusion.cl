/* One explicit step of Perona and Malik's diffusion. What a pixel gives, its neighbour takes. */
#include "filters/pass.h"

/* Below 1/4, so that a checkerboard fades too. */
#define TIME_STEP 0.2f

INLINE void process(const Job *job, int x, int y)
{
    const int at = y * job->grid.pitch + x;
    const int below = place_at(job, x, y + 1);
    load_planes_ahead(&job->grid, job->light, 0, LIGHT_PLANES, below);
    load_planes_ahead(&job->grid, job->statistics, STATISTIC_MEAN, 3, below);
    const vf3 mean = load_mean(job, at);
    const vf level = load_noise_level(job, at);
    const Light own = load_light(job, job->light, at);
    WeightedSum sum = start_sum(own, 0.0f);
#pragma unroll
    for (int side = 0; side < 4; side++) {
        const int column = x + (side == 0) - (side == 1), row = y + (side == 2) - (side == 3);
        const int other = place_at(job, column, row);
        const vf tolerance =
            square(tolerance_at(job, 0.5f * (level + load_noise_level(job, other))));
        const vf conductance =
            tolerance * reciprocal(tolerance + color_distance(mean, load_mean(job, other)));
        add_light(&sum, load_light(job, job->light, other),
                  TIME_STEP * within_rows(job, row) * within_columns(job, column) * conductance);
    }
    const vf gathered = sum.weight;
    add_light(&sum, own, 1.0f - gathered);
    store_smoothed(job, &sum, gathered, at);
}

#include "schedules/point.h"
