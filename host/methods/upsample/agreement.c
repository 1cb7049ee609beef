#include "methods/upsample/agreement.h"

#include "base/integers.h"

#include <math.h>
#include <stdlib.h>

enum { SIDE = 24, CELLS = SIDE * SIDE }; /* of the grid of small pixels */
/* A share of the value's size. Noise in a guide stays within this at most pixels. */
#define TOLERANCE 0.1

static double value_at(const Image *image, int x, int y, int channel)
{
    return lcl_unmarked(lcl_image_sample(image, x, y, image->channels >= 3 ? channel : 0));
}

/* The index of the `tap`th pixel under a small one, along one axis. The last one repeats. */
static int32_t pixel_under(int cell, int tap, int small_size, int size)
{
    const int64_t small = (2 * cell + 1) * small_size / (2 * SIDE);
    const int64_t index = small * size / small_size + tap,
                  last = ((small + 1) * size - 1) / small_size;
    return (int32_t)(index < last ? index : last);
}

static int most_under(int small_size, int size)
{
    return size / small_size + (size % small_size ? 2 : 0);
}

int lcl_agreement_points(const Image *small, const Image *image, int32_t **points)
{
    const int across = most_under(small->width, image->width);
    const int each = across * most_under(small->height, image->height);
    int32_t *next = *points = malloc(2 * sizeof **points * CELLS * (size_t)each);
    for (int i = 0; next && i < CELLS * each; i++) {
        *next++ = pixel_under(i / each % SIDE, i % each % across, small->width, image->width);
        *next++ = pixel_under(i / each / SIDE, i % each / across, small->height, image->height);
    }
    return *points ? CELLS * each : 0;
}

typedef enum Verdict { BOTH_EMPTY, ALIKE, UNLIKE } Verdict;

/* However it was sampled, a small pixel lies about within the range of those under it. */
static Verdict compare(const Image *small, const Image *large, int channels, int cell)
{
    const int each = large->width / CELLS;
    double excess = 0, size = 0;
    for (int channel = 0; channel < channels; channel++) {
        double least = INFINITY, most = -INFINITY;
        for (int i = cell * each; i < (cell + 1) * each; i++) {
            least = fmin(least, value_at(large, i, 0, channel));
            most = fmax(most, value_at(large, i, 0, channel));
        }
        const double own = value_at(small, cell, 0, channel);
        excess += fmax(fmax(least - own, own - most), 0);
        size += fmax(fabs(own), fmax(-least, most));
    }
    return size == 0 ? BOTH_EMPTY : excess <= TOLERANCE * size ? ALIKE : UNLIKE;
}

bool lcl_guides_agree(const Image *small, const Image *large, int channels)
{
    int counts[UNLIKE + 1] = {0};
    for (int cell = 0; cell < CELLS; cell++)
        counts[compare(small, large, channels, cell)]++;
    /* A few pixels of a nearly empty pass prove nothing. */
    return counts[UNLIKE] <= counts[ALIKE] + SIDE / 2;
}

Image lcl_sparse_view(const Image *image)
{
    enum { LARGEST_SIDE = 256 };
    const int across = image->width / LARGEST_SIDE + 1, down = image->height / LARGEST_SIDE + 1;
    Image view = *image;
    view.width = lcl_divide_up(image->width, across);
    view.height = lcl_divide_up(image->height, down);
    view.pixel_stride *= across;
    view.row_stride *= down;
    return view;
}

EmissionFit lcl_emission_fit(const Image *color, const Image *emission)
{
    int emitting = 0, darker = 0, exceeded = 0, reflecting = 0;
    for (int y = 0; y < color->height; y++) {
        for (int x = 0; x < color->width; x++) {
            double light = 0, emitted = 0;
            for (int channel = 0; channel < 3; channel++) {
                light += value_at(color, x, y, channel);
                emitted += value_at(emission, x, y, channel);
            }
            emitting += emitted > 0;
            darker += emitted > 0 && light < 0.5 * emitted;
            exceeded += emitted > 0 && light < 0.98 * emitted;
            reflecting += light > 1.02 * emitted;
        }
    }
    /* Noise leaves some of a light's rim dark. */
    if (darker > 0.3 * emitting)
        return EMISSION_FOREIGN;
    /* A pass that equals the colour everywhere may be a copy of it, which the denoiser checks. */
    return exceeded <= 0.02 * emitting && reflecting > 0 ? EMISSION_EXACT : EMISSION_HELD;
}
