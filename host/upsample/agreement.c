#include "upsample/agreement.h"

#include <math.h>

enum { SIDE = 24 };
/* Of the value's size. Noise in a guide stays within this at most pixels. */
#define TOLERANCE 0.1

static double value_at(const Image *image, int x, int y, int channel)
{
    return lcl_unmarked(lcl_image_sample(image, x, y, image->channels >= 3 ? channel : 0));
}

typedef enum Verdict { BOTH_EMPTY, ALIKE, UNLIKE } Verdict;

/* However it was sampled, a small pixel lies about within the range of those under it. */
static Verdict compare(const Image *small, const Image *large, int channels, int x, int y)
{
    const int left = (int)((int64_t)x * large->width / small->width);
    const int right = (int)(((int64_t)(x + 1) * large->width - 1) / small->width);
    const int top = (int)((int64_t)y * large->height / small->height);
    const int bottom = (int)(((int64_t)(y + 1) * large->height - 1) / small->height);
    double excess = 0, size = 0;
    for (int channel = 0; channel < channels; channel++) {
        double least = INFINITY, most = -INFINITY;
        for (int row = top; row <= bottom; row++) {
            for (int column = left; column <= right; column++) {
                least = fmin(least, value_at(large, column, row, channel));
                most = fmax(most, value_at(large, column, row, channel));
            }
        }
        const double own = value_at(small, x, y, channel);
        excess += fmax(fmax(least - own, own - most), 0);
        size += fmax(fabs(own), fmax(-least, most));
    }
    return size == 0 ? BOTH_EMPTY : excess <= TOLERANCE * size ? ALIKE : UNLIKE;
}

bool lcl_guides_agree(const Image *small, const Image *large, int channels)
{
    int counts[UNLIKE + 1] = {0};
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++)
            counts[compare(small, large, channels, (2 * column + 1) * small->width / (2 * SIDE),
                           (2 * row + 1) * small->height / (2 * SIDE))]++;
    /* A few pixels of a nearly empty pass prove nothing. */
    return counts[UNLIKE] <= counts[ALIKE] + SIDE / 2;
}

bool lcl_holds_emission(const Image *color, const Image *emission)
{
    enum { SEARCHED_SIDE = 256 };
    int emitting = 0, darker = 0;
    for (int y = 0; y < color->height; y += color->height / SEARCHED_SIDE + 1) {
        for (int x = 0; x < color->width; x += color->width / SEARCHED_SIDE + 1) {
            double light = 0, emitted = 0;
            for (int channel = 0; channel < 3; channel++) {
                light += value_at(color, x, y, channel);
                emitted += value_at(emission, x, y, channel);
            }
            emitting += emitted > 0;
            darker += emitted > 0 && light < 0.5 * emitted;
        }
    }
    /* Noise leaves some of a light's rim dark. */
    return darker <= 0.3 * emitting;
}
