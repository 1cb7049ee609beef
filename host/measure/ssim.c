/* Structural similarity, as scikit-image has it by default: each channel by itself, in uniform
 * windows of 7x7, with the variances of a sample. */
#include "measure/band.h"

#include <string.h>

enum { SIDE = 2 * SSIM_MARGIN + 1 };

#define LEVEL_FLOOR (0.01F * 0.01F)
#define CONTRAST_FLOOR (0.03F * 0.03F)

static void add_channel(const Band *band, const Taps *box, float *a, float *b)
{
    float *squares = band->spare[1], *products = band->spare[2];
    for (size_t i = 0; i < band->size; i++) {
        squares[i] = a[i] * a[i] + b[i] * b[i];
        products[i] = a[i] * b[i];
    }
    float *const planes[] = {a, b, squares, products};
    for (int i = 0; i < 4; i++)
        lcl_band_filter(band, planes[i], box, box, planes[i]);
    const float unbiased = SIDE * SIDE / (SIDE * SIDE - 1.0F);
    for (size_t i = 0; i < band->size; i++) {
        const float both = a[i] * b[i], each = a[i] * a[i] + b[i] * b[i];
        const float level = (2 * both + LEVEL_FLOOR) / (each + LEVEL_FLOOR);
        const float structure = (2 * unbiased * (products[i] - both) + CONTRAST_FLOOR) /
                                (unbiased * (squares[i] - each) + CONTRAST_FLOOR);
        band->errors[i] += (1 - level * structure) / 3;
    }
}

void lcl_band_dissimilarity(const Band *band)
{
    Taps box;
    for (int i = 0; i < SIDE; i++)
        box.at[i] = 1.0F / SIDE;
    memset(band->errors, 0, band->size * sizeof(float));
    for (int channel = 0; channel < 3; channel++)
        add_channel(band, &box, band->image[channel], band->reference[channel]);
}
