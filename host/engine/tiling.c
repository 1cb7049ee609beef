#include "engine/tiling.h"

/* Tiles narrower than this spend nearly all their time on the halo. */
enum { SMALLEST_SIDE = 32 };

double lcl_plan_excess(const Plan *plan, Budget budget)
{
    double total = 0, largest = 0;
    for (BufferId id = 0; id < plan->buffer_count; id++) {
        total += (double)plan->buffer_bytes[id];
        largest = fmax(largest, (double)plan->buffer_bytes[id]);
    }
    return fmax(total / (double)budget.bytes, largest / (double)budget.buffer_bytes);
}

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

static int count_of(int size, int each)
{
    return (size + each - 1) / each;
}

/* Of equal parts, in whole units. */
static int part_of(int size, int count, int unit)
{
    return count_of(count_of(size, count), unit) * unit;
}

Tiling lcl_tiling_none(int width, int height)
{
    return (Tiling){width, height, 0, 1, 1, width, height};
}

static bool choose_for_halo(const Plan *whole, double most_pixels, int halo, Tiling *tiling)
{
    const int width = whole->grid.width, height = whole->grid.height, unit = whole->alignment;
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

bool lcl_tiling_choose(const Plan *whole, double most_pixels, Tiling *tiling)
{
    const int unit = whole->alignment;
    if (choose_for_halo(whole, most_pixels, count_of(whole->halo, unit) * unit, tiling))
        return true;
    /* A shorter halo leaves half of a tile's side to the picture. */
    const double side =
        fmax(sqrt(most_pixels), most_pixels / smaller(whole->grid.width, whole->grid.height));
    const int halo = (int)fmax(side / 4, count_of(whole->least_halo, unit) * unit) / unit * unit;
    return whole->least_halo && choose_for_halo(whole, most_pixels, halo, tiling);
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

Tile lcl_largest_tile(const Tiling *tiling)
{
    int column = 0, first = 0; /* of the row */
    for (int i = 1; i < tiling->columns; i++)
        if (lcl_tile_at(tiling, i).read.width > lcl_tile_at(tiling, column).read.width)
            column = i;
    for (int i = 0; i < tiling->rows * tiling->columns; i += tiling->columns)
        if (lcl_tile_at(tiling, i).read.height > lcl_tile_at(tiling, first).read.height)
            first = i;
    return lcl_tile_at(tiling, first + column);
}

void lcl_tile_apply(Tile tile, Request *request, Analysis *analysis)
{
    for (Role role = 0; role < ROLE_COUNT; role++)
        request->inputs[role] = lcl_image_crop(&request->inputs[role], tile.read);
    Image *const others[] = {&request->result, &request->weight_map, &request->layer.input,
                             &request->layer.output};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        *others[i] = lcl_image_crop(others[i], tile.read);
    View *view = &analysis->view;
    view->origin = moved(moved(view->origin, view->right, tile.read.x), view->down, tile.read.y);
    analysis->counted = tile.kept;
}
