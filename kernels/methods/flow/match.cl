/* Compares each pixel with its place in the earlier frame by the flow so far, and gives its terms
 * of the equations for a better flow. */
#include "methods/flow/params.h"

typedef FlowParams Params;
#define BUFFERS(IN, OUT) IN(later) IN(earlier) IN(flow) OUT(terms)
#include "lib/args.h"

#include "methods/flow/sample.h"

/* The square of the differences that noise leaves between two denoised frames. */
#define NOISE 0.003f
/* Holds the flow of a plain area at that of its surroundings. A clear edge weighs about 1. */
#define DAMPING 0.08f

/* The outermost pixels repeat. */
INLINE Point slope_of(const Args *args, int plane, int x, int y, vf own)
{
    const Grid *grid = &args->grid;
    const int at = y * grid->pitch + x;
    const vf left = LANE_INDEX + x > 0 ? load(grid, args->later, plane, at - 1) : own;
    const vf right =
        LANE_INDEX + x + 1 < grid->width ? load(grid, args->later, plane, at + 1) : own;
    const vf above = load(grid, args->later, plane, y > 0 ? at - grid->pitch : at);
    const vf below = load(grid, args->later, plane, y + 1 < grid->height ? at + grid->pitch : at);
    const Point slope = {0.5f * (right - left), 0.5f * (below - above)};
    return slope;
}

INLINE void process(const Args *args, int x, int y)
{
    const Grid *grid = &args->grid;
    const int at = y * grid->pitch + x;
    Point flow = {0.0f, 0.0f};
    if (args->flow)
        flow = flow_at(&args->params, args->flow, x, y);
    const Point wanted = {convert_vf(LANE_INDEX + x) + flow.x, (float)y + flow.y};
    const Point place = within_grid(grid, wanted);
    const Corners corners = corners_of(grid, place, false);
    vf xx = 0.0f, xy = 0.0f, yy = 0.0f, pull_x = 0.0f, pull_y = 0.0f, error = 0.0f;
    UNROLLED_IF_SCALAR
    for (int plane = 0; plane < MATCHED_PLANES; plane++) {
        const vf own = load(grid, args->later, plane, at);
        const Point slope = slope_of(args, plane, x, y, own);
        const vf difference = own - bilinear(grid, args->earlier, plane, &corners);
        xx += slope.x * slope.x, xy += slope.x * slope.y, yy += slope.y * slope.y;
        pull_x += slope.x * difference, pull_y += slope.y * difference;
        error += difference * difference;
    }
    /* No pixel outweighs its neighbours by its contrast. One that matches badly counts less, and
     * one that has left the picture not at all. */
    const vf weight = positive_part(1.0f - fabs(wanted.x - place.x) - fabs(wanted.y - place.y)) *
                      reciprocal(NOISE + xx + yy + error);
    xx = weight * xx + DAMPING, xy *= weight, yy = weight * yy + DAMPING;
    store(grid, args->terms, TERM_XX, at, xx);
    store(grid, args->terms, TERM_XY, at, xy);
    store(grid, args->terms, TERM_YY, at, yy);
    store(grid, args->terms, TERM_X, at, xx * flow.x + xy * flow.y + weight * pull_x);
    store(grid, args->terms, TERM_Y, at, xy * flow.x + yy * flow.y + weight * pull_y);
}

#include "schedules/point.h"
