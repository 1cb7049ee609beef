#include "net/winograd.h"

#include "net/packing.h"

#include <net/params.h>

bool lcl_winograd_suits(const Operation *convolution)
{
    return convolution->level <= 2 && convolution->width <= WINOGRAD_INPUTS;
}

/* A row or a column of three weights is a polynomial, which is taken at 0, 1, -1, 2, -2 and
 * infinity. */
static float at_point(const PackedWeights *layer, int output, int input, int point)
{
    static const double TIMES_24[WINOGRAD_SIDE][3] = {{6, 0, 0}, {-4, -4, -4}, {-4, 4, -4},
                                                      {1, 2, 4}, {1, -2, 4},   {0, 0, 24}};
    const double *down = TIMES_24[point / WINOGRAD_SIDE], *across = TIMES_24[point % WINOGRAD_SIDE];
    double sum = 0;
    for (int tap = 0; tap < 9; tap++)
        sum += down[tap / 3] * across[tap % 3] * lcl_layer_weight(layer, output, input, tap);
    return (float)(sum / (24 * 24));
}

size_t lcl_winograd_pack(const Operation *convolution, float *weights)
{
    const PackedWeights *layer = &convolution->layers[0];
    const int width = convolution->width, rows = WINOGRAD_SIDE * WINOGRAD_SIDE * width;
    for (int first = 0; weights && first < width; first += BLOCK) {
        for (int output = first; output < first + BLOCK; output++)
            *weights++ = lcl_layer_bias(layer, output);
        for (int row = 0; row < rows; row++)
            for (int output = first; output < first + BLOCK; output++)
                *weights++ = at_point(layer, output, row % width, row / width);
    }
    return (size_t)width * (size_t)(1 + rows);
}
