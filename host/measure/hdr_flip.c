#include "measure/hdr_flip.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* The curve is (A x² + B x) / (C x² + D x + E): Narkowicz's fit of ACES, at an exposure of 0.6. */
#define CURVE_A (0.36F * 2.51F)
#define CURVE_B (0.6F * 0.03F)
#define CURVE_C (0.36F * 2.43F)
#define CURVE_D (0.6F * 0.59F)
#define CURVE_E 0.14F
#define NEARLY_WHITE 0.85

/* At least FLT_EPSILON, so that a black picture too has finite exposures. */
static float luminance_at(const Image *image, double gain, int x, int y)
{
    float rgb[3];
    lcl_image_triple(image, x, y, rgb);
    const double luminance = gain * (0.2126 * rgb[0] + 0.7152 * rgb[1] + 0.0722 * rgb[2]);
    return luminance > FLT_EPSILON ? (float)fmin(luminance, BRIGHTEST) : FLT_EPSILON;
}

/* The luminance that has `rank` pixels below it. Positive floats are ordered as their bits are, so
 * it is found a byte at a time, without a copy of the image. */
static float luminance_of_rank(const Image *image, double gain, size_t rank)
{
    uint32_t found = 0, known = 0;
    for (int shift = 24; shift >= 0; shift -= 8) {
        size_t counts[256] = {0};
        for (int y = 0; y < image->height; y++) {
            for (int x = 0; x < image->width; x++) {
                const float luminance = luminance_at(image, gain, x, y);
                uint32_t bits;
                memcpy(&bits, &luminance, sizeof bits);
                counts[bits >> shift & 255] += (bits & known) == found;
            }
        }
        uint32_t byte = 0;
        while (byte < 255 && rank >= counts[byte])
            rank -= counts[byte++];
        found |= byte << shift;
        known |= 255U << shift;
    }
    float luminance;
    memcpy(&luminance, &found, sizeof luminance);
    return luminance;
}

Exposures lcl_hdr_exposures(const Image *reference, double gain)
{
    const double a = CURVE_A - NEARLY_WHITE * CURVE_C, b = CURVE_B - NEARLY_WHITE * CURVE_D,
                 c = -NEARLY_WHITE * CURVE_E;
    const double white = (sqrt(b * b - 4 * a * c) - b) / (2 * a); /* where the curve gets there */
    const size_t pixels = (size_t)reference->width * (size_t)reference->height;
    const double first = log2(white / luminance_of_rank(reference, gain, pixels - 1)),
                 last = log2(white / luminance_of_rank(reference, gain, pixels / 2));
    const int count = (int)fmax(ceil(last - first), 2);
    return (Exposures){first, (last - first) / (count - 1), count};
}

void lcl_band_tone_map(const Band *band)
{
    for (int plane = 0; plane < 6; plane++) {
        float *values = plane < 3 ? band->image[plane] : band->reference[plane - 3];
        for (size_t i = 0; i < band->size; i++) {
            const float x = values[i] > 0 ? values[i] : 0;
            values[i] = x * (CURVE_A * x + CURVE_B) / (x * (CURVE_C * x + CURVE_D) + CURVE_E);
        }
    }
}
