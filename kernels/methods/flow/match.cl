/* Compares each pixel with its place in the earlier frame by the flow so far, and gives its terms
 * of the equations for a better flow. */
#include "methods/flow/params.h"

typedef FlowParams Params;
#define BUFFERS(IN, OUT) IN(later) IN(earlier) IN(flow) OUT(terms)
#include "lib/args.h"

#if LANES == 1
#include "methods/flow/sample.h"

/* The square of the differences that noise leaves between two denoised frames. */
#define NOISE 0.003f
/* Holds the flow of a plain area at that of its surroundings. A clear edge weighs about 1. */
#define DAMPING 0.08f

INLINE void process(const Args *args, int x, int y)
{
    const Grid *grid = &args->grid;
    const int at = y * grid->pitch + x;
    const float2 flow = args->flow ? flow_at(&args->params, args->flow, x, y) : (float2)0.0f;
    const float2 wanted = (float2)((float)x, (float)y) + flow;
    const float2 place =
        clamp(wanted, (float2)0.0f, (float2)((float)(grid->width - 1), (float)(grid->height - 1)));
    float xx = 0.0f, xy = 0.0f, yy = 0.0f, error = 0.0f;
    float2 pull = 0.0f;
#pragma unroll
    for (int plane = 0; plane < MATCHED_PLANES; plane++) {
        const float2 slope = 0.5f * (float2)(clamped_load(grid, args->later, plane, x + 1, y) -
                                                 clamped_load(grid, args->later, plane, x - 1, y),
                                             clamped_load(grid, args->later, plane, x, y + 1) -
                                                 clamped_load(grid, args->later, plane, x, y - 1));
        const float difference =
            load(grid, args->later, plane, at) - bilinear(grid, args->earlier, plane, place);
        xx += slope.x * slope.x, xy += slope.x * slope.y, yy += slope.y * slope.y;
        pull += slope * difference;
        error += difference * difference;
    }
    /* No pixel outweighs its neighbours by its contrast. One that matches badly counts less, and
     * one that has left the picture not at all. */
    const float2 outside = fabs(wanted - place);
    const float weight =
        positive_part(1.0f - outside.x - outside.y) * reciprocal(NOISE + xx + yy + error);
    xx = weight * xx + DAMPING, xy *= weight, yy = weight * yy + DAMPING;
    store(grid, args->terms, TERM_XX, at, xx);
    store(grid, args->terms, TERM_XY, at, xy);
    store(grid, args->terms, TERM_YY, at, yy);
    store(grid, args->terms, TERM_X, at, xx * flow.x + xy * flow.y + weight * pull.x);
    store(grid, args->terms, TERM_Y, at, xy * flow.x + yy * flow.y + weight * pull.y);
}

#include "schedules/point.h"

#endif
