/* Yaroslavsky's filter: within the window, only the difference of colours counts. */
#include "filters/pass.h"

typedef struct Tap {
    Light light;
    vf3 mean;
} Tap;

typedef struct Sums {
    WeightedSum sum;
    vf3 mean;
    vf sharpness;
} Sums;

INLINE Tap fetch(const Job *job, int at)
{
    const Tap tap = {load_light(job, job->light, at), load_mean(job, at)};
    return tap;
}

INLINE Sums begin(const Job *job, const Tap *centre, int at)
{
    const Sums sums = {start_sum(centre->light, 1.0f), centre->mean,
                       gaussian_sharpness(tolerance_at(job, load_noise_level(job, at)))};
    return sums;
}

INLINE void add(Sums *sums, const Tap *tap, float dx, float dy, vf penalty)
{
    (void)dx, (void)dy;
    add_light(&sums->sum, tap->light,
              power_of_two(-penalty - sums->sharpness * color_distance(tap->mean, sums->mean)));
}

INLINE void finish(const Job *job, const Sums *sums, int at)
{
    store_smoothed(job, &sums->sum, sums->sum.weight - 1.0f, at);
}

#include "schedules/window.h"
