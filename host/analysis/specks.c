#include "analysis/specks.h"

#include "analysis/survey.h"

enum { SEARCHED_PIXELS = 1 << 17, FEWEST_ROWS = 32 };

/* A smooth peak and the rounding of halves stay within this share of the pixel's level. */
#define MARGIN 1e-3

static bool is_speck(const Image *color, int x, int y)
{
    const double own = lcl_grey_at(color, x, y);
    bool is_above = true, is_below = true, has_neighbours = false;
    for (int tap = 0; tap < 9 && (is_above || is_below); tap++) {
        const int column = x + tap % 3 - 1, row = y + tap / 3 - 1;
        if (tap == 4 || column < 0 || column >= color->width || row < 0 || row >= color->height)
            continue;
        const double other = lcl_grey_at(color, column, row);
        is_above &= own > other * (1 + MARGIN);
        is_below &= own < other * (1 - MARGIN);
        has_neighbours = true;
    }
    return has_neighbours && (is_above || is_below);
}

bool lcl_has_specks(const Image *color)
{
    /* One pixel that stands for all would cost the whole search. */
    if (!color->pixel_stride && !color->row_stride)
        return false;
    const int rows =
        (int)fmin(color->height, fmax((double)SEARCHED_PIXELS / color->width, FEWEST_ROWS));
    /* From the middle, where subjects are. A gradient peaks at the border, so that is left out. */
    const int side = color->width > 2, top = color->height > 2;
    for (int i = 0; i < rows; i++) {
        const int y = (int)((int64_t)((i + rows / 2) % rows) * color->height / rows);
        for (int x = side; x < color->width - side && y >= top && y < color->height - top; x++)
            if (is_speck(color, x, y))
                return true;
    }
    return false;
}
