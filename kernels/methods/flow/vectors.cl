/* Enlarges the finest flow to the frame's size, as an image of motion vectors. */
#include "methods/flow/params.h"

typedef FlowParams Params;
#define BUFFERS(IN, OUT) IN(flow) OUT(motion)
#include "lib/args.h"

#include "lib/raw.h"
#include "methods/flow/sample.h"

INLINE void process(const Args *args, int x, int y)
{
    const Format format = {2, 0};
    const Point flow = flow_at(&args->params, args->flow, x, y);
    write_channel(args->motion, format, args->grid.width, x, y, 0, flow.x);
    write_channel(args->motion, format, args->grid.width, x, y, 1, flow.y);
}

#include "schedules/point.h"
