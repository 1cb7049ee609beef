#include "analysis/specks.h"

/* A smooth peak and the rounding of halves stay within this share of the pixel's level. */
#define MARGIN 1e-3

enum { LARGEST_SIDE = 8 }; /* of a speck, in pixels */

/* A crowd is so many other specks within so many of a speck's own sides. Plain noise has 37 there,
 * and lights in 2% of the pixels make a crowd about one in 50. Lights in 0.5% almost never do. */
enum { CROWD = 8, CROWD_REACH = 6 };

/* Specks at a survey's patches that settle the question. That is 4% of the pixels, which makes a
 * crowd all but certain. */
enum { DENSE_SPECKS = 96 };

typedef struct Speck {
    int width, height;
    double grey;
    bool is_dark;
} Speck;

/* Whether a speck has its top left pixel here. A gradient peaks at the border, so that is left out.
 */
static bool find_speck(const Image *color, int x, int y, Speck *speck)
{
    const int side = color->width > 2, top = color->height > 2;
    if (x < side || y < top || x >= color->width - side || y >= color->height - top)
        return false;
    const double own = lcl_grey_at(color, x, y);
    if ((x && own == lcl_grey_at(color, x - 1, y)) || (y && own == lcl_grey_at(color, x, y - 1)))
        return false;
    int width = 1, height = 1;
    while (width < LARGEST_SIDE && x + width < color->width - side &&
           lcl_grey_at(color, x + width, y) == own)
        width++;
    while (height < LARGEST_SIDE && y + height < color->height - top &&
           lcl_grey_at(color, x, y + height) == own)
        height++;
    bool is_above = true, is_below = true;
    for (int row = y - 1; row <= y + height && (is_above || is_below); row++) {
        const int step = row < y || row == y + height ? 1 : width + 1;
        for (int column = x - 1; column <= x + width && (is_above || is_below); column += step) {
            if (column < 0 || column >= color->width || row < 0 || row >= color->height)
                continue;
            const double other = lcl_grey_at(color, column, row);
            is_above &= own > other * (1 + MARGIN);
            is_below &= own < other * (1 - MARGIN);
        }
    }
    *speck = (Speck){width, height, own, is_below};
    return is_above != is_below;
}

static bool proves_noise(const Image *color, int x, int y)
{
    Speck own, other;
    if (!find_speck(color, x, y, &own))
        return false;
    const bool is_pixel = own.width * own.height == 1;
    if (is_pixel && own.is_dark)
        return true;
    int crowd = 0;
    for (int dy = -CROWD_REACH; dy <= CROWD_REACH && crowd < CROWD; dy++)
        for (int dx = -CROWD_REACH; dx <= CROWD_REACH; dx++)
            /* Blocks of one grey are a pattern. */
            crowd += (dx || dy) &&
                     find_speck(color, x + dx * own.width, y + dy * own.height, &other) &&
                     (is_pixel || other.grey != own.grey);
    return crowd >= CROWD;
}

/* A patch's 3x3 pixels, as an image whose samples are in `values`. */
static Image read_window(const Image *color, const Survey *survey, int index, float values[3][3][3])
{
    for (int pixel = 0; pixel < WINDOW_PIXELS; pixel++) {
        const Point offset = lcl_window_offset(pixel);
        const Point at = lcl_survey_pixel(survey, color, index, pixel);
        lcl_image_triple(color, at.x, at.y, values[offset.y][offset.x]);
    }
    return lcl_image_packed_like(&(Image){.width = 3, .height = 3, .channels = 3}, values);
}

bool lcl_has_noise_at(const Image *color, const Survey *survey)
{
    int bright = 0;
    for (int i = 0; i < (int)survey->count; i++) {
        const Patch *patch = &survey->patches[i];
        if (!lcl_is_grainy(patch->grey) || patch->x + 2 >= color->width ||
            patch->y + 2 >= color->height)
            continue;
        float values[3][3][3];
        const Image window = read_window(color, survey, i, values);
        Speck speck;
        if (find_speck(&window, 1, 1, &speck) && (speck.is_dark || ++bright == DENSE_SPECKS))
            return true;
    }
    return false;
}

bool lcl_has_noise_in(const Image *color, const Subject *subject)
{
    /* A frame of one row or column has no grain, and so no subject. */
    if (color->width == 1 || color->height == 1)
        for (int i = 0; i < color->width * color->height; i++)
            if (proves_noise(color, i % color->width, i / color->width))
                return true;
    for (size_t i = 0; i < subject->box_count; i++) {
        const Area *box = &subject->boxes[i];
        for (int y = box->y; y <= box->y + box->height; y++)
            for (int x = box->x; x <= box->x + box->width; x++)
                if (proves_noise(color, x, y))
                    return true;
    }
    return false;
}
