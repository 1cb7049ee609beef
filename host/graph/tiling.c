#include "graph/tiling.h"

#include "base/integers.h"

#include <math.h>

/* Tiles narrower than this spend nearly all their time on the halo. */
enum { SMALLEST_SIDE = 32 };

/* In pixels of an input: kernels take slopes from a pixel's neighbours and repair a bad pixel from
 * them, and kernels/lib/raw.h seeks further within a clump of bad pixels. */
enum { NEIGHBOUR_REACH = 2, CLUMP_REACH = 32 };

/* An ample halo, in least halos. For the networks that makes 128 pixels, with which a render of
 * four samples a pixel came within a tenth of an 8-bit step of the whole frame's result. */
enum { AMPLE_FACTOR = 4 };

/* The most work, in whole frames, that is worth spending on a difference that cannot be seen. */
enum { MOST_WORK_FOR_EXACTNESS = 2 };

/* In pixels: how finely a halo is shortened, unless the graph's alignment is coarser. */
enum { HALO_STEP = 16 };

Halo lcl_halo_of(Graph *graph)
{
    const int seamless = lcl_graph_halo(graph, NEIGHBOUR_REACH);
    const int least = graph->least_halo ? lcl_min(graph->least_halo, seamless) : seamless;
    return (Halo){.full = lcl_graph_halo(graph, NEIGHBOUR_REACH + CLUMP_REACH),
                  .seamless = seamless,
                  .ample = lcl_min(AMPLE_FACTOR * least + graph->extra_halo, seamless),
                  .least = least,
                  .alignment = graph->alignment};
}

static int round_up(int size, int unit)
{
    return lcl_divide_up(size, unit) * unit;
}

/* The side of each of `count` equal parts, rounded up to whole units. */
static int part_of(int size, int count, int unit)
{
    return round_up(lcl_divide_up(size, count), unit);
}

Tiling lcl_tiling_none(int width, int height)
{
    return (Tiling){width, height, 0, 1, 1, width, height};
}

double lcl_tiling_work(const Tiling *tiling)
{
    return (1 + 2.0 * tiling->halo * (tiling->columns - 1) / tiling->width) *
           (1 + 2.0 * tiling->halo * (tiling->rows - 1) / tiling->height);
}

static bool choose_for_halo(double most_pixels, int halo, int unit, Tiling *tiling)
{
    const int width = tiling->width, height = tiling->height;
    double least_work = INFINITY;
    for (int columns = 1; columns <= lcl_divide_up(width, SMALLEST_SIDE); columns++) {
        const int tile_width = part_of(width, columns, unit);
        const int across = lcl_min(tile_width + 2 * halo, width);
        const double room = most_pixels / across;
        const int tallest = room >= height ? height : ((int)room - 2 * halo) / unit * unit;
        if (tallest < lcl_min(SMALLEST_SIDE, height))
            continue;
        const int tile_height = part_of(height, lcl_divide_up(height, tallest), unit);
        const Tiling candidate = {width,
                                  height,
                                  halo,
                                  lcl_divide_up(width, tile_width),
                                  lcl_divide_up(height, tile_height),
                                  tile_width,
                                  tile_height};
        const double work = lcl_tiling_work(&candidate);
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
    const int step = round_up(HALO_STEP, unit), least = round_up(halo->least, unit);
    const int ample = round_up(halo->ample, unit);
    for (int width = round_up(halo->full, unit); width > least;) {
        const bool is_spare = width > ample && halo->ample < halo->seamless;
        if (choose_for_halo(most_pixels, width, unit, tiling) &&
            lcl_tiling_work(tiling) <= (is_spare ? MOST_WORK_FOR_EXACTNESS : MOST_TILING_WORK))
            return true;
        width = width > ample && width - step < ample ? ample : width - step;
    }
    return choose_for_halo(most_pixels, least, unit, tiling);
}

Tile lcl_tile_at(const Tiling *tiling, int index)
{
    const int halo = tiling->halo;
    const int x = index % tiling->columns * tiling->tile_width, left = lcl_min(halo, x);
    const int y = index / tiling->columns * tiling->tile_height, top = lcl_min(halo, y);
    return (Tile){.read = {x - left, y - top,
                           left + lcl_min(tiling->tile_width + halo, tiling->width - x),
                           top + lcl_min(tiling->tile_height + halo, tiling->height - y)},
                  .kept = {left, top, lcl_min(tiling->tile_width, tiling->width - x),
                           lcl_min(tiling->tile_height, tiling->height - y)}};
}
