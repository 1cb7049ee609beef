/* Copies an image between two layouts on the device, bit for bit. With `places`, pixel i of the
 * target comes from the pixel of the source that places[i] names. */
#include "exec/params.h"

kernel void run(const MoveParams params, global const ushort *from, const long4 from_layout,
                global ushort *to, const long4 to_layout, global const int2 *places)
{
    const int x = (int)get_global_id(0), y = (int)get_global_id(1);
    if (x >= params.width || y >= params.height)
        return;
    const int2 place = places ? places[y * params.width + x] : (int2)(x, y);
    /* A layout is the offset, then the strides of channels, pixels and rows, in samples. */
    const long source = from_layout.s0 + place.x * from_layout.s2 + place.y * from_layout.s3;
    const long target = to_layout.s0 + x * to_layout.s2 + y * to_layout.s3;
    for (int channel = 0; channel < params.format.channels; channel++) {
        const long read = source + channel * from_layout.s1,
                   written = target + channel * to_layout.s1;
        if (params.format.is_half)
            to[written] = from[read];
        else
            ((global uint *)to)[written] = ((global const uint *)from)[read];
    }
}
