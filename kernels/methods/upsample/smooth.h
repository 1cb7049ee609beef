/* Interpolation by distance alone, where smoothness.cl asks for it. The network's weights would
 * stamp the guides and a faint grid into such light. For steps that read `smoothing`. */
#pragma once
#include "methods/upsample/differences.h"

INLINE vf smoothing_at(const Args *args, const LargePixel *own, int plane)
{
    const Grid *small = &args->params.small;
    return gather_plane(small, args->smoothing, plane, place_of(small, &own->parents, PARENT_TAP));
}

/* Of a tap at `offset` along one axis: linear, which adds no grain, or for smooth light a parabola
 * through the three taps. */
INLINE vf interpolating_weight(vf offset, bool is_parent, vf parabola_share)
{
    const vf near = 1.0f - fabs(offset), tent = positive_part(near);
    const vf parabola = near * (is_parent ? 2.0f - near : 0.5f + 0.5f * near);
    return tent + parabola_share * (parabola - tent);
}

/* A parabola must not take positive light below 0, nor a modulation near it. */
INLINE vf smooth_channel(vf light, vf parent, vf modulation, vf own_tint, vf texture)
{
    return textured(greater(light, lesser(2.0f * parent, 0.0f)), greater(modulation, ALBEDO_OFFSET),
                    square(own_tint), texture);
}

/* `color` and `texture` are the network's, and `light` and `modulation` are interpolated. */
INLINE vf3 keep_smooth(const Args *args, const LargePixel *own, vf trust, vf3 color, vf texture,
                       vf3 light, vf3 modulation)
{
    const Grid *small = &args->params.small;
    const vf3 parent = gather3(small, args->descriptors, DESCRIPTOR_COLOR,
                               place_of(small, &own->parents, PARENT_TAP));
    const vf3 tint = own->descriptor.tint;
    texture *= smoothing_at(args, own, SMOOTHING_TEXTURE);
    const vf3 smooth = make3(smooth_channel(light.x, parent.x, modulation.x, tint.x, texture),
                             smooth_channel(light.y, parent.y, modulation.y, tint.y, texture),
                             smooth_channel(light.z, parent.z, modulation.z, tint.z, texture));
    const vf share = trust * smoothing_at(args, own, SMOOTHING_SHARE);
    return add_scaled3(scale3(color, 1.0f - share), smooth, share);
}
