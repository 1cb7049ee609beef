#include "graph/tiling.h"

#include <math.h>

/* Tiles narrower than this spend nearly all their time on the halo. */
enum { SMALLEST_SIDE = 32 };

/* In pixels of an input: kernels take slopes from a pixel's neighbours and repair a bad pixel from
 * them, and kernels/lib/raw.h seeks further within a clump of bad pixels. */
enum { NEIGHBOUR_REACH = 2, CLUMP_REACH = 32 };

Halo lcl_halo_of(Graph *graph)
{
    const int seamless = lcl_graph_halo(graph, NEIGHBOUR_REACH);
    return (Halo){lcl_graph_halo(graph, NEIGHBOUR_REACH + CLUMP_REACH), seamless,
                  graph->least_halo ? graph->least_halo : seamless, graph->alignment};
}

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

static int count_of(int size, int each)
{
    return (size + each - 1) / each;
}

/* The side of each of `count` equal parts, rounded up to whole units. */
static int part_of(int size, int count, int unit)
{
    return count_of(count_of(size, count), unit) * unit;
}

Tiling lcl_tiling_none(int width, int height)
{
    return (Tiling){width, height, 0, 1, 1, width, height};
}

static bool choose_for_halo(double most_pixels, int halo, int unit, Tiling *tiling)
{
    const int width = tiling->width, height = tiling->height;
    double least_work = INFINITY;
    for (int columns = 1; columns <= count_of(width, SMALLEST_SIDE); columns++) {
        const int tile_width = part_of(width, columns, unit);
        const int across = smaller(tile_width + 2 * halo, width);
        const double room = most_pixels / across;
        const int tallest = room >= height ? height : ((int)room - 2 * halo) / unit * unit;
        if (tallest < smaller(SMALLEST_SIDE, height))
            continue;
        const int tile_height = part_of(height, count_of(height, tallest), unit);
        const Tiling candidate = {width,
                                  height,
                                  halo,
                                  count_of(width, tile_width),
                                  count_of(height, tile_height),
                                  tile_width,
                                  tile_height};
        const double work = (width + 2.0 * halo * (candidate.columns - 1)) *
                            (height + 2.0 * halo * (candidate.rows - 1));
        if (work < least_work) {
            least_work = work;
            *tiling = candidate;
        }
    }
    return least_work < INFINITY;
}

bool lcl_tiling_choose(const Halo *halo, double most_pixels, Tiling *tiling)
{
    const int unit = halo->alignment;
    if (choose_for_halo(most_pixels, count_of(halo->full, unit) * unit, unit, tiling))
        return true;
    /* A shorter halo leaves half of a tile's side to the picture. */
    const double side =
        fmax(sqrt(most_pixels), most_pixels / smaller(tiling->width, tiling->height));
    const int shorter = (int)fmax(side / 4, count_of(halo->least, unit) * unit) / unit * unit;
    return choose_for_halo(most_pixels, shorter, unit, tiling);
}

Tile lcl_tile_at(const Tiling *tiling, int index)
{
    const int halo = tiling->halo;
    const int x = index % tiling->columns * tiling->tile_width, left = smaller(halo, x);
    const int y = index / tiling->columns * tiling->tile_height, top = smaller(halo, y);
    return (Tile){.read = {x - left, y - top,
                           left + smaller(tiling->tile_width + halo, tiling->width - x),
                           top + smaller(tiling->tile_height + halo, tiling->height - y)},
                  .kept = {left, top, smaller(tiling->tile_width, tiling->width - x),
                           smaller(tiling->tile_height, tiling->height - y)}};
}
