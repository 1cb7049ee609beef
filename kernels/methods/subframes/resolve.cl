/* Writes one plane of an accumulator's sums as a user's image. */
#include "lib/planes.h"
#include "lib/raw.h"
#include "methods/subframes/params.h"

typedef ResolveParams Params;
#define BUFFERS(IN, OUT) IN(sums) OUT(result)
#include "lib/args.h"

INLINE void process(const Args *args, int x, int y)
{
    const Params *params = &args->params;
    const int first = y * params->sums.pitch + x * params->channels;
    for (int channel = 0; channel < params->result.channels; channel++) {
        const int source = channel < params->channels ? channel : 0;
        const vf value =
            channel == 3 && params->channels < 4
                ? (vf)1.0f
                : params->scale * load(&params->sums, args->sums, params->plane, first + source) +
                      params->offset;
        write_channel(args->result, params->result, args->grid.width, x, y, channel, value);
    }
}

#include "schedules/point.h"
