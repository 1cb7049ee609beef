/* net/ascend.cl on matrix units. Each tile of outputs is one block of one row of children. */
#include "net/matrix/layer.h"

#define BUFFERS(IN, OUT) IN(source) OUT(target) IN(weights) IN(coarser)
#include "lib/args.h"

#define INPUTS(args) (args)->coarser
#define ADDENDS(args) ((args)->source ? (args)->source : (args)->target)
#define INPUT_GRID(args) (&(args)->grid)
#define OUTPUT_GRID(args) (&(args)->params.finer)
#define READS_PAIRS 0
#define SIDE 1

#define input_place in_pixel

INLINE Place output_place(int tile, int second, int x, int y)
{
    return in_pair(tile / 2, second, x, 2 * y + tile % 2);
}

#include "schedules/matrix.h"
