/* A frame's light without most of its noise, from its own track: good enough to find cuts and
 * motion by, at a small part of the denoiser's cost. It is a box blur in the ratio form, in
 * which bright pixels count less, so that fireflies do not become blots. */
#include "lib/light.h"
#include "lib/planes.h"
#include "methods/temporal/params.h"

typedef PrefilterParams Params;
#define BUFFERS(IN, OUT) IN(track) OUT(result)
#include "lib/args.h"

typedef struct Tap {
    vf3 color, albedo;
} Tap;

typedef struct Sums {
    Tap total;
    vf3 own_albedo;
} Sums;

INLINE vf3 modulation_at(const Args *args, int at)
{
    return add3(load3(&args->grid, args->track, TRACK_ALBEDO, at), all3(ALBEDO_OFFSET));
}

INLINE Tap fetch(const Args *args, int at)
{
    const vf3 color = load3(&args->grid, args->track, TRACK_COLOR, at);
    const vf weight = reciprocal(3.0f + sum3(color));
    const Tap tap = {scale3(color, weight), scale3(modulation_at(args, at), weight)};
    return tap;
}

INLINE Sums begin(const Args *args, const Tap *centre, int at)
{
    const Sums sums = {*centre, modulation_at(args, at)};
    return sums;
}

INLINE void add(Sums *sums, const Tap *tap, float dx, float dy, vf penalty)
{
    (void)dx, (void)dy;
    const vf weight = penalty > 0.0f ? (vf)0.0f : (vf)1.0f;
    sums->total.color = add_scaled3(sums->total.color, tap->color, weight);
    sums->total.albedo = add_scaled3(sums->total.albedo, tap->albedo, weight);
}

INLINE void finish(const Args *args, const Sums *sums, int at)
{
    const Grid *grid = &args->grid;
    const vf3 light =
        mul3(mul3(sums->total.color, sums->own_albedo), EACH(reciprocal, sums->total.albedo));
    write_triple(args->result, args->params.result, grid->width, at % grid->pitch, at / grid->pitch,
                 scale3(light, 1.0f / args->params.exposure));
}

#include "schedules/window.h"
