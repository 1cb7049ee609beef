/* Settings that follow the noise. */
#pragma once
#include "lib/math.h"
#include "params.h"

/* `noise` holds the planes NOISE_COLOR, NOISE_NORMAL and NOISE_ALBEDO. */
INLINE vf adapt(Adaptive setting, vf3 noise)
{
    const vf exponent = setting.base + setting.color_power * noise.x +
                        setting.normal_power * noise.y + setting.albedo_power * noise.z;
    /* Fourth powers of the result must not vanish. */
    return power_of_two(between(exponent, -24.0f, setting.ceiling));
}
