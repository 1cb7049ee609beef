/* Settings that follow the noise. */
#pragma once
#include "lib/math.h"
#include "methods/classic/params.h"

/* What settings follow of a pixel's lobe. */
typedef struct LobeTraits {
    vf breadth, refracts;
} LobeTraits;

/* `noise` holds the planes NOISE_COLOR, NOISE_NORMAL and NOISE_ALBEDO. */
INLINE vf adapt_to_lobe(Adaptive setting, vf3 noise, LobeTraits lobe)
{
    const vf exponent = setting.base + setting.color_power * noise.x +
                        setting.normal_power * noise.y + setting.albedo_power * noise.z +
                        setting.lobe_power * lobe.breadth + setting.refraction * lobe.refracts;
    /* Fourth powers of the result must not vanish. */
    return power_of_two(between(exponent, -24.0f, setting.ceiling));
}

INLINE vf adapt(Adaptive setting, vf3 noise)
{
    const LobeTraits none = {0.0f, 0.0f};
    return adapt_to_lobe(setting, noise, none);
}
