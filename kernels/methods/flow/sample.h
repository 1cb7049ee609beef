/* Reading planes between their pixels, at another place in each lane. */
#pragma once
#include "lib/math.h"
#include "lib/planes.h"

typedef struct Point {
    vf x, y;
} Point;

/* The four pixels around a point. */
typedef struct Corners {
    vi left, right, top, bottom; /* the last two are the starts of rows */
    Point rest;                  /* from the top left one */
    bool is_narrow; /* the lanes' points lie in order in one row, less than a pixel apart */
} Corners;

/* Gives the nearest point that lies among the pixels' centres. */
INLINE Point within_grid(const Grid *grid, Point point)
{
    const Point inside = {between(point.x, 0.0f, (float)(grid->width - 1)),
                          between(point.y, 0.0f, (float)(grid->height - 1))};
    return inside;
}

INLINE Corners corners_of(const Grid *grid, Point point, bool is_narrow)
{
    const Point inside = within_grid(grid, point);
    const vi x = convert_vi(inside.x), y = convert_vi(inside.y);
    const Corners corners = {x,
                             min(x + 1, (vi)(grid->width - 1)),
                             y * grid->pitch,
                             min(y + 1, (vi)(grid->height - 1)) * grid->pitch,
                             {inside.x - convert_vf(x), inside.y - convert_vf(y)},
                             is_narrow};
    return corners;
}

INLINE vf load_each(global const float *plane, vi places, bool is_narrow)
{
    const int *place = (const int *)&places;
    if (is_narrow)
        return permute(UNALIGNED(plane + place[0]), places - place[0]);
    float values[LANES];
#pragma unroll
    for (int lane = 0; lane < LANES; lane++)
        values[lane] = plane[place[lane]];
    return load_lanes(values);
}

INLINE vf along_row(global const float *plane, const Corners *corners, vi row)
{
    const vf left = load_each(plane, row + corners->left, corners->is_narrow);
    const vf right = load_each(plane, row + corners->right, corners->is_narrow);
    return left + corners->rest.x * (right - left);
}

INLINE vf bilinear(const Grid *grid, global const float *buffer, int plane, const Corners *corners)
{
    global const float *start = buffer + plane_start(grid, plane);
    const vf top = along_row(start, corners, corners->top);
    return top + corners->rest.y * (along_row(start, corners, corners->bottom) - top);
}

/* In the pixels of the step that asks. */
INLINE Point flow_at(const FlowParams *params, global const float *flow, int x, int y)
{
    const Grid *source = &params->source;
    const float share = params->source_share;
    if (share == 1.0f) {
        const int at = y * source->pitch + x;
        const Point own = {load(source, flow, 0, at), load(source, flow, 1, at)};
        return own;
    }
    const Point place = {(convert_vf(LANE_INDEX + x) + 0.5f) * share - 0.5f,
                         (vf)(((float)y + 0.5f) * share - 0.5f)};
    const Corners corners = corners_of(source, place, true);
    const Point enlarged = {bilinear(source, flow, 0, &corners) / share,
                            bilinear(source, flow, 1, &corners) / share};
    return enlarged;
}
