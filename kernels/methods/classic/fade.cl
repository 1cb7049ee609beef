/* Takes the filtered light back towards the `original`, by the share that excess.cl found. */
#include "lib/planes.h"
#include "methods/classic/svgf_params.h"

typedef ExcessParams Params;
#define BUFFERS(IN, OUT) IN(light) IN(original) IN(excess) OUT(next_light)
#include "lib/args.h"

INLINE void process(const Args *args, int x, int y)
{
    const Grid *grid = &args->grid;
    const int at = y * grid->pitch + x;
    const vf excess = load(grid, args->excess, 0, at);
    for (int plane = 0; plane < LIGHT_PLANES; plane++)
        store(grid, args->next_light, plane, at,
              (1.0f - excess) * load(grid, args->light, plane, at) +
                  excess * load(grid, args->original, plane, at));
}

#include "schedules/point.h"
