/* Cutting a frame into tiles that fit a device. Each is filtered with a halo as wide as the filter
 * reaches, and so gives what the whole frame would. */
#ifndef LOBECL_ENGINE_TILING_H
#define LOBECL_ENGINE_TILING_H

#include "engine/plan.h"

typedef struct Tiling {
    int width, height; /* of the frame */
    int halo, columns, rows;
    int tile_width, tile_height; /* without the halo */
} Tiling;

typedef struct Tile {
    Area read; /* of the frame */
    Area kept; /* of that */
} Tile;

typedef struct Budget {
    uint64_t bytes, buffer_bytes; /* of all buffers, and of each */
} Budget;

/* Above 1 if the plan does not fit. */
double lcl_plan_excess(const Plan *plan, Budget budget);

/* With the least work among tiles of at most so many pixels, halo included. The halo is
 * shortened only if the whole of it cannot fit. False if there are no such tiles. */
bool lcl_tiling_choose(const Plan *whole, double most_pixels, Tiling *tiling);
/* One tile. */
Tiling lcl_tiling_none(int width, int height);
Tile lcl_tile_at(const Tiling *tiling, int index);
Tile lcl_largest_tile(const Tiling *tiling);

/* Narrows the request's images, and moves the view, to the tile. */
void lcl_tile_apply(Tile tile, Request *request, Analysis *analysis);

#endif
