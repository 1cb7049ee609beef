/* What the network's two kernels know of a large pixel and the small ones around it. The weights
 * were trained on these very formulas, which data/train/upsampler_network.py repeats. */
#pragma once
#include "methods/upsample/descriptor.h"
#include "methods/upsample/parents.h"

#define LOBE_SMOOTHING 3e-4f /* added to each lobe's variance */

enum {
    USED_DIFFERENCES = HAS_LOBES ? DIFFERENCES : AXIS_DIFFERENCE,
    PARENT_TAP = UPSAMPLE_TAPS / 2
};

/* Kernels apply this to a sum or a factor, which is cheaper than applying it at each tap. */
INLINE vf in_units(vf difference, int kind)
{
    const float units[DIFFERENCES] = {0.002f, 0.005f, 0.001f, 0.1f, 0.01f};
    return difference * (1.0f / units[kind]);
}

typedef struct LargePixel {
    Descriptor descriptor;
    Parents parents;
    /* Odd columns and rows see the picture mirrored, so that the network treats all alike. */
    vf step_x, step_y; /* 1 or -1: from tap to tap */
    vf x, y;           /* from its parent's centre, in small pixels */
    vf3 across, down;  /* the taps' weights by distance */
} LargePixel;

/* Or a GPU would wait for one row after another. The pixels beside it ask for the other columns. */
INLINE void ask_for_taps(const Args *args, const Parents *parents)
{
#ifdef IN_FOURS
    const Grid *small = &args->params.small;
    for (int dy = -1; dy <= 1; dy++)
        for (int four = 0; four < DESCRIPTOR_FOURS; four++)
            ask_for((global const float4 *)args->descriptors + plane_start(small, four) +
                    place_at(small, parents, 0, dy).at);
#else
    (void)args, (void)parents;
#endif
}

INLINE LargePixel read_large_pixel(const Args *args, int x, int y, vi *bad)
{
    const Params *params = &args->params;
    read_ahead(RAW(args, normal), x, y);
    read_ahead(RAW(args, depth), x, y);
    read_ahead(RAW(args, roughness), x, y);
    LargePixel own;
    own.parents = parents_of(&params->scaling, &args->grid, x, y);
    ask_for_taps(args, &own.parents);
    own.descriptor = read_descriptor(args, x, y, bad);
    own.x = offset_from(&params->scaling, 0, own.parents.columns, LANE_INDEX + x);
    own.y = offset_from(&params->scaling, 1, own.parents.row, y);
    own.across = distance_weights(own.x, params->spline_x);
    own.down = distance_weights(own.y, params->spline_y);
    own.step_x = ((LANE_INDEX + x) & 1) == 0 ? (vf)1.0f : (vf)-1.0f;
    own.step_y = y % 2 == 0 ? 1.0f : -1.0f;
    own.x *= own.step_x;
    own.y *= own.step_y;
    return own;
}

INLINE vf spline_of(const LargePixel *own, int tap)
{
    return part_of(own->across, tap % 3) * part_of(own->down, tap / 3);
}

/* Fills in USED_DIFFERENCES of them, not yet in units. The overlap of two lobes is the root of 1
 * less the difference of their widths, times a Gaussian of the difference of their axes. */
INLINE void find_differences(const Args *args, const Descriptor *own, Place place, vf *differences)
{
    const Grid *small = &args->params.small;
    global const float *others = args->descriptors;
    differences[ALBEDO_DIFFERENCE] =
        squared_distance3(gather3(small, others, DESCRIPTOR_TINT, place), own->tint);
    differences[NORMAL_DIFFERENCE] =
        squared_distance3(gather3(small, others, DESCRIPTOR_NORMAL, place), own->normal);
    const vf nearness = positive_part(gather(small, others, DESCRIPTOR_NEARNESS, place));
    const vf own_nearness = positive_part(own->nearness);
    differences[DEPTH_DIFFERENCE] = square(
        (nearness - own_nearness) * reciprocal(greater(nearness, greater(own_nearness, 1e-9f))));
    if (!HAS_LOBES)
        return;
    const vf variance = gather(small, others, DESCRIPTOR_VARIANCE, place);
    const vf inverse = reciprocal(variance + (own->variance + 2.0f * LOBE_SMOOTHING));
    differences[AXIS_DIFFERENCE] =
        inverse * squared_distance3(gather3(small, others, DESCRIPTOR_AXIS, place), own->axis);
    differences[WIDTH_DIFFERENCE] = square((variance - own->variance) * inverse);
}
