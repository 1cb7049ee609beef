/* A small colour without its emission, in floats. Bad values stay, for the denoiser to mend and to
 * count. */
#include "lib/light.h"
#include "methods/upsample/params.h"

typedef SubtractParams Params;
#define BUFFERS(IN, OUT) IN(color) IN(emission) OUT(result)
#include "lib/args.h"

INLINE void process(const Args *args, int x, int y)
{
    const int channels = args->params.color.channels;
    vi bad = 0;
    const vf3 emission = read_triple(RAW(args, emission), x, y, &bad);
    const vf parts[4] = {emission.x, emission.y, emission.z, 0.0f};
#pragma unroll
    for (int channel = 0; channel < 4; channel++) {
        if (channel == channels)
            break;
        const vf color = read_unchecked(RAW(args, color), x, y, channel);
        args->result[(y * args->grid.width + x) * channels + channel] =
            IS_BAD(as_vi(color)) ? color
                                 : lesser(color - unfiltered(color, parts[channel]), FLT_MAX);
    }
}

#include "schedules/point.h"
