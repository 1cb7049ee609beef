/* Cutting a frame into tiles. Each is computed with a halo as wide as the graph reaches, and so
 * gives what the whole frame would, unless that halo would take most of the time. */
#ifndef LOBECL_GRAPH_TILING_H
#define LOBECL_GRAPH_TILING_H

#include "graph/graph.h"

/* In whole frames. Tiles take more work than this only if their halo cannot be shortened. */
enum { MOST_TILING_WORK = 4 };

/* Widths in pixels, from the widest to the narrowest. */
typedef struct Halo {
    int full;     /* gives the whole frame's result even within clumps of NaN */
    int seamless; /* gives it everywhere else */
    int ample;    /* gives no visible difference from it */
    int least;    /* may leave faint seams */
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
 * pixels, halo included. The halo is the widest that is worth its work. False if not even the least
 * halo fits. */
bool lcl_tiling_choose(const Halo *halo, double most_pixels, Tiling *tiling);
/* The pixels of all tiles with their halos, in whole frames. */
double lcl_tiling_work(const Tiling *tiling);
Tile lcl_tile_at(const Tiling *tiling, int index);

static inline int lcl_tile_count(const Tiling *tiling)
{
    return tiling->columns * tiling->rows;
}

#endif
