/* Gives each pixel a number for its chart: from the user's pass, or at a COARSE level, that of
 * most of its four children. */
#define ACTIVATIONS HALF_PLANES /* levels.h needs a layout, though no activations are read */
#include "lib/planes.h"
#include "lib/raw.h"
#include "net/levels.h"

typedef ChartParams Params;
#define BUFFERS(IN, OUT) IN(pass) IN(finer) OUT(numbers)
#include "lib/args.h"

INLINE vf number_of_pass(const Args *args, int x, int y)
{
    vi bad = 0;
    const vf3 color = read_triple(RAW(args, pass), x, y, &bad);
    /* Grey keeps its value, and with factors that are no simple ratios, colours stay distinct. */
    return color.x + 0.618034f * (color.y - color.x) + 0.207107f * (color.z - color.x);
}

INLINE vf number_of_children(const Args *args, int x, int y)
{
    const Pair upper = load_children(&args->params.finer, args->finer, false, 0, x, y, 0);
    const Pair lower = load_children(&args->params.finer, args->finer, false, 0, x, y, 1);
    const vf rest = lower.even == lower.odd ? lower.even : upper.even;
    return ((upper.odd == lower.even) | (upper.odd == lower.odd)) ? upper.odd : rest;
}

INLINE void process(const Args *args, int x, int y)
{
    store(&args->grid, args->numbers, 0, y * args->grid.pitch + x,
          COARSE ? number_of_children(args, x, y) : number_of_pass(args, x, y));
}

#include "schedules/point.h"
