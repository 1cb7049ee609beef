/* net/descend.cl on matrix units. Each tile of inputs is one block of one row of children. */
#include "net/matrix/layer.h"

#define BUFFERS(IN, OUT) IN(source) OUT(target) IN(weights)
#include "lib/args.h"

#define INPUTS(args) (args)->source
#define INPUT_GRID(args) (&(args)->params.finer)
#define OUTPUT_GRID(args) (&(args)->grid)
#define READS_PAIRS 1
#define SIDE 1

INLINE Place input_place(int tile, int second, int x, int y)
{
    return in_pair(tile / 2, second, x, 2 * y + tile % 2);
}

#define output_place in_pixel

#include "schedules/matrix.h"
