/* Spreads the shortfall by the estimate's own weights, which undoes their blur. Adds the emission,
 * and writes the user's image. */
#include "lib/raw.h"
#include "methods/upsample/parents.h"

typedef CorrectParams Params;
#define BUFFERS(IN, OUT) IN(estimate) IN(shortfall) IN(emission) OUT(result)
#include "lib/args.h"

/* The floor keeps a dark ring from forming around a highlight. */
INLINE vf corrected(vf estimate, vf correction)
{
    return greater(estimate + CORRECTION_GAIN * correction,
                   lesser(estimate, CORRECTION_FLOOR * estimate));
}

INLINE void process(const Args *args, int x, int y)
{
    const Grid *grid = &args->grid;
    const Params *params = &args->params;
    const int at = y * grid->pitch + x;
    const Parents parents = parents_of(&params->scaling, grid, x, y);
    vf3 correction = all3(0.0f);
#pragma unroll
    for (int tap = 0; tap < UPSAMPLE_TAPS; tap++)
        correction = add_scaled3(
            correction,
            gather3(&params->small, args->shortfall, 0, place_of(&params->small, &parents, tap)),
            load(grid, args->estimate, ESTIMATE_WEIGHTS + tap, at));
    const vf3 estimate = load3(grid, args->estimate, ESTIMATE_COLOR, at);
    vi bad = 0;
    const vf3 emission = read_triple(RAW(args, emission), x, y, &bad);
    write_triple(
        args->result, params->result, grid->width, x, y,
        add_scaled3(emission, EACH2(corrected, estimate, correction), 1.0f / params->exposure));
    if (params->result.channels == 4)
        write_channel(args->result, params->result, grid->width, x, y, 3,
                      params->has_alpha ? load(grid, args->estimate, ESTIMATE_ALPHA, at)
                                        : (vf)1.0f);
}

#include "schedules/point.h"
