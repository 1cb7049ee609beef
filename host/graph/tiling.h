/* Cutting a frame into tiles. Each is computed with a halo as wide as the graph reaches, and so
 * gives what the whole frame would. */
#ifndef LOBECL_GRAPH_TILING_H
#define LOBECL_GRAPH_TILING_H

#include "graph/graph.h"

/* Three widths in pixels, from the widest to the narrowest. */
typedef struct Halo {
    int full;     /* gives the whole frame's result even within clumps of NaN */
    int seamless; /* gives it everywhere else */
    int least;    /* gives nearly that result */
    int alignment;
} Halo;

typedef struct Tiling {
    int width, height; /* of the frame */
    int halo, columns, rows;
    int tile_width, tile_height; /* without the halo */
} Tiling;

Halo lcl_halo_of(Graph *graph);

/* The whole frame as one tile. */
Tiling lcl_tiling_none(int width, int height);
/* Changes `tiling` to the one with the least work among those whose tiles have at most so many
 * pixels, halo included. The halo is shortened only if the full one cannot fit. False if there is
 * no such tiling. */
bool lcl_tiling_choose(const Halo *halo, double most_pixels, Tiling *tiling);
Tile lcl_tile_at(const Tiling *tiling, int index);

static inline int lcl_tile_count(const Tiling *tiling)
{
    return tiling->columns * tiling->rows;
}

#endif
