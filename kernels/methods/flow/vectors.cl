/* Enlarges the finest flow to the frame's size, as an image of motion vectors. */
#include "methods/flow/params.h"

typedef FlowParams Params;
#define BUFFERS(IN, OUT) IN(flow) OUT(motion)
#include "lib/args.h"

#if LANES == 1
#include "methods/flow/sample.h"

INLINE void process(const Args *args, int x, int y)
{
    vstore2(flow_at(&args->params, args->flow, x, y), (size_t)y * args->grid.width + x,
            args->motion);
}

#include "schedules/point.h"

#endif
