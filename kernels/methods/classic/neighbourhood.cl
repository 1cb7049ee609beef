/* Yaroslavsky's filter: within the window, only the difference of colours counts. */
#include "methods/classic/pass.h"

typedef struct Tap {
    Light light;
    vf3 mean;
} Tap;

typedef struct Sums {
    WeightedSum sum;
    vf3 mean;
    vf sharpness;
} Sums;

INLINE Tap fetch(const Args *args, int at)
{
    const Tap tap = {load_light(args, args->light, at), load_mean(args, at)};
    return tap;
}

INLINE Sums begin(const Args *args, const Tap *centre, int at)
{
    const Sums sums = {start_sum(centre->light, 1.0f), centre->mean,
                       gaussian_sharpness(tolerance_at(args, load_noise_level(args, at)))};
    return sums;
}

INLINE void add(Sums *sums, const Tap *tap, float dx, float dy, vf penalty)
{
    (void)dx, (void)dy;
    add_light(&sums->sum, tap->light,
              power_of_two(-penalty - sums->sharpness * color_distance(tap->mean, sums->mean)));
}

INLINE void finish(const Args *args, const Sums *sums, int at)
{
    store_smoothed(args, &sums->sum, sums->sum.weight - 1.0f, at);
}

#include "schedules/window.h"
