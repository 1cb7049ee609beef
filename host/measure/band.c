#include "measure/band.h"

#include <string.h>

/* In pieces that stay in the cache. */
static void convolve(const float *restrict from, size_t step, const Taps *taps, int count,
                     size_t length, float *restrict to)
{
    enum { PIECE = 1024 };
    memset(to, 0, length * sizeof *to);
    for (size_t start = 0; start < length; start += PIECE) {
        const size_t end = start + PIECE < length ? start + PIECE : length;
        for (int tap = 0; tap < count; tap++) {
            const float weight = taps->at[tap], *shifted = from + (size_t)tap * step;
            for (size_t i = start; i < end; i++)
                to[i] += weight * shifted[i];
        }
    }
}

void lcl_band_filter(const Band *band, const float *from, const Taps *across, const Taps *down,
                     float *to)
{
    const size_t margin = (size_t)band->margin, inner = (size_t)band->height * band->pitch;
    const int count = 2 * band->margin + 1;
    convolve(from, band->pitch, down, count, inner, band->spare[0]);
    convolve(band->spare[0], 1, across, count, inner - 2 * margin,
             to + margin * band->pitch + margin);
}

void lcl_band_clamp(const Band *band)
{
    for (int plane = 0; plane < 6; plane++) {
        float *values = plane < 3 ? band->image[plane] : band->reference[plane - 3];
        for (size_t i = 0; i < band->size; i++)
            values[i] = values[i] < 0 ? 0 : values[i] > 1 ? 1 : values[i];
    }
}
