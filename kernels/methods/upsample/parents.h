/* How the pixels of a small and a large image of one view lie over each other. */
#pragma once
#include "lib/math.h"
#include "lib/planes.h"
#include "methods/upsample/params.h"

INLINE vf3 within_range(vf3 value, vf most)
{
    return make3(between(value.x, -most, most), between(value.y, -most, most),
                 between(value.z, -most, most));
}

/* An alpha that can be divided by. */
INLINE vf covered_by(vf alpha)
{
    return between(alpha, 0.0f, 1.0f) + LEAST_COVERAGE;
}

/* The small pixel under a large one's centre. The product fits up to LOBECL_MAX_SIDE. */
INLINE int parent_of(const Scaling *scaling, int axis, int child)
{
    const uint parents = (uint)scaling->small_size[axis],
               children = (uint)scaling->large_size[axis];
    const uint in_frame = (uint)(child + scaling->large_origin[axis]);
    const uint centre = in_frame * parents + parents / 2, shift = abs(scaling->shift[axis]);
    const uint shifted = scaling->shift[axis] > 0 ? sub_sat(centre, shift) : add_sat(centre, shift);
    return (int)min(shifted / children, parents - 1) - scaling->small_origin[axis];
}

/* The columns of a vector's parents, which are no more than LANES apart. */
typedef struct Parents {
    int first, row;
    vi columns;
} Parents;

/* A CPU cannot divide a vector of whole numbers. Counted from the first parent, the centres are
 * small enough to divide as floats, and the half keeps them clear of rounding. */
INLINE Parents parents_of(const Scaling *scaling, const Grid *large, int x, int y)
{
    const int first = parent_of(scaling, 0, x);
    Parents parents = {first, parent_of(scaling, 1, y), first};
#if LANES > 1
    const int count = scaling->small_size[0], children = scaling->large_size[0];
    const int in_frame = first + scaling->small_origin[0];
    const int centre = as_int((uint)(x + scaling->large_origin[0]) * (uint)count -
                              (uint)in_frame * (uint)children) +
                       count / 2 - scaling->shift[0];
    const vi centres = centre + min(LANE_INDEX, (vi)(large->width - 1 - x)) * count;
    parents.columns +=
        min(convert_vi((convert_vf(centres) + 0.5f) / (float)children), (vi)(count - 1 - in_frame));
#else
    (void)large;
#endif
    return parents;
}

/* One of the 3x3 small pixels around each parent, in rows. The outermost repeat. */
typedef struct Place {
    int at;
    vi lanes;
} Place;

INLINE Place place_at(const Grid *small, const Parents *parents, int dx, int dy)
{
    const int first = clamp(parents->first + dx, 0, small->width - 1);
    /* Oclgrind misreads scalar bounds on a vector. */
    const Place place = {clamp(parents->row + dy, 0, small->height - 1) * small->pitch + first,
                         clamp(parents->columns + dx, (vi)0, (vi)(small->width - 1)) - first};
    return place;
}

INLINE Place place_of(const Grid *small, const Parents *parents, int tap)
{
    return place_at(small, parents, tap % 3 - 1, tap / 3 - 1);
}

INLINE vf gather_plane(const Grid *small, global const float *buffer, int plane, Place place)
{
    return permute(load(small, buffer, plane, place.at), place.lanes);
}

/* From descriptors, which may be stored in fours. */
INLINE vf gather(const Grid *small, global const float *buffer, int plane, Place place)
{
#ifdef IN_FOURS
    /* The compiler makes one load of several. */
    const float4 four = ((global const float4 *)buffer)[plane_start(small, plane / 4) + place.at];
    const float values[4] = {four.x, four.y, four.z, four.w};
    return values[plane % 4];
#else
    return gather_plane(small, buffer, plane, place);
#endif
}

INLINE vf3 gather3(const Grid *small, global const float *buffer, int plane, Place place)
{
    return make3(gather(small, buffer, plane, place), gather(small, buffer, plane + 1, place),
                 gather(small, buffer, plane + 2, place));
}

/* Of the small pixels before, at and after the parent: a quadratic B-spline, which leaves no seams,
 * or near a factor of 1 a tent, which does not blur. `offset` is from the parent's centre. */
INLINE vf3 distance_weights(vf offset, float spline_share)
{
    const vf3 tent = make3(positive_part(-offset), 1.0f - fabs(offset), positive_part(offset));
    const vf3 spline =
        make3(0.5f * square(0.5f - offset), 0.75f - square(offset), 0.5f * square(0.5f + offset));
    return add_scaled3(scale3(tent, 1.0f - spline_share), spline, spline_share);
}

/* Whole numbers keep it exact far from the corner; they may wrap, as their difference is small. */
INLINE vf offset_from(const Scaling *scaling, int axis, vi parent, vi child)
{
    const int parents = scaling->small_size[axis], children = scaling->large_size[axis];
    parent += scaling->small_origin[axis];
    child += scaling->large_origin[axis];
    const vi twice =
        as_vi((2 * as_vu(child) + 1) * (uint)parents - (2 * as_vu(parent) + 1) * (uint)children) -
        2 * scaling->shift[axis];
    return between(convert_vf(twice) * (0.5f / (float)children), -0.5f, 0.5f);
}

INLINE vf part_of(vf3 parts, int index)
{
    return index == 0 ? parts.x : index == 1 ? parts.y : parts.z;
}

/* The large pixels that a small one overlaps along one axis. */
typedef struct Children {
    int first, last;
    float first_share, last_share; /* that lies inside it */
} Children;

/* Only those among the `count` that the tile holds. */
INLINE Children children_of(const Scaling *scaling, int axis, int parent, int count)
{
    const int parents = scaling->small_size[axis], children = scaling->large_size[axis];
    const int origin = scaling->large_origin[axis];
    const uint start = (uint)(parent + scaling->small_origin[axis]) * (uint)children;
    const uint end = start + (uint)(children - 1);
    const Children span = {max((int)(start / (uint)parents) - origin, 0),
                           min((int)(end / (uint)parents) - origin, count - 1),
                           1.0f - (float)(start % (uint)parents) / (float)parents,
                           (float)(end % (uint)parents + 1) / (float)parents};
    return span;
}

INLINE float share_of(const Children *span, int child)
{
    return (child == span->first ? span->first_share : 1.0f) *
           (child == span->last ? span->last_share : 1.0f);
}
