/* Sets the padding around a stack of planes to 0, in a buffer that held something else before.
 * ELEMENT is an integer type of the size of their elements. Row 0 of the work-items clears what
 * precedes the first plane, and each later one the gap that follows one row of one plane. */
#include "exec/params.h"

kernel void run(const ClearParams params, global ELEMENT *buffer)
{
    const Grid grid = params.grid;
    const int row = (int)get_global_id(1) - 1;
    if (row >= params.planes * grid.height)
        return;
    int length = grid.origin;
    if (row >= 0) {
        const int y = row % grid.height, start = y * grid.pitch + grid.width;
        buffer += (uint)grid.origin + (size_t)(row / grid.height) * (uint)grid.plane + (uint)start;
        length = y + 1 < grid.height ? grid.pitch - grid.width : grid.plane - start;
    }
    for (int i = (int)get_global_id(0); i < length; i += (int)get_global_size(0))
        buffer[i] = 0;
}
