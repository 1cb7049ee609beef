/* net/convolve.cl on matrix units. A level whose width is no multiple of 16 is convolved in PAIRS
 * of pixels, with zeros among its weights. */
#include "net/matrix/layer.h"

#define BUFFERS(IN, OUT) IN(source) OUT(target) IN(weights)
#include "lib/args.h"

#define INPUTS(args) (args)->source
#define INPUT_GRID(args) (&(args)->grid)
#define OUTPUT_GRID INPUT_GRID
#define READS_PAIRS PAIRS
#define SIDE 3

INLINE Place input_place(int tile, int second, int x, int y)
{
    return PAIRS ? in_pair(tile, second, x, y) : in_pixel(tile, second, x, y);
}

#define output_place input_place

#include "schedules/matrix.h"
