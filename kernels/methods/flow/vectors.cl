/* Enlarges the finest flow to the frame's size, as an image of motion vectors. */
#include "methods/flow/params.h"

typedef FlowParams Params;
#define BUFFERS(IN, OUT) IN(flow) OUT(motion)
#include "lib/args.h"

#include "lib/interleave.h"
#include "methods/flow/sample.h"

INLINE void process(const Args *args, int x, int y)
{
    const Point flow = flow_at(&args->params, args->flow, x, y);
    write_floats(&args->grid, args->motion, 2, x, y, make3(flow.x, flow.y, 0.0f), 0.0f);
}

#include "schedules/point.h"
