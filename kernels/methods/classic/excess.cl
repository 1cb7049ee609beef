/* The share of a filter's change that noise cannot explain, and that is therefore blur. `original`
 * is the light before the filter. With a mean squared change D and noise of variance N, giving back
 * 1 - N / D of the change leaves the least error. */
#include "lib/light.h"
#include "lib/planes.h"
#include "methods/classic/params.h"
#include "methods/classic/svgf_params.h"

typedef ExcessParams Params;
#define BUFFERS(IN, OUT) IN(light) IN(original) IN(noise) OUT(excess)
#include "lib/args.h"

typedef struct Tap {
    vf change;
} Tap;

typedef struct Sums {
    vf change, count;
} Sums;

INLINE vf squared_change(const Args *args, int channel, vf t, int at)
{
    const Grid *grid = &args->grid;
    const vf albedo = greater(load(grid, args->original, LIGHT_ALBEDO + channel, at), 1e-7f);
    const vf filtered =
        textured(load(grid, args->light, LIGHT_COLOR + channel, at),
                 greater(load(grid, args->light, LIGHT_ALBEDO + channel, at), 1e-7f), albedo, t);
    return square(compress(filtered, albedo) -
                  compress(load(grid, args->original, LIGHT_COLOR + channel, at), albedo));
}

INLINE Tap fetch(const Args *args, int at)
{
    const vf t = load(&args->grid, args->noise, NOISE_TEXTURE, at);
    const Tap tap = {(squared_change(args, 0, t, at) + squared_change(args, 1, t, at) +
                      squared_change(args, 2, t, at)) *
                     (1.0f / 3)};
    return tap;
}

INLINE Sums begin(const Args *args, const Tap *centre, int at)
{
    (void)args, (void)at;
    const Sums sums = {centre->change, 1.0f};
    return sums;
}

INLINE void add(Sums *sums, const Tap *tap, float dx, float dy, vf penalty)
{
    (void)dx, (void)dy;
    sums->change += penalty > 0.0f ? (vf)0.0f : tap->change;
    sums->count += penalty > 0.0f ? (vf)0.0f : (vf)1.0f;
}

INLINE void finish(const Args *args, const Sums *sums, int at)
{
    const vf deviation = power_of_two(0.5f * load(&args->grid, args->noise, NOISE_COLOR, at));
    const vf grain = load(&args->grid, args->noise, NOISE_NORMAL, at);
    const vf bound = args->params.deviation_scale * power_of_two(args->params.grain_power * grain);
    const vf noise = deviation * lesser(args->params.variance_scale * deviation, bound);
    const vf change = sums->change * reciprocal(sums->count);
    store(&args->grid, args->excess, 0, at,
          positive_part(change - noise) * reciprocal(greater(change, noise)));
}

#include "schedules/window.h"
